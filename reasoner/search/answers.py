"""What a search hands on: candidates with their scores and evidence, and which of them count as answers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kgstore.graph import Entity, Graph
from reasoner.results import Answer, Estimate
from reasoner.search.beam import search
from reasoner.search.paths import Walk

SELECTED = 0.5  # the score from which a candidate is an answer
CANDIDATES = 10  # the best that a result lists, whatever their score
NOTABLE = 0.1  # the gap between a score and its evidence from which an answer gives a reason
SEVERAL_CHAINS = "Several chains of edges lead to it."
RULED_OUT = "A missing edge may rule it out."


class Ranking(NamedTuple):
    """Best first. The candidates have no names yet, and only the query's own rows settle which are known."""

    candidates: Sequence[Answer] = ()
    truncated: bool = False  # a cut may have lost a likely answer
    estimate: Estimate | None = None


def is_answer(candidate: Answer) -> bool:
    return candidate.score >= SELECTED or (candidate.known and candidate.reason != RULED_OUT)


def named(candidates: Iterable[Answer], live: Mapping[str, Entity], label: str | None = None) -> list[Answer]:
    """Those that the graph still has, and that have the label."""
    return [
        Answer(id_, entity.name, score, known, evidence, reason)
        for id_, _, score, known, evidence, reason in candidates
        if (entity := live.get(id_)) and (label is None or label in entity.labels)
    ]


def asserted_chains(graph: Graph, walks: Sequence[Walk]) -> list[Ranking]:
    """The evidence of each walk's known answers."""
    return [
        Ranking([Answer(id_, "", 1.0, True, hit.chain) for id_, hit in found.hits.items()])
        for found in search(graph, None, walks)
    ]
