"""Reading `INFERRED` edges, and how a triple stands in the live graph."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from kgstore.bulk import collector_paused
from kgstore.graph import VALUE_PREFIX, Triple
from kgstore.neo4j.connection import Database
from kgstore.neo4j.matching import edge_pattern, keys_of, match_node
from kgstore.provenance import InferredEdge, triple_key
from kgstore.schema import Schema

BATCH = 5000
OURS = "MATCH ()-[r:INFERRED {owner: $owner}]->() WHERE ($run IS NULL OR r.run = $run)"


class Batch(NamedTuple):
    """Triples of one relation between two kinds of node, which one query can handle."""

    match: str  # binds `row`, `h` and `t` for each of `$rows` whose two keys find one node each
    shared: str | None  # binds `row` for each with a key that finds several, where that can happen
    relation: str
    edge: str  # a pattern for an asserted edge `r` of it from `h` to `t`
    rows: list[tuple[int, Any, Any]]  # the triple's position in the input, and the keys of its two ends


def batches(schema: Schema, triples: Iterable[Triple]) -> Iterator[Batch]:
    groups, kinds = defaultdict(list), {kind.label: kind for kind in schema.kinds}

    @cache
    def end(id_: str) -> tuple[str, Any] | None:
        """A text key is sent bare, since a list for each one doubles the time that a batch takes."""
        if id_.startswith(VALUE_PREFIX) or not (found := schema.locate(id_)):
            return None
        kind, key = found
        return kind.label, key if kind.text_key else keys_of(kind, [id_])

    def find(label: str, node: str, key: str) -> str:
        return match_node(schema, kinds[label], node, f"[{key}]" if kinds[label].text_key else key)

    for at, (head, relation, tail) in enumerate(triples):
        if (first := end(head)) and (second := end(tail)):
            groups[first[0], relation, second[0]].append((at, first[1], second[1]))
    for (head_label, relation, tail_label), rows in groups.items():
        heads, tails = find(head_label, "h", "row[1]"), find(tail_label, "t", "row[2]")
        match, shared = f"UNWIND $rows AS row {heads} {tails} WITH row, h, t", None
        if not (kinds[head_label].loaded and kinds[tail_label].loaded):  # no constraint keeps the keys unique
            pairs = (
                f"UNWIND $rows AS row WITH row, COLLECT {{ {heads} {tails} RETURN [h, t] LIMIT 2 }} AS pairs"
            )
            match = f"{pairs} WHERE size(pairs) = 1 WITH row, pairs[0][0] AS h, pairs[0][1] AS t"
            shared = f"{pairs} WHERE size(pairs) > 1"
        edge = f"(h)-[r:{edge_pattern(schema, relation)}]->(t)"
        for start in range(0, len(rows), BATCH):
            yield Batch(match, shared, relation, edge, rows[start : start + BATCH])


def presence(database: Database, schema: Schema, triples: Iterable[Triple]) -> dict[Triple, bool]:
    """For each triple whose ends are one node each, whether it is asserted, even as an edge that ended."""
    listed, found = list(triples), {}
    for batch in batches(schema, listed):
        # With both ends bound, Neo4j expands from the one with fewer edges, so a hub costs nothing.
        query = f"{batch.match} RETURN collect([row[0], EXISTS {{ {batch.edge} }}])"
        found.update({listed[at]: asserted for at, asserted in database.read(query, rows=batch.rows)[0][0]})
    return found


def ambiguous(database: Database, schema: Schema, triples: Iterable[Triple]) -> set[Triple]:
    """The triples with an end whose key several nodes share."""
    listed, found = list(triples), set[Triple]()
    for batch in batches(schema, listed) if not all(kind.loaded for kind in schema.kinds) else ():
        if batch.shared:
            found.update(
                listed[at] for (at,) in database.read(f"{batch.shared} RETURN row[0]", rows=batch.rows)
            )
    return found


def accepted_by(database: Database, schema: Schema, owner: str, triples: Iterable[Triple]) -> set[Triple]:
    """The triples that only this owner's `accept` has asserted."""
    listed, found = list(triples), set[Triple]()
    for batch in batches(schema, listed):
        owners = f"[{batch.edge} | coalesce(r.accepted_by, '')]"
        query = f"{batch.match} WHERE {owners} = [$owner] RETURN row[0]"
        found.update(listed[at] for (at,) in database.read(query, rows=batch.rows, owner=owner))
    return found


@collector_paused()
def inferred_edges(
    database: Database,
    owner: str,
    *,
    run: str | None = None,
    entity: str | None = None,
    among: Iterable[Triple] | None = None,
) -> list[InferredEdge]:
    """This owner's inferred edges, best first."""
    query = f"""
        {OURS} AND ($entity IS NULL OR $entity IN [r.head, r.tail]) AND ($keys IS NULL OR r.key IN $keys)
        RETURN r.head, r.relation, r.tail, r.score, r.evidence, r.model, r.witness, r.run,
            toString(r.created_at), r.support"""
    keys = None if among is None else [triple_key(triple) for triple in among]
    parameters = {"owner": owner, "run": run, "entity": entity, "keys": keys}
    edges = database.scan(query, parameters, lambda rows: list(map(InferredEdge.from_row, rows)))
    return sorted(edges, key=InferredEdge.rank)


@collector_paused()
def inferred_triples(database: Database, owner: str) -> list[Triple]:
    """Quicker than `inferred_edges`, in no order."""
    query = f"{OURS} RETURN r.head, r.relation, r.tail"
    return database.scan(query, {"owner": owner, "run": None}, lambda rows: [Triple(*row) for row in rows])


def foreign_keys(database: Database, owner: str) -> set[str]:
    """The keys of the edges that another home has inferred. A key can occur only once."""
    query = "MATCH ()-[r:INFERRED]->() WHERE r.owner <> $owner AND r.key IS :: STRING NOT NULL RETURN r.key"
    return database.scan(query, {"owner": owner}, lambda rows: {key for (key,) in rows})


def count_inferred(database: Database, owner: str, run: str | None = None) -> int:
    return database.read(f"{OURS} RETURN count(r)", owner=owner, run=run)[0][0]
