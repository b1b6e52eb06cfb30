"""Pooled audits, candidates, who gave each verdict, and what a run needs to be undone on its own terms."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.execute("UPDATE runs SET nodes = 0, edges = 0")  # they counted the whole database, read or not
    op.add_column("changes", sa.Column("support", sa.JSON))
    op.add_column("verdicts", sa.Column("looks", sa.Integer, nullable=False, server_default="1"))
    op.add_column("verdicts", sa.Column("reviewer", sa.Text))
    op.add_column("verdicts", sa.Column("given_at", sa.Double))
    op.create_table(
        "mappings",
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("mapping", sa.JSON, nullable=False),
    )
    op.create_table(
        "audits",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("rule", sa.Text, nullable=False),
        sa.Column("precision", sa.Double, nullable=False),
        sa.Column("inputs", sa.Text, nullable=False),
        sa.Column("ended", sa.Boolean, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
    )
    op.create_table(
        "lots",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("audit", sa.Integer, nullable=False, index=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("members", sa.JSON, nullable=False),
        sa.Column("draws", sa.JSON, nullable=False),
        sa.Column("skipped", sa.JSON, nullable=False),
        sa.Column("struck", sa.Boolean, nullable=False),
    )
    op.create_table(
        "candidates",
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        sa.Column("head", sa.Text, nullable=False),
        sa.Column("relation", sa.Text, nullable=False),
        sa.Column("tail", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
    )
