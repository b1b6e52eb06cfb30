"""The beam search along a path (BiNet 3.3), over asserted and predicted edges."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kgstore.graph import Graph, Step
from reasoner.search.paths import Walk

BEAM = 24  # unlikely predicted branches kept after a hop
NEVER_CUT = 0.5  # the probability from which a branch is kept whatever the beam's width
FLOOR = 1e-4  # a chain that is less likely is not followed
BEHIND_A_GUESS = 10 * BEAM  # an unlikely guess into a hub says little about any one of the hub's neighbours
MAX_ANSWERS = 10_000  # entities after any hop; beyond it the result is marked truncated
MAX_BRANCHES = 3 * MAX_ANSWERS
LIMIT = MAX_ANSWERS + 1  # neighbours read for one entity: one more, to show that there are more

Asserted = Mapping[str, Sequence[str]]  # the neighbours of each source
Predictions = Mapping[str, Sequence[tuple[str, float, float]]]  # each source's `Guess`es
Predict = Callable[[Graph, Asserted, Step], Predictions]
Chain = tuple[tuple[str, float], ...]  # each entity after the start, and the score of the edge into it


class Hit(NamedTuple):
    support: float  # the chance that some chain to it is true, were its branches independent
    best: float  # that its likeliest chain is (eq. 6); 1 when asserted edges reach it
    chain: Chain
    branches: int
    ceiling: float

    @property
    def probability(self) -> float:
        return min(self.support, self.ceiling)


@dataclass
class Found:
    hits: dict[str, Hit] = field(default_factory=dict)
    truncated: bool = False


class _Branch(NamedTuple):
    """The chains to one entity that share their first predicted edge, and so stand or fall together."""

    first: float  # that edge's score
    rest: float  # the chance that some chain goes on from it
    best: float
    chain: Chain
    ceiling: float  # guesses that nothing backs share one doubt, so together they are no likelier than this


_Root = tuple[str, str] | None  # the first predicted edge
_Frontier = dict[tuple[str, _Root], _Branch]


def search(graph: Graph, predict: Predict | None, walks: Sequence[Walk], beam: int = BEAM) -> list[Found]:
    """All walks advance together, so each hop costs one query per relation however many they are."""
    frontiers: list[_Frontier] = [{(walk.start, None): _Branch(1.0, 1.0, 1.0, (), 1.0)} for walk in walks]
    results = [Found() for _ in walks]
    for hop in range(max((len(walk.path) for walk in walks), default=0)):
        moving: dict[Step, list[int]] = {}
        for i, walk in enumerate(walks):
            if hop < len(walk.path) and frontiers[i]:
                moving.setdefault(walk.path[hop], []).append(i)
        for step, group in moving.items():
            read = graph.neighbours({entity for i in group for entity, _ in frontiers[i]}, step, LIMIT)
            asserted = {
                source: sorted(targets) for source, targets in read.items()
            }  # so that ties fall alike
            predicted = predict(graph, asserted, step) if predict else {}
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
    frontier: _Frontier, asserted: Asserted, predicted: Predictions, avoid: str | None
) -> tuple[_Frontier, bool]:
    known: _Frontier = {}
    for (source, root), branch in frontier.items():
        for target in asserted.get(source, ()) if root is None else ():
            if (target, None) not in known and target != avoid:
                if len(known) == MAX_ANSWERS:
                    return known, True
                known[target, None] = _Branch(1.0, 1.0, 1.0, (*branch.chain, (target, 1.0)), 1.0)
    guessed: _Frontier = {}
    for (source, root), (first, rest, best, chain, ceiling) in frontier.items():
        edges = predicted.get(source, ())
        if root is not None and (real := asserted.get(source)):
            real = real if first * rest >= NEVER_CUT else real[:BEHIND_A_GUESS]
            edges = [*((target, 1.0, 1.0) for target in real), *edges]
        for target, score, limit in edges:
            if target == avoid or (target, None) in known or first * rest * score < FLOOR:
                continue
            if root is None:
                guessed[target, (source, target)] = _Branch(
                    score, 1.0, score, (*chain, (target, score)), limit
                )
                continue
            new = _Branch(first, rest * score, best * score, (*chain, (target, score)), min(ceiling, limit))
            other = guessed.get((target, root))
            guessed[target, root] = new if other is None else _merged(other, new)
        if len(guessed) > MAX_BRANCHES:
            return known | guessed, True
    return known | guessed, False


def _merged(one: _Branch, other: _Branch) -> _Branch:
    best = other if other.best > one.best else one
    return _Branch(
        one.first, _either(one.rest, other.rest), best.best, best.chain, max(one.ceiling, other.ceiling)
    )


def _either(one: float, other: float) -> float:
    """The chance of one or both of two things, which are taken to be independent."""
    return 1 - (1 - one) * (1 - other)


def _pruned(frontier: _Frontier, beam: int) -> _Frontier:
    """The beam cuts only unlikely predicted branches, which is why Lemma 3 holds for any width."""
    unlikely = [(chance, key) for key, b in frontier.items() if (chance := b.first * b.rest) < NEVER_CUT]
    if len(unlikely) > beam:
        unlikely.sort(key=lambda item: -item[0])
        for _, key in unlikely[beam:]:
            del frontier[key]
    return frontier


def _hits(frontier: _Frontier) -> dict[str, Hit]:
    hits: dict[str, Hit] = {}
    for (entity, _), (first, rest, best, chain, ceiling) in frontier.items():
        hit = Hit(first * rest, best, chain, 1, ceiling)
        if other := hits.get(entity):
            best, chain = (best, chain) if best > other.best else (other.best, other.chain)
            either = _either(hit.support, other.support)
            hit = Hit(either, best, chain, other.branches + 1, max(ceiling, other.ceiling))
        hits[entity] = hit
    return hits
