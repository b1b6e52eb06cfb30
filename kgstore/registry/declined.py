"""The declined questions, each with how often it was asked. Nothing says by whom."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import sqlalchemy as sa

from kgstore.registry.engine import Now, change, execute
from kgstore.registry.tables import metadata

MAX_QUESTIONS = 10_000
MAX_CHARACTERS = 1_000  # of a question, and of a message

declined = sa.Table(
    "declined_questions",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("question", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("message", sa.Text, nullable=False),
    sa.Column("times", sa.BigInteger, nullable=False),
    sa.Column("last_at", sa.Double, nullable=False, index=True),
)


@dataclass(frozen=True)
class DeclinedQuestion:
    """As it was last asked and declined."""

    question: str
    status: str
    message: str
    times: int
    last_at: float


@dataclass(frozen=True)
class Declined:
    engine: sa.Engine
    capacity: int = MAX_QUESTIONS

    def add(self, declines: Sequence[tuple[str, str, str]]) -> None:
        """Count each question, status and message. When the log is full, those not asked for longest go."""
        if not declines:
            return
        rows = [
            {
                "id": _id(question),
                "question": _stored(question),
                "status": status,
                "message": _stored(message),
            }
            for question, status, message in declines
        ]
        rows.sort(key=lambda row: row["id"])  # so that two processes never wait for each other's locks
        with self.engine.begin() as connection:
            connection.execute(self._upsert(), rows)
        oldest = sa.select(declined.c.id).order_by(declined.c.last_at.desc()).offset(self.capacity)
        change(self.engine, declined.delete().where(declined.c.id.in_(oldest)))

    def remove(self, questions: Iterable[str]) -> None:
        if ids := {_id(question) for question in questions}:
            change(self.engine, declined.delete().where(declined.c.id.in_(ids)))

    def most(self, limit: int, but: Iterable[str] = ()) -> list[DeclinedQuestion]:
        left_out = set(map(_id, but))
        query = declined.select().order_by(declined.c.times.desc(), declined.c.last_at.desc())
        rows = execute(self.engine, query.limit(min(limit + len(left_out), self.capacity)))
        return [DeclinedQuestion(*row[1:]) for row in rows if row.id not in left_out][:limit]

    def clear(self) -> int:
        return change(self.engine, declined.delete())

    def _upsert(self) -> Any:
        from sqlalchemy.dialects import postgresql, sqlite

        dialect: Any = sqlite if self.engine.dialect.name == "sqlite" else postgresql
        insert = dialect.insert(declined).values(times=1, last_at=Now())
        latest = {name: insert.excluded[name] for name in ("question", "status", "message", "last_at")}
        return insert.on_conflict_do_update(
            index_elements=["id"], set_=latest | {"times": declined.c.times + 1}
        )


def _id(question: str) -> str:
    """Letter case, spacing and a closing mark make no other question."""
    words = " ".join(question.casefold().split()).rstrip("?.! ")
    return blake2b(words.encode(errors="replace"), digest_size=12).hexdigest()


def _stored(text: str) -> str:
    return text[:MAX_CHARACTERS].replace("\0", "\ufffd")  # PostgreSQL's text cannot hold a zero
