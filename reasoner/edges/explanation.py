"""A scored edge with its evidence: a sentence, and the asserted edges behind it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from kgstore.graph import Step, Triple
from kgstore.snapshot import Array
from reasoner.edges import wording
from reasoner.edges.claims import DECLARED
from reasoner.edges.declared import Rule
from reasoner.edges.knowledge import Certified
from reasoner.edges.learned import Learned
from reasoner.edges.proposals import Proposals
from reasoner.edges.reads import Reads
from reasoner.edges.rules import SAME_NAME

Basis = Literal[
    "asserted", "rejected", "closed", "gone", "ended", "unknown", "declared", "certified", "answers", "graph"
]

RIVALS_SHOWN = 3
_PLAIN = {
    "asserted": "The graph asserts it.",
    "rejected": "A reviewer rejected it.",
    "closed": "The configuration says that this relation lacks no edge.",
    "gone": "One of its ends is not in the graph.",
}


class ScoredEdge(NamedTuple):
    head: str
    relation: str
    tail: str
    score: float
    evidence: str
    support: tuple[Triple, ...] = ()  # the asserted path that its rule follows
    basis: Basis = "graph"
    rule: str | None = None
    witness: int | None = None  # the position of the training question that it explains best
    crowded: bool = False  # its score was lowered because the slot at one end has no room for it
    rivals: tuple[Triple, ...] = ()  # the asserted edges in that slot

    @property
    def triple(self) -> Triple:
        return Triple(self.head, self.relation, self.tail)


class Finding(NamedTuple):
    """What the scorer found, before it is put into words."""

    score: float
    basis: Basis
    row: int = -1  # among the stored proposals
    rule: int = -1  # among the mined rules
    claim: Certified | None = None
    full: Sequence[Step] = ()  # the steps whose slots had no room
    unsuited: str | None = None  # the label for which a declared rule withholds it


def explain(learned: Learned, read: Reads, findings: Sequence[tuple[Triple, Finding]]) -> list[ScoredEdge]:
    model = learned.model
    answers = _answers(model.proposals, np.array([finding.row for _, finding in findings], np.int64))
    mined = {n: Rule(*model.rules.named(n, model.snapshot)) for n in {f.rule for _, f in findings} if n >= 0}
    texts = {number: str(rule) for number, rule in mined.items()}
    rules = [f.claim.rule if f.claim else texts.get(f.rule) for _, f in findings]

    # Where labelled answers speak for an edge, they are its evidence, and no path is sought.
    resting: dict[str | int, list[Triple]] = defaultdict(list)  # by a claim's rule, or a mined one's number
    for (triple, finding), rule, (_, agree, _, _) in zip(findings, rules, answers, strict=True):
        if rule and (finding.claim or not agree):
            resting[rule if finding.claim else finding.rule].append(triple)
    paths: dict[Triple, tuple[Triple, ...]] = {}
    for key, triples in resting.items():
        relation, followed = triples[0].relation, Rule.parse(key) if isinstance(key, str) else mined[key]
        found = followed.along(Step(relation)).paths(read, [(t.head, t.tail) for t in triples])
        paths |= {Triple(head, relation, tail): path for (head, tail), path in found.items()}
    rivals = {triple: _rivals(read, triple, finding.full) for triple, finding in findings if finding.full}
    shown = {id_ for edges in (*paths.values(), *rivals.values()) for edge in edges for id_ in edge[::2]}
    names = {id_: entity.name for id_, entity in read.entities(shown).items()}

    edges = []
    for (triple, finding), rule, (stated, agree, against, witness) in zip(
        findings, rules, answers, strict=True
    ):
        basis, path = finding.basis, paths.get(triple, ())
        if basis in _PLAIN:
            evidence = _PLAIN[basis]
        elif finding.claim:
            basis = "declared" if finding.claim.basis == DECLARED else "certified"
            evidence = wording.because(wording.clauses(path, names), finding.claim.basis, rule)
        elif agree or stated:
            basis, evidence = "answers", wording.answers_reason(stated, agree, against)
        else:
            evidence = _from_the_graph(learned, triple, finding, rule, wording.clauses(path, names))
            evidence += f" {wording.answers_reason(0, 0, against)}" if against else ""
        if finding.full:
            others = wording.clauses(rivals[triple], names) or "other edges have as good a claim to its place"
            evidence += f" But {others}, and there is seldom room for another."
        if finding.unsuited:
            evidence += (
                f" A declared rule would give it, but no {finding.unsuited} has such an edge. "
                "If they should, say so under [completion.required]."
            )
        support = tuple(edge for edge in path if edge.relation != SAME_NAME.relation) if path else ()
        question = witness if witness >= 0 else None
        crowding = bool(finding.full or finding.unsuited), rivals.get(triple, ())
        edges.append(ScoredEdge(*triple, finding.score, evidence, support, basis, rule, question, *crowding))
    return edges


def _answers(proposals: Proposals, rows: Array) -> list[list[int]]:
    """For each row: the answers that state it, agree with it and speak against it, and its witness."""
    table, own = np.tile([0, 0, 0, -1], (len(rows), 1)), proposals[rows[rows >= 0]]
    table[rows >= 0] = np.column_stack([own.stated, own.agree, own.against, own.witness])
    return table.tolist()


def _from_the_graph(learned: Learned, triple: Triple, finding: Finding, rule: str | None, path: str) -> str:
    if rule and path:
        return wording.because(path, wording.mined_reason(learned.rule_share(finding.rule)), rule)
    if rule:
        return f"It follows only through other edges that are not asserted (rule {rule})."
    snapshot = learned.snapshot
    if not (triple.head in snapshot.index and triple.tail in snapshot.index):
        return (
            "One of its ends is newer than the model, and no declared rule gives it. Train again to score it."
        )
    if Step(triple.relation) not in snapshot.step_index:
        return "Its relation is newer than the model, and no declared rule gives it. Train again to score it."
    return "No telling path joins them, so the score rests on the edges that similar entities have."


def _rivals(read: Reads, triple: Triple, full: Sequence[Step]) -> tuple[Triple, ...]:
    ends = [(triple.tail if step.reverse else triple.head, step) for step in full]
    held = (step.triple(end, value) for end, step in ends for value in sorted(read([end], step)[end]))
    return tuple(held)[:RIVALS_SHOWN]
