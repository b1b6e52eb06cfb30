"""The graph's constraints and indexes, from the numbered files in `migrations/graph`."""

from importlib.resources import files
from typing import Literal

from kgstore.neo4j.connection import Database

Occasion = Literal["write_back", "load", "loaded"]


def schema_names(database: Database) -> set[str]:
    """The names of all indexes, which include those of uniqueness constraints."""
    return {row["name"] for row in database.read("SHOW INDEXES YIELD name")}


def migrate(database: Database, occasion: Occasion = "write_back") -> None:
    """Apply the files named for this occasion, so that a database gets only what is used in it.

    Each statement is `CREATE <kind> <name> IF NOT EXISTS`. One whose name exists is not sent, so a user
    without schema rights can write once an administrator has run the file.
    """
    present = schema_names(database)
    for file in sorted(files("kgstore.migrations.graph").iterdir(), key=lambda file: file.name):
        if file.name.endswith(f"_{occasion}.cypher"):
            for statement in filter(str.strip, file.read_text().split(";")):
                if statement.split()[2] not in present:
                    database.execute(statement)
