"""One question's reads, fetched together before it asks for them. It is dropped with the question."""

from collections.abc import Collection
from dataclasses import dataclass

from kgstore.graph import Entity, Graph, Path, Step


@dataclass(frozen=True)
class Prefetched:
    """A read that was not foreseen goes to the graph, so a wrong guess only costs time."""

    graph: Graph
    ids: set[str]
    found: dict[str, Entity]
    slots: dict[Step, set[str]]
    targets: dict[Step, dict[str, list[str]]]
    limit: int

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        if not self.ids.issuperset(ids):
            return self.graph.entities(ids)
        return {id_: self.found[id_] for id_ in ids if id_ in self.found}

    def neighbours(self, ids: Collection[str], step: Step, limit: int) -> dict[str, list[str]]:
        if limit != self.limit or step not in self.slots or not self.slots[step].issuperset(ids):
            return self.graph.neighbours(ids, step, limit)
        return {id_: self.targets[step][id_] for id_ in ids if id_ in self.targets[step]}

    def named(self, names: Collection[str]) -> list[Entity]:
        return self.graph.named(names)

    def shortest_paths(self, source: str, target: str, k: int, max_hops: int) -> set[Path]:
        return self.graph.shortest_paths(source, target, k, max_hops)

    def prefetch(self, slots: dict[Step, set[str]], ids: set[str], limit: int) -> Graph:
        return self.graph.prefetch(slots, ids, limit)
