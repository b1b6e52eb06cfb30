"""What graph files hold, gathered and checked before anything is written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from kgstore.errors import InputError
from kgstore.graph import VALUE_PREFIX, Entity, Triple, value_entity
from kgstore.schema import ALIASES, INFERRED, MAX_ID, MAX_TEXT, RESERVED_LABELS, property_relation
from kgstore.snapshot import Snapshot

MAX_TOKEN = 500  # characters in the name of a relation, label or property


@dataclass(slots=True)
class Node:
    name: str | None = None
    labels: set[str] = field(default_factory=set)
    properties: dict[str, list[str]] = field(default_factory=dict)

    def add(self, key: str, value: str) -> None:
        """Keep every distinct value of a repeated property."""
        if value and value not in self.properties.setdefault(key, []):
            self.properties[key].append(value)

    def call(self, name: str) -> None:
        """The first name is the name, and later ones are aliases."""
        name = name[:MAX_ID]
        if self.name is None:
            self.name = name or None
        elif name != self.name:
            self.add(ALIASES, name)


@dataclass
class Dataset:
    nodes: dict[str, Node] = field(default_factory=dict)  # those described beyond their edges
    triples: set[Triple] = field(default_factory=set)
    # Each text maps to itself, so that it is checked once and kept once.
    ids: dict[str, str] = field(default_factory=dict)
    relations: dict[str, str] = field(default_factory=dict)

    def node(self, id_: str, where: str) -> Node:
        return self.nodes.setdefault(self.ids.get(id_) or self._new_id(id_, where), Node())

    def add(self, head: str, relation: str, tail: str, where: str) -> None:
        self.triples.add(
            Triple(
                self.ids.get(head) or self._new_id(head, where),
                self.relations.get(relation) or self._new_relation(relation, where),
                self.ids.get(tail) or self._new_id(tail, where),
            )
        )

    def label(self, node: Node, label: str, where: str) -> None:
        check_token(label, "label", where)
        if label not in RESERVED_LABELS:
            node.labels.add(label)

    def snapshot(self) -> Snapshot:
        """The graph as training would read it back after `load`."""
        entities, facts = [], []
        for id_, node in self.nodes.items():
            aliases = tuple(alias for alias in node.properties.get(ALIASES, ()) if len(alias) <= MAX_ID)
            entities.append(Entity(id_, node.name or id_, tuple(sorted(node.labels)), aliases))
            for key, values in node.properties.items():
                for value in (value_entity(v) for v in values if key != ALIASES and len(v) <= MAX_TEXT):
                    entities.append(value)
                    facts.append(Triple(id_, property_relation(key, self.relations), value.id))
        return Snapshot.of(entities, [*self.triples, *facts], {fact.relation for fact in facts})

    def _new_id(self, id_: str, where: str) -> str:
        if not 0 < len(id_) <= MAX_ID:
            raise InputError(f"{where}: an entity's id is empty or over {MAX_ID:,} characters.")
        if id_.startswith(VALUE_PREFIX):
            raise InputError(f"{where}: only a property value's id may start with {VALUE_PREFIX} Rename it.")
        return self.ids.setdefault(id_, id_)

    def _new_relation(self, relation: str, where: str) -> str:
        check_token(relation, "relation", where)
        if relation == INFERRED or relation.startswith("~"):
            raise InputError(f"{where}: a relation cannot be named {INFERRED} or start with ~. Rename it.")
        return self.relations.setdefault(relation, relation)


def in_order(triples: Iterable[Triple]) -> Iterator[Triple]:
    """Sorted, a head at a time. Neo4j breaks ties by the order of its store, so a load must not vary it."""
    by_head = defaultdict(list)
    for triple in triples:
        by_head[triple.head].append(triple)
    for head in sorted(by_head):
        yield from sorted(by_head[head])


def check_token(name: str, what: str, where: str) -> None:
    if not 0 < len(name) <= MAX_TOKEN or "\0" in name:
        raise InputError(f"{where}: the {what} is empty, holds a NUL or is over {MAX_TOKEN} characters.")
