"""The loads that changed a graph, each with what is needed to undo it."""

from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from kgstore.errors import InputError
from kgstore.registry.engine import execute
from kgstore.registry.tables import metadata

State = Literal["writing", "done", "undoing", "undone"]

loads = sa.Table(
    "loads",
    metadata,
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("created_at", sa.Text, nullable=False),
    sa.Column("sources", sa.JSON, nullable=False),
    sa.Column("new_entities", sa.BigInteger, nullable=False),
    sa.Column("new_triples", sa.BigInteger, nullable=False),
    sa.Column("updated", sa.BigInteger, nullable=False),
    sa.Column("database", sa.Text, nullable=False),
    sa.Column("earlier_runs", sa.JSON, nullable=False),
    sa.Column("nodes", sa.LargeBinary),  # Parquet, as is the next; dropped once the load is undone
    sa.Column("edges", sa.LargeBinary),
)


@dataclass(frozen=True)
class LoadRecord:
    id: str
    state: State
    created_at: str
    sources: list[str]
    new_entities: int
    new_triples: int
    updated: int
    database: str
    earlier_runs: list[str]  # the completion runs that were in force, and so cannot rest on it


@dataclass(frozen=True)
class Loads:
    engine: sa.Engine

    def add(self, load: LoadRecord, nodes: bytes, edges: bytes) -> None:
        execute(self.engine, loads.insert().values(**vars(load), nodes=nodes, edges=edges))

    def mark(self, id_: str, state: State) -> None:
        dropped = {"nodes": None, "edges": None} if state == "undone" else {}
        execute(self.engine, loads.update().where(loads.c.id == id_).values(state=state, **dropped))

    def all(self) -> list[LoadRecord]:
        """Newest first."""
        query = sa.select(*(loads.c[name] for name in LoadRecord.__dataclass_fields__))
        return [LoadRecord(*row) for row in execute(self.engine, query.order_by(loads.c.position.desc()))]

    def get(self, id_: str) -> LoadRecord:
        for load in self.all():
            if load.id == id_:
                return load
        raise InputError(f"There is no load {id_!r}. `reasoner loads` lists them.")

    def changes(self, id_: str) -> tuple[bytes, bytes]:
        ((nodes, edges),) = execute(
            self.engine, sa.select(loads.c.nodes, loads.c.edges).where(loads.c.id == id_)
        )
        return nodes, edges
