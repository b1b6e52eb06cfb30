"""What a run did or would do, relation by relation, and what its estimate of precision rests on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from kgstore.graph import Triple
from kgstore.provenance import InferredEdge
from reasoner.completion.candidates import TrustedRule
from reasoner.completion.planning import CAPPED, UNLISTED, Plan
from reasoner.edges.proposals import SURE
from reasoner.model import Model

EXAMPLES = 3


@dataclass(frozen=True)
class RelationReport:
    relation: str
    proposals: int  # the model's, at any score
    passing: int  # at the threshold or above, with those of trusted rules, whether written now or earlier
    written: int
    retracted: dict[str, int]  # by reason
    held_back: dict[str, int]  # passing and not written, by reason
    precision: float | None  # the mean score of those that pass
    basis: str
    examples: list[dict[str, Any]]


@dataclass(frozen=True)
class Report:
    model: str
    threshold: float
    relations: list[RelationReport]
    notes: list[str]


def report(
    model_id: str,
    model: Model,
    threshold: float,
    trusted: Sequence[TrustedRule],
    passing: Mapping[Triple, InferredEdge],
    plan: Plan,
) -> Report:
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
            _basis(model, trusted, relation),
            _examples(written[relation] or passed[relation]),
        )
        for relation in sorted({*+proposals, *passed, *(triple.relation for triple in gone)})
    ]
    return Report(model_id, threshold, rows, _notes(model, threshold, bool(passing), plan))


def _by_relation(edges: Iterable[InferredEdge]) -> dict[str, list[InferredEdge]]:
    groups = defaultdict(list)
    for edge in edges:
        groups[edge.relation].append(edge)
    return groups


def _examples(edges: Sequence[InferredEdge]) -> list[dict[str, Any]]:
    """Spread from the best to the worst, since the best alone would flatter the run."""
    ranked = sorted(edges, key=lambda edge: -edge.score)
    picks = np.linspace(0, len(ranked) - 1, min(EXAMPLES, len(ranked))).astype(int)
    return [
        {**ranked[i].triple._asdict(), "score": ranked[i].score, "evidence": ranked[i].evidence}
        for i in picks
    ]


def _basis(model: Model, trusted: Sequence[TrustedRule], relation: str) -> str:
    grounds = [f"{r.rule} ({r.basis})" for r in trusted if r.rule.startswith(f"{relation} <- ")]
    if (seen := model.summary["rehearsal"].get(relation)) and seen["sure"]:
        grounds.insert(0, f"rehearsal: {seen['true']:,} of {seen['sure']:,} edges at {SURE} were true")
    return "; ".join(grounds) or f"no edge of this relation reached {SURE} in rehearsal"


def _notes(model: Model, threshold: float, any_pass: bool, plan: Plan) -> list[str]:
    held, caution = Counter(plan.reasons.values()), model.summary["caution"]
    notes = [caution] if caution else []
    if not any_pass:
        best = f" The best scores {model.proposals.scores.max():.3f}." if len(model.proposals) else ""
        notes.append(
            f"No proposal reaches {threshold}.{best} More answered questions can change that. So can "
            "declaring a rule, or auditing one: `reasoner review --rules` lists the candidates."
        )
    if threshold < SURE:
        notes.append(f"Below {SURE}, a score is an estimate that rehearsal does not vouch for.")
    if held[UNLISTED]:
        notes.append(
            f"{held[UNLISTED]:,} edges pass in relations that are not listed. List those to write with "
            '--relation, or as `relations` under [completion] in the configuration; "*" lists them all.'
        )
    if held[CAPPED]:
        notes.append(f"{held[CAPPED]:,} edges are over the cap. The next run goes on with them.")
    return notes
