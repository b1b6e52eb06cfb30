"""Resetting the shared Neo4j."""

from kgstore.neo4j.cypher import quote


def empty(database):
    """The product's own constraints stay, since they are slow to make."""
    database.execute("MATCH (n) DETACH DELETE n")
    for what in ("CONSTRAINT", "INDEX"):
        query = f"SHOW {what} YIELD name, type WHERE type <> 'LOOKUP' AND NOT name STARTS WITH 'reasoner_'"
        for row in database.read(query):
            database.execute(f"DROP {what} {quote(row['name'])}")
