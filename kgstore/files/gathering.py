"""From a table whose roles are known to nodes and edges."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from kgstore.errors import InputError
from kgstore.files.dataset import TRIPLE, Builder, Properties, check_token
from kgstore.files.datatypes import kind_of_column, typed_columns
from kgstore.files.documents import literal
from kgstore.files.header import NAMES
from kgstore.files.headings import Heading
from kgstore.files.options import FileOptions
from kgstore.files.roles import Layout
from kgstore.files.streams import tidy
from kgstore.files.summary import ColumnSummary, TableSummary
from kgstore.files.table import Column, Table
from kgstore.files.values import Value, encode, spell, value_of
from kgstore.schema import ALIASES

SLICE = 250_000  # rows that are worked on at one time
EXAMPLE = 40  # characters of a column's first cell that its summary shows
_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum|summe|gesamt):?", re.IGNORECASE)
Fields = Sequence[tuple[str, list[Value | None]]]  # each property's key and its value in each row

log = logging.getLogger(__name__)


def gather(layout: Layout, options: FileOptions, into: Builder) -> None:
    layout = _without_repeats(_unquoted(layout))
    table, columns, holds_nodes = layout.table, layout.columns("property"), "id" in layout.roles
    _refuse_gaps(layout)
    if holds_nodes:
        _refuse_totals(table)
    values = typed_columns(table, columns, options)
    fields = [
        (_key(column, table, holds_nodes), cells) for column, cells in zip(columns, values, strict=True)
    ]
    for at, column in enumerate(table.columns):
        if at and not column.name:  # a first column with no name is a frame's index
            log.warning("%s: column %d is left out, since it has no name.", table.source, at + 1)
    if holds_nodes:
        _add_nodes(layout, fields, into)
    else:
        _add_edges(layout, fields, options.relation, into)
    summary = _summary(layout, fields)
    into.tables.append(TableSummary(table.source, "nodes" if holds_nodes else "edges", len(table), summary))


def _summary(layout: Layout, fields: Fields) -> tuple[ColumnSummary, ...]:
    kinds, summaries = (kind_of_column(values) for _, values in fields), []
    for column, role in zip(layout.table.columns, layout.roles, strict=True):
        kind = next(kinds) if role == "property" else "text"
        summaries.append(ColumnSummary(column.name, role, kind, "".join(column.filled.head(1))[:EXAMPLE]))
    return tuple(summaries)


def _add_edges(layout: Layout, fields: Fields, relation: str | None, into: Builder) -> None:
    table, (head,), (tail,) = layout.table, layout.columns("head"), layout.columns("tail")
    named = layout.columns("relation")
    for start in range(0, len(table), SLICE):
        rows = slice(start, start + SLICE)
        edges = pl.DataFrame({"head": _ids(head, rows, into), "tail": _ids(tail, rows, into)})
        edges = edges.with_columns(relation=_tidied(named[0].cells[rows])[0] if named else pl.lit(relation))
        if fields:
            edges = edges.with_columns(properties=pl.Series(_encoded(fields, rows), dtype=pl.String))
        into.add_edges(edges, lambda row, start=start: table.where(start + row))  # type: ignore[misc]


def _encoded(fields: Fields, rows: slice) -> list[str | None]:
    keys, encoded = [key for key, _ in fields], []
    for row in zip(*(values[rows] for _, values in fields), strict=True):
        properties = Properties()
        for key, value in zip(keys, row, strict=True):
            if value is not None:
                properties.add(key, value)
        encoded.append(encode(properties.plain()) if properties else None)
    return encoded


def _add_nodes(layout: Layout, fields: Fields, into: Builder) -> None:
    table, (id_column,) = layout.table, layout.columns("id")
    ids, names = _ids(id_column, slice(None), into).to_list(), _names(layout)
    _check_clash(layout, ids, names, into)
    nodes = [
        into.nodes.get(id_) or into.node(id_, f"{table.place} {n}")
        for id_, n in zip(ids, table.numbers, strict=True)
    ]
    for node, name in zip(nodes, names, strict=True):
        node.call(name)
    if label := Heading.of(id_column.name).label:
        check_token(label, "label", table.heading)
        for node in nodes:
            node.label(label)
    for column in layout.columns("label"):
        labels = {
            column.cells[row]: _labels(column.cells[row], table.where(row))
            for row in column.cells.arg_unique()
        }
        for node, cell in zip(nodes, column.cells, strict=True):
            for label in labels[cell]:
                node.label(label)
    for column in layout.columns(ALIASES):
        for node, cell in zip(nodes, column.cells, strict=True):
            for alias in _items(cell, "[;|]"):
                node.properties.add(ALIASES, alias)
    for key, values in fields:
        for node, value in zip(nodes, values, strict=True):
            if value is not None:
                node.properties.add(key, value)


def _names(layout: Layout) -> list[str]:
    """Where a label's nodes have nothing in the name column, as films beside people, their title serves."""
    others = {Heading.of(c.name).word: c for c in (*layout.columns("property"), *layout.columns("id"))}
    columns = [*layout.columns("name"), *(others[word] for word in NAMES if word in others)]
    if not columns:
        return [""] * len(layout.table)
    names = columns[0].cells
    for labels in layout.columns("label")[:1]:
        frame = pl.DataFrame({str(at): column.cells for at, column in enumerate([*columns, labels])})
        *candidates, label = map(pl.col, frame.columns)
        used = (pl.when((cells != "").any().over(label)).then(cells) for cells in candidates)
        names = frame.select(pl.coalesce(used).fill_null("")).to_series()
    return _tidied(names)[0].to_list()


