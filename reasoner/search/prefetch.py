"""One round trip for a question in place of one for each hop.

The search is first run on the model's snapshot, only to learn what it will read. The answer still
comes from the live graph alone.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

from kgstore.graph import Graph, Step
from reasoner.reading.decode.routes import Walk
from reasoner.search.beam import LIMIT, Predict, search

MAX_PREFETCHED = 300  # entities and slots; beyond that, round trips are not what takes the time


def prefetch(
    graph: Graph, snapshot: Graph, predict: Predict | None, walks: Sequence[Walk], guessed: Iterable[str]
) -> tuple[Graph, Predict | None]:
    """The graph with the likely reads done, and a `predict` that repeats none of its work."""
    slots: dict[Step, set[str]] = {}
    remembered = cache(predict or (lambda ids, step: {}))

    def noting(ids: Collection[str], step: Step) -> Mapping[str, Sequence[tuple[str, float]]]:
        slots.setdefault(step, set()).update(ids)
        return remembered(frozenset(ids), step)

    found = search(snapshot, noting, walks)
    ids = {walk.start for walk in walks}.union(guessed, *(own.hits for own in found))
    if len(ids) + sum(map(len, slots.values())) <= MAX_PREFETCHED:
        graph = graph.prefetch({step: set(own) for step, own in slots.items()}, ids, LIMIT)
    return graph, predict and noting
