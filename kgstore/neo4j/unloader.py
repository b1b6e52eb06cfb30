"""Take a load back. All is checked before anything is changed, and a second run finishes the first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from kgstore.errors import InputError
from kgstore.files.summary import Unloaded
from kgstore.files.values import decode, encode
from kgstore.neo4j import loader
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.difference import Changes, by_triple, edges_from, same
from kgstore.neo4j.loader import EDGE_AT, NODE_AT, Batch, write
from kgstore.neo4j.stored import StoredNode, sendable, stored_nodes
from kgstore.schema import LOADED_CONSTRAINT, LOADED_LABEL

NAME_INDEX = "reasoner_entity_name"
_EDGE = {
    "place": pl.Int64,
    "head": pl.UInt32,
    "relation": pl.Categorical,
    "tail": pl.UInt32,
    "before": pl.String,
}


@dataclass
class Reversal:
    """What of a load is in the database now, and so is left to take back."""

    ids: pl.Series
    edges: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_EDGE))
    new_nodes: list[tuple[int, str]] = field(default_factory=list)  # place and id
    # By the labels that they gained: place, id and earlier properties.
    updated_nodes: dict[tuple[str, ...], list[tuple[int, str, str]]] = field(
        default_factory=lambda: defaultdict(list)
    )


def reversal_of(database: Database, changes: Changes, *, whole: bool) -> Reversal:
    """Refuses if anything rests on the changes. `whole` says that all of them were made and none undone."""
    ids, reversal = changes.nodes["id"].to_list(), Reversal(changes.nodes["id"])
    degrees = np.zeros(len(ids), np.int64)  # of the new nodes
    for span, stored in stored_nodes(database.leader, ids, edge_details=True):
        recorded = changes.nodes[span.start : span.stop].iter_rows(named=True)
        for at, change in zip(span, recorded, strict=True):
            if (node := stored.get(ids[at])) and change["place"] is None:
                _check_new(node, change["labels"], decode(change["after"] or "{}"))
                reversal.new_nodes.append((node.place, node.id))
                degrees[at] = node.degree
            elif node and change["before"] is not None:
                _check_updated(node, decode(change["before"]), decode(change["after"]))
                reversal.updated_nodes[tuple(change["labels"])].append(
                    (node.place, node.id, change["before"])
                )
        found = _edges(edges_from(changes.edges, span), ids, stored, whole)
        reversal.edges.vstack(pl.DataFrame(list(found), _EDGE, orient="row"), in_place=True)
    deleted = reversal.edges.filter(pl.col("before").is_null())
    for end in ("head", "tail"):
        degrees -= np.bincount(deleted[end].to_numpy(), minlength=len(ids))
    if (degrees > 0).any():
        raise _rests(f"{ids[degrees.argmax()]!r} has gained an edge")
    return reversal


def unload(database: Database, reversal: Reversal) -> Unloaded:
    is_new = pl.col("before").is_null()
    edges = sum(write(database, _edge_batches(reversal, is_new, "DELETE r")))
    restored = sum(write(database, _edge_batches(reversal, ~is_new, "SET r = row[4]")))
    for labels, rows in reversal.updated_nodes.items():
        removal = "".join(f" REMOVE n:{quote(label)}" for label in labels)
        earlier = [(place, id_, sendable(before)) for place, id_, before in rows]
        restored += sum(write(database, _node_batches(earlier, f"SET n += row[2]{removal}")))
    deletion = "AND NOT EXISTS { (n)--() } DELETE n"
    nodes = sum(write(database, _node_batches(reversal.new_nodes, deletion)))
    if nodes < len(reversal.new_nodes):
        raise InputError("A loaded node gained an edge while the load was undone. Run the undo again.")
    if not database.leader.read(f"MATCH (n:{LOADED_LABEL}) RETURN 1 LIMIT 1"):
        database.execute(f"DROP CONSTRAINT {LOADED_CONSTRAINT} IF EXISTS")
        database.execute(f"DROP INDEX {NAME_INDEX} IF EXISTS")
    return Unloaded(nodes, edges, restored)


def _check_new(node: StoredNode, labels: Sequence[str], properties: Mapping[str, Any]) -> None:
    """The importer writes a node before its labels and properties, so it may lack some."""
    if gained := set(node.labels) - {LOADED_LABEL, *labels}:
        raise _rests(f"{node.id!r} has gained the label {min(gained)}")
    _check_updated(node, {}, dict.fromkeys(node.properties) | {"id": node.id, "name": node.id, **properties})


def _check_updated(node: StoredNode, before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
    for key, value in after.items():
        if not same(now := node.properties.get(key), value) and not same(now, before.get(key)):
            raise _rests(f"the property {key} of {node.id!r} has been changed")


def _edges(
    recorded: pl.DataFrame, ids: Sequence[str], stored: Mapping[str, StoredNode], whole: bool
) -> Iterator[tuple[Any, ...]]:
    """Parallel edges are told apart by their properties."""
    present = {
        triple: {encode(edge.properties) if edge.properties else None: edge.place for edge in edges}
        for triple, edges in by_triple(stored).items()
    }
    for head, relation, tail, before, after in recorded.drop("place").iter_rows():
        places = present.get((ids[head], relation, ids[tail]), {})
        if after in places:
            yield places[after], head, relation, tail, before
        elif places and whole:
            raise _rests(f"the edge {relation} from {ids[head]!r} to {ids[tail]!r} has been changed")


def _rests(what: str) -> InputError:
    return InputError(f"Later work rests on this load: {what} since. Take that back first.")


def _edge_batches(reversal: Reversal, which: pl.Expr, change: str) -> Iterator[Batch]:
    for batch in reversal.edges.filter(which).iter_slices(loader.BATCH):
        named = batch.with_columns(reversal.ids.gather(batch[end]).alias(end) for end in ("head", "tail"))
        rows = [(*edge, before and sendable(before)) for *edge, before in named.iter_rows()]
        yield f"UNWIND $rows AS row {EDGE_AT} {change} RETURN count(*)", {"rows": rows}


def _node_batches(rows: Sequence[Any], change: str) -> Iterator[Batch]:
    for start in range(0, len(rows), loader.BATCH):
        yield (
            f"UNWIND $rows AS row {NODE_AT} {change} RETURN count(*)",
            {"rows": rows[start : start + loader.BATCH]},
        )
