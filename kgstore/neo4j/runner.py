"""Run queries on the asserted edges in Neo4j."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from neo4j import Record

from kgstore.graph import Entity
from kgstore.neo4j.compiler.statement import Statement, compile_query, template_of
from kgstore.neo4j.connection import Database
from kgstore.query.form import SECONDS
from kgstore.query.table import MAX_ROWS, Cell, Table
from kgstore.query.tree import Query
from kgstore.schema import Schema

BATCH = 500  # queries in one statement; they share its time limit
PLANNED_AHEAD = 100  # queries, from which the work beside their planning takes long enough to hide some of it
PLANNERS = 2  # threads, so that Neo4j has a statement while the other thread waits for its turn in Python
SHORTEST_SECONDS = 0.01  # Neo4j takes a limit of 0 for none

deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)
"""By `time.monotonic()`. A server sets it for each request, so that Neo4j stops when the client has gone."""


def run(database: Database, schema: Schema, query: Query, limit: int = MAX_ROWS) -> Table:
    """The first `limit` rows. Nothing before the last step is ever cut."""
    return _run_one(database, compile_query(schema, query, limit), limit)


def run_many(
    database: Database, schema: Schema, queries: Iterable[Query], limit: int = MAX_ROWS
) -> list[Table]:
    """What `run` gives for each. Those that differ only in entities and constants share one statement."""
    statements = [compile_query(schema, query, limit) for query in queries]
    alike = defaultdict(list)
    for at, statement in enumerate(statements):
        alike[statement.template.text].append(at)
    tables: dict[int, Table] = {}
    for places in alike.values():
        for start in range(0, len(places), BATCH):
            batch = places[start : start + BATCH]
            tables.update(
                zip(batch, _run_batch(database, [statements[at] for at in batch], limit), strict=True)
            )
    return [tables[at] for at in range(len(statements))]


@contextmanager
def planning(database: Database, schema: Schema, queries: Sequence[Query]) -> Iterator[None]:
    """While the block runs, Neo4j plans the batches that `run_many` will send, by running each one empty.

    Planning a new shape takes as long as running it for a thousand questions.
    """
    if len(queries) < PLANNED_AHEAD:
        yield
        return
    templates = Counter(template_of(schema, query, MAX_ROWS) for query in queries)
    texts = dict.fromkeys(template.batch_text for template, count in templates.items() if count > 1)
    pool = ThreadPoolExecutor(PLANNERS)
    try:
        planned = pool.map(lambda text: _read(database, text, {"batch": [[]]}), texts)
        yield
        list(planned)
    finally:
        pool.shutdown(cancel_futures=True)


def _run_one(database: Database, statement: Statement, limit: int) -> Table:
    parameters = {f"p{number}": value for number, value in enumerate(statement.parameters)}
    return _table(statement, _read(database, statement.template.text, parameters), limit)


def _run_batch(database: Database, statements: list[Statement], limit: int) -> list[Table]:
    if len(statements) == 1:
        return [_run_one(database, statements[0], limit)]
    batch = [statement.parameters for statement in statements]
    records = _read(database, statements[0].template.batch_text, {"batch": [batch]})
    return [
        _table(statement, record[0], limit) for statement, record in zip(statements, records, strict=True)
    ]


def _read(database: Database, text: str, parameters: dict[str, Any]) -> list[Record]:
    seconds = max(min(SECONDS, deadline.get() - time.monotonic()), SHORTEST_SECONDS)
    return database.scan(text, parameters, list, seconds)


def _table(statement: Statement, records: Sequence[Sequence[Any]], limit: int) -> Table:
    ids = statement.template.ids
    columns = list(zip(*records[:limit], strict=True))
    for names, own in ids.items() if columns else ():
        columns[names] = tuple(map(_entity, columns[own], columns[names]))
    rows = list(zip(*columns[: len(columns) - len(ids)], strict=True))
    return Table(rows, len(records) > limit, statement.written_out())


def _entity(id_: Any, name: Any) -> Cell:
    if type(id_) is list:
        return list(map(_entity, id_, name))
    return None if id_ is None else Entity(id_, name)
