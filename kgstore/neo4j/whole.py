"""Read a whole graph into a snapshot, in one query whatever the number of its labels and types."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from kgstore.bulk import collector_paused
from kgstore.graph import VALUE_PREFIX, Entity, Triple, value_entity
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import literal
from kgstore.neo4j.entities import entity_of, scan_entities
from kgstore.neo4j.matching import texts_of
from kgstore.neo4j.survey import APART
from kgstore.neo4j.typed import ended
from kgstore.schema import Schema
from kgstore.snapshot import Snapshot


class Edges(NamedTuple):
    """Cypher for an edge `r` of any relation, whose length does not grow with their number."""

    relation: str  # its name, or null if the schema has none for it
    wanted: str  # the condition that it has one, and has not ended
    parameters: dict[str, Any]

    @classmethod
    def of(cls, schema: Schema) -> "Edges":
        names, predicates, endings = {}, {}, defaultdict(list)
        for name in schema.types:
            own = schema.relation(name)
            names[own.type + (APART + own.predicate[1] if own.predicate else "")] = name
            if own.predicate:
                predicates[own.type] = own.predicate[0]
            if own.ended_by:
                endings[ended(own, "r")].append(name)
        predicate = " + coalesce($apart + toStringOrNull(r[$predicates[type(r)]]), '')"
        relation = f"$names[type(r){predicate if predicates else ''}]"
        current = (f"NOT ({relation} IN {literal(own)} AND {test})" for test, own in endings.items())
        wanted = " AND ".join([f"{relation} IS NOT NULL", *current])
        return cls(relation, wanted, {"names": names, "predicates": predicates, "apart": APART})


@collector_paused()
def read_snapshot(database: Database, schema: Schema) -> Snapshot:
    """Edges are joined to their tails by Neo4j's numbers for nodes, which hold within the one transaction."""
    kinds, edges = schema.all_kinds, Edges.of(schema)
    relation_of = {key: relation for relation, key in schema.properties.items()}
    relations = {name: name for name in schema.types}  # so that triples share their strings
    query = f"""
        RETURN [id(n), kind, entity, [(n)-[r]->(m) WHERE {edges.wanted} | [{edges.relation}, id(m)]],
            [key IN keys(n) WHERE key IN $keys[kind] | [key, {texts_of(schema, "n[key]")}]]]"""

    def consume(rows: Iterable[Any]) -> tuple[list[Entity], list[Triple]]:
        nodes: list[Entity] = []
        triples: list[Triple] = []
        ids, outgoing = {}, []
        for number, at, fields, leaving, properties in rows:
            nodes.append(node := entity_of(schema, kinds[at], *fields))
            ids[number] = node.id
            outgoing += [(node.id, relations[name], tail) for name, tail in leaving]
            for key, texts in properties:
                nodes += map(value_entity, texts)
                triples += (Triple(node.id, relation_of[key], VALUE_PREFIX + text) for text in texts)
        triples += (Triple(head, name, ids[tail]) for head, name, tail in outgoing if tail in ids)
        return nodes, triples

    parameters = {**edges.parameters, "keys": [list(kind.properties) for kind in kinds]}
    nodes, triples = scan_entities(database, schema, kinds, query, parameters, consume) if kinds else ([], [])
    return Snapshot.of(nodes, triples, schema.properties)
