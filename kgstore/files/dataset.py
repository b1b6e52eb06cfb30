"""What graph files hold, gathered and checked before anything is written."""

from dataclasses import dataclass, field

from kgstore.errors import InputError
from kgstore.graph import VALUE_PREFIX, Entity, Triple, value_entity
from kgstore.mapping import ALIASES, INFERRED, MAX_ID, MAX_TEXT, RESERVED_LABELS, property_relation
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
        if not self.name:
            self.name = name
        elif name != self.name:
            self.add(ALIASES, name)


@dataclass
class Dataset:
    nodes: dict[str, Node] = field(default_factory=dict)  # those described beyond their edges
    triples: set[Triple] = field(default_factory=set)

    def node(self, id_: str, where: str) -> Node:
        _check_id(id_, where)
        return self.nodes.setdefault(id_, Node())

    def add(self, head: str, relation: str, tail: str, where: str) -> None:
        _check_id(head, where)
        _check_id(tail, where)
        check_token(relation, "relation", where)
        if relation == INFERRED or relation.startswith("~"):
            raise InputError(f"{where}: a relation cannot be named {INFERRED} or start with ~. Rename it.")
        self.triples.add(Triple(head, relation, tail))

    def label(self, node: Node, label: str, where: str) -> None:
        check_token(label, "label", where)
        if label not in RESERVED_LABELS:
            node.labels.add(label)

    def ids(self) -> set[str]:
        return {*self.nodes, *(t.head for t in self.triples), *(t.tail for t in self.triples)}

    def snapshot(self) -> Snapshot:
        """The graph as training would read it back after `load`."""
        types = {triple.relation for triple in self.triples}
        entities, facts = [], []
        for id_, node in self.nodes.items():
            aliases = tuple(alias for alias in node.properties.get(ALIASES, ()) if len(alias) <= MAX_ID)
            entities.append(Entity(id_, node.name or id_, tuple(sorted(node.labels)), aliases))
            for key, values in node.properties.items():
                for value in (value_entity(v) for v in values if key != ALIASES and len(v) <= MAX_TEXT):
                    entities.append(value)
                    facts.append(Triple(id_, property_relation(key, types), value.id))
        return Snapshot.of(entities, [*self.triples, *facts], {fact.relation for fact in facts})


def check_token(name: str, what: str, where: str) -> None:
    if not 0 < len(name) <= MAX_TOKEN or "\0" in name:
        raise InputError(f"{where}: the {what} is empty, holds a NUL or is over {MAX_TOKEN} characters.")


def _check_id(id_: str, where: str) -> None:
    if not 0 < len(id_) <= MAX_ID:
        raise InputError(f"{where}: an entity's id is empty or over {MAX_ID:,} characters.")
    if id_.startswith(VALUE_PREFIX):
        raise InputError(
            f"{where}: ids that start with {VALUE_PREFIX!r} are kept for property values. Rename it."
        )
