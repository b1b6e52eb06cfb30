"""What a query gives on asserted edges."""

from typing import NamedTuple, TypeAlias

from kgstore.graph import Entity

MAX_ROWS = 10_000

Cell: TypeAlias = Entity | bool | int | float | str | list["Cell"] | None
"""A date is ISO 8601 text."""


class Table(NamedTuple):
    rows: list[tuple[Cell, ...]]
    truncated: bool = False  # there are more rows than the limit
    cypher: str = ""  # the statement that ran, with its parameters written in
