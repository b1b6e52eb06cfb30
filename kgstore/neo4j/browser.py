"""Queries for people to run in Neo4j Browser. Each still finds an edge once it is accepted."""

from collections.abc import Collection

from kgstore.graph import Triple
from kgstore.neo4j.cypher import literal, quote
from kgstore.neo4j.matching import accepted, edge_pattern, keys_of, match_node
from kgstore.provenance import InferredEdge, triple_key
from kgstore.schema import INFERRED, Schema

SHOWN = 15  # edges; with twice as many, Browser zooms out until no caption can be read
AROUND = 10  # an entity's inferred edges, and as many asserted ones


def run_query(schema: Schema, run: str, relations: Collection[str]) -> str:
    types = dict.fromkeys([INFERRED, *(schema.relation(name).type for name in sorted(relations))])
    edges = f"MATCH p = ()-[r:{'|'.join(map(quote, types))}]->() WHERE r.run = {literal(run)}"
    return f"{edges} {_by_turns('r.relation', SHOWN)}"


def entity_query(schema: Schema, id_: str) -> str | None:
    """None for a node that no key finds."""
    if not (node := _node(schema, "n", id_)):
        return None
    ours = f"(r:INFERRED OR {accepted('r')})"
    return (
        f"{node} MATCH p = (n)-[r]-() WHERE {ours} {_by_turns('r.relation', AROUND)} UNION "
        f"{node} MATCH p = (n)-[r]-() WHERE NOT {ours} {_by_turns('type(r)', AROUND)}"
    )


def edge_query(schema: Schema, edge: InferredEdge) -> str:
    """An inferred or accepted edge, and the asserted edges from which it follows."""
    inferred = f"MATCH p = ()-[:INFERRED {{key: {literal(triple_key(edge.triple))}}}]->() RETURN p"
    asserted = (_asserted(schema, triple) for triple in (edge.triple, *edge.support))
    return " UNION ".join([inferred, *filter(None, asserted)])


def titled(title: str, query: str) -> str:
    """Browser shows a query's first words above its picture."""
    return f"/* {title} */ {query}"


def _by_turns(group: str, limit: int) -> str:
    """Return paths from each group in turn, so that a large one does not crowd out the others."""
    return (
        f"WITH {group} AS relation, collect(p)[..{limit}] AS paths UNWIND range(0, size(paths) - 1) AS turn "
        f"WITH paths[turn] AS p ORDER BY turn LIMIT {limit} RETURN p"
    )


def _asserted(schema: Schema, triple: Triple) -> str | None:
    head, tail = _node(schema, "h", triple.head), _node(schema, "t", triple.tail)
    if not (head and tail and triple.relation in schema.types):
        return None
    return f"{head} {tail} MATCH p = (h)-[:{edge_pattern(schema, triple.relation)}]->(t) RETURN p"


def _node(schema: Schema, name: str, id_: str) -> str | None:
    found = schema.locate(id_)
    return match_node(schema, found[0], name, literal(keys_of(found[0], [id_]))) if found else None
