"""The edges that a model or a trusted rule puts forward, each with evidence that a person can read."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from kgstore.graph import Triple
from kgstore.provenance import InferredEdge
from kgstore.snapshot import Array, Snapshot, rows_among
from reasoner.model import Model

DIGITS = 4  # of a stored score, which Browser shows as a caption


class TrustedRule(NamedTuple):
    """A rule that the owner has declared, or that an audit supports."""

    rule: str
    score: float
    basis: str


def proposed(model_id: str, model: Model, rows: Array) -> Iterator[InferredEdge]:
    """Some of the model's proposals. Question text stays out: the edge holds only the question's id."""
    snapshot, chosen = model.snapshot, model.proposals[rows]

    @cache
    def rule_text(rule: int) -> str:
        return f"rule {model.rules.text(rule, snapshot)} (confidence {model.rules.confidence[rule]:.2f})"

    columns = (chosen.triples, chosen.scores, chosen.stated, chosen.agree, chosen.against, chosen.witness)
    lists = (column.tolist() for column in (*columns, chosen.rule))
    for row, score, stated, agree, against, witness, rule in zip(*lists, strict=True):
        reasons = [
            stated and f"stated by {_count(stated, 'answer')}",
            agree and f"leads to a listed answer in {_count(agree, 'question')}",
            against and f"leads to an unlisted answer in {_count(against, 'question')}",
            rule >= 0 and rule_text(rule),
        ]
        evidence = "; ".join(filter(None, reasons)) or "suggested by the embeddings alone"
        question = model.source["questions"][witness] if witness >= 0 else None
        head, relation, tail = snapshot.named_triple(row)
        yield InferredEdge(head, relation, tail, round(score, DIGITS), evidence, model_id, question)


def proposals_among(model_id: str, model: Model, triples: Iterable[Triple]) -> Iterator[InferredEdge]:
    wanted = rows_among(model.proposals.triples, model.snapshot.numbered(triples))
    return proposed(model_id, model, np.flatnonzero(wanted))


def rule_triples(snapshot: Snapshot, rule: str) -> Array:
    from reasoner.edges.rules import conclusions  # it brings numba, which most commands can do without

    return conclusions(snapshot, rule)


def concluded(model_id: str, snapshot: Snapshot, rule: TrustedRule) -> Iterator[InferredEdge]:
    evidence, score = f"rule {rule.rule} ({rule.basis})", round(rule.score, DIGITS)
    for row in rule_triples(snapshot, rule.rule).tolist():
        yield InferredEdge(*snapshot.named_triple(row), score, evidence, model_id)


def passing(
    model_id: str, model: Model, trusted: Iterable[TrustedRule], threshold: float
) -> dict[Triple, InferredEdge]:
    """Every triple that reaches the threshold, under the best support that it has."""
    scores = model.proposals.scores
    edges = list(proposed(model_id, model, np.flatnonzero(scores >= scores.dtype.type(threshold))))
    for rule in trusted:
        if rule.score >= threshold:
            edges += concluded(model_id, model.snapshot, rule)
    return {edge.triple: edge for edge in sorted(edges, key=lambda edge: edge.score)}


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
