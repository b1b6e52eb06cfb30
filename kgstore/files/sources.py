"""Reading every source of one load into one builder."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from kgstore.errors import InputError
from kgstore.files.dataset import Builder
from kgstore.files.delimited import SEPARATORS
from kgstore.files.formats import RDF, Format, format_of
from kgstore.files.frames import frame_table, is_frame
from kgstore.files.gathering import gather
from kgstore.files.header import Header, shape_of
from kgstore.files.options import FileOptions
from kgstore.files.roles import Layout, understand
from kgstore.files.table import CHUNK, Table
from kgstore.files.tables import read_tables
from kgstore.files.values import value_of

log = logging.getLogger(__name__)


def read_sources(sources: Sequence[Any], entities: Any, options: FileOptions) -> Builder:
    reader = _Reader(options)
    for source in sources:
        reader.read(source, entities=False)
    if entities is not None:
        reader.read(entities, entities=True)
    return reader.finish()


class _Reader:
    def __init__(self, options: FileOptions) -> None:
        self.options, self.into = options, Builder()
        self.rdf: list[tuple[Path, Format]] = []
        self.unused_columns, self.unused_relation = dict(options.columns), options.relation

    def read(self, source: Any, *, entities: bool) -> None:
        options = self.options
        for table in self._tables(source, entities):
            for layout in understand(table, options, entities=entities, in_order=is_frame(source)):
                gather(layout, options, self.into)
                self._note_use(layout)

    def finish(self) -> Builder:
        """An option that had no effect is a mistake, and the files were not read as it meant them to be."""
        into = self.into
        headers = "; ".join(", ".join(column.name for column in table.columns) for table in into.tables)[:400]
        for role, name in self.unused_columns.items():
            raise InputError(f"There is no column {name!r} that can be the {role}, among: {headers}.")
        if self.unused_relation:
            raise InputError(f"--relation is for edges with no relation column, and none is here: {headers}.")
        if self.rdf:
            from kgstore.files.rdf import read_rdf

            read_rdf(self.rdf, self.options, into)
        _report_twins("ids", into.ids())
        _report_twins("relations", into.relations())
        _report_twins("labels", pl.Series(list(into.labels()), dtype=pl.String))
        return into

    def _tables(self, source: Any, entities: bool) -> list[Table]:
        if is_frame(source):
            return [frame_table(source).trimmed()]
        if not isinstance(source, str | PathLike):
            return _iterate(source, entities, self.into)
        path, options = Path(source), self.options
        if (format_ := format_of(path, options)) in RDF:
            self.rdf.append((path, format_))
            return []
        if entities:
            return _entity_tables(path, format_, options, self.into)
        return read_tables(path, format_, options, shape_of(options, 2 if options.relation else 3))

    def _note_use(self, layout: Layout) -> None:
        for role, at in Header(layout.table.names, self.options).given.items():
            if layout.roles[at] == role or (role, layout.roles[at]) == ("name", "id"):
                self.unused_columns.pop(role, None)
        if "head" in layout.roles and "relation" not in layout.roles:
            self.unused_relation = None


def _entity_tables(path: Path, format_: Format, options: FileOptions, into: Builder) -> list[Table]:
    """`m1,Big` is an id and a name, and `Me, Myself` is one name. The edges' ids tell which, or the space."""
    tables = read_tables(path, format_, options, shape_of(options, None))
    if format_ is not Format.DELIMITED or options.separator or len(tables[0].columns) > 1:
        return tables
    lines, known = tables[0].without_header().columns[0].cells, into.ids().implode()
    for separator in SEPARATORS:
        if lines.str.contains(separator, literal=True).mean() > 1 / 2:  # type: ignore[operator]
            ids = lines.str.split(separator).list.first().str.strip_chars()
            as_ids, as_lines = ids.is_in(known).sum(), lines.is_in(known).sum()
            spaced = lines.str.contains(f"[{separator}] ").mean() > 1 / 2  # type: ignore[operator]
            if as_ids > as_lines or (as_ids == as_lines and not spaced):
                return read_tables(path, format_, replace(options, separator=separator), shape_of(options, 2))
    return tables


def _iterate(source: Any, entities: bool, into: Builder) -> list[Table]:
    """Tuples are taken exactly as they are. Dicts are the records of a table."""
    if not isinstance(source, Iterable):
        raise InputError(f"Expected a file, a frame or an iterable of triples, not {str(source)[:80]}.")
    records: list[tuple[int, Mapping[Any, Any]]] = []
    items = enumerate(source, 1)
    while chunk := list(islice(items, CHUNK)):
        records += [(number, item) for number, item in chunk if isinstance(item, Mapping)]
        rows = list(_rows(chunk, entities))
        if entities:
            for number, (id_, *name) in rows:
                into.node(id_, f"Entity {number}").call("".join(name))
        else:
            into.add_triples([cells for _, cells in rows], lambda row, rows=rows: f"Triple {rows[row][0]}")  # type: ignore[misc]
    return [Table.of_records("Records, item", records).trimmed()] if records else []


def _rows(items: Iterable[tuple[int, Any]], entities: bool) -> Iterator[tuple[int, list[str]]]:
    for number, item in items:
        if not isinstance(item, Mapping):
            parts = [item] if isinstance(item, str) or not isinstance(item, Iterable) else item
            cells = [part if type(part) is str else _text(part) for part in parts]
            if len(cells) not in ({1, 2} if entities else {3}):
                expected = "an id or (id, name)" if entities else "(head, relation, tail)"
                raise InputError(f"Item {number}: expected {expected}, not {str(item)[:80]}.")
            yield number, cells


def _text(part: Any) -> str:
    return "" if value_of(part) is None else str(part)


def _report_twins(what: str, names: pl.Series) -> None:
    """Names that differ in case may be meant to, so they stay apart."""
    folded = names.str.normalize("NFKC").str.to_lowercase().str.strip_chars_end(".")
    if (shared := folded.filter(folded.is_duplicated())).len():
        example = " and ".join(map(repr, names.filter(folded == shared.min()).sort().head(2)))
        log.warning("%d %s are spelt almost like another, and stay apart: %s.", len(shared), what, example)
