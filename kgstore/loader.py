"""Write a checked dataset to Neo4j: only what is not there yet, so a second run finishes the first."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from kgstore.connection import Database
from kgstore.cypher import quote
from kgstore.errors import InputError
from kgstore.files.dataset import Dataset, Node
from kgstore.graph import Triple
from kgstore.graph_migrations import migrate, schema_names
from kgstore.mapping import LOADED_CONSTRAINT, LOADED_LABEL

T = TypeVar("T")
Batch = tuple[str, Sequence[Any]]  # a query and its `$rows`

BATCH = 20_000
THREADS = 2


@dataclass(frozen=True)
class Loaded:
    entities: int
    triples: int
    new_entities: int
    new_triples: int


def load(database: Database, dataset: Dataset, progress: Callable[[float], None] = lambda _: None) -> Loaded:
    """The caller keeps other loads out: CREATE is much faster than MERGE, but does not look first."""
    _check_label_is_ours(database)
    migrate(database, "load")
    ids = sorted(dataset.ids())
    present, stored = _existing(database, ids)
    new = dataset.triples - stored if stored else dataset.triples
    nodes, edges = list(_node_batches(dataset, ids, present)), list(_edge_batches(new))
    total, done = sum(len(rows) for _, rows in nodes + edges), 0

    def write(batch: Batch) -> int:
        database.execute(batch[0], rows=batch[1])
        return len(batch[1])

    for batches in (nodes, edges):
        pool = ThreadPoolExecutor(THREADS)
        try:
            for count in pool.map(write, batches):
                done += count
                progress(done / total)
        finally:
            pool.shutdown(cancel_futures=True)
    migrate(database, "loaded")  # an index is built faster at once than node by node
    return Loaded(len(ids), len(dataset.triples), len(ids) - len(present), len(new))


def _check_label_is_ours(database: Database) -> None:
    ours = LOADED_CONSTRAINT in schema_names(database)
    if not ours and database.read(f"MATCH (n:{LOADED_LABEL}) RETURN 1 LIMIT 1"):
        raise InputError(
            f"This database has {LOADED_LABEL} nodes that `load` did not write, and it would change them. "
            "Load into another database, or train on this one as it is."
        )


def _existing(database: Database, ids: list[str]) -> tuple[set[str], set[Triple]]:
    """Those of `ids` that are in the database, and the edges that start at them."""
    present: set[str] = set()
    stored: set[Triple] = set()
    if database.read(f"MATCH (n:{LOADED_LABEL}) RETURN 1 LIMIT 1"):
        query = f"""
            UNWIND $ids AS id MATCH (n:{LOADED_LABEL} {{id: id}})
            RETURN collect([id, [(n)-[r]->(m:{LOADED_LABEL}) | [type(r), m.id]]])"""
        for chunk in _chunks(ids):
            for head, edges in database.read(query, ids=chunk)[0][0]:
                present.add(head)
                stored.update(Triple(head, *edge) for edge in edges)
    return present, stored


def _node_batches(dataset: Dataset, ids: list[str], present: set[str]) -> Iterator[Batch]:
    bare = [id_ for id_ in ids if id_ not in present and id_ not in dataset.nodes]
    for chunk in _chunks(bare):
        yield f"UNWIND $rows AS id CREATE (:{LOADED_LABEL} {{id: id, name: id}})", chunk
    described = defaultdict(list)
    for id_, node in dataset.nodes.items():
        described[id_ in present, tuple(sorted(node.labels))].append(_properties(id_, node))
    for (exists, labels), rows in described.items():
        find = f"MATCH (n:{LOADED_LABEL} {{id: row.id}})" if exists else f"CREATE (n:{LOADED_LABEL})"
        changes = [
            "n += row",
            "n.name = coalesce(n.name, row.id)",
            *(f"n:{quote(label)}" for label in labels),
        ]
        for batch in _chunks(rows):
            yield f"UNWIND $rows AS row {find} SET {', '.join(changes)}", batch


def _properties(id_: str, node: Node) -> dict[str, Any]:
    values = {key: texts[0] if len(texts) == 1 else texts for key, texts in node.properties.items()}
    return {**values, "id": id_} | ({"name": node.name} if node.name else {})


def _edge_batches(triples: set[Triple]) -> Iterator[Batch]:
    """By type, since a type cannot be a parameter, and sorted so that the index is read in order."""
    by_relation = defaultdict(list)
    for head, relation, tail in triples:
        by_relation[relation].append((head, tail))
    for relation, pairs in sorted(by_relation.items()):
        query = f"""
            UNWIND $rows AS row
            MATCH (head:{LOADED_LABEL} {{id: row[0]}}) MATCH (tail:{LOADED_LABEL} {{id: row[1]}})
            CREATE (head)-[:{quote(relation)}]->(tail)"""
        for chunk in _chunks(sorted(pairs)):
            yield query, chunk


def _chunks(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
