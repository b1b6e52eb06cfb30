"""Write a checked dataset to Neo4j: only what is not there yet, so a second run finishes the first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from kgstore.errors import InputError, UnavailableError
from kgstore.files.dataset import Dataset, Node, in_order
from kgstore.graph import Triple
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.migrations import migrate, schema_names
from kgstore.schema import LOADED_CONSTRAINT, LOADED_LABEL

T = TypeVar("T")
Batch = tuple[str, Sequence[Any]]  # a query and its `$rows`

BATCH = 20_000


@dataclass(frozen=True)
class Loaded:
    entities: int
    triples: int
    new_entities: int
    new_triples: int


def load(
    database: Database, dataset: Dataset, progress: Callable[[float], None], *, imported: bool
) -> Loaded:
    """The caller keeps other loads out: CREATE is much faster than MERGE, but does not look first.

    If the dataset was just `imported`, only its nodes' labels and properties are left to write.
    """
    _claim_label(database)
    ids = sorted(dataset.ids)
    nodes, new = dataset.nodes, set[Triple]()
    if imported:
        places, added = dict.fromkeys(ids, -1), (len(ids), len(dataset.triples))
        nodes = {id_: node for id_, node in nodes.items() if node.labels or node.properties}
    else:
        places, stored = _existing(database, ids)
        new = dataset.triples - stored if stored else dataset.triples
        added = len(ids) - len(places), len(new)
    total, done = len(new) + len(ids), len(places.keys() - nodes.keys())
    for found in _write(database, _node_batches(nodes, ids, set(places))):
        places.update(found)
        progress((done := done + len(found)) / total)
    for count in _write(database, _edge_batches(in_order(new), places)):
        progress((done := done + count) / total)
    if done < total:
        raise UnavailableError("Nodes were deleted while the load ran. Run it again to finish it.")
    migrate(database, "loaded")  # an index is built faster at once than node by node
    return Loaded(len(ids), len(dataset.triples), *added)


def _write(database: Database, batches: Iterable[Batch]) -> Iterator[Any]:
    """Each batch's one value. Python makes the next while the server writes. Two writers would deadlock."""

    def send(batch: Batch) -> Any:
        return database.write(lambda transaction: transaction.run(batch[0], rows=batch[1]).value()[0])

    pool = ThreadPoolExecutor(1)
    try:
        yield from pool.map(send, batches)
    finally:
        pool.shutdown(cancel_futures=True)


def _claim_label(database: Database) -> None:
    """The constraint shows that the label's nodes are from a load."""
    store = database.server and database.server.store
    ours = (store and store.unclaimed) or LOADED_CONSTRAINT in schema_names(database)
    if not ours and database.read(f"MATCH (n:{LOADED_LABEL}) RETURN 1 LIMIT 1"):
        raise InputError(
            f"This database has {LOADED_LABEL} nodes that `load` did not write, and it would change them. "
            "Load into another database, or train on this one as it is."
        )
    migrate(database, "load")
    if store:
        store.claim()


def _existing(database: Database, ids: list[str]) -> tuple[dict[str, int], set[Triple]]:
    """Where each of `ids` is in the database, if it is, and the edges that start at them."""
    places: dict[str, int] = {}
    stored: set[Triple] = set()
    if database.read(f"MATCH (n:{LOADED_LABEL}) RETURN 1 LIMIT 1"):
        query = f"""
            UNWIND $ids AS id MATCH (n:{LOADED_LABEL} {{id: id}})
            RETURN collect([id, id(n), [(n)-[r]->(m:{LOADED_LABEL}) | [type(r), m.id]]])"""
        for chunk in _chunks(ids):
            for head, place, edges in database.read(query, ids=chunk)[0][0]:
                places[head] = place
                stored.update(Triple(head, *edge) for edge in edges)
    return places, stored


def _node_batches(nodes: dict[str, Node], ids: list[str], present: set[str]) -> Iterator[Batch]:
    bare = [id_ for id_ in ids if id_ not in present and id_ not in nodes]
    for chunk in _chunks(bare):
        yield (
            f"UNWIND $rows AS id CREATE (n:{LOADED_LABEL} {{id: id, name: id}}) RETURN collect([id, id(n)])",
            chunk,
        )
    described = defaultdict(list)
    for id_, node in nodes.items():
        described[id_ in present, tuple(sorted(node.labels))].append(_properties(id_, node))
    for (exists, labels), rows in described.items():
        find = f"MATCH (n:{LOADED_LABEL} {{id: row.id}})" if exists else f"CREATE (n:{LOADED_LABEL})"
        changes = [
            "n += row",
            "n.name = coalesce(n.name, row.id)",
            *(f"n:{quote(label)}" for label in labels),
        ]
        for batch in _chunks(rows):
            yield (
                f"UNWIND $rows AS row {find} SET {', '.join(changes)} RETURN collect([row.id, id(n)])",
                batch,
            )


def _properties(id_: str, node: Node) -> dict[str, Any]:
    values = {key: texts[0] if len(texts) == 1 else texts for key, texts in node.properties.items()}
    return {**values, "id": id_} | ({"name": node.name} if node.name else {})


def _edge_batches(triples: Iterable[Triple], places: dict[str, int]) -> Iterator[Batch]:
    """One query for all types, so that it is planned once.

    A node is found by its place in the store, in half the time that the index takes. Places are reused
    after a deletion, so the id is compared as well.
    """
    query = """
        UNWIND $rows AS row
        MATCH (head) WHERE id(head) = row[0] AND head.id = row[2]
        MATCH (tail) WHERE id(tail) = row[1] AND tail.id = row[4]
        CREATE (head)-[:$(row[3])]->(tail) RETURN count(*)"""
    rows = ((places.get(h, -1), places.get(t, -1), h, r, t) for h, r, t in triples)
    return ((query, chunk) for chunk in _chunks(rows))


def _chunks(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, BATCH)):
        yield chunk
