"""The names and text values of a graph in SQLite, which a new process opens without reading them."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from kgstore.graph import Entity
from kgstore.values import Match, fold, words_of

BEARERS = 100  # of one name, in a match
NEAR = 0.6  # the least likeness of a near text
VARIABLES = 900  # in one statement, for the oldest SQLite that is in use


class Place(NamedTuple):
    """Where texts occur."""

    owners: tuple[str, ...]  # the labels of the nodes, or the relations of the edges
    key: str | None
    on_edge: bool = False
    labels: tuple[str, ...] = ()  # of the entities, where the texts are names


class Row(NamedTuple):
    """A value and its count, or one name of one node and the node's degree."""

    text: str
    place: Place
    weight: int
    entity: Entity | None = None


class ValueIndex:
    """Implements `Values`. It can be shared between threads, and pickled."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._lock = connection, Lock()
        places = (json.loads(row[0]) for row in self._select("SELECT place FROM places ORDER BY rowid"))
        self._places = [
            Place(tuple(owners), key, edge, tuple(labels)) for owners, key, edge, labels in places
        ]

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "ValueIndex":
        """An index in memory."""
        connection = sqlite3.connect(":memory:", check_same_thread=False)
        with Builder(connection) as builder:
            builder.add(rows)
        return cls(connection)

    @classmethod
    def open(cls, path: Path) -> "ValueIndex":
        """The file is never changed, only replaced, so it needs no locks."""
        return cls(
            sqlite3.connect(
                f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
            )
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self._connection.serialize(),)

    def __del__(self) -> None:
        self._connection.close()

    def find(self, texts: Collection[str]) -> dict[str, list[Match]]:
        keys = {text: fold(text) for text in texts}
        found = self._matches(set(keys.values()))
        return {text: found[key] for text, key in keys.items() if key in found}

    def containing(self, text: str, limit: int) -> list[Match]:
        wanted = _spaced(words_of(text))
        found = re.finditer(re.escape(wanted.encode()) + rb"[^\n]*?(\d+)\n", self._lines)
        if not text.strip() or not (rows := [int(line[1]) for line in islice(found, VARIABLES)]):
            return []
        among = f"rowid IN ({','.join(map(str, rows))}) AND" * (len(rows) < VARIABLES)
        query = f"""
            SELECT key FROM texts WHERE {among} instr(words, ?) GROUP BY key
            ORDER BY length(key), max(weight) DESC, key LIMIT ?"""
        keys = [row[0] for row in self._select(query, wanted, limit)]
        return [match for match in self._in_order(keys) if wanted in _spaced(words_of(match.text))][:limit]

    def near(self, text: str, limit: int) -> list[Match]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        scorer = OSA.normalized_similarity
        nearest = process.extract(fold(text), self._keys, scorer=scorer, limit=limit, score_cutoff=NEAR)
        return self._in_order([key for key, *_ in nearest])[:limit]

    @cached_property
    def _lines(self) -> bytes:
        """Each text's words and then its row. Searching this takes a tenth of the time of a scan."""
        query = "SELECT CAST(group_concat(words || rowid || char(10), '') AS BLOB) FROM texts"
        return self._select(query)[0][0] or b""

    @cached_property
    def _keys(self) -> list[str]:
        return [row[0] for row in self._select("SELECT DISTINCT key FROM texts ORDER BY key")]

    def _in_order(self, keys: list[str]) -> list[Match]:
        found = self._matches(keys)
        return [match for key in keys for match in found[key]]

    def _matches(self, keys: Collection[str]) -> dict[str, list[Match]]:
        """Names first, and then the commonest."""
        grouped: dict[tuple[str, str, str, str | None, bool, bool], list[Any]] = defaultdict(list)
        for key, text, at, weight, id_, names in self._rows(list(keys)):
            place, entity = self._places[at], None
            if id_ is not None:
                name, *aliases = json.loads(names) if names else [text]
                entity = Entity(id_, name, place.labels, tuple(aliases))
            for owner in place.owners:
                grouped[key, text, owner, place.key, place.on_edge, bool(entity)].append((weight, entity))
        found = defaultdict(list)
        for (key, text, owner, property_, on_edge, named), rows in grouped.items():
            bearers = tuple(entity for _, entity in rows[:BEARERS]) if named else ()
            count = len(rows) if named else sum(weight for weight, _ in rows)
            found[key].append(Match(text, owner, property_, count, bearers, on_edge))
        return {key: sorted(own, key=lambda m: (not m.entities, -m.count)) for key, own in found.items()}

    def _rows(self, keys: list[str]) -> Iterator[Any]:
        for start in range(0, len(keys), VARIABLES):
            some = keys[start : start + VARIABLES]
            query = f"""
                SELECT key, text, place, weight, id, names FROM texts
                WHERE key IN ({",".join("?" * len(some))})
                ORDER BY weight DESC, id, text, place"""
            yield from self._select(query, *some)

    def _select(self, query: str, *parameters: Any) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, parameters).fetchall()


class Builder:
    """Fills an empty database. The rows are searchable once it is left."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._places: dict[Place, int] = {}
        connection.executescript("""
            PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY;
            CREATE TABLE places (place TEXT);
            CREATE TABLE texts (key TEXT, words TEXT, text TEXT, place INT, weight INT, id TEXT, names TEXT)
        """)

    def __enter__(self) -> "Builder":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            self._connection.executemany(
                "INSERT INTO places VALUES (?)", ([json.dumps(p)] for p in self._places)
            )
            self._connection.execute("CREATE INDEX by_key ON texts (key)")
            self._connection.commit()

    def add(self, rows: Iterable[Row]) -> None:
        """All of them or, if reading them fails, none."""
        with self._connection:
            self._connection.executemany(
                "INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?)", map(self._stored, rows)
            )

    def _stored(self, row: Row) -> tuple[Any, ...]:
        text, place, weight, entity = row
        words, at = words_of(text), self._places.setdefault(place, len(self._places))
        names = None
        if entity and (entity.aliases or entity.name != text):
            names = json.dumps([entity.name, *entity.aliases])
        return "".join(words), _spaced(words), text, at, weight, entity and entity.id, names


def _spaced(words: list[str]) -> str:
    return f" {' '.join(words)} "


def _restored(image: bytes) -> ValueIndex:
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    connection.deserialize(image)
    return ValueIndex(connection)
