"""Write a checked dataset to Neo4j: only what is not there yet, so a second run finishes the first."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import starmap
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kgstore.errors import InputError, UnavailableError
from kgstore.files.dataset import Dataset
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.difference import Changes, all_new, difference
from kgstore.neo4j.migrations import migrate, schema_names
from kgstore.neo4j.stored import sendable
from kgstore.schema import LOADED_CONSTRAINT, LOADED_LABEL, STATE_LABEL

Batch = tuple[str, dict[str, Any]]  # a query that returns one value, and its parameters
Places = NDArray[np.int64]  # where each node is in the store

BATCH = 20_000
BARE_BATCHES = (
    5  # of edges with no properties go in one transaction, which then rewrites each node less often
)
WORTH_A_LATE_CONSTRAINT = 50_000  # nodes; checking them all at the end takes half the time
# A node is found by its place in half the time that the index takes. Places are reused after a deletion, so
# the id is compared as well.
NODE_AT = "MATCH (n) WHERE id(n) = row[0] AND n.id = row[1]"
EDGE_AT = "MATCH (n)-[r]->(m) WHERE id(r) = row[0] AND n.id = row[1] AND type(r) = row[2] AND m.id = row[3]"


def load(
    database: Database,
    dataset: Dataset,
    progress: Callable[[float], None],
    *,
    imported: bool,
    force: bool = False,
    record: Callable[[Changes], None] = lambda _: None,
) -> Changes:
    """The caller keeps other loads out: CREATE is much faster than MERGE, but does not look first.

    If the dataset was just `imported`, its ids, names and bare edges are there already.
    `record` gets the changes before any is made, so that a load which is cut short can be undone.
    """
    changes = all_new(dataset) if imported else plan(database, dataset, force=force)
    record(changes)
    if changes.new_nodes < WORTH_A_LATE_CONSTRAINT:
        claim(database)
    _apply(database, changes, progress, imported=imported)
    return changes


def claim(database: Database) -> None:
    """The constraint shows that the label's nodes are from a load."""
    migrate(database, "load")
    if database.server:
        database.server.store.claim()


def plan(database: Database, dataset: Dataset, *, force: bool) -> Changes:
    """What a load would change. Without `force`, it adds no entity beside someone else's nodes."""
    if database.server and database.server.store.unclaimed:
        claim(database)
    database = database.leader
    if LOADED_CONSTRAINT not in schema_names(database) and _count(database, LOADED_LABEL):
        raise InputError(
            f"This database has {LOADED_LABEL} nodes that `load` did not write, and it would change them. "
            "Load into another database, or train on this one as it is."
        )
    changes = difference(database, dataset)
    if changes.new_nodes and not force and (foreign := foreign_nodes(database)):
        raise InputError(
            f"This database has {foreign:,} node(s) that `load` did not write. It would add "
            f"{changes.new_nodes:,} {LOADED_LABEL} node(s) and a constraint beside them, and not merge "
            "two of one name. Load into another database, or give --force to go ahead."
        )
    return changes


def foreign_nodes(database: Database) -> int:
    total = database.read("MATCH (n) RETURN count(n)")[0][0]
    return total - _count(database, LOADED_LABEL) - _count(database, STATE_LABEL)


def write(database: Database, batches: Iterable[Batch]) -> Iterator[Any]:
    """Each batch's one value. Python makes the next while the server writes. Two writers would deadlock."""

    def send(batch: Batch) -> Any:
        return database.write(lambda transaction: transaction.run(*batch).value()[0])

    with ThreadPoolExecutor(1) as pool:
        running: Future[Any] | None = None
        for batch in batches:
            if running:
                yield running.result()
            running = pool.submit(send, batch)
        if running:
            yield running.result()


def _count(database: Database, label: str) -> int:
    return database.read(f"MATCH (n:{label}) RETURN count(n)")[0][0]


