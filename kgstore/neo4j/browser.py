"""Queries for people to run in Neo4j Browser."""

from kgstore.neo4j.cypher import literal

SHOWN = 50  # edges; with many more, Browser zooms out until no caption can be read


def run_query(run: str | None) -> str:
    """The edges of one run, or with None of every run."""
    return _paths("r.run IS NOT NULL" if run is None else f"r.run = {literal(run)}")


def entity_query(id_: str) -> str:
    return _paths(f"{literal(id_)} IN [r.head, r.tail]")


def _paths(condition: str) -> str:
    return f"MATCH p = ()-[r:INFERRED]->() WHERE {condition} RETURN p LIMIT {SHOWN}"
