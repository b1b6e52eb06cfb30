"""One round trip for a question in place of one for each hop.

The search is first run on the model's snapshot, which shows what it reads. All of that is then read from the
live graph at once. Where the two agree, as they mostly do, the search's result stands.
"""

from collections.abc import Collection, Iterable, Sequence

from kgstore.graph import Entity, Graph, Path, Step
from kgstore.snapshot import Snapshot
from reasoner.search.beam import LIMIT, Found, Predict, search
from reasoner.search.paths import Walk

MAX_PREFETCHED = 300  # entities and slots; beyond that, round trips are not what takes the time


def search_prefetched(
    graph: Graph, snapshot: Graph, predict: Predict, walks: Sequence[Walk], guessed: Iterable[str]
) -> tuple[Graph, Iterable[Found]]:
    """What the live graph gives, and that graph with the names of the hits and of `guessed` at hand."""
    if isinstance(graph, Snapshot):
        return graph, search(graph, predict, walks)
    rehearsed = _Recording(snapshot)
    found = list(search(rehearsed, predict, walks))
    ids = rehearsed.ids.union((walk.start for walk in walks), guessed, *(own.hits for own in found))
    if len(ids) + sum(map(len, rehearsed.slots.values())) <= MAX_PREFETCHED:
        graph = graph.prefetch(rehearsed.slots, ids, LIMIT)
        if rehearsed.agrees_with(graph):
            return graph, found
    return graph, search(graph, predict, walks)


class _Recording:
    """A graph that notes what is read from it."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.slots: dict[Step, set[str]] = {}
        self.ids: set[str] = set()

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        self.ids.update(ids)
        return self._graph.entities(ids)

    def neighbours(self, ids: Collection[str], step: Step, limit: int) -> dict[str, list[str]]:
        self.slots.setdefault(step, set()).update(ids)
        return self._graph.neighbours(ids, step, limit)

    def named(self, names: Collection[str]) -> list[Entity]:
        return self._graph.named(names)

    def prefetch(self, slots: dict[Step, set[str]], ids: set[str], limit: int) -> Graph:
        return self

    def shortest_paths(self, source: str, target: str, k: int, max_hops: int) -> set[Path]:
        return self._graph.shortest_paths(source, target, k, max_hops)

    def agrees_with(self, other: Graph) -> bool:
        def reads(graph: Graph) -> list[object]:
            slots = (graph.neighbours(ids, step, LIMIT) for step, ids in self.slots.items())
            return [set(graph.entities(self.ids)), *({s: set(t) for s, t in slot.items()} for slot in slots)]

        return reads(self._graph) == reads(other)
