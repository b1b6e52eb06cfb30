"""The tables of a file, whatever its format."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from kgstore.errors import InputError
from kgstore.files.delimited import read_delimited
from kgstore.files.documents import Items, read_items
from kgstore.files.exports import apoc_tables, is_apoc, read_graphml
from kgstore.files.formats import Format
from kgstore.files.frames import read_parquet
from kgstore.files.options import FileOptions
from kgstore.files.table import Shape, Table
from kgstore.files.workbooks import read_workbook


def read_tables(
    path: Path, format_: Format, options: FileOptions, shape: Shape, *, strip: bool = True
) -> list[Table]:
    match format_:
        case Format.DELIMITED:
            tables = [read_delimited(path, options, shape, exact=not strip)]
        case Format.WORKBOOK:
            tables = read_workbook(path, options, shape)
        case Format.PARQUET:
            tables = [read_parquet(path)]
        case Format.GRAPHML:
            tables = read_graphml(path)
        case Format.JSON:
            tables = [table for items in read_items(path, options) for table in _item_tables(items)]
        case _:
            raise InputError(f"{path} is {format_.value}, where a table is needed.")
    return [table.trimmed(strip=strip) for table in tables]


def _item_tables(items: Items) -> list[Table]:
    place, rest = items.place, iter(items.numbered)
    for number, first in rest:
        numbered = _alike(place, first, chain([(number, first)], rest))
        if is_apoc(first):
            return apoc_tables(place, numbered)
        if isinstance(first, dict):
            return [Table.of_records(place, numbered)]
        rows = [(number, item if isinstance(item, list) else [item]) for number, item in numbered]
        return [Table.of_rows(place, rows, literal=True)]
    raise InputError(f"{place} 1: the list is empty.")


def _alike(place: str, first: Any, numbered: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    for number, item in numbered:
        if type(item) is not type(first) or (isinstance(item, list) and len(item) != len(first)):
            raise InputError(f"{place} {number}: not of the same form as the first, {str(first)[:60]}.")
        yield number, item
