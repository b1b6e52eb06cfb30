"""CSV and its relatives.

The `csv` module splits the rows, since it is strict and knows each row's line. Polars' own reader pads a
short row, and splits a quoted cell that follows a space, both in silence.
"""

import importlib.util
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from kgstore.errors import InputError
from kgstore.files import streams
from kgstore.files.options import FileOptions
from kgstore.files.table import (
    CHUNK,
    MAX_TITLES,
    Column,
    Row,
    Shape,
    Table,
    check_extent,
    find_start,
    report_titles,
)

SEPARATORS = "\t|;,"  # rarest in ordinary text first
DUMP_SEPARATORS = "\t| "  # files with these often quote nothing, so a quote may be part of a name
SAMPLE = 200  # lines, from which the separator is chosen
LEAST_FIT = 1 / 3  # of those lines must have a separator's width, for it to be one
Fit = Callable[[int, Sequence[str]], list[str]]


def _own_csv() -> Any:
    """An instance of the module for this file alone, so that the host program keeps its limit on a cell."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(streams.MAX_LINE)
    return module


_csv = _own_csv()


class _QuotingError(InputError):
    pass


class Dialect(NamedTuple):
    separator: str
    known_header: bool = False
    width: int = 1
    fit: float = 0.0  # the share of the first rows that have that width
    clean: bool = True  # the middle cell, which in triples is a relation, holds no other separator


def read_delimited(path: Path, options: FileOptions, shape: Shape, *, exact: bool = False) -> Table:
    """With `exact`, a line break within a cell is kept as it was written."""
    separator = options.separator or find_dialect(path, options, shape).separator
    try:
        return _table(path, _quoted_rows(path, options, separator, exact), separator, shape)
    except _QuotingError:
        if separator not in DUMP_SEPARATORS:
            raise
    return _table(path, line_rows(path, options, separator), separator, shape)


def find_dialect(path: Path, options: FileOptions, shape: Shape) -> Dialect:
    """A header that names known columns decides. Else the separator that gives the steadiest rows does."""
    sample = [line for _, line in islice(streams.filled_lines(path, options), SAMPLE)]
    dialects = [_dialect(sample, separator, shape) for separator in SEPARATORS]
    tabs = dialects[0]
    if tabs.known_header or shape.width is None:
        return next((d for d in dialects if d.known_header and (d.width > 1 or d is tabs)), tabs)
    best = max(dialect.fit for dialect in dialects)
    likely = [d for d in dialects if d.fit >= best / 2 and (d.known_header or d.fit >= LEAST_FIT)]

    def rank(d: Dialect) -> tuple[bool, bool, float, bool, bool]:
        return d.known_header, d.width == shape.width, d.fit, d is tabs, d.clean

    first, *others = sorted(likely, key=rank, reverse=True) or [tabs]
    if others and rank(others[0]) == rank(first) and first.width == shape.width:
        fix = options.remedy("Add a header", f"--separator '{first.separator}' or '{others[0].separator}'")
        raise InputError(f"{path}: two separators fit rows such as {sample[0][:80]!r}. {fix}")
    return first


def line_rows(path: Path, options: FileOptions, separator: str) -> Iterator[Row]:
    """One row for each line, whatever its quotes."""
    return ((n, _split(line, separator)) for n, line in streams.filled_lines(path, options))


def _split(line: str, separator: str) -> list[str]:
    """Dumps quote nothing (`"Weird Al" Yankovic`), and spreadsheets do."""
    if '"' in line:
        try:
            return next(_csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
        except _csv.Error:
            pass
    return line.split(separator)


def _dialect(sample: Sequence[str], separator: str, shape: Shape) -> Dialect:
    if separator in DUMP_SEPARATORS:
        rows = [_split(line, separator) for line in sample]
    else:
        try:
            rows = list(_csv.reader(sample, delimiter=separator, skipinitialspace=True))
        except _csv.Error:
            rows = []
    if not (rows := list(filter(_filled, rows))):
        return Dialect(separator)
    start, known = find_start(rows, shape)
    widths = Counter(_width(row) for row in rows[start:] if _width(row) > 1)
    width = _width(rows[start]) if known or not widths else widths.most_common(1)[0][0]
    fitting = [row for row in rows if _width(row) <= width <= len(row) and width > 1]
    if known and start:  # "Entity, The" in a list of films is no header
        known = 2 * sum(len(row) >= width for row in rows[start + 1 :]) >= len(rows) - start - 1
    clean = not any(other in row[1] for row in fitting for other in SEPARATORS)
    return Dialect(separator, known, width, len(fitting) / len(rows), clean)


def _quoted_rows(path: Path, options: FileOptions, separator: str, exact: bool) -> Iterator[Row]:
    lines = streams.lines(path, options, newline="" if exact else None)
    reader, end = _csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 0
    try:
        for cells in reader:
            start, end = end + 1, reader.line_num
            if end > start and separator in DUMP_SEPARATORS and _holds_rows(cells, separator):
                raise _csv.Error("a quote that is never closed")
            yield start, cells
    except _csv.Error as error:
        raise _QuotingError(
            f"{path}, line {end + 1}: broken quoting ({error}). Close the quote, and double any within it."
        ) from None


def _holds_rows(cells: Sequence[str], separator: str) -> bool:
    """Whether a cell of several lines is more likely the rows between two stray quotes."""
    widths = {line.count(separator) for line in separator.join(cells).split("\n")}
    return len(widths) == 1 and (len(cells) == 1 or any(separator in cell for cell in cells))


def _table(path: Path, rows: Iterator[Row], separator: str, shape: Shape) -> Table:
    place = f"{path}, line"
    top = list(islice((row for row in rows if _filled(row[1])), MAX_TITLES + 1))
    if not top:
        raise InputError(f"{path} is empty.")
    start, known = find_start([cells for _, cells in top], shape)
    first, names = top[start]
    least, width = _width(names), len(names)
    check_extent(path, 0, least)
    if not known:  # the odd row out may be the first
        width = Counter(len(cells) for _, cells in top[start:]).most_common(1)[0][0]
        least = width if len(names) != width else least

    def fitted(number: int, cells: Sequence[str]) -> list[str]:
        """Only empty cells at the end of a row may be missing or spare."""
        if _filled(cells) and (len(cells) < least or _width(cells) > width):
            raise InputError(
                f"{place} {number}: {len(cells)} fields where the other rows have {width}, separated by "
                f"{separator!r}: {separator.join(cells)[:80]!r}. "
                "Mend the row, or quote a field that holds the separator."
            )
        return [*cells, *[""] * width][:width]

    names = fitted(first, names)
    numbers, *columns = _gather(path, chain(top[start + 1 :], rows), width, fitted)
    report_titles(place, top[:start])
    return Table(place, numbers, list(map(Column, names, columns)), first, separator)


def _gather(path: Path, rows: Iterator[Row], width: int, fitted: Fit) -> list[pl.Series]:
    """The rows' numbers, and then each column."""
    gathered = [pl.Series(dtype=pl.UInt32), *(pl.Series(dtype=pl.String) for _ in range(width))]
    while True:
        numbers: list[int] = []
        flat: list[str] = []
        for number, cells in islice(rows, CHUNK):
            numbers.append(number)
            flat += cells if len(cells) == width else fitted(number, cells)
        if not numbers:
            return gathered
        gathered[0].append(pl.Series(numbers, dtype=pl.UInt32))
        for at, column in enumerate(gathered[1:]):
            column.append(pl.Series(flat[at::width], dtype=pl.String))
        check_extent(path, len(gathered[0]), width)


def _filled(cells: Sequence[str]) -> bool:
    return any(map(str.strip, cells))


def _width(cells: Sequence[str]) -> int:
    """Up to the last cell that holds something."""
    return max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)
