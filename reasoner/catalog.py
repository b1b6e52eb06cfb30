"""What a home knows of its database with no training: the schema, and the index of names and values."""

from pathlib import Path
from typing import Any, NamedTuple

from kgstore.neo4j.connection import Database
from kgstore.neo4j.discovery import discover
from kgstore.neo4j.live import LiveGraph
from kgstore.neo4j.texts import read_values
from kgstore.schema import Overrides, Schema
from kgstore.values import Values


class Known(NamedTuple):
    schema: Schema
    values: Values
    graph: LiveGraph


class Catalog:
    def __init__(self, database: Database, overrides: Overrides, home: Path) -> None:
        self._database, self._overrides, self._home = database, overrides, home

    def schema(self) -> Schema:
        """The schema of the database as it is now. A model keeps the one it was trained with."""
        return discover(self._database, self._overrides)

    def values(self) -> Values:
        return self.current().values

    def current(self) -> Known:
        """What one question reads from."""
        schema = self.schema()
        return Known(schema, read_values(self._database, schema), self.graph(schema))

    def graph(self, schema: Schema | dict[str, Any]) -> LiveGraph:
        """The live graph through a schema, or through its stored form, `model.source["mapping"]`."""
        return LiveGraph(self._database, Schema.model_validate(schema))
