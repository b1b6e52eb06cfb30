"""What a load changes: the difference between a dataset and the database. It is also the record for undo."""

import io
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
import polars as pl

from kgstore.files.dataset import Dataset, Node
from kgstore.files.streams import tidy
from kgstore.files.values import decode, encode
from kgstore.neo4j.connection import Database
from kgstore.neo4j.stored import StoredEdge, StoredNode, stored_nodes
from kgstore.schema import LOADED_LABEL

# `before` and `after` are encoded properties. `place` is where the store has the node or edge, and is null
# for a new one. It is stored only to tell the two apart, since a place is reused after a deletion.
_CHANGE = {"place": pl.Int64(), "before": pl.String(), "after": pl.String()}
_NODE = {"labels": pl.List(pl.String), **_CHANGE}
_EDGE = {"head": pl.UInt32(), "relation": pl.Categorical(), "tail": pl.UInt32(), **_CHANGE}
_NodeChange = tuple[list[str], int | None, str | None, str | None]


@dataclass(frozen=True)
class Changes:
    # Every entity of the dataset, with its id and the labels that it gains. Of one that exists, only the
    # properties that change are listed, and one that it lacks is null in `before`. `had_edges` says that some
    # of the dataset's edges from it were there already.
    nodes: pl.DataFrame
    # The edges that are new or change, with all their properties. Head and tail are rows of `nodes`.
    edges: pl.DataFrame

    @property
    def new_nodes(self) -> int:
        return self.nodes["place"].null_count()

    @property
    def new_edges(self) -> int:
        return self.edges["place"].null_count()

    @property
    def updated(self) -> int:
        """The nodes and edges that were there before, and get other properties or labels."""
        return self.nodes["before"].count() + self.edges["before"].count()

    def __bool__(self) -> bool:
        return bool(self.new_nodes or self.new_edges or self.updated)

    def renamed(self) -> pl.DataFrame:
        """The id, and the name before and after, of each node that had a name and gets another."""
        updated = self.nodes.filter(pl.col("before").is_not_null())
        names = updated.select("id", pl.col("before", "after").str.json_path_match("$.name"))
        return names.filter(pl.col("before") != pl.col("id"))

    def relies_on(self, earlier: "Changes") -> str | None:
        """The id of a node at which this load found something that the earlier one may have written."""
        is_new = pl.col("place").is_null()
        changed = earlier.nodes.filter(is_new | pl.col("before").is_not_null())["id"]
        heads = earlier.nodes["id"].gather(earlier.edges["head"].unique())
        found_node = ~is_new & pl.col("id").is_in(changed.implode())
        found_edge = pl.col("had_edges") & pl.col("id").is_in(heads.implode())
        return next(iter(self.nodes.filter(found_node | found_edge)["id"]), None)

    def dump(self) -> tuple[bytes, bytes]:
        nodes, edges = io.BytesIO(), io.BytesIO()
        self.nodes.write_parquet(nodes)
        self.edges.write_parquet(edges)
        return nodes.getvalue(), edges.getvalue()

    @classmethod
    def restore(cls, nodes: bytes, edges: bytes) -> "Changes":
        return cls(pl.read_parquet(nodes), pl.read_parquet(edges))


def all_new(dataset: Dataset) -> Changes:
    """For a database that has none of it."""
    nodes = [
        _node_frame([_node_change(id_, dataset.nodes.get(id_), None) for id_ in ids.to_list()])
        for ids in _slices(dataset.ids)
    ]
    return _changes(dataset, nodes, _new_edges(dataset.edges))


def difference(database: Database, dataset: Dataset) -> Changes:
    if not database.read(f"MATCH (n:{LOADED_LABEL}) RETURN 1 LIMIT 1"):
        return all_new(dataset)
    dataset = _in_stored_spelling(database, dataset)
    ids, details = dataset.ids.to_list(), dataset.edges["properties"].count() > 0
    nodes, edges = [], [pl.DataFrame(schema=_EDGE)]
    for span, stored in stored_nodes(database, ids, edge_details=details):
        changes = [_node_change(ids[at], dataset.nodes.get(ids[at]), stored.get(ids[at])) for at in span]
        nodes.append(_node_frame(changes))
        given = edges_from(dataset.edges, span)
        if any(node.edges for node in stored.values()):
            edges.append(pl.DataFrame(list(_edge_changes(given, ids, stored)), _EDGE, orient="row"))
        else:
            edges.append(_new_edges(given))
    return _changes(dataset, nodes, pl.concat(edges))


def edges_from(edges: pl.DataFrame, heads: range) -> pl.DataFrame:
    start, stop = (edges["head"].search_sorted(at, side="left") for at in (heads.start, heads.stop))
    return edges[start:stop]


def by_triple(stored: Mapping[str, StoredNode]) -> dict[tuple[str, str, str], list[StoredEdge]]:
    grouped = defaultdict(list)
    for node in stored.values():
        for edge in node.edges:
            grouped[node.id, edge.relation, edge.tail].append(edge)
    return grouped


