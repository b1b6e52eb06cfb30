"""What reviewers said of triples, and the samples drawn for audits."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import sqlalchemy as sa

from kgstore.graph import Triple
from kgstore.provenance import InferredEdge, triple_key
from kgstore.registry.audits import audits
from kgstore.registry.candidates import candidates
from kgstore.registry.engine import Now
from kgstore.registry.tables import metadata

Subject = Literal["rule", "run", "pooled"]

verdicts = sa.Table(
    "verdicts",
    metadata,
    # Never reused, so the highest position tells whether anything has changed.
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("accepted", sa.Boolean, nullable=False),
    sa.Column("edge", sa.JSON, nullable=False),
    sa.Column("looks", sa.Integer, nullable=False, server_default="1"),
    sa.Column("reviewer", sa.Text),
    sa.Column("given_at", sa.Double),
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
CHANGES = sa.select(
    sa.select(sa.func.max(verdicts.c.position)).scalar_subquery(),
    sa.select(sa.func.sum(audits.c.revision)).scalar_subquery(),
    sa.select(sa.func.max(candidates.c.position)).scalar_subquery(),
)
KEYS_AT_ONCE = 5000  # well under any database's limit on parameters


class Verdict(NamedTuple):
    accepted: bool
    looks: int = 1  # how many times running it has been given
    reviewer: str | None = None  # None for verdicts from before reviewers were recorded
    given_at: float | None = None


class Verdicts:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._rejected: tuple[str, frozenset[Triple]] = ("", frozenset())

    def record(self, edges: Sequence[InferredEdge], *, accepted: bool, reviewer: str | None = None) -> None:
        """A verdict replaces any earlier one on the same triple."""
        insert = verdicts.insert().values(accepted=accepted, reviewer=reviewer, given_at=Now())
        with self._engine.begin() as connection:
            for start in range(0, len(edges), KEYS_AT_ONCE):
                keyed = {triple_key(edge.triple): edge for edge in edges[start : start + KEYS_AT_ONCE]}
                earlier = verdicts.c.key.in_(keyed)
                same = verdicts.select().where(earlier, verdicts.c.accepted == accepted)
                looks = {row.key: row.looks for row in connection.execute(same)}
                connection.execute(verdicts.delete().where(earlier))
                rows = [
                    {"key": key, "edge": edge._asdict(), "looks": looks.get(key, 0) + 1}
                    for key, edge in keyed.items()
                ]
                connection.execute(insert, rows)

    def all(self) -> dict[Triple, Verdict]:
        """In the order in which they were given."""
        query = sa.select(verdicts.c.edge, *(verdicts.c[name] for name in Verdict._fields))
        with self._engine.connect() as connection:
            rows = connection.execute(query.order_by(verdicts.c.position))
            return {InferredEdge.from_json(edge).triple: Verdict(*rest) for edge, *rest in rows}

    def edges(self, *, accepted: bool) -> list[InferredEdge]:
        """The triples with this verdict, each with the provenance that it had then."""
        query = sa.select(verdicts.c.edge).where(verdicts.c.accepted == accepted).order_by("position")
        with self._engine.connect() as connection:
            return list(map(InferredEdge.from_json, connection.scalars(query)))

    def accepted(self) -> frozenset[Triple]:
        return frozenset(edge.triple for edge in self.edges(accepted=True))

    def rejected(self) -> frozenset[Triple]:
        """The same object until a verdict changes, since every question asks for it."""
        cached, fingerprint = self._rejected, self.fingerprint()
        if cached[0] != fingerprint:
            cached = self._rejected = (fingerprint, frozenset(e.triple for e in self.edges(accepted=False)))
        return cached[1]

    def fingerprint(self) -> str:
        """Changes whenever a verdict, an audit or the candidates do."""
        with self._engine.connect() as connection:
            return "-".join(str(number or 0) for number in connection.execute(CHANGES).one())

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
            return list(map(InferredEdge.from_json, connection.scalars(query.order_by("position"))))

    def drawn(self) -> list[InferredEdge]:
        """The edges of every sample."""
        with self._engine.connect() as connection:
            return list(map(InferredEdge.from_json, connection.scalars(sa.select(samples.c.edge))))

    def subjects(self, kind: Subject) -> set[str]:
        with self._engine.connect() as connection:
            return set(
                connection.scalars(sa.select(samples.c.subject).where(samples.c.kind == kind).distinct())
            )
