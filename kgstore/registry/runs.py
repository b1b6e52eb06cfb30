"""Completion runs, and the changes that let each be finished or undone."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa

from kgstore.errors import InputError
from kgstore.graph import Triple
from kgstore.provenance import InferredEdge
from kgstore.registry.engine import insert_rows
from kgstore.registry.tables import metadata

State = Literal["dry", "applying", "done", "undoing", "partly undone", "undone"]
NOT_IN_FORCE = ("dry", "partly undone", "undone")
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
    sa.Column("support", sa.JSON(none_as_null=True)),
)
# How each model's ids find their nodes. A model may be pruned while its edges can still be restored.
mappings = sa.Table(
    "mappings",
    metadata,
    sa.Column("model", sa.Text, primary_key=True),
    sa.Column("mapping", sa.JSON, nullable=False),
)


@dataclass(frozen=True)
class RunRecord:
    id: str
    state: State
    database: str
    nodes: int  # how much of the graph the run read; 0 where only its model tells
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
        names = ("made_by", "retraction", *InferredEdge._fields)
        rows = [
            (run.id, retraction, *edge[:-1], json.dumps(edge.row()[-1]) if edge.support else None)
            for retraction, edges in ((False, writes), (True, retractions))
            for edge in edges
        ]
        dry = sa.select(runs.c.id).where(runs.c.state == "dry").order_by(runs.c.position.desc())
        with self._engine.begin() as connection:
            connection.execute(runs.insert(), vars(run))
            insert_rows(connection, changes, names, rows)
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

    def in_force(self, database: str, *, after: str = "") -> list[RunRecord]:
        """The runs that have changed this database and are not yet undone, newest first."""
        start = sa.select(runs.c.position).where(runs.c.id == after).correlate(None).scalar_subquery()
        return self._newest_first(
            runs.c.position > sa.func.coalesce(start, 0),
            runs.c.database == database,
            runs.c.state.not_in(NOT_IN_FORCE),
            runs.c.written + runs.c.retracted > 0,
        )

    def last_applied(self) -> RunRecord | None:
        return next(iter(self._newest_first(runs.c.state.not_in(NOT_IN_FORCE), limit=1)), None)

    def writes(self, id_: str) -> list[InferredEdge]:
        return self._changes(id_, retraction=False)

    def retractions(self, id_: str) -> list[InferredEdge]:
        """The edges that a run removes, as they were before it."""
        return self._changes(id_, retraction=True)

    def written_for(self, evidence: str) -> set[Triple]:
        """What runs have written with evidence that begins like this."""
        real = sa.select(runs.c.id).where(runs.c.state != "dry")
        query = sa.select(changes.c.head, changes.c.relation, changes.c.tail).where(
            changes.c.made_by.in_(real), changes.c.evidence.startswith(evidence, autoescape=True)
        )
        with self._engine.connect() as connection:
            return {Triple(*row) for row in connection.execute(query)}

    def mapping(self, model: str) -> dict[str, Any] | None:
        with self._engine.connect() as connection:
            return connection.scalar(sa.select(mappings.c.mapping).where(mappings.c.model == model))

    def keep_mapping(self, model: str, mapping: dict[str, Any]) -> None:
        with suppress(sa.exc.IntegrityError), self._engine.begin() as connection:  # it is kept already
            connection.execute(mappings.insert().values(model=model, mapping=mapping))

    def _changes(self, id_: str, *, retraction: bool) -> list[InferredEdge]:
        query = (
            sa.select(*(changes.c[name] for name in InferredEdge._fields))
            .where(changes.c.made_by == id_, changes.c.retraction == retraction)
            .order_by(changes.c.position)
        )
        with self._engine.connect() as connection:
            return list(map(InferredEdge.from_row, connection.execute(query)))

    def _newest_first(self, *conditions: sa.ColumnElement[bool], limit: int | None = None) -> list[RunRecord]:
        columns = (column for column in runs.c if column is not runs.c.position)
        query = sa.select(*columns).where(*conditions).order_by(runs.c.position.desc()).limit(limit)
        with self._engine.connect() as connection:
            return [RunRecord(*row) for row in connection.execute(query)]
