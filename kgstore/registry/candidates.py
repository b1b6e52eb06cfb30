"""Triples that a user has put forward for review and audit, each with its source."""

from collections.abc import Iterable

import sqlalchemy as sa

from kgstore.graph import Triple
from kgstore.provenance import triple_key
from kgstore.registry.tables import metadata

candidates = sa.Table(
    "candidates",
    metadata,
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("head", sa.Text, nullable=False),
    sa.Column("relation", sa.Text, nullable=False),
    sa.Column("tail", sa.Text, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
)


class Candidates:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine

    def add(self, triples: Iterable[Triple], source: str) -> int:
        """Returns how many are new. One that was proposed before keeps its first source."""
        keyed = {triple_key(triple): triple for triple in triples}
        with self._engine.begin() as connection:
            stored = set(connection.scalars(sa.select(candidates.c.key)))
            rows = [
                {"key": key, "source": source, **triple._asdict()}
                for key, triple in keyed.items()
                if key not in stored
            ]
            if rows:
                connection.execute(candidates.insert(), rows)
        return len(rows)

    def sources(self) -> dict[Triple, str]:
        query = candidates.select().order_by(candidates.c.position)
        with self._engine.connect() as connection:
            return {Triple(row.head, row.relation, row.tail): row.source for row in connection.execute(query)}

    def count(self) -> int:
        with self._engine.connect() as connection:
            return connection.scalar(sa.select(sa.func.count()).select_from(candidates)) or 0