def _apply(
    database: Database, changes: Changes, progress: Callable[[float], None], *, imported: bool
) -> None:
    nodes, edges = changes.nodes.with_row_index("row"), changes.edges
    is_new = pl.col("place").is_null()
    if imported:
        described = pl.col("after").is_not_null() | (pl.col("labels").list.len() > 0)
        created, updated = nodes.clear(), nodes.with_columns(place="row").filter(described)
        edges, places = edges.filter(pl.col("after").is_not_null()), np.arange(len(nodes))
    else:
        created, updated = nodes.filter(is_new), nodes.filter(pl.col("before").is_not_null())
        places = nodes["place"].fill_null(-1).to_numpy(writable=True)
    total, done = len(created) + len(updated) + len(edges), 0
    groups = list(_by_labels(created))
    for (_, batch), found in zip(groups, write(database, starmap(_node_creation, groups)), strict=True):
        places[batch["row"]] = found
        progress((done := done + len(found)) / total)
    claim(database)
    migrate(database, "loaded")  # the server builds this index while the edges are written
    for batches in (
        _node_updates(updated),
        _edge_creations(edges.filter(is_new), nodes["id"], places),
        _edge_updates(edges.filter(~is_new), nodes["id"]),
    ):
        for count in write(database, batches):
            progress((done := done + count) / total)
    if done < total:
        raise UnavailableError("Nodes were deleted while the load ran. Run it again to finish it.")


def _by_labels(nodes: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    """Batches of nodes that gain the same labels, with those labels in Cypher."""
    for (labels,), group in nodes.group_by("labels", maintain_order=True):
        for batch in group.iter_slices(BATCH):
            yield "".join(f":{quote(label)}" for label in labels), batch


def _node_creation(labels: str, nodes: pl.DataFrame) -> Batch:
    described = nodes["after"].count() > 0
    query = f"""
        UNWIND range(0, size($ids) - 1) AS i
        CREATE (n:{LOADED_LABEL}{labels} {{id: $ids[i], name: $ids[i]}}) {"SET n += $after[i]" * described}
        WITH n ORDER BY i RETURN collect(id(n))"""
    return query, {"ids": nodes["id"].to_list(), "after": _maps(nodes["after"]) if described else []}


def _node_updates(nodes: pl.DataFrame) -> Iterator[Batch]:
    for labels, batch in _by_labels(nodes):
        query = f"UNWIND $rows AS row {NODE_AT} SET n += row[2]{labels and ', n' + labels} RETURN count(*)"
        rows = batch.select("place", "id", "after").iter_rows()
        yield query, {"rows": [(place, id_, sendable(after or "{}")) for place, id_, after in rows]}


def _edge_creations(edges: pl.DataFrame, ids: pl.Series, places: Places) -> Iterator[Batch]:
    """Each node is found once for a batch. One query serves all types, so that it is planned once."""
    described = edges["after"].count() > 0
    query = f"""
        UNWIND range(0, size($ids) - 1) AS i MATCH (n) WHERE id(n) = $places[i] AND n.id = $ids[i]
        WITH n ORDER BY i WITH collect(n) AS nodes WHERE size(nodes) = size($ids)
        UNWIND range(0, size($types) - 1) AS i WITH i, nodes[$heads[i]] AS head, nodes[$tails[i]] AS tail
        CREATE (head)-[r:$($types[i])]->(tail) {"SET r = $after[i]" * described} RETURN count(*)"""
    for batch in edges.iter_slices(BATCH if described else BARE_BATCHES * BATCH):
        nodes, ends = np.unique(np.concatenate([batch["head"], batch["tail"]]), return_inverse=True)
        heads, tails = ends.reshape(2, -1).tolist()
        parameters = {"ids": ids.gather(nodes).to_list(), "places": places[nodes].tolist()}
        parameters |= {"heads": heads, "tails": tails, "types": batch["relation"].to_list()}
        yield query, parameters | {"after": _maps(batch["after"]) if described else []}


def _maps(encoded: pl.Series) -> list[dict[str, Any]]:
    return [sendable(text) if text else {} for text in encoded]


def _edge_updates(edges: pl.DataFrame, ids: pl.Series) -> Iterator[Batch]:
    for batch in edges.iter_slices(BATCH):
        named = batch.select(
            "place", ids.gather(batch["head"]).alias("head"), "relation", ids.gather(batch["tail"])
        )
        rows = [(*row, sendable(after)) for row, after in zip(named.iter_rows(), batch["after"], strict=True)]
        yield f"UNWIND $rows AS row {EDGE_AT} SET r = row[4] RETURN count(*)", {"rows": rows}
