"""Reads a question into a query, with no training on the graph: tag, compose, rank, gate."""

from collections.abc import Callable, Mapping, Sequence

from kgstore.query.table import Table
from kgstore.query.tree import Query
from kgstore.schema import Schema
from kgstore.values import Values
from reasoner.reading.config import Vocabulary
from reasoner.reading.reading import Reading


class Composer:
    def __init__(
        self,
        schema: Schema,
        values: Values,
        vocabulary: Vocabulary,
        run: Callable[[Query], Table],
        *,
        synonyms: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.schema = schema

    def read(self, text: str, *, topic: str | None = None) -> Reading:
        return Reading("not_understood", "No reading was found.")

    def candidates(self, text: str, *, topic: str | None = None) -> list[Query]:
        """The best readings, in order, whatever the gate makes of them."""
        return []

    def operators(self, text: str) -> list[tuple[str, str]]:
        """The words that ask for more than a path, each after its kind, such as "a count"."""
        return []
