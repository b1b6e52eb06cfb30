"""A table from any format: columns of text, with their own types where the format has them."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, islice
from typing import Any, NamedTuple

import polars as pl

from kgstore.errors import InputError
from kgstore.files.values import spell, value_of

MAX_CELLS = 300_000_000
MAX_COLUMNS = 2_000
CHUNK = 50_000  # rows that are Python objects at one time
MAX_TITLES = 20  # rows above the header
NOTE_CELLS = 2  # a row such as "Exported, 2026-01-01" is a note, even above a table of two columns
Row = tuple[int, Sequence[Any]]  # its number, and its cells

log = logging.getLogger(__name__)


class Shape(NamedTuple):
    """What a caller expects of a table."""

    is_header: Callable[[Sequence[str]], bool]
    width: int | None = None  # of a table that has no header


@dataclass(frozen=True)
class Column:
    name: str
    cells: pl.Series  # text, and "" where there is no value
    native: Sequence[Any] | pl.Series | None = None  # the same cells, if the format gave some a type
    literal: bool = False  # the format tells text from numbers, so "12" is text

    @classmethod
    def of(cls, name: str, items: Iterable[Any], *, literal: bool = True) -> "Column":
        values = [item if type(item) is str else value_of(item) for item in items]
        typed = any(type(value) is not str and value is not None for value in values)
        return cls(
            name, pl.Series(list(map(spell, values)), dtype=pl.String), values if typed else None, literal
        )

    @classmethod
    def joined(cls, parts: Sequence["Column"]) -> "Column":
        native = None
        if any(part.native is not None for part in parts):
            native = [
                value for part in parts for value in (part.cells if part.native is None else part.native)
            ]
        return replace(parts[0], cells=pl.concat(part.cells for part in parts), native=native)

    @property
    def filled(self) -> pl.Series:
        return self.cells.filter(self.cells != "")

    def filter(self, keep: pl.Series) -> "Column":
        native = self.native
        if native is not None:
            native = native.filter(keep) if isinstance(native, pl.Series) else list(compress(native, keep))
        return replace(self, cells=self.cells.filter(keep), native=native)


@dataclass(frozen=True)
class Table:
    place: str  # with a row's number after it, this says where the row is
    numbers: pl.Series  # of the rows
    columns: Sequence[Column]
    first: int | None = None  # the number of the row that gave the names, which may be data after all
    separator: str | None = None

    def __post_init__(self) -> None:
        check_extent(self.source, len(self), len(self.columns))

    @classmethod
    def of_records(cls, place: str, records: Iterable[tuple[int, Mapping[Any, Any]]]) -> "Table":
        """Every key of any record is a column."""
        numbers, rest = pl.Series(dtype=pl.UInt32), iter(records)
        parts: dict[Any, list[Column]] = {}
        while chunk := list(islice(rest, CHUNK)):
            keys = dict.fromkeys(chain(parts, *(record for _, record in chunk)))
            check_extent(_source(place), len(numbers) + len(chunk), len(keys))
            for key in keys:
                if key not in parts:
                    parts[key] = [Column.of(str(key), [None] * len(numbers))]
                parts[key].append(Column.of(str(key), [record.get(key) for _, record in chunk]))
            numbers.append(pl.Series([number for number, _ in chunk], dtype=pl.UInt32))
        return cls(place, numbers, list(map(Column.joined, parts.values())))

    @classmethod
    def of_rows(cls, place: str, rows: Sequence[Row], *, literal: bool) -> "Table":
        """From rows of one width, the first of which gives the names."""
        (first, names), *body = rows
        columns = [
            Column.of(spell(value_of(name)), (cells[at] for _, cells in body), literal=literal)
            for at, name in enumerate(names)
        ]
        return cls(place, pl.Series([number for number, _ in body], dtype=pl.UInt32), columns, first)

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def source(self) -> str:
        return _source(self.place)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def heading(self) -> str:
        """Where the names are and what they are, for a message."""
        where = self.source if self.first is None else f"{self.place} {self.first}"
        return f"{where} ({', '.join(self.names)[:200]})"

    def where(self, row: int) -> str:
        return f"{self.place} {self.numbers[row]}"

    def filter(self, keep: pl.Series) -> "Table":
        if keep.all():
            return self
        return replace(
            self, numbers=self.numbers.filter(keep), columns=[c.filter(keep) for c in self.columns]
        )

    def trimmed(self, *, strip: bool = True) -> "Table":
        """Without blank rows, blank columns, and the header where it comes again in joined files."""
        columns = [replace(c, name=c.name.strip(), cells=c.cells.str.strip_chars()) for c in self.columns]
        blank = repeated = pl.repeat(True, len(self), eager=True)
        for column in columns:
            blank, repeated = blank & (column.cells == ""), repeated & (column.cells == column.name)
        kept = [
            column if strip else replace(column, cells=raw.cells)
            for column, raw in zip(columns, self.columns, strict=True)
            if column.name or (column.cells != "").any()
        ]
        repeats_header = self.first is not None and len(kept) > 1
        return replace(self, columns=kept).filter(~(blank | repeated) if repeats_header else ~blank)

    def without_header(self) -> "Table":
        """The row that gave the names is data, and the columns are numbered."""
        columns = [
            Column(str(number), pl.concat([pl.Series(column.cells.name, [column.name]), column.cells]))
            for number, column in enumerate(self.columns, 1)
        ]
        numbers = pl.concat([pl.Series(self.numbers.name, [self.first], self.numbers.dtype), self.numbers])
        return replace(self, numbers=numbers, columns=columns, first=None)


def _source(place: str) -> str:
    return place.rpartition(", ")[0]


def check_extent(source: object, rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS or columns > MAX_COLUMNS:
        raise InputError(f"{source} has more than {MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns. Split it.")


def find_start(rows: Sequence[Sequence[str]], shape: Shape) -> tuple[int, bool]:
    """Which of the first rows that are not blank starts the table, and whether it is a known header."""
    stripped = [[cell.strip() for cell in row] for row in rows[: MAX_TITLES + 1]]
    filled = [sum(map(bool, row)) for row in stripped]
    for at, row in enumerate(stripped):
        above = max(filled[:at], default=0)
        if (
            (above < filled[at] or above <= NOTE_CELLS)
            and (filled[at] > 1 or not at)
            and shape.is_header(row)
        ):
            return at, True
    return next((at for at, count in enumerate(filled) if count > 1), 0), False


def report_titles(place: str, titles: Iterable[Row]) -> None:
    for number, cells in titles:
        log.warning("%s %d: skipped as a title: %.60s", place, number, " ".join(map(str, cells)).strip())
