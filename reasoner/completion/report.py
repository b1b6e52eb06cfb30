"""What a run did or would do, relation by relation, and what its estimate of precision rests on."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

from kgstore.graph import Triple
from kgstore.provenance import InferredEdge
from kgstore.snapshot import Snapshot
from reasoner.completion.planning import CAPPED, CONTRADICTED, UNLISTED, Plan
from reasoner.edges.proposals import SURE
from reasoner.model import Model

if TYPE_CHECKING:
    from reasoner.edges.declared import Agreement, Rule
    from reasoner.edges.scorer import EdgeScorer

EXAMPLES = 3


@dataclass(frozen=True)
class RelationReport:
    relation: str
    proposals: int  # the model's, at any score
    passing: int  # at the threshold or above, with declared and certified edges, written now or earlier
    written: int
    retracted: dict[str, int]  # by reason
    held_back: dict[str, int]  # passing and not written, by reason
    precision: float | None  # the mean score of those that pass
    basis: str
    examples: list[dict[str, Any]]
    agreement: list[dict[str, Any]] = field(default_factory=list)  # of each declared rule with the graph


@dataclass(frozen=True)
class Report:
    model: str
    threshold: float
    relations: list[RelationReport]
    notes: list[str]
    waiting: int = 0  # verdicts on which later edges of certified rules wait

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Report:
        return replace(cls(**stored), relations=[RelationReport(**row) for row in stored["relations"]])


def report(
    model_id: str,
    scorer: EdgeScorer,
    live: Snapshot,
    threshold: float,
    declared: Sequence[tuple[Rule, Agreement]],
    passing: Mapping[Triple, InferredEdge],
    plan: Plan,
) -> Report:
    model, audited = scorer.model, defaultdict[str, dict[str, None]](dict)
    for triple, claim in scorer.knowledge.certified.items():
        if triple in passing:
            audited[triple.relation][f"{claim.rule} ({claim.basis})" if claim.rule else claim.basis] = None
    relations, gone = model.snapshot.relations, {edge.triple for edge in plan.retractions}
    counts = np.bincount(model.proposals.triples[:, 1], minlength=len(relations)).tolist()
    proposals = Counter(dict(zip(relations, counts, strict=True)))
    passed, written = _by_relation(passing.values()), _by_relation(plan.writes)
    reasons: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for triple, reason in plan.reasons.items():
        reasons[triple.relation, triple in gone][reason] += 1
    rows = [
        RelationReport(
            relation,
            proposals[relation],
            len(passed[relation]),
            len(written[relation]),
            dict(reasons[relation, True]),
            dict(reasons[relation, False]),
            round(fmean(edge.score for edge in passed[relation]), 4) if passed[relation] else None,
            _basis(model, relation, declared, audited[relation]),
            _examples(live, written[relation] or passed[relation]),
            [
                {"rule": str(rule), "share": round(found.share, 4), **found._asdict()}
                for rule, found in declared
                if rule.relation == relation
            ],
        )
        for relation in sorted(
            {*+proposals, *passed, *(r for r, _ in reasons), *(r.relation for r, _ in declared)}
        )
    ]
    notes = [*_doubts(declared, rows), *_notes(model, threshold, bool(passing), plan)]
    return Report(model_id, threshold, rows, notes)


def _by_relation(edges: Iterable[InferredEdge]) -> dict[str, list[InferredEdge]]:
    groups = defaultdict(list)
    for edge in edges:
        groups[edge.relation].append(edge)
    return groups


def _examples(live: Snapshot, edges: Sequence[InferredEdge]) -> list[dict[str, Any]]:
    """Spread from the best to the worst, since the best alone would flatter the run."""
    ranked = sorted(edges, key=lambda edge: -edge.score)
    picks = [ranked[at] for at in np.linspace(0, len(ranked) - 1, min(EXAMPLES, len(ranked))).astype(int)]
    return [
        {
            **edge.triple._asdict(),
            "head_name": live.nodes[live.index[edge.head]].name,
            "tail_name": live.nodes[live.index[edge.tail]].name,
            "score": edge.score,
            "evidence": edge.evidence,
        }
        for edge in picks
    ]


def _basis(
    model: Model, relation: str, declared: Sequence[tuple[Rule, Agreement]], audited: Iterable[str]
) -> str:
    grounds = [
        f"{rule} (declared; the graph asserts {found.asserted:,} of the {sum(found):,} edges that it gives, "
        f"and has another value for {found.into_filled:,})"
        for rule, found in declared
        if rule.relation == relation
    ]
    grounds += audited
    if (seen := model.summary["rehearsal"].get(relation)) and seen["sure"]:
        grounds.insert(0, f"rehearsal: {seen['true']:,} of {seen['sure']:,} edges at {SURE} were true")
    return "; ".join(grounds) or f"no edge of this relation reached {SURE} in rehearsal"


def _doubts(declared: Sequence[tuple[Rule, Agreement]], rows: Sequence[RelationReport]) -> Iterator[str]:
    """Where a rule is often wrong about filled slots, it is as often wrong about empty ones."""
    contradicted = {row.relation: row.held_back.get(CONTRADICTED, 0) for row in rows}
    for rule, found in declared:
        wrong = min(found.into_filled, contradicted[rule.relation])
        if wrong > (1 - SURE) * (found.asserted + wrong):
            yield (
                f"The declared rule {rule} agrees with the graph in only {found.asserted:,} of "
                f"{found.asserted + wrong:,} cases that the graph can check, so the edges that it writes may "
                "be no truer. Their scores rest on your word alone. Audit the rule instead of declaring it."
            )


def _notes(model: Model, threshold: float, any_pass: bool, plan: Plan) -> list[str]:
    held, caution = Counter(plan.reasons.values()), model.summary["caution"]
    notes = [caution] if caution else []
    if not any_pass:
        best = f" The best scores {model.proposals.scores.max():.3f}." if len(model.proposals) else ""
        notes.append(
            f"No proposal reaches {threshold}.{best} More answered questions can change that. So can "
            "declaring a rule, or a few minutes of verdicts in `reasoner audit`."
        )
    if threshold < SURE:
        notes.append(f"Below {SURE}, a score that no audit has certified is an estimate.")
    if held[UNLISTED]:
        notes.append(
            f"{held[UNLISTED]:,} edges pass in relations that are not listed. List those to write with "
            '--relation, or as `relations` under [completion] in the configuration; "*" lists them all.'
        )
    if held[CAPPED]:
        notes.append(f"{held[CAPPED]:,} edges are over the cap. The next run goes on with them.")
    return notes
