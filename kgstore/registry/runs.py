"""Completion runs, and the changes that let each be finished or undone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa

from kgstore.errors import InputError
from kgstore.provenance import InferredEdge
from kgstore.registry.tables import metadata

State = Literal["dry", "applying", "done", "undoing", "undone"]
KEPT_DRY_RUNS = 10

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("database", sa.Text, nullable=False),
    sa.Column("nodes", sa.BigInteger, nullable=False),
    sa.Column("edges", sa.BigInteger, nullable=False),
    sa.Column("written", sa.Integer, nullable=False),
    sa.Column("retracted", sa.Integer, nullable=False),
    sa.Column("report", sa.JSON, nullable=False),
)
changes = sa.Table(
    "changes",
    metadata,
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("made_by", sa.Text, nullable=False, index=True),
    sa.Column("retraction", sa.Boolean, nullable=False),
    sa.Column("head", sa.Text, nullable=False),
    sa.Column("relation", sa.Text, nullable=False),
    sa.Column("tail", sa.Text, nullable=False),
    sa.Column("score", sa.Double, nullable=False),
    sa.Column("evidence", sa.Text, nullable=False),
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("witness", sa.BigInteger),
    sa.Column("run", sa.Text, nullable=False),
    sa.Column("created_at", sa.Text, nullable=False),
)


@dataclass(frozen=True)
class RunRecord:
    id: str
    state: State
    database: str
    nodes: int  # the size of the graph when the run was planned
    edges: int
    written: int
    retracted: int
    report: dict[str, Any]


class Runs:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine

    def add(
        self, run: RunRecord, writes: Sequence[InferredEdge], retractions: Sequence[InferredEdge]
    ) -> None:
        """Record a run with all its changes, or nothing."""
        rows = [
            {"made_by": run.id, "retraction": retraction, **edge._asdict()}
            for retraction, edges in ((False, writes), (True, retractions))
            for edge in edges
        ]
        dry = sa.select(runs.c.id).where(runs.c.state == "dry").order_by(runs.c.position.desc())
        with self._engine.begin() as connection:
            connection.execute(runs.insert(), vars(run))
            if rows:
                connection.execute(changes.insert(), rows)
            old = connection.scalars(dry.offset(KEPT_DRY_RUNS)).all()
            connection.execute(changes.delete().where(changes.c.made_by.in_(old)))
            connection.execute(runs.delete().where(runs.c.id.in_(old)))

    def mark(self, id_: str, state: State, **counts: int) -> None:
        with self._engine.begin() as connection:
            connection.execute(runs.update().where(runs.c.id == id_).values(state=state, **counts))

    def get(self, id_: str) -> RunRecord:
        found = self._newest_first(runs.c.id == id_)
        if not found:
            raise InputError(f"There is no run {id_!r}. `reasoner runs` lists them.")
        return found[0]

    def all(self) -> list[RunRecord]:
        """Every run, newest first."""
        return self._newest_first()

    def in_force(self, database: str) -> list[RunRecord]:
        """The runs that have changed this database and are not yet undone, newest first."""
        return self._newest_first(
            runs.c.database == database,
            runs.c.state.not_in(("dry", "undone")),
            runs.c.written + runs.c.retracted > 0,
        )

    def last_applied(self) -> RunRecord | None:
        return next(iter(self._newest_first(runs.c.state.not_in(("dry", "undone")), limit=1)), None)

    def writes(self, id_: str) -> list[InferredEdge]:
        return self._changes(id_, retraction=False)

    def retractions(self, id_: str) -> list[InferredEdge]:
        """The edges that a run removes, as they were before it."""
        return self._changes(id_, retraction=True)

    def _changes(self, id_: str, *, retraction: bool) -> list[InferredEdge]:
        query = (
            sa.select(*(changes.c[name] for name in InferredEdge._fields))
            .where(changes.c.made_by == id_, changes.c.retraction == retraction)
            .order_by(changes.c.position)
        )
        with self._engine.connect() as connection:
            return [InferredEdge(*row) for row in connection.execute(query)]

    def _newest_first(self, *conditions: sa.ColumnElement[bool], limit: int | None = None) -> list[RunRecord]:
        columns = (column for column in runs.c if column is not runs.c.position)
        query = sa.select(*columns).where(*conditions).order_by(runs.c.position.desc()).limit(limit)
        with self._engine.connect() as connection:
            return [RunRecord(*row) for row in connection.execute(query)]
