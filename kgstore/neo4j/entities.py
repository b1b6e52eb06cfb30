"""How a node becomes an `Entity`: what a query returns for it, and what is made of that."""

from collections.abc import Sequence

from kgstore.graph import Entity
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.matching import aliases_of, is_of, own_id, own_name
from kgstore.schema import Kind, Schema

TOGETHER = 25  # kinds in one scan: each more costs a test for every node, and each scan costs planning


def entity_fields(schema: Schema, kind: Kind) -> str:
    """A list for `entity_of`, from a node `n` of this kind."""
    return f"[{own_id(kind, 'n')}, {own_name(schema, kind, 'n')}, labels(n), {aliases_of(schema, kind, 'n')}]"


def match_entities(schema: Schema, kinds: Sequence[Kind]) -> str:
    """Binds `n` to each node of these kinds, `entity` to its fields, and `kind` to its kind's position."""
    scans = []
    for start in range(0, len(kinds), TOGETHER):
        some = kinds[start : start + TOGETHER]
        labels = "|".join(dict.fromkeys(quote(kind.label) for kind in some))
        cases = (
            f"WHEN {is_of(schema, kind, 'n')} THEN [{at}, {entity_fields(schema, kind)}]"
            for at, kind in enumerate(some, start)
        )
        scans.append(f"MATCH (n:{labels}) RETURN n, CASE {' '.join(cases)} END AS found")
    return f"""
        CALL () {{ {" UNION ALL ".join(scans)} }}
        WITH n, found[0] AS kind, found[1] AS entity WHERE kind IS NOT NULL"""


def entity_of(
    schema: Schema, kind: Kind, id_: str, name: object, labels: list[str], aliases: list[str]
) -> Entity:
    """A base label is dropped where the node has a real type."""
    if kind.loaded:
        return Entity(id_, str(name), tuple(sorted({*labels} - {kind.label})), tuple(aliases))
    if len(labels) > 1:
        labels = sorted(label for label in labels if label not in schema.bases) or sorted(labels)
    others = tuple(dict.fromkeys(alias for alias in aliases if alias != name)) if aliases else ()
    return Entity(id_, str(name), tuple(labels), others)
