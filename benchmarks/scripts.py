"""Graphs that come as a file of Cypher statements."""

from pathlib import Path

from kgstore.neo4j.connection import Database

MOVIES = "user-files/movies.cypher"  # Neo4j's example graph, in the data folder


def run_script(database: Database, script: Path) -> None:
    for statement in filter(str.strip, script.read_text("utf-8").split(";\n")):
        database.execute(statement)
