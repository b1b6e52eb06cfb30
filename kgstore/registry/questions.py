"""The stored questions, so that a later training needs no files."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from hashlib import blake2b

import sqlalchemy as sa

from kgstore.files.questions import Question
from kgstore.registry.engine import execute
from kgstore.registry.tables import questions

PARAMETERS = 30_000  # in one statement, which both databases allow


@dataclass(frozen=True)
class Questions:
    """An id is a hash of the question, so models still find theirs after a file is stored again."""

    engine: sa.Engine

    def replace(self, source: str, new: Iterable[Question], *, dev: bool = False) -> None:
        """Store `new` in place of whatever came from `source` before."""
        records = (json.dumps([q.text, q.answers, q.topic, q.path, q.taught]) for q in new)
        rows = [{"id": _id(record), "source": source, "dev": dev, "record": record} for record in records]
        with self.engine.begin() as connection:
            connection.execute(questions.delete().where(questions.c.source == source))
            if rows:
                connection.execute(questions.insert(), rows)

    def teach(self, question: Question) -> None:
        """Store a correction, in place of any earlier one of the same question."""
        source = f"taught {json.dumps([question.text, question.topic])}"
        self.replace(source, [replace(question, taught=True)])

    def all(self, dev: bool = False) -> list[tuple[int, Question]]:
        """In an order that depends on the sources alone, not on when each was stored."""
        return self._where(questions.c.dev == dev)

    def get(self, ids: Iterable[int]) -> dict[int, Question]:
        """Those of `ids` that are still stored."""
        wanted = list(set(ids))
        chunks = (wanted[start : start + PARAMETERS] for start in range(0, len(wanted), PARAMETERS))
        return dict(pair for chunk in chunks for pair in self._where(questions.c.id.in_(chunk)))

    def count(self, dev: bool = False) -> int:
        return execute(self.engine, sa.select(sa.func.count()).where(questions.c.dev == dev))[0][0]

    def forget(self) -> None:
        execute(self.engine, questions.delete())

    def fingerprint(self) -> str:
        total = sa.func.sum(questions.c.id % (2**31 - 1))  # the remainder keeps the sum within 64 bits
        query = sa.select(questions.c.dev, sa.func.count(), total).group_by(questions.c.dev)
        return f"{_id(str(sorted(tuple(map(int, row)) for row in execute(self.engine, query)))):014x}"

    def _where(self, condition: sa.ColumnElement[bool]) -> list[tuple[int, Question]]:
        query = sa.select(questions.c.source, questions.c.id, questions.c.record).where(condition)
        rows = execute(self.engine, query.order_by(questions.c.position))
        # Sorted here because the two databases collate text differently.
        return [(id_, _question(record)) for _, id_, record in sorted(rows, key=lambda row: row[0])]


def _id(record: str) -> int:
    """53 bits, which any JSON reader keeps exactly."""
    return int.from_bytes(blake2b(record.encode(), digest_size=7).digest()) >> 3


def _question(record: str) -> Question:
    text, answers, topic, path, taught = json.loads(record)
    return Question(text, tuple(answers), topic, tuple(path), taught)
