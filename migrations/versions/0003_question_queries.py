"""Finding the questions that have a query, and telling cheaply whether any question has changed."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column(
        "registry", sa.Column("question_changes", sa.BigInteger, nullable=False, server_default="0")
    )
    op.add_column("questions", sa.Column("query", sa.Text))
    given = sa.text("query IS NOT NULL")
    op.create_index(
        "questions_with_query", "questions", ["position"], sqlite_where=given, postgresql_where=given
    )
