"""What a load and its undo report. Importing this brings no library with it."""

from dataclasses import dataclass, field

from kgstore.graph import Triple


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    role: str
    type: str
    example: str


@dataclass(frozen=True)
class TableSummary:
    source: str
    holds: str  # "nodes" or "edges"
    rows: int
    columns: tuple[ColumnSummary, ...]


@dataclass(frozen=True)
class Loaded:
    entities: int
    triples: int
    new_entities: int
    new_triples: int
    updated: int = 0  # nodes and edges that were there, and got other properties or labels
    id: str | None = field(default=None, compare=False)  # for `undo`; None if nothing was changed
    tables: tuple[TableSummary, ...] = field(default=(), compare=False, repr=False)
    examples: tuple[Triple, ...] = field(default=(), compare=False, repr=False)  # with names, not ids


@dataclass(frozen=True)
class Unloaded:
    entities: int
    triples: int
    restored: int  # nodes and edges that have their earlier properties and labels again
