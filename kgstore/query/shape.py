"""A query less its entities. What depends only on that is worked out once for each schema."""

import weakref
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from kgstore.query.form import MAX_VALUES, check_form
from kgstore.query.tree import Compare, Node, Query, Variable
from kgstore.schema import Schema

T = TypeVar("T")

KEPT = 2_048  # shapes for one schema
_Results = dict[Hashable, Any]  # by purpose
_kept: dict[int, dict[Hashable, _Results]] = {}  # by the `id` of a schema, for as long as that lives
_shapes: dict[int, "_Noted"] = {}  # likewise by a query's, whose own hash is slow


class _Noted(weakref.ref[Query]):
    __slots__ = ("key", "shape")
    key: int
    shape: "Shape"


def _forget(noted: _Noted, shapes: dict[int, _Noted] = _shapes) -> None:
    """It holds `shapes`, since a query may outlast this module's names when the interpreter exits."""
    shapes.pop(noted.key, None)


class Shape:
    """Queries have one shape if they differ only in ids, which are of the same kinds and about as many."""

    __slots__ = ("_kept", "_results", "lists")

    def __init__(
        self, query: Query, schema: Schema, recipe: Hashable = None, ids: tuple[str, ...] = ()
    ) -> None:
        self.lists: dict[tuple[str, ...], int] = {}  # each different list of ids, with its number
        try:
            form = self._form(query) if recipe is None else (recipe, self._number(ids))
        except (AttributeError, RecursionError, TypeError, UnicodeError):
            check_form(query)  # it says what is wrong
            raise
        if sum(map(len, self.lists)) > MAX_VALUES:
            check_form(query)
        key = (form, *[(len(own).bit_length(), _prefixes(schema, own)) for own in self.lists])
        if id(schema) not in _kept:
            weakref.finalize(schema, _kept.pop, id(schema), None)
        self._kept = _kept.setdefault(id(schema), {})
        if len(self._kept) >= KEPT:
            self._kept.clear()
        self._results = self._kept.setdefault(key, {})
        noted = _shapes[id(query)] = _Noted(query, _forget)
        noted.key, noted.shape = id(query), self

    @classmethod
    def of(cls, query: Query, schema: Schema) -> "Shape":
        """Made once for a query that is checked, compiled and described in turn."""
        if (noted := _shapes.get(id(query))) and noted.shape._kept is _kept.get(id(schema)):
            return noted.shape
        return cls(query, schema)

    @classmethod
    def declare(cls, query: Query, schema: Schema, recipe: Hashable, ids: tuple[str, ...]) -> None:
        """Spare `of` a walk of the tree, for a query that `recipe` settles but for its one list of ids."""
        cls(query, schema, recipe, ids)

    def once(self, purpose: Hashable, work: Callable[[], T]) -> T:
        """The result of `work`, which must hold no reference to the schema."""
        if purpose not in self._results:
            self._results[purpose] = work()
        return self._results[purpose]

    def _form(self, part: Any) -> object:
        """The tree as nested tuples, with a number in place of each list of ids."""
        kind = type(part)
        if kind is str or part is None:
            return part
        if kind is tuple:
            return tuple(map(self._form, part))
        if kind in (bool, int, float):
            return kind, part  # Python takes 1, 1.0 and True to be equal
        if kind is Node and type(part.entities) is tuple:
            return kind, self._number(part.entities), self._form((part.label, part.where, part.var))
        if kind is Compare and type(part.left) is Variable and type(part.right) in (str, tuple):
            ids = part.right if type(part.right) is tuple else (part.right,)
            return kind, self._form((part.left, part.op)), type(part.right), self._number(ids)
        if kind is Compare and type(part.right) is Variable and type(part.left) is str:
            return kind, self._number((part.left,)), self._form((part.op, part.right))
        return kind, *[self._form(getattr(part, name)) for name in kind.__match_args__]

    def _number(self, ids: tuple[str, ...]) -> int:
        "".join(ids).encode()  # fails unless all are texts that Neo4j can take
        return self.lists.setdefault(ids, len(self.lists))


def _prefixes(schema: Schema, ids: tuple[str, ...]) -> frozenset[str]:
    return frozenset([kind.prefix for kind in map(schema.kind_of, ids) if kind])