def same(first: Any, second: Any) -> bool:
    """To Python, 1 is also 1.0 and True."""
    return first == second if type(first) is str else encode({"": first}) == encode({"": second})


def _slices(ids: pl.Series, size: int = 100_000) -> Iterator[pl.Series]:
    return (ids.slice(start, size) for start in range(0, len(ids), size))


def _node_frame(changes: Sequence[_NodeChange]) -> pl.DataFrame:
    return pl.DataFrame(changes, _NODE, orient="row")


def _changes(dataset: Dataset, nodes: Sequence[pl.DataFrame], edges: pl.DataFrame) -> Changes:
    heads = dataset.edges["head"], edges["head"].filter(edges["place"].is_null())
    given, new = (np.bincount(column.to_numpy(), minlength=len(dataset.ids)) for column in heads)
    return Changes(
        pl.concat([_node_frame([]), *nodes]).with_columns(id=dataset.ids, had_edges=given > new), edges
    )


def _new_edges(edges: pl.DataFrame) -> pl.DataFrame:
    unchanged = edges.rename({"properties": "after"}).with_columns(place=None, before=None)
    return unchanged.select(pl.col(name).cast(type_) for name, type_ in _EDGE.items())


def _node_change(id_: str, node: Node | None, stored: StoredNode | None) -> _NodeChange:
    if node is None:
        return [], stored.place if stored else None, None, None
    given: dict[str, Any] = node.properties.plain()
    known_name = stored.properties.get("name", id_) if stored else id_
    better = node.name_is_given or known_name in (id_, (node.name or "").rpartition("/")[2])  # AC/DC for DC
    if better and node.name not in (None, id_, known_name):
        given["name"] = node.name
    if stored is None:
        return list(node.labels), None, None, encode(given) if given else None
    labels = [label for label in node.labels if label not in stored.labels]
    after = {key: value for key, value in given.items() if not same(value, stored.properties.get(key))}
    if not after and not labels:
        return [], stored.place, None, None
    return labels, stored.place, encode({key: stored.properties.get(key) for key in after}), encode(after)


def _edge_changes(
    given: pl.DataFrame, ids: Sequence[str], stored: Mapping[str, StoredNode]
) -> Iterator[tuple[Any, ...]]:
    present, rows = by_triple(stored), defaultdict(list)
    for head, relation, tail, properties in given.iter_rows():
        rows[head, relation, tail].append(properties)
    for (head, relation, tail), wanted in rows.items():
        edges = present.get((ids[head], relation, ids[tail]), [])
        if edges and wanted == [None]:
            continue
        for properties, edge in _paired(wanted, edges):
            if edge is None:
                yield head, relation, tail, None, None, properties
            else:
                after = encode({**edge.properties, **decode(properties)})
                yield head, relation, tail, edge.place, encode(edge.properties), after


def _paired(wanted: Sequence[str], edges: Sequence[StoredEdge]) -> list[tuple[str, StoredEdge | None]]:
    """The rows of one triple that no edge bears out yet, each with a spare edge to update if one is left."""
    if not edges:
        return [(properties, None) for properties in wanted]
    spare = dict(enumerate(edges))
    by_keys = defaultdict(list)
    for properties in wanted:
        by_keys[tuple(decode(properties))].append(properties)
    unmatched = []
    for keys in sorted(by_keys, key=len, reverse=True):  # a row that says less must not take another's edge
        holding = {encode({key: edge.properties.get(key) for key in keys}): at for at, edge in spare.items()}
        for properties in by_keys[keys]:
            if properties in holding:
                del spare[holding[properties]]
            else:
                unmatched.append(properties)
    return list(zip_longest(unmatched, list(spare.values())[: len(unmatched)]))


def _in_stored_spelling(database: Database, dataset: Dataset) -> Dataset:
    """Version 0.1 kept split accents and no-break spaces, and resolved relative IRIs alike for all files.

    What it stored so keeps its spelling. An IRI's old id was shared, so there the name must agree too.
    """
    listed = "CALL db.labels() YIELD label AS t RETURN t UNION CALL db.propertyKeys() YIELD propertyKey AS t "
    listed += "RETURN t UNION CALL db.relationshipTypes() YIELD relationshipType AS t RETURN t"
    known = {row[0] for row in database.read(listed)}
    tokens = {tidy(token): token for token in known if tidy(token) not in known}
    candidates = [id_ for pair in dataset.other_ids.items() for id_ in pair]
    stored = {
        id_: node
        for _, found in stored_nodes(database, candidates, edge_details=False)
        for id_, node in found.items()
    }
    ids = {}
    for id_, other in dataset.other_ids.items():
        if id_ not in stored and other in stored:
            node, name = dataset.nodes.get(id_, Node()), stored[other].properties.get("name")
            if tidy(other) == id_ or not node.name_is_given or name in (node.name, *node.aliases):
                ids[id_] = stored.pop(other).id
    return dataset.respelt(ids, tokens) if ids or tokens else dataset
