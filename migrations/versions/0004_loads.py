"""Loads, with their changes."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "loads",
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
        sa.Column("nodes", sa.LargeBinary),
        sa.Column("edges", sa.LargeBinary),
    )


def downgrade() -> None:
    op.drop_table("loads")
