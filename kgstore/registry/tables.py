"""The registry's tables. Times are seconds since 1970, by the database's clock."""

import sqlalchemy as sa

metadata = sa.MetaData()

registry = sa.Table(  # one row
    "registry",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("model", sa.Text),  # the current one
    sa.Column("question_changes", sa.BigInteger, nullable=False, server_default="0"),
)

_has_query = sa.text("query IS NOT NULL")
questions = sa.Table(
    "questions",
    metadata,
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("id", sa.BigInteger, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("dev", sa.Boolean, nullable=False),
    sa.Column("record", sa.Text, nullable=False),
    sa.Column("query", sa.Text),  # repeated from the record, for the index
    sa.Index("questions_with_query", "position", sqlite_where=_has_query, postgresql_where=_has_query),
)

models = sa.Table(
    "models",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("summary", sa.JSON, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
)

leases = sa.Table(
    "leases",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("fence", sa.BigInteger, nullable=False),
    sa.Column("holder", sa.Text, nullable=False),
    sa.Column("expires_at", sa.Double, nullable=False),
)

_running = sa.text("state = 'running'")
jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("arguments", sa.JSON, nullable=False),
    sa.Column("schedule", sa.Text),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("stage", sa.Text, nullable=False),
    sa.Column("progress", sa.Double, nullable=False),
    sa.Column("result", sa.JSON),
    sa.Column("error", sa.Text),
    sa.Column("worker", sa.Text),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("started_at", sa.Double),
    sa.Column("finished_at", sa.Double),
    sa.Column("due_at", sa.Double, nullable=False),  # when a queued job may start, or a lease runs out
    sa.Column("announced_at", sa.Double, nullable=False),
    sa.Column("token", sa.Text),  # tells one attempt from the next
    sa.Index("jobs_by_state", "state"),
    sa.Index("one_running_job", "kind", unique=True, sqlite_where=_running, postgresql_where=_running),
)

schedules = sa.Table(
    "schedules",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("cron", sa.Text, nullable=False),
    sa.Column("timezone", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("arguments", sa.JSON, nullable=False),
    sa.Column("next_at", sa.BigInteger, nullable=False),
)
