"""Reading `INFERRED` edges, and how a triple stands in the live graph."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from kgstore.connection import Database
from kgstore.cypher import quote
from kgstore.graph import Triple
from kgstore.mapping import Mapping
from kgstore.matching import keys_of, match_node
from kgstore.provenance import InferredEdge, triple_key

BATCH = 5000


class Batch(NamedTuple):
    """Triples of one relation between two kinds of node, which one query can handle."""

    match: str  # binds `row`, `h` and `t` for each of `$rows` whose two nodes exist
    type: str  # quoted
    rows: list[dict[str, Any]]  # `at` is the triple's position in the input


def batches(mapping: Mapping, triples: Iterable[Triple]) -> Iterator[Batch]:
    groups = defaultdict(list)
    for at, (head, relation, tail) in enumerate(triples):
        if (first := mapping.locate(head)) and (second := mapping.locate(tail)):
            row = {"at": at, "heads": keys_of(first[0], [head]), "tails": keys_of(second[0], [tail])}
            groups[first[0].label, relation, second[0].label].append(row)
    kinds = {kind.label: kind for kind in mapping.kinds}
    for (head_label, relation, tail_label), rows in groups.items():
        heads = match_node(mapping, kinds[head_label], "h", "row.heads")
        tails = match_node(mapping, kinds[tail_label], "t", "row.tails")
        # LIMIT, because a key with no constraint may have been duplicated since it was discovered.
        match = f"UNWIND $rows AS row CALL (row) {{ {heads} {tails} RETURN h, t LIMIT 1 }}"
        for start in range(0, len(rows), BATCH):
            yield Batch(match, quote(relation), rows[start : start + BATCH])


def presence(database: Database, mapping: Mapping, triples: Iterable[Triple]) -> dict[Triple, bool]:
    """For each triple whose two nodes exist, whether it is asserted."""
    listed, found = list(triples), {}
    for batch in batches(mapping, listed):
        # With both ends bound, Neo4j expands from the one with fewer edges, so a hub costs nothing.
        query = f"{batch.match} RETURN row.at, EXISTS {{ (h)-[:{batch.type}]->(t) }}"
        found.update({listed[at]: asserted for at, asserted in database.read(query, rows=batch.rows)})
    return found


def accepted_by(database: Database, mapping: Mapping, owner: str, triples: Iterable[Triple]) -> set[Triple]:
    """The triples that only this owner's `accept` has asserted."""
    listed, found = list(triples), set[Triple]()
    for batch in batches(mapping, listed):
        query = (
            f"{batch.match} WITH row, [(h)-[r:{batch.type}]->(t) | coalesce(r.accepted_by, '')] AS owners "
            "WHERE owners = [$owner] RETURN row.at"
        )
        found.update(listed[at] for (at,) in database.read(query, rows=batch.rows, owner=owner))
    return found


def inferred_edges(
    database: Database,
    owner: str,
    *,
    run: str | None = None,
    entity: str | None = None,
    among: Iterable[Triple] | None = None,
) -> list[InferredEdge]:
    """This owner's inferred edges, best first."""
    query = """
        MATCH ()-[r:INFERRED {owner: $owner}]->()
        WHERE ($run IS NULL OR r.run = $run) AND ($entity IS NULL OR $entity IN [r.head, r.tail])
            AND ($keys IS NULL OR r.key IN $keys)
        RETURN r.head, r.relation, r.tail, r.score, r.evidence, r.model, r.witness, r.run,
            toString(r.created_at)"""
    keys = None if among is None else [triple_key(triple) for triple in among]
    parameters = {"owner": owner, "run": run, "entity": entity, "keys": keys}
    edges = database.scan(query, parameters, lambda rows: [InferredEdge(*row) for row in rows])
    return sorted(edges, key=InferredEdge.rank)


def foreign_keys(database: Database, owner: str) -> set[str]:
    """The keys of the edges that another home has inferred. A key can occur only once."""
    query = "MATCH ()-[r:INFERRED]->() WHERE r.owner <> $owner AND r.key IS :: STRING NOT NULL RETURN r.key"
    return database.scan(query, {"owner": owner}, lambda rows: {key for (key,) in rows})


def count_inferred(database: Database, owner: str, run: str | None = None) -> int:
    query = "MATCH ()-[r:INFERRED {owner: $owner}]->() WHERE $run IS NULL OR r.run = $run RETURN count(r)"
    return database.read(query, owner=owner, run=run)[0][0]
