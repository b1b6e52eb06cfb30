"""A query as one read-only statement. Queries that differ only in their entities share one compilation."""

import re
import weakref
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from kgstore.neo4j.compiler import tables
from kgstore.neo4j.compiler.context import ITEM, MARK, Context, Keys, aliased
from kgstore.neo4j.cypher import literal, quote
from kgstore.neo4j.matching import id_of, keys_by_kind, name_of
from kgstore.query.check import typed
from kgstore.query.columns import column_names, unused
from kgstore.query.constants import Type
from kgstore.query.form import check_form
from kgstore.query.scope import has_one_row
from kgstore.query.tree import Compare, Node, Query, Variable
from kgstore.schema import Schema

SHAPES = 2_048  # compilations that are kept for one schema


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
    def batch_text(self) -> str:
        """For each list of parameters in `$batch`, a record that holds all its rows."""
        one = self.filled(lambda number: f"{ITEM}[{number}]", batch=True) + self.limit
        rows = f"COLLECT {{ CALL ({ITEM}) {{ {one} }} RETURN [{', '.join(self.columns)}] }}"
        return f"UNWIND $batch AS {ITEM} RETURN {rows} AS rows"


class Statement(NamedTuple):
    template: Template
    parameters: list[Any]

    def written_out(self) -> str:
        """With its parameters as literals, and without the one row more that shows a cut."""
        return self.template.filled(lambda n: literal(self.parameters[n])) + self.template.shown_limit


class _Slot(NamedTuple):
    """Stands for the keys of one kind, in one of a query's lists of ids."""

    ids: int
    kind: int


_Compiled: TypeAlias = tuple[Template, list[Any]]
_shapes: dict[int, dict[Any, _Compiled]] = {}  # by the `id` of a schema, for as long as that lives


def compile_query(schema: Schema, query: Query, limit: int) -> Statement:
    """The statement returns up to one row more than `limit`."""
    lists: dict[tuple[str, ...], int] = {}
    try:
        form = _form(query, lists)
    except (AttributeError, RecursionError, TypeError, UnicodeError):
        check_form(query)  # it says what is wrong
        raise
    keys = [keys_by_kind(schema, ids) for ids in lists]
    sizes = [len(ids).bit_length() for ids in lists]
    shape = (limit, form, *sizes, *(tuple(kind.prefix for kind, _ in own) for own in keys))
    if id(schema) not in _shapes:
        weakref.finalize(schema, _shapes.pop, id(schema), None)
    known = _shapes.setdefault(id(schema), {})
    if not (compiled := known.get(shape)):
        if len(known) >= SHAPES:
            known.clear()
        compiled = known[shape] = _compile(schema, query, limit, lists)
    template, parameters = compiled
    return Statement(template, [keys[p.ids][p.kind][1] if type(p) is _Slot else p for p in parameters])


def _form(part: Any, lists: dict[tuple[str, ...], int]) -> Any:
    """The tree as nested tuples, with a number in place of each list of ids."""
    kind = type(part)
    if kind is str or part is None:
        return part
    if kind is tuple:
        return tuple([_form(item, lists) for item in part])
    if kind in (bool, int, float):
        return kind, part  # Python takes 1, 1.0 and True to be equal
    if kind is Node and type(part.entities) is tuple:
        return kind, _numbered(part.entities, lists), _form((part.label, part.where, part.var), lists)
    if kind is Compare and type(part.left) is Variable and type(part.right) in (str, tuple):
        ids = part.right if type(part.right) is tuple else (part.right,)
        return kind, _form((part.left, part.op), lists), _numbered(ids, lists)
    if kind is Compare and type(part.right) is Variable and type(part.left) is str:
        return kind, _numbered((part.left,), lists), _form((part.op, part.right), lists)
    return kind, *[_form(getattr(part, name), lists) for name in kind.__slots__]


def _numbered(ids: tuple[str, ...], lists: dict[tuple[str, ...], int]) -> int:
    "".join(ids).encode()  # fails unless all are texts that Neo4j can take
    return lists.setdefault(ids, len(lists))


def _compile(schema: Schema, given: Query, limit: int, lists: dict[tuple[str, ...], int]) -> _Compiled:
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
