"""What a search hands on: candidates with their scores and evidence, and which of them count as answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kgstore.graph import Entity, Graph
from reasoner.results import Answer, Edge, Estimate
from reasoner.search.beam import Chain, search
from reasoner.search.paths import Walk

SELECTED = 0.5  # the score from which a candidate is an answer
CANDIDATES = 10  # the best that a result lists, whatever their score
NOTABLE = 0.1  # the gap between a score and its evidence from which an answer gives a reason
SEVERAL_CHAINS = "Several chains of edges lead to it."
RULED_OUT = "A missing edge may rule it out."


@dataclass(frozen=True)
class Ranking:
    """Best first. The candidates have no names yet, and only the query's own rows settle which are known."""

    candidates: Sequence[Answer] = ()
    truncated: bool = False  # a cut may have lost a likely answer
    estimate: Estimate | None = None


def is_answer(candidate: Answer) -> bool:
    return candidate.score >= SELECTED or (candidate.known and candidate.reason != RULED_OUT)


def named(candidates: Iterable[Answer], live: Mapping[str, Entity], label: str | None = None) -> list[Answer]:
    """Those that the graph still has, and that have the label."""
    return [
        Answer(candidate.id, entity.name, *candidate[2:])
        for candidate in candidates
        if (entity := live.get(candidate.id)) and (label is None or label in entity.labels)
    ]


def chain_edges(walk: Walk, chain: Chain) -> tuple[Edge, ...]:
    source, edges = walk.start, []
    for step, (target, score) in zip(walk.path, chain, strict=False):
        head, tail = (target, source) if step.reverse else (source, target)
        edges.append(Edge(head, step.relation, tail, score))
        source = target
    return tuple(edges)


def asserted_chains(graph: Graph, walks: Sequence[Walk]) -> list[Ranking]:
    """The evidence of each walk's known answers."""
    return [
        Ranking([Answer(id_, "", 1.0, True, chain_edges(walk, hit.chain)) for id_, hit in found.hits.items()])
        for walk, found in zip(walks, search(graph, None, walks), strict=True)
    ]