def _labels(cell: str, where: str) -> list[str]:
    labels = _items(cell, ":" if cell.startswith(":") else ";")  # APOC writes :Person:Actor
    for label in labels:
        check_token(label, "label", where)
    return labels


def _items(cell: str, separators: str) -> list[str]:
    items = listed if isinstance(listed := literal(cell), list) else re.split(separators, cell)
    return [text for item in items if (text := tidy(spell(value_of(item)).strip()))]


def _ids(column: Column, rows: slice, into: Builder) -> pl.Series:
    space = Heading.of(column.name).space
    ids, changed = _tidied(space + column.cells[rows] if space else column.cells[rows])
    into.other_ids.update({tidied: raw for raw, tidied in changed.items()})
    return ids


def _tidied(texts: pl.Series) -> tuple[pl.Series, dict[str, str]]:
    """The texts, and what became of each that changed."""
    accented = texts.filter(texts.str.len_bytes() != texts.str.len_chars()).unique()
    changed = {text: tidy(text) for text in accented if tidy(text) != text}
    return texts.replace(changed) if changed else texts, changed


def _key(column: Column, table: Table, of_node: bool) -> str:
    key = tidy(Heading.of(column.name).name)
    check_token(key, "column name", table.heading)
    return f"{key}_" if of_node and key in {"id", "name"} else key


def _unquoted(layout: Layout) -> Layout:
    """Neo4j Browser's CSV has quotes as a part of every text, and `null` for no value."""
    ends = [column for role in ("head", "tail", "id", "name") for column in layout.columns(role)]

    def quoted(column: Column) -> bool:
        cells = column.cells
        return cells[0].startswith(('"', "null")) and cells.str.contains(r'(?s)^(".*"|null)$').all()

    if layout.table.first is None or not all(quoted(c) for c in ends if not c.cells[0].isdecimal()):
        return layout
    if not any(column.cells[0].startswith('"') for column in ends):
        return layout
    columns = [
        replace(c, cells=c.cells.replace("null", "").str.replace(r'(?s)^"(.*)"$', "$1"), literal=True)
        if quoted(c)
        else c
        for c in layout.table.columns
    ]
    return replace(layout, table=replace(layout.table, columns=columns))


def _without_repeats(layout: Layout) -> Layout:
    """Where a row's id is all that is said of its edge, a triple that comes again is no second edge."""
    if "head" not in layout.roles or [Heading.of(c.name).word for c in layout.columns("property")] != ["id"]:
        return layout
    triples = pl.DataFrame({role: column.cells for role in TRIPLE for column in layout.columns(role)})
    return replace(layout, table=layout.table.filter(triples.to_struct().is_first_distinct()))


def _refuse_gaps(layout: Layout) -> None:
    table = layout.table
    for column in (column for role in ("head", "tail", "id") for column in layout.columns(role)):
        for row in (column.cells == "").arg_true().head(1):
            cells = ", ".join(other.cells[row] for other in table.columns)
            raise InputError(
                f"{table.where(row)}: an entity's id is empty, in the column {column.name} of "
                f"{cells[:80]!r}. Fill it in, or delete the row."
            )


def _refuse_totals(table: Table) -> None:
    last = len(table) - 1
    label, *sums = [cell for column in table.columns if (cell := column.cells[last])]
    numeric = all(re.fullmatch(r"-?[\d.,\s]+([eE][+-]?\d+)?", cell) for cell in sums)
    if last and sums and numeric and _TOTAL.fullmatch(label):
        raise InputError(
            f"{table.where(last)}: {label!r} looks like a row of totals. "
            "Delete it, or if it is a node, move it up."
        )


def _check_clash(layout: Layout, ids: Sequence[str], names: Sequence[str], into: Builder) -> None:
    """Tables from a relational database each count from 1. But one table may also come in two languages."""
    table = layout.table
    for row, (id_, name) in enumerate(zip(ids, names, strict=True)):
        if id_.isdecimal() and name and (node := into.nodes.get(id_)) and node.name not in {None, name}:
            clash = f"{table.where(row)}: the id {id_} is {name!r} here, and {node.name!r} in another table."
            fix = "Keep two nodes apart by headers such as id:ID(Film), with :START_ID(Film) in edge tables."
            alike = any([column.name for column in other.columns] == table.names for other in into.tables)
            if "label" in layout.roles or not (alike or table.names[0].isdecimal()):
                raise InputError(f"{clash} {fix} If they are one, put its other name under aliases.")
            log.warning("%s They are loaded as one node. %s", clash, fix)
            return
