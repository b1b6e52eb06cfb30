"""Records with named fields, from a table in any format: questions, verdicts."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kgstore.errors import InputError
from kgstore.files.documents import read_items
from kgstore.files.formats import Format, format_of
from kgstore.files.options import NO_OPTIONS


class Record(NamedTuple):
    where: str  # such as "a.csv, line 7"
    fields: dict[str, Any]  # by name in lower case: a table's text, or JSON's own values


def read_records(path: Path, required: Collection[str], *, strip: bool = True) -> Iterator[Record]:
    """Each record has the `required` fields. Without `strip`, a cell keeps its spaces and line breaks."""
    format_ = format_of(path, NO_OPTIONS)
    if format_ is Format.JSON:
        for place, numbered in read_items(path, NO_OPTIONS):
            for number, item in numbered:
                where = f"{place} {number}"
                if not isinstance(item, dict):
                    raise InputError(f"{where}: expected a JSON object with {', '.join(required)}.")
                yield Record(where, dict(zip(_names(item, required, where), item.values(), strict=True)))
    else:
        yield from _table_records(path, format_, required, strip)


def names_all(required: Collection[str], cells: Sequence[str]) -> bool:
    return set(required) <= set(_folded(cells, required))


def _table_records(path: Path, format_: Format, required: Collection[str], strip: bool) -> Iterator[Record]:
    from kgstore.files.table import Shape  # these import Polars, which JSON does without
    from kgstore.files.tables import read_tables

    # A header that lacks a column is still the header, and the message can then say which.
    shape = Shape(lambda cells: 2 * len(set(required) & set(_folded(cells, required))) > len(required))
    for table in read_tables(path, format_, NO_OPTIONS, shape, strip=strip):
        names = _names(table.names, required, table.heading)
        for number, *cells in zip(table.numbers, *(column.cells for column in table.columns), strict=True):
            yield Record(f"{table.place} {number}", dict(zip(names, cells, strict=True)))


def _names(given: Iterable[str], required: Collection[str], where: str) -> list[str]:
    names = _folded(given, required)
    if missing := [name for name in required if name not in names]:
        raise InputError(f"{where}: there is no {missing[0]}. Expected the fields {', '.join(required)}.")
    if twice := [name for name in required if names.count(name) > 1]:
        raise InputError(f"{where}: {twice[0]} is there twice. Remove one.")
    return names


def _folded(names: Iterable[str], required: Collection[str]) -> list[str]:
    """A required name may also be in the plural."""
    folded = (name.strip().casefold() for name in names)
    return [name[:-1] if name.endswith("s") and name[:-1] in required else name for name in folded]
