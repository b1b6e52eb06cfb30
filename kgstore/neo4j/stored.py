"""Loaded nodes and their edges as the database has them now, in values that can be recorded and put back."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC
from typing import Any, NamedTuple

import pytz  # type: ignore[import-untyped]  # the driver mistakes the offsets of `zoneinfo`
from neo4j.spatial import CartesianPoint, Point, WGS84Point
from neo4j.time import Date, DateTime, Duration, Time

from kgstore.files.values import decode
from kgstore.neo4j.connection import Database
from kgstore.schema import INFERRED, LOADED_LABEL

CHUNK = 5_000  # nodes in one read
_WGS84 = {4326, 4979}  # Neo4j's ids of the two geographic reference systems


class StoredEdge(NamedTuple):
    relation: str
    tail: str
    place: int = -1  # in the store
    properties: Mapping[str, Any] = {}


class StoredNode(NamedTuple):
    id: str
    place: int
    labels: list[str]
    properties: dict[str, Any]
    edges: list[StoredEdge]  # the asserted ones that lead from it to loaded nodes
    degree: int  # of every kind, both ways


def stored_nodes(
    database: Database, ids: Sequence[str], *, edge_details: bool
) -> Iterator[tuple[range, dict[str, StoredNode]]]:
    """A stretch of positions in `ids` at a time, with those of its nodes that exist."""
    edge = "[type(r), m.id, id(r), properties(r)]" if edge_details else "[type(r), m.id]"
    query = f"""
        UNWIND $ids AS id MATCH (n:{LOADED_LABEL} {{id: id}})
        RETURN collect([
            id, id(n), labels(n), properties(n), [(n)-[r:!{INFERRED}]->(m:{LOADED_LABEL}) | {edge}],
            COUNT {{ (n)-->() }} + COUNT {{ (n)<--() }}
        ])"""
    for start in range(0, len(ids), CHUNK):
        found = {
            id_: StoredNode(id_, place, labels, _recordable(properties), list(map(_edge, edges)), degree)
            for id_, place, labels, properties, edges, degree in database.read(
                query, ids=ids[start : start + CHUNK]
            )[0][0]
        }
        yield range(start, min(start + CHUNK, len(ids))), found


def sendable(encoded: str) -> dict[str, Any]:
    """Recorded properties as the driver takes them."""
    properties = decode(encoded)
    return {key: _restored(value) for key, value in properties.items()} if '"$' in encoded else properties


def _edge(row: list[Any]) -> StoredEdge:
    return StoredEdge(*row[:3], _recordable(row[3])) if len(row) > 2 else StoredEdge(*row)  # type: ignore[call-arg]


def _recordable(properties: dict[str, Any]) -> dict[str, Any]:
    return {key: value if type(value) is str else _plain(value) for key, value in properties.items()}


def _plain(value: Any) -> Any:
    """A load may replace a value of any of Neo4j's types, though it writes only a few of them."""
    match value:
        case Date():
            return value.to_native()
        case DateTime():
            zone = getattr(value.tzinfo, "zone", None)
            if zone in {None, "UTC"} and not value.nanosecond % 1000:
                return value.to_native()
            return {"$instant": value.iso_format(), "zone": zone}
        case Time():
            return {"$time": value.iso_format()}
        case Duration():
            return {"$duration": [value.months, value.days, value.seconds, value.nanoseconds]}
        case Point():
            return {"$point": list(value), "srid": value.srid}
        case bytes() | bytearray():
            return {"$bytes": value.hex()}
        case list():
            return list(map(_plain, value))
    return value


def _restored(value: Any) -> Any:
    match value:
        case {"$instant": text, "zone": zone}:
            moment = DateTime.from_iso_format(text)
            return moment.astimezone(UTC if zone == "UTC" else pytz.timezone(zone)) if zone else moment
        case {"$time": text}:
            return Time.from_iso_format(text)
        case {"$duration": [months, days, seconds, nanoseconds]}:
            return Duration(months=months, days=days, seconds=seconds, nanoseconds=nanoseconds)
        case {"$point": coordinates, "srid": srid}:
            return (WGS84Point if srid in _WGS84 else CartesianPoint)(coordinates)
        case {"$bytes": digits}:
            return bytes.fromhex(digits)
        case list():
            return list(map(_restored, value))
    return value
