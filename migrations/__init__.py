"""Alembic revisions for the registry and numbered Cypher for the graph."""
