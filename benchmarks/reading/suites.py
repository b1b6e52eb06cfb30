"""The question suites, with each graph in memory.

A graph is loaded into a private Neo4j once, and its schema, values and contents are kept in the cache folder.
"""

import functools
import json
import pickle
import runpy
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from kgstore.graph import Entity
from kgstore.local.server import LocalServer
from kgstore.neo4j.connection import Database
from kgstore.neo4j.discovery import discover
from kgstore.neo4j.texts import read_values
from kgstore.query.table import Table
from kgstore.query.tree import Query
from reasoner.reading.composer import Composer
from reasoner.reading.config import Vocabulary

sys.path.append(str(Path(__file__).parents[2] / "tests" / "support"))
from databases import empty
from oracle import read_oracle

OWN = ("business", "logic", "native", "relational")  # model-written, in folders beside this file


class Suite:
    """One graph and its questions."""

    def __init__(self, family: str, folder: Path, cache: Path, score: Path, *, test: bool = False) -> None:
        self.family, self.name, self.folder, self._measure = family, folder.name, folder, score
        self.file = cache / f"{family}-{folder.name}.pickle"
        lines = (folder / "questions.jsonl").read_text("utf-8").splitlines()
        self.questions = [q for line in lines if ((q := json.loads(line))["split"] == "test") == test]
        self._tables: dict[Query, Table] = {}

    def store(self, database: Database) -> None:
        empty(database)
        for statement in (self.folder / "graph.cypher").read_text("utf-8").split(";\n"):
            if statement.strip():
                database.execute(statement)
        schema = discover(database)
        self.file.write_bytes(
            pickle.dumps((schema, read_values(database, schema), read_oracle(database, schema)))
        )

    def open(self) -> Composer:
        self.schema, self.values, self.oracle = pickle.loads(self.file.read_bytes())
        return Composer(self.schema, self.values, Vocabulary(), self.run)

    def close(self) -> None:
        self._tables.clear()
        del self.schema, self.values, self.oracle

    def run(self, query: Query) -> Table:
        if query not in self._tables:
            self._tables[query] = self.oracle.run(query)
        return self._tables[query]

    def is_right(self, question: dict[str, Any], query: Query) -> bool:
        """By the suites' own measure, of the result that `reasoner ask --json` would print."""
        rows = self.run(query).rows
        firsts = [cell for row in rows for cell in (row[0] if isinstance(row[0], list) else row[:1])]
        answers = [
            {
                "id": cell.id if isinstance(cell, Entity) else f"value:{cell}",
                "name": _plain(cell),
                "known": True,
            }
            for cell in firsts
            if cell is not None
        ]
        result = {"status": "answered" if rows else "nothing_known", "answers": answers}
        return (
            _outcome(self._measure)(question, result | {"rows": [list(map(_plain, row)) for row in rows]})
            == "right"
        )


@functools.cache
def _outcome(script: Path) -> Callable[[dict[str, Any], dict[str, Any]], str]:
    return runpy.run_path(str(script))["outcome"]


def _plain(cell: Any) -> Any:
    return (
        cell.name if isinstance(cell, Entity) else list(map(_plain, cell)) if isinstance(cell, list) else cell
    )


def _folders(data: Path) -> Iterator[tuple[str, Path]]:
    for family in OWN:
        yield from (
            (family, path.parent) for path in sorted(Path(__file__).parent.glob(f"{family}/*/*.jsonl"))
        )
    yield from ((name, data / "suites" / name) for name in ("traps", "movies", "geo"))
    yield from (("spider", folder) for folder in sorted((data / "suites" / "spider").iterdir()))


def load(data: Path, cache: Path, *, test: bool = False) -> list[Suite]:
    """The train and dev questions, or else the test ones."""
    score = data / "suites" / "score.py"
    suites = [
        suite
        for family, folder in _folders(data)
        if (suite := Suite(family, folder, cache, score, test=test)).questions
    ]
    if new := [suite for suite in suites if not suite.file.exists()]:
        cache.mkdir(parents=True, exist_ok=True)
        server = LocalServer(cache / "neo4j")
        database = Database.local(server)
        try:
            for suite in new:
                suite.store(database)
        finally:
            database.close()
            server.stop()
    return suites
