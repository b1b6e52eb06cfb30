"""The trained models, and which of them is current."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from kgstore.errors import InputError
from kgstore.registry.engine import Now, change, execute
from kgstore.registry.questions import Batch, replace_questions
from kgstore.registry.tables import models, registry

_CURRENT = sa.select(registry.c.model)


@dataclass(frozen=True)
class StoredModel:
    id: str
    summary: dict[str, Any]
    created_at: float
    current: bool


@dataclass(frozen=True)
class Models:
    engine: sa.Engine

    def add(
        self,
        id_: str,
        summary: dict[str, Any],
        *,
        batches: Sequence[Batch] = (),
        forget: bool = False,
        promote: bool = False,
    ) -> None:
        """Register a model and store the questions that it was trained on: all of it, or none."""
        with self.engine.begin() as connection:
            replace_questions(connection, batches, forget)
            connection.execute(models.insert().values(id=id_, summary=summary, created_at=Now()))
            if promote:
                make_current(connection, id_)

    def current(self) -> str | None:
        with self.engine.connect() as connection:
            return connection.scalar(_CURRENT)

    def promote(self, id_: str) -> None:
        with self.engine.begin() as connection:
            make_current(connection, id_)

    def all(self) -> list[StoredModel]:
        """Newest first."""
        current = self.current()
        rows = execute(self.engine, models.select().order_by(models.c.created_at.desc()))
        return [StoredModel(**row._mapping, current=row.id == current) for row in rows]

    def remove(self, id_: str) -> bool:
        """Forget a model, unless it is current. Returns whether it did."""
        unused = ~_CURRENT.where(registry.c.model == id_).exists()
        return bool(change(self.engine, models.delete().where(models.c.id == id_, unused)))


def make_current(connection: sa.Connection, id_: str) -> None:
    known = sa.exists().where(models.c.id == id_)
    if not connection.execute(registry.update().where(known).values(model=id_)).rowcount:
        raise InputError(f"There is no model {id_!r}. `reasoner models` lists them.")
