"""The beam search along a path (BiNet 3.3), over asserted and predicted edges."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kgstore.graph import Graph, Step
from reasoner.results import Edge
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
Chain = tuple[Edge, ...]  # from the start


class Hit(NamedTuple):
    probability: float  # that some chain to it is true, were its branches independent
    best: float  # that its likeliest chain is (eq. 6); 1 when asserted edges reach it
    chain: Chain
    branches: int


class Found(NamedTuple):
    hits: dict[str, Hit]
    truncated: bool


# These are plain tuples, as a search makes many and a named one takes several times as long to make.
_Root = tuple[str, str]  # the source and target of a chain's first predicted edge
_Branch = tuple[float, float, float, Chain, float]
"""The chains to one entity that share a root, and so stand or fall together.

It holds the root's score, the chance that some chain goes on from it, that of the likeliest chain, that
chain, and a ceiling: guesses that nothing backs share one doubt, so together they are no likelier than this.
"""
_Crossing = tuple[str, float, float, Edge]  # a target, the score and ceiling of the edge to it, and that edge


class _Frontier(NamedTuple):
    known: dict[str, Chain]
    guessed: dict[tuple[str, _Root], _Branch]
    truncated: bool = False


class _Crossings:
    """The edges along one step. Each is made once, and shared by the chains of all walks that cross it."""

    def __init__(self, step: Step, asserted: Asserted, predicted: Predictions) -> None:
        self._step, self._asserted = step, asserted
        self._made: dict[tuple[str, int], list[_Crossing]] = {}
        self.predicted = {source: self._along(source, guesses) for source, guesses in predicted.items()}

    def asserted(self, source: str, most: int = LIMIT) -> list[_Crossing]:
        if (made := self._made.get((source, most))) is None:
            targets = self._asserted.get(source, ())[:most]
            made = self._made[source, most] = self._along(source, [(end, 1.0, 1.0) for end in targets])
        return made

    def _along(self, source: str, ends: Sequence[tuple[str, float, float]]) -> list[_Crossing]:
        relation, reverse = self._step
        if reverse:
            return [(end, score, limit, Edge(end, relation, source, score)) for end, score, limit in ends]
        return [(end, score, limit, Edge(source, relation, end, score)) for end, score, limit in ends]


def search(graph: Graph, predict: Predict | None, walks: Sequence[Walk], beam: int = BEAM) -> Iterator[Found]:
    """All walks advance together, so each hop costs one query per relation however many they are.

    A walk takes its last hop when its turn comes, so that the branches of many are never held at once.
    """
    frontiers = [_Frontier({walk.start: ()}, {}) for walk in walks]
    last: dict[int, _Crossings] = {}
    for hop in range(max((len(walk.path) for walk in walks), default=0)):
        moving: dict[Step, list[int]] = {}
        for i, walk in enumerate(walks):
            if hop < len(walk.path) and (frontiers[i].known or frontiers[i].guessed):
                moving.setdefault(walk.path[hop], []).append(i)
        for step, group in moving.items():
            sources = {entity for i in group for entity in frontiers[i].known}
            sources |= {entity for i in group for entity, _ in frontiers[i].guessed}
            read = graph.neighbours(sources, step, LIMIT)
            asserted = {source: sorted(ends) for source, ends in read.items()}  # so that ties fall alike
            crossings = _Crossings(step, asserted, predict(graph, asserted, step) if predict else {})
            for i in group:
                if hop + 1 == len(walks[i].path):
                    last[i] = crossings
                else:
                    frontiers[i] = _pruned(_advance(frontiers[i], crossings, walks[i]), beam)
    for i, (walk, frontier) in enumerate(zip(walks, frontiers, strict=True)):
        reached = _advance(frontier, last[i], walk) if i in last else frontier
        yield Found(_hits(reached), reached.truncated)


def _advance(frontier: _Frontier, crossings: _Crossings, walk: Walk) -> _Frontier:
    avoid = None if walk.revisit else walk.start
    known: dict[str, Chain] = {}
    for source, chain in frontier.known.items():
        for target, _, _, edge in crossings.asserted(source):
            if target not in known and target != avoid:
                if len(known) == MAX_ANSWERS:
                    return _Frontier(known, {}, truncated=True)
                known[target] = (*chain, edge)
    guessed: dict[tuple[str, _Root], _Branch] = {}
    for source, chain in frontier.known.items():
        for target, score, limit, edge in crossings.predicted.get(source, ()):
            if score >= FLOOR and target not in known and target != avoid:
                guessed[target, (source, target)] = score, 1.0, score, (*chain, edge), limit
        if len(guessed) > MAX_BRANCHES:
            return _Frontier(known, guessed, truncated=True)
    for (source, root), (first, rest, best, chain, ceiling) in frontier.guessed.items():
        chance = first * rest
        real = crossings.asserted(source, LIMIT if chance >= NEVER_CUT else BEHIND_A_GUESS)
        for target, score, limit, edge in (*real, *crossings.predicted.get(source, ())):
            if chance * score >= FLOOR and target not in known and target != avoid:
                new = first, rest * score, best * score, (*chain, edge), limit if limit < ceiling else ceiling
                if (other := guessed.setdefault((target, root), new)) is not new:
                    guessed[target, root] = _merged(other, new)
        if len(guessed) > MAX_BRANCHES:
            return _Frontier(known, guessed, truncated=True)
    return _Frontier(known, guessed, frontier.truncated)


def _merged(one: _Branch, other: _Branch) -> _Branch:
    """`one` keeps its root, and on a tie its chain."""
    (first, rest, best, chain, ceiling), (_, other_rest, other_best, other_chain, other_ceiling) = one, other
    best, chain = (other_best, other_chain) if other_best > best else (best, chain)
    return first, _either(rest, other_rest), best, chain, max(ceiling, other_ceiling)


def _either(one: float, other: float) -> float:
    """The chance of one or both of two things, which are taken to be independent."""
    return 1 - (1 - one) * (1 - other)


def _pruned(frontier: _Frontier, beam: int) -> _Frontier:
    """The beam cuts only unlikely predicted branches, which is why Lemma 3 holds for any width."""
    if len(frontier.guessed) > beam:
        chances = {key: first * rest for key, (first, rest, _, _, _) in frontier.guessed.items()}
        unlikely = [key for key, chance in chances.items() if chance < NEVER_CUT]
        for key in sorted(unlikely, key=chances.__getitem__, reverse=True)[beam:]:
            del frontier.guessed[key]
    return frontier


def _hits(frontier: _Frontier) -> dict[str, Hit]:
    """An entity's branches are merged as if each went on from the start."""
    reached: dict[str, _Branch] = {}
    branches: dict[str, int] = {}
    for (entity, _), (first, rest, best, chain, ceiling) in frontier.guessed.items():
        new = 1.0, first * rest, best, chain, ceiling
        if (other := reached.setdefault(entity, new)) is not new:
            reached[entity], branches[entity] = _merged(other, new), branches.get(entity, 1) + 1
    hits = {entity: Hit(1.0, 1.0, chain, 1) for entity, chain in frontier.known.items()}
    for entity, (_, support, best, chain, ceiling) in reached.items():
        hits[entity] = Hit(support if support < ceiling else ceiling, best, chain, branches.get(entity, 1))
    return hits
