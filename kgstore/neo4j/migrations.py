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

    Each statement makes one named thing: `CREATE <kind> <name> IF NOT EXISTS`, or a property key with
    `CALL db.createProperty('<name>')`. One whose name exists is not sent, so a user without the rights to
    make them can write once an administrator has run the files.
    """
    present = schema_names(database) | {key for (key,) in database.read("CALL db.propertyKeys()")}
    for file in sorted(files("kgstore.migrations.graph").iterdir(), key=lambda file: file.name):
        if file.name.endswith(f"_{occasion}.cypher"):
            for statement in filter(str.strip, file.read_text().split(";")):
                name = statement.split("'")[1] if "createProperty" in statement else statement.split()[2]
                if name not in present:
                    database.execute(statement)
