"""Alembic revisions of the registry. Each file starts with its revision number."""
