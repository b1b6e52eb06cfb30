"""A query as one read-only statement. Queries that differ only in their entities share one compilation."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from kgstore.neo4j.compiler import tables
from kgstore.neo4j.compiler.context import ITEM, MARK, Context, Keys, aliased
from kgstore.neo4j.cypher import literal, quote
from kgstore.neo4j.matching import id_of, keys_by_kind, name_of
from kgstore.query.check import typed
from kgstore.query.columns import column_names, unused
from kgstore.query.constants import Type
from kgstore.query.scope import has_one_row
from kgstore.query.shape import Shape
from kgstore.query.tree import Query
from kgstore.schema import Schema


class Template:
    """A statement less its parameters. It returns a column for each cell, and then the ids of the nodes."""

    def __init__(self, text: str, columns: list[str], ids: dict[int, int], limits: tuple[str, str]) -> None:
        self.pieces = text.split(MARK)
        self.columns = columns
        self.ids = ids  # from each column of nodes to that of their ids
        self.limit, self.shown_limit = limits

    def filled(self, parameter: Callable[[int], str], batch: bool = False) -> str:
        pieces = self.pieces.copy()
        pieces[1::2] = [parameter(int(p)) if p.isdigit() else (ITEM + p) * batch for p in pieces[1::2]]
        return "".join(pieces)

    @cached_property
    def text(self) -> str:
        return self.filled(lambda number: f"$p{number}") + self.limit

    @cached_property
    def guarded(self) -> set[int]:
        """The lists that are not safe as bare literals.

        Neo4j 5.26 merges the lists of `x IN [1] AND ... AND NOT x IN [2]`, and then gives wrong rows.
        """
        whole = "".join(self.pieces[::2])
        before = zip(self.pieces[::2], self.pieces[1::2], strict=False)
        tests = ((re.search(r"[^ (]+ IN $", text), number) for text, number in before)
        return {int(number) for test, number in tests if test and whole.count(test[0]) > 1}

    @cached_property
    def batch_text(self) -> str:
        """For each list of parameters in `$batch[0]`, a record that holds all its rows.

        They are inside another list, since Neo4j plans a query again for each size of a list parameter.
        """
        one = self.filled(lambda number: f"{ITEM}[{number}]", batch=True) + self.limit
        rows = f"COLLECT {{ CALL ({ITEM}) {{ {one} }} RETURN [{', '.join(self.columns)}] }}"
        return f"UNWIND $batch[0] AS {ITEM} RETURN {rows} AS rows"


class Statement(NamedTuple):
    template: Template
    parameters: list[Any]

    def written_out(self) -> str:
        """With its parameters as literals, and without the one row more that shows a cut."""
        template, values = self
        return (
            template.filled(lambda n: literal(values[n]) + " + []" * (n in template.guarded))
            + template.shown_limit
        )


class _Slot(NamedTuple):
    """Stands for the keys of one kind, in one of a query's lists of ids."""

    ids: int
    kind: int


def compile_query(schema: Schema, query: Query, limit: int) -> Statement:
    """The statement returns up to one row more than `limit`."""
    shape, template, parameters = _compiled(schema, query, limit)
    keys = [keys_by_kind(schema, ids) for ids in shape.lists]
    return Statement(template, [keys[p.ids][p.kind][1] if type(p) is _Slot else p for p in parameters])


def template_of(schema: Schema, query: Query, limit: int) -> Template:
    return _compiled(schema, query, limit)[1]


def _compiled(schema: Schema, query: Query, limit: int) -> tuple[Shape, Template, list[Any]]:
    shape = Shape.of(query, schema)
    return shape, *shape.once(("compile", limit), lambda: _compile(schema, query, limit, shape.lists))


def _compile(
    schema: Schema, given: Query, limit: int, lists: dict[tuple[str, ...], int]
) -> tuple[Template, list[Any]]:
    context = Context(typed(given, schema))
    query = context.typed.query
    if query.exists:
        clauses, cells = [], [(tables.has_rows(context, query), Type("boolean"))]
    else:
        table = tables.table(context, query, most=limit + 1)
        clauses, cells = table.rows.clauses, list(zip(table.texts, table.types, strict=True))
    items, ids = _returned(context, cells, column_names(given))
    text, columns = " ".join([*clauses, f"RETURN {aliased(items)}"]), [name for _, name in items]
    if context.hoisted:
        found = list(context.hoisted.values())
        steps = [
            f"WITH {', '.join([*found[:at], f'{each} AS {found[at]}'])}"
            for at, each in enumerate(context.hoisted)
        ]
        if re.search(r"\bWITH [^*].*\bfound", text):  # a WITH drops variables, but not those of a CALL
            text = f"{context.call(text)} RETURN {', '.join(columns)}"
        text = " ".join([*steps, text])
    if has_one_row(query):
        limits = ("", "")
    elif query.limit is not None and not query.order_by and query.limit <= limit:
        limits = (f" LIMIT {query.limit}",) * 2
    else:
        limits = (f" LIMIT {limit + 1}", f" LIMIT {limit}")
    parameters = [_Slot(lists[p.ids], p.kind) if isinstance(p, Keys) else p for p in context.parameters]
    return Template(text, columns, ids, limits), parameters


def _returned(
    context: Context, cells: Sequence[tuple[str, Type]], names: Sequence[str]
) -> tuple[list[tuple[str, str]], dict[int, int]]:
    """Each column with its name, and where the ids of each column of nodes are."""
    nodes = [at for at, (_, type_) in enumerate(cells) if type_.kind == "node"]
    taken = {ITEM, *context.hoisted.values()}
    id_names = [unused("id", taken) for _ in nodes]
    columns = [
        (_shown(context, text, type_, name_of), quote(unused(name, taken)))
        for (text, type_), name in zip(cells, names, strict=True)
    ]
    columns += [(_shown(context, *cells[at], id_of), name) for at, name in zip(nodes, id_names, strict=True)]
    return columns, {at: len(cells) + number for number, at in enumerate(nodes)}


def _shown(context: Context, text: str, type_: Type, of_node: Callable[..., str]) -> str:
    """A cell as plain data."""

    def one(value: str) -> str:
        if type_.kind == "node":
            return of_node(context.schema, value, type_.owners)
        # ISO 8601 has no place for the name of a zone.
        return f"split(toString({value}), '[')[0]" if type_.clock == "zoned" else f"toString({value})"

    if type_.kind not in ("node", "date"):
        return text
    if type_.is_list:
        item = context.fresh("item")
        return f"[{item} IN {text} | {one(item)}]"
    return context.named(text, one) if type_.kind == "node" else one(text)
