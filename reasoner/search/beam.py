"""The beam search along a path (BiNet 3.3), over asserted and predicted edges."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kgstore.graph import Graph, Step, Triple
from reasoner.reading.decode.routes import Walk

BEAM = 24  # unlikely predicted branches kept after a hop
NEVER_CUT = 0.5
FLOOR = 1e-4
MAX_ANSWERS = 10_000  # entities after any hop; beyond it the result is marked truncated
LIMIT = MAX_ANSWERS + 1  # neighbours read for one entity: one more, to show that there are more

Predict = Callable[[Collection[str], Step], Mapping[str, Sequence[tuple[str, float]]]]
Chain = tuple[tuple[str, float], ...]  # each entity after the start, and the score of the edge into it


class Hit(NamedTuple):
    probability: float  # that some chain to it is true
    best: float  # that its likeliest chain is (eq. 6); 1 when asserted edges reach it
    chain: Chain
    branches: int


@dataclass
class Found:
    hits: dict[str, Hit] = field(default_factory=dict)
    truncated: bool = False


# Chains that share their first predicted edge stand or fall together, so the frontier keeps them
# together: (entity, that edge) -> [the edge's score, the chance of the rest, best chain's score, best chain].
_Root = tuple[str, str] | None
_Frontier = dict[tuple[str, _Root], tuple[float, float, float, Chain]]


def search(
    graph: Graph,
    predict: Predict | None,
    walks: Sequence[Walk],
    rejected: Collection[Triple] = (),
    beam: int = BEAM,
) -> list[Found]:
    """All walks advance together, so each hop costs one query per relation however many they are."""
    frontiers: list[_Frontier] = [{(walk.start, None): (1.0, 1.0, 1.0, ())} for walk in walks]
    results = [Found() for _ in walks]
    for hop in range(max((len(walk.path) for walk in walks), default=0)):
        moving: dict[Step, list[int]] = {}
        for i, walk in enumerate(walks):
            if hop < len(walk.path) and frontiers[i]:
                moving.setdefault(walk.path[hop], []).append(i)
        for step, group in moving.items():
            asserted = graph.neighbours({entity for i in group for entity, _ in frontiers[i]}, step, LIMIT)
            predicted = predict(asserted.keys(), step) if predict else {}
            if rejected:
                predicted = {
                    source: [edge for edge in edges if step.triple(source, edge[0]) not in rejected]
                    for source, edges in predicted.items()
                }
            for i in group:
                walk = walks[i]
                frontier, cut = _advance(
                    frontiers[i], asserted, predicted, None if walk.revisit else walk.start
                )
                frontiers[i] = frontier if hop + 1 == len(walk.path) else _pruned(frontier, beam)
                results[i].truncated |= cut
    for result, frontier in zip(results, frontiers, strict=True):
        result.hits = _hits(frontier)
    return results


def _advance(
    frontier: _Frontier,
    asserted: Mapping[str, Sequence[str]],
    predicted: Mapping[str, Sequence[tuple[str, float]]],
    avoid: str | None,
) -> tuple[_Frontier, bool]:
    known: _Frontier = {}
    for (source, root), (*_, chain) in frontier.items():
        for target in asserted.get(source, ()) if root is None else ():
            if (target, None) not in known and target != avoid:
                if len(known) == MAX_ANSWERS:
                    return known, True
                known[target, None] = (1.0, 1.0, 1.0, (*chain, (target, 1.0)))
    guessed: _Frontier = {}
    for (source, root), (first, rest, best, chain) in frontier.items():
        edges = predicted.get(source, ())
        if root is not None and (real := asserted.get(source)):
            # An unlikely guess into a hub says little about any one of the hub's neighbours.
            real = real if first * rest >= NEVER_CUT else real[: 10 * BEAM]
            edges = [*((target, 1.0) for target in real), *edges]
        for target, score in edges:
            if target == avoid or (target, None) in known or first * rest * score < FLOOR:
                continue
            if root is None:
                guessed[target, (source, target)] = (score, 1.0, score, (*chain, (target, score)))
            elif (other := guessed.get((target, root))) is None or best * score > other[2]:
                either = 1 - (1 - rest * score) * (1 - (other[1] if other else 0))
                guessed[target, root] = (first, either, best * score, (*chain, (target, score)))
            else:
                guessed[target, root] = (first, 1 - (1 - rest * score) * (1 - other[1]), *other[2:])
        if len(guessed) > 3 * MAX_ANSWERS:
            return known | guessed, True
    return known | guessed, False


def _pruned(frontier: _Frontier, beam: int) -> _Frontier:
    """The beam cuts only unlikely predicted branches, which is why Lemma 3 holds for any width."""
    unlikely = [
        (first * rest, key) for key, (first, rest, *_) in frontier.items() if first * rest < NEVER_CUT
    ]
    if len(unlikely) > beam:
        unlikely.sort(key=lambda item: -item[0])
        for _, key in unlikely[beam:]:
            del frontier[key]
    return frontier


def _hits(frontier: _Frontier) -> dict[str, Hit]:
    hits: dict[str, Hit] = {}
    for (entity, _), (first, rest, best, chain) in frontier.items():
        other = hits.get(entity)
        if other is None:
            hits[entity] = Hit(first * rest, best, chain, 1)
        else:
            either = 1 - (1 - first * rest) * (1 - other.probability)
            best, chain = (best, chain) if best > other.best else (other.best, other.chain)
            hits[entity] = Hit(either, best, chain, other.branches + 1)
    return hits
