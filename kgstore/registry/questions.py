"""The stored questions, so that a later training needs no files."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from hashlib import blake2b
from operator import attrgetter
from typing import Any

import sqlalchemy as sa

from kgstore.bulk import collector_paused
from kgstore.files.questions import Question
from kgstore.registry.engine import execute
from kgstore.registry.tables import questions, registry

PARAMETERS = 30_000  # in one statement, which both databases allow

Batch = tuple[str, Sequence[Question], bool]  # a source, its questions, and whether they are for dev
Stored = list[tuple[int, Question]]

_OPTIONAL = [field.name for field in fields(Question)][5:]  # after those that every record has
_optional_values = attrgetter(*_OPTIONAL)
_DEFAULTS = _optional_values(Question(""))


@dataclass(frozen=True)
class Questions:
    """An id is a hash of the question, so models still find theirs after a file is stored again."""

    engine: sa.Engine

    def store(self, batches: Sequence[Batch], *, forget: bool = False) -> None:
        """Store each batch in place of what came from its source before. `forget` drops all others."""
        with self.engine.begin() as connection:
            replace_questions(connection, batches, forget)

    @collector_paused()
    def preview(self, batches: Sequence[Batch], *, forget: bool = False, dev: bool = False) -> Stored:
        """What `all` would return after `store`."""
        new = [(row["source"], row["id"], row["record"]) for row in _rows(batches) if row["dev"] == dev]
        rows = [*self._where((questions.c.dev == dev) & ~_replaced(batches, forget)), *new]
        # Sorted here because the two databases collate text differently.
        return [(id_, _question(record)) for _, id_, record in sorted(rows, key=lambda row: row[0])]

    def teach(self, question: Question) -> None:
        """Store a correction, in place of any earlier one of the same question."""
        source = f"taught {json.dumps([question.text, question.topic])}"
        self.store([(source, [replace(question, taught=True)], False)])

    def all(self, dev: bool = False) -> Stored:
        """In an order that depends on the sources alone, not on when each was stored."""
        return self.preview((), dev=dev)

    def get(self, ids: Iterable[int]) -> dict[int, Question]:
        """Those of `ids` that are still stored."""
        wanted = list(set(ids))
        chunks = (wanted[start : start + PARAMETERS] for start in range(0, len(wanted), PARAMETERS))
        rows = (row for chunk in chunks for row in self._where(questions.c.id.in_(chunk)))
        return {id_: _question(record) for _, id_, record in rows}

    def with_queries(self) -> list[Question]:
        """The questions that say which query they mean, in the order of storing. None is for dev."""
        rows = self._where(questions.c.query.is_not(None) & ~questions.c.dev)
        return [_question(record) for _, _, record in rows]

    def count(self, dev: bool = False) -> int:
        return execute(self.engine, sa.select(sa.func.count()).where(questions.c.dev == dev))[0][0]

    def fingerprint(self) -> str:
        total = sa.func.sum(questions.c.id % (2**31 - 1))  # the remainder keeps the sum within 64 bits
        query = sa.select(questions.c.dev, sa.func.count(), total).group_by(questions.c.dev)
        return f"{_id(str(sorted(tuple(map(int, row)) for row in execute(self.engine, query)))):014x}"

    def _where(self, condition: sa.ColumnElement[bool]) -> Sequence[Any]:
        query = sa.select(questions.c.source, questions.c.id, questions.c.record).where(condition)
        return execute(self.engine, query.order_by(questions.c.position))


@collector_paused()
def replace_questions(connection: sa.Connection, batches: Sequence[Batch], forget: bool) -> None:
    if not batches and not forget:
        return
    rows = _rows(batches)
    connection.execute(registry.update().values(question_changes=registry.c.question_changes + 1))
    connection.execute(questions.delete().where(_replaced(batches, forget)))
    if rows:
        connection.execute(questions.insert(), rows)


def _replaced(batches: Sequence[Batch], forget: bool) -> sa.ColumnElement[bool]:
    return sa.true() if forget else questions.c.source.in_([source for source, _, _ in batches])


def _rows(batches: Sequence[Batch]) -> list[dict[str, Any]]:
    """A source that is given twice counts once."""
    return [
        {"id": _id(record), "source": source, "dev": dev, "record": record, "query": question.query}
        for (source, dev), batch in {(source, dev): batch for source, batch, dev in batches}.items()
        for question, record in zip(batch, map(_record, batch), strict=True)
    ]


def _record(question: Question) -> str:
    """Optional fields are left out at their defaults, so that a new field changes no question's id."""
    always = [question.text, question.answers, question.topic, question.path, question.taught]
    if _optional_values(question) == _DEFAULTS:
        return json.dumps(always)
    values = zip(_OPTIONAL, _optional_values(question), _DEFAULTS, strict=True)
    return json.dumps([*always, {name: value for name, value, default in values if value != default}])


def _id(record: str) -> int:
    """53 bits, which any JSON reader keeps exactly."""
    return int.from_bytes(blake2b(record.encode(), digest_size=7).digest()) >> 3


def _question(record: str) -> Question:
    text, answers, topic, path, taught, *more = json.loads(record)
    optional = {name: _frozen(value) for name, value in more[0].items()} if more else {}
    return Question(text, tuple(answers), topic, tuple(path), taught, **optional)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
