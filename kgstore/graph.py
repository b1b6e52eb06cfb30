"""The read interface that live Neo4j and the snapshot both implement."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

VALUE_PREFIX = "value:"
"""Starts the id of a property value, which is an entity that has no node."""


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str


class Entity(NamedTuple):
    id: str
    name: str
    labels: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()


class Step(NamedTuple):
    """A relation, followed from head to tail or in reverse."""

    relation: str
    reverse: bool = False

    @classmethod
    def parse(cls, text: str) -> "Step":
        return cls(text.removeprefix("~"), text.startswith("~"))

    def triple(self, source: str, target: str) -> Triple:
        """The edge that this step crosses, in its stored direction."""
        head, tail = (target, source) if self.reverse else (source, target)
        return Triple(head, self.relation, tail)

    def __str__(self) -> str:
        return "~" * self.reverse + self.relation


Path = tuple[Step, ...]


def value_entity(text: str) -> Entity:
    return Entity(VALUE_PREFIX + text, text)


class Graph(Protocol):
    """Asserted edges only: no implementation shows an `INFERRED` edge.

    A property value has no node to look up, so the live graph takes every `value:` id to exist.
    """

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        """Those of `ids` that exist."""

    def named(self, names: Collection[str]) -> list[Entity]:
        """The nodes that have exactly one of these names."""

    def neighbours(self, ids: Collection[str], step: Step, limit: int) -> dict[str, list[str]]:
        """For each of `ids` that exists, up to `limit` distinct entities one step away."""

    def prefetch(self, slots: dict[Step, set[str]], ids: set[str], limit: int) -> "Graph":
        """The same graph, with these `neighbours` and `entities` fetched in one round trip."""

    def shortest_paths(self, source: str, target: str, k: int, max_hops: int) -> set[Path]:
        """The relation paths of the `k` shortest trails between two different nodes."""
