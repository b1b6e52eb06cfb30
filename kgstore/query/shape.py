"""A query less its entities. What depends only on that is worked out once for each schema."""

import weakref
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from kgstore.query.form import MAX_VALUES, check_form
from kgstore.query.tree import Compare, Node, Query, Variable
from kgstore.schema import Schema

T = TypeVar("T")

KEPT = 4_096  # results for one schema
_kept: dict[int, dict[Hashable, Any]] = {}  # by the `id` of a schema, for as long as that lives
_shapes: dict[int, tuple[weakref.ref[Query], "Shape"]] = {}  # likewise by a query's, whose own hash is slow


class Shape:
    """Queries have one shape if they differ only in ids, which are of the same kinds and about as many."""

    def __init__(self, query: Query, schema: Schema) -> None:
        self.lists: dict[tuple[str, ...], int] = {}  # each different list of ids, with its number
        try:
            form = self._form(query)
        except (AttributeError, RecursionError, TypeError, UnicodeError):
            check_form(query)  # it says what is wrong
            raise
        if sum(map(len, self.lists)) > MAX_VALUES:
            check_form(query)
        kinds = (frozenset(kind.prefix for kind in map(schema.kind_of, ids) if kind) for ids in self.lists)
        self._key = (form, *kinds, *(len(ids).bit_length() for ids in self.lists))
        if id(schema) not in _kept:
            weakref.finalize(schema, _kept.pop, id(schema), None)
        self._results = _kept.setdefault(id(schema), {})

    @classmethod
    def of(cls, query: Query, schema: Schema) -> "Shape":
        """Made once for a query that is checked, compiled and described in turn."""
        key = id(query)
        if (last := _shapes.get(key)) and last[1]._results is _kept.get(id(schema)):
            return last[1]
        shape, forget = cls(query, schema), _shapes.pop
        _shapes[key] = weakref.ref(query, lambda _: forget(key, None)), shape
        return shape

    def once(self, purpose: Hashable, work: Callable[[], T]) -> T:
        """The result of `work`, which must hold no reference to the schema."""
        key = (purpose, self._key)
        try:
            return self._results[key]
        except KeyError:
            pass
        if len(self._results) >= KEPT:
            self._results.clear()
        result = self._results[key] = work()
        return result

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
            return kind, self._form((part.left, part.op)), self._number(ids)
        if kind is Compare and type(part.right) is Variable and type(part.left) is str:
            return kind, self._number((part.left,)), self._form((part.op, part.right))
        return kind, *[self._form(getattr(part, name)) for name in kind.__match_args__]

    def _number(self, ids: tuple[str, ...]) -> int:
        "".join(ids).encode()  # fails unless all are texts that Neo4j can take
        return self.lists.setdefault(ids, len(self.lists))
