"""The scorer's reads of a graph during one call, each made once."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from kgstore.graph import Entity, Graph, Step
from kgstore.snapshot import Snapshot
from reasoner.edges.rules import SAME_NAME

EVERY = 2**31 - 1  # as a limit on a slot's values

Slots = Mapping[str, Sequence[str]]  # each source's targets along one step


class Reads:
    def __init__(self, graph: Graph, snapshot: Snapshot, limit: int = EVERY) -> None:
        self._graph, self._snapshot, self._limit = graph, snapshot, limit
        self._slots: dict[Step, dict[str, Sequence[str]]] = defaultdict(dict)
        self._entities: dict[str, Entity | None] = {}

    def note(self, step: Step, slots: Slots) -> None:
        """Take what the caller has read already."""
        self._slots[step].update(slots)

    def __call__(self, ids: Iterable[str], step: Step) -> Slots:
        """A mapping that holds at least these slots. The slot of an entity that is gone is empty."""
        known = self._slots[step]
        if wanted := set(ids).difference(known):
            known.update(dict.fromkeys(wanted, ()))
            known.update(self._read(wanted, step))
        return known

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        """Those that exist."""
        if wanted := set(ids).difference(self._entities):
            self._entities.update({**dict.fromkeys(wanted), **self._graph.entities(wanted)})
        return {id_: entity for id_ in ids if (entity := self._entities[id_])}

    def _read(self, ids: Collection[str], step: Step) -> Slots:
        if step.relation != SAME_NAME.relation:
            return self._graph.neighbours(ids, step, self._limit)
        namesakes, names = defaultdict(list), self._snapshot.ids
        for one, _, other in self._snapshot.namesakes.tolist():
            namesakes[names[one]].append(names[other])
        return namesakes


def back(step: Step) -> Step:
    return Step(step.relation, not step.reverse)
