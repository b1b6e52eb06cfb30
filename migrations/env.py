"""Alembic's entry point. The registry hands it a connection that already holds the migration lock."""

from alembic import context

context.configure(**context.config.attributes, transactional_ddl=True)
context.run_migrations()
