"""How a node becomes an `Entity`: what a query returns for it, and what is made of that."""

from kgstore.graph import Entity
from kgstore.neo4j.matching import aliases_of, own_id, own_name
from kgstore.schema import Kind, Schema


def entity_fields(schema: Schema, kind: Kind) -> str:
    """A list for `entity_of`, from a node `n` of this kind."""
    return f"[{own_id(kind, 'n')}, {own_name(schema, kind, 'n')}, labels(n), {aliases_of(schema, kind, 'n')}]"


def entity_of(
    schema: Schema, kind: Kind, id_: str, name: object, labels: list[str], aliases: list[str]
) -> Entity:
    """A base label is dropped where the node has a real type."""
    types = [label for label in labels if not (label in schema.labels and schema.labels[label].base)]
    if kind.loaded:
        return Entity(id_, str(name), tuple(sorted({*labels} - {kind.label})), tuple(aliases))
    others = dict.fromkeys(alias for alias in aliases if alias != name)
    return Entity(id_, str(name), tuple(sorted(types or labels)), tuple(others))
