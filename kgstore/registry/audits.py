"""Audits, and their lots: lists of edges that are fixed and shuffled before any of them is judged."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from kgstore.graph import Triple
from kgstore.registry.tables import metadata

# A pool is tested, and later edges are under the running sample. The others are groups, which are screened.
LotKind = Literal["rule", "doubted", "source", "band", "pool", "later"]
AUDIT_LEASE = "audit"  # held by whoever changes an audit, so that reviewers who start together share one

audits = sa.Table(
    "audits",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("rule", sa.Text, nullable=False),
    sa.Column("precision", sa.Double, nullable=False),
    sa.Column("inputs", sa.Text, nullable=False),
    sa.Column("ended", sa.Boolean, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),  # rises with every change to the audit or its lots
)
lots = sa.Table(
    "lots",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("audit", sa.Integer, nullable=False, index=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("members", sa.JSON, nullable=False),
    sa.Column("draws", sa.JSON, nullable=False),
    sa.Column("skipped", sa.JSON, nullable=False),
    sa.Column("struck", sa.Boolean, nullable=False),
)


class Member(NamedTuple):
    triple: Triple
    rule: str = ""  # the rule as whose conclusion it is audited, if any


@dataclass(eq=False)
class Lot:
    kind: LotKind
    subject: str  # a rule, a source, or which part of the ranked list
    members: list[Member]  # in random order; they never change
    draws: list[int] = field(default_factory=list)  # the positions of those put to a reviewer, ascending
    skipped: list[int] = field(default_factory=list)  # the draws that nobody could judge
    struck: bool = False
    id: int | None = None  # once it is stored


@dataclass(eq=False)
class AuditRecord:
    rule: str  # empty for a pooled audit
    precision: float
    inputs: str  # tells the model and the candidates from which its lots were made
    lots: list[Lot]
    ended: bool = False  # for good, and with no certificate
    id: int | None = None


class Audits:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine

    def all(self, *kinds: LotKind) -> list[AuditRecord]:
        """Oldest first, each with its lots of these kinds, or with all."""
        wanted = lots.select().where(lots.c.kind.in_(kinds)) if kinds else lots.select()
        with self._engine.connect() as connection:
            rows = connection.execute(wanted.order_by(lots.c.id)).all()
            found = {
                row.id: AuditRecord(row.rule, row.precision, row.inputs, [], row.ended, row.id)
                for row in connection.execute(audits.select().order_by(audits.c.id))
            }
        for row in rows:
            members = _unpacked(row.members)
            lot = Lot(row.kind, row.subject, members, row.draws, row.skipped, row.struck, row.id)
            found[row.audit].lots.append(lot)
        return list(found.values())

    def rules(self) -> set[str]:
        """The rule of each audit, which is empty for a pooled one."""
        with self._engine.connect() as connection:
            return set(connection.scalars(sa.select(audits.c.rule)))

    def save(self, audit: AuditRecord) -> None:
        """Store what is new or has changed. The caller holds AUDIT_LEASE."""
        with self._engine.begin() as connection:
            if audit.id is None:
                new = audits.insert().values(
                    rule=audit.rule, precision=audit.precision, inputs=audit.inputs, ended=False, revision=0
                )
                audit.id = _inserted(connection, new)
            this = audits.update().where(audits.c.id == audit.id)
            connection.execute(this.values(ended=audit.ended, revision=audits.c.revision + 1))
            for lot in audit.lots:
                state = {"draws": lot.draws, "skipped": lot.skipped, "struck": lot.struck}
                if lot.id is None:
                    fixed = {"kind": lot.kind, "subject": lot.subject, "members": _packed(lot.members)}
                    lot.id = _inserted(connection, lots.insert().values(audit=audit.id, **fixed, **state))
                else:
                    connection.execute(lots.update().where(lots.c.id == lot.id).values(**state))


def _inserted(connection: sa.Connection, statement: sa.Insert) -> int:
    key: Any = connection.execute(statement).inserted_primary_key
    return key[0]


def _packed(members: list[Member]) -> dict[str, Any]:
    """Thousands of edges share one rule, so each has only its number."""
    numbers: dict[str, int] = {}
    edges = [(*triple, numbers.setdefault(rule, len(numbers))) for triple, rule in members]
    return {"rules": list(numbers), "edges": edges}


def _unpacked(stored: dict[str, Any]) -> list[Member]:
    rules = stored["rules"]
    return [Member(Triple(head, relation, tail), rules[at]) for head, relation, tail, at in stored["edges"]]
