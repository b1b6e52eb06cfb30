"""What reviewers said of triples, and the samples drawn for audits."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import sqlalchemy as sa

from kgstore.graph import Triple
from kgstore.provenance import InferredEdge, triple_key
from kgstore.registry.tables import metadata

Subject = Literal["rule", "run"]

verdicts = sa.Table(
    "verdicts",
    metadata,
    # Never reused, so the highest position tells whether anything has changed.
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("accepted", sa.Boolean, nullable=False),
    sa.Column("edge", sa.JSON, nullable=False),
    sqlite_autoincrement=True,
)
samples = sa.Table(
    "samples",
    metadata,
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("edge", sa.JSON, nullable=False),
    sa.UniqueConstraint("kind", "subject", "key"),
)
_LATEST = sa.select(sa.func.max(verdicts.c.position))


class Tally(NamedTuple):
    kind: Subject
    subject: str
    drawn: int
    accepted: int
    rejected: int


class Verdicts:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._rejected: tuple[str, frozenset[Triple]] = ("", frozenset())

    def record(self, edges: Sequence[InferredEdge], *, accepted: bool) -> None:
        """A verdict replaces any earlier one on the same triple."""
        rows = [{"key": triple_key(e.triple), "accepted": accepted, "edge": e._asdict()} for e in edges]
        if rows:
            earlier = verdicts.delete().where(verdicts.c.key == sa.bindparam("earlier"))
            with self._engine.begin() as connection:
                connection.execute(earlier, [{"earlier": row["key"]} for row in rows])
                connection.execute(verdicts.insert(), rows)

    def edges(self, *, accepted: bool) -> list[InferredEdge]:
        """The triples with this verdict, each with the provenance that it had then."""
        query = sa.select(verdicts.c.edge).where(verdicts.c.accepted == accepted).order_by("position")
        with self._engine.connect() as connection:
            return [InferredEdge(**edge) for edge in connection.scalars(query)]

    def accepted(self) -> frozenset[Triple]:
        return frozenset(edge.triple for edge in self.edges(accepted=True))

    def rejected(self) -> frozenset[Triple]:
        """The same object until a verdict changes, since every question asks for it."""
        cached, fingerprint = self._rejected, self.fingerprint()
        if cached[0] != fingerprint:
            cached = self._rejected = (fingerprint, frozenset(e.triple for e in self.edges(accepted=False)))
        return cached[1]

    def fingerprint(self) -> str:
        with self._engine.connect() as connection:
            return str(connection.scalar(_LATEST) or 0)

    def draw(self, kind: Subject, subject: str, edges: Sequence[InferredEdge]) -> None:
        """Add to an audit's sample. Nothing ever leaves it."""
        rows = [
            {"kind": kind, "subject": subject, "key": triple_key(edge.triple), "edge": edge._asdict()}
            for edge in edges
        ]
        if rows:
            with self._engine.begin() as connection:
                connection.execute(samples.insert(), rows)

    def sample(self, kind: Subject, subject: str) -> list[InferredEdge]:
        query = sa.select(samples.c.edge).where(samples.c.kind == kind, samples.c.subject == subject)
        with self._engine.connect() as connection:
            return [InferredEdge(**edge) for edge in connection.scalars(query.order_by("position"))]

    def tallies(self) -> list[Tally]:
        """The verdicts on each audit's sample. Verdicts on other triples count for nothing."""
        counts = (sa.func.count(sa.case((verdicts.c.accepted == value, 1))) for value in (True, False))
        query = (
            sa.select(samples.c.kind, samples.c.subject, sa.func.count(), *counts)
            .select_from(samples.outerjoin(verdicts, samples.c.key == verdicts.c.key))
            .group_by(samples.c.kind, samples.c.subject)
            .order_by(samples.c.kind, samples.c.subject)
        )
        with self._engine.connect() as connection:
            return [Tally(*row) for row in connection.execute(query)]
