"""Write a query in Python, as in Ibis: `q.nodes("Movie").where(q.this.released > 1999).count()`.

Each call gives a new object, and none reads the graph. `Rows.query` is the tree.
"""

from __future__ import annotations

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, NoReturn

from kgstore.query import tree
from kgstore.query.errors import QueryError
from kgstore.query.scope import is_grouped
from kgstore.query.tree import THIS

__all__ = ["Condition", "Nodes", "Rows", "Value", "entity", "follow", "follow_back", "nodes", "this", "var"]

When = Literal["current", "ended", "ever"]


def _part(given: Any) -> Any:
    """The part of the tree that something stands for."""
    match given:
        case Value() | Variable() | Condition():
            return given._part
        case Rows():
            return given.query
        case datetime.date():
            return given.isoformat()
        case None:
            raise QueryError("Nothing equals None. Use `.is_missing()`.")
    return given.item() if hasattr(given, "item") else given  # a NumPy scalar


def _column(given: Any) -> Any:
    """Where a column is expected, a text names a property of `this`."""
    return tree.Property(given) if isinstance(given, str) else _part(given)


def _no_truth(self: object) -> NoReturn:
    raise QueryError(
        "Join conditions with &, | and ~, not `and`, `or` and `not`. For a range use `.between()`."
    )


@dataclass(frozen=True, eq=False)
class Condition:
    """A condition. Join several with `&`, `|` and `~`."""

    _part: tree.Condition
    __bool__ = _no_truth

    def __and__(self, other: Condition) -> Condition:
        return Condition(tree.AllOf((self._part, _part(other))))

    def __or__(self, other: Condition) -> Condition:
        options = self._part.any_of if isinstance(self._part, tree.AnyOf) else (self._part,)
        return Condition(tree.AnyOf((*options, _part(other))))

    def __invert__(self) -> Condition:
        return Condition(tree.Not(self._part))


class Edges(Condition):
    """The condition that an edge exists. Its aggregates measure each row's own neighbours."""

    def _aggregate(self, name: Any, of: Any, distinct: bool = False) -> Value:
        assert isinstance(self._part, tree.Follow)
        return Value(
            tree.Aggregate(name, tree.Variable() if of is None else _column(of), self._part, distinct)
        )

    def count(self, of: str | Value | None = None, *, distinct: bool = False) -> Value:
        return self._aggregate("count", of, distinct)

    def sum(self, of: str | Value) -> Value:
        return self._aggregate("sum", of)

    def mean(self, of: str | Value) -> Value:
        return self._aggregate("avg", of)

    def median(self, of: str | Value) -> Value:
        return self._aggregate("median", of)

    def min(self, of: str | Value) -> Value:
        return self._aggregate("min", of)

    def max(self, of: str | Value) -> Value:
        return self._aggregate("max", of)

    def collect(self, of: str | Value | None = None, *, distinct: bool = False) -> Value:
        return self._aggregate("list", of, distinct)


def _compares(op: Any) -> Any:
    return lambda self, other: Condition(tree.Compare(self._part, op, _part(other)))


def _computes(op: Any) -> tuple[Any, Any]:
    return (
        lambda self, other: Value(tree.Arithmetic(op, self._part, _part(other))),
        lambda self, other: Value(tree.Arithmetic(op, _part(other), self._part)),
    )


def _applies(function: Any) -> Any:
    return lambda self: Value(tree.Function(function, self._part))


def _measures(name: Any) -> Any:
    def measure(self: Value, *, distinct: bool = False, per: Iterable[str] = ()) -> Value:
        names = (per,) if isinstance(per, str) else tuple(per)
        return Value(tree.Aggregate(name, self._part, None, distinct, names))

    return measure


@dataclass(frozen=True, eq=False)
class Value:
    """An expression. Its aggregates measure a group of rows."""

    _part: tree.Expression
    __bool__ = _no_truth

    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(_compares, ("=", "!=", "<", "<=", ">", ">="))
    contains, startswith, endswith = map(_compares, ("contains", "starts_with", "ends_with"))
    __add__, __radd__ = _computes("+")
    __sub__, __rsub__ = _computes("-")
    __mul__, __rmul__ = _computes("*")
    __truediv__, __rtruediv__ = _computes("/")
    __mod__, __rmod__ = _computes("%")
    year, month, day, weekday = map(_applies, ("year", "month", "day", "weekday"))
    length, __abs__ = map(_applies, ("length", "abs"))
    count, sum, mean, median = map(_measures, ("count", "sum", "avg", "median"))
    min, max, collect = map(_measures, ("min", "max", "list"))

    def isin(self, values: Iterable[Any] | Rows) -> Condition:
        if isinstance(values, str | Rows):
            return Condition(tree.Compare(self._part, "=", _part(values)))
        return Condition(tree.Compare(self._part, "=", tuple(map(_part, values))))

    def between(self, least: Any, most: Any) -> Condition:
        return Condition(tree.Compare(self._part, "between", (_part(least), _part(most))))

    def is_missing(self) -> Condition:
        return Condition(tree.Missing(self._part))

    def desc(self) -> tree.Order:
        return tree.Order(self._part, descending=True)


class Variable:
    """A node or an edge. Its properties are `variable.key` or `variable["key"]`.

    Its few methods hide properties of the same name, which need the second form.
    """

    def __init__(self, name: str) -> None:
        self._name, self._part = name, tree.Variable(name)

    def __getitem__(self, key: str) -> Value:
        return Value(tree.Property(key, self._name))

    def __getattr__(self, key: str) -> Value:
        if key.startswith("_"):
            raise AttributeError(key)
        return self[key]

    __eq__, __ne__ = map(_compares, ("=", "!="))
    count, collect = map(_measures, ("count", "list"))
    entity_name, relation_name = map(_applies, ("name", "relation"))
    __iter__ = None

    def isin(self, ids: Iterable[str] | Rows) -> Condition:
        return Value(self._part).isin(ids)

    def is_a(self, label: str) -> Condition:
        return Condition(tree.IsA(label, self._name))


@dataclass(frozen=True, eq=False)
class Rows:
    """A whole query. Inside another it stands for the values of its one column."""

    query: tree.Query
    __bool__ = _no_truth

    def _with(self, **changes: Any) -> Rows:
        return Rows(replace(self.query, **changes))

    def _unranked(self, method: str) -> tree.Query:
        """A query filters and groups before it ranks, so the other order would mislead."""
        if self.query.limit is not None or self.query.skip:
            raise QueryError(
                f"Call `{method}` before `limit`, or else use `q.this.isin(...)` of the limited rows."
            )
        return self.query

    def select(self, *columns: Any) -> Rows:
        chosen = replace(self.query, select=tuple(map(_column, columns)))
        if is_grouped(chosen) != is_grouped(self.query):
            self._unranked("select")
        return Rows(chosen)

    def group_by(self, *keys: Any) -> Rows:
        return self._with(group_by=(*self._unranked("group_by").group_by, *map(_column, keys)))

    def having(self, *tests: Condition) -> Rows:
        return self._with(having=(*self._unranked("having").having, *map(_part, tests)))

    def order_by(self, *keys: Any) -> Rows:
        orders = (key if isinstance(key, tree.Order) else tree.Order(_column(key)) for key in keys)
        return self._with(order_by=(*self._unranked("order_by").order_by, *orders))

    def limit(self, rows: int, *, skip: int = 0) -> Rows:
        """The first rows, with those that tie with the last."""
        self._unranked("limit")
        return self._with(limit=rows, skip=skip)

    def distinct(self) -> Rows:
        self._unranked("distinct")
        return self._with(distinct=True)

    def exists(self) -> Rows:
        return self._with(exists=True)

    def value(self) -> Value:
        """For arithmetic on a query that gives one value."""
        return Value(self.query)


class Nodes(Rows):
    """A set of nodes: a query as it is, the start of one, or the far end of a follow."""

    def _matching(self, **changes: Any) -> Nodes:
        return Nodes(tree.Query(replace(self.query.match, **changes)))

    def where(self, *tests: Condition, **equal: Any) -> Nodes:
        """All must hold. A keyword is a property and its value."""
        parts = map(_part, (*tests, *(this[key] == value for key, value in equal.items())))
        return self._matching(where=(*self.query.match.where, *parts))

    def alias(self, name: str) -> Nodes:
        """Name these nodes, for `q.var(name)`."""
        return self._matching(var=name)

    def count(self) -> Rows:
        return self.select(this.count())


def nodes(label: str | None = None, /, **equal: Any) -> Nodes:
    """Any node, or those with a label. A keyword is a property and its value."""
    return Nodes(tree.Query(tree.Node(label))).where(**equal)


def entity(*ids: str) -> Nodes:
    return Nodes(tree.Query(tree.Node(entities=ids)))


def follow(
    relation: str | None,
    to: str | Rows | None = None,
    *,
    direction: Literal["out", "in", "both"] = "out",
    alias: str | None = None,
    hops: int = 1,
    when: When = "current",
) -> Edges:
    """This node has an edge to a node of a label, or to one of some nodes. `alias` names the edge."""
    if not isinstance(to, Rows):
        to = nodes(to)
    target = to if isinstance(to, Nodes) else nodes().where(this.isin(to))
    return Edges(tree.Follow(relation, target.query.match, direction, alias, hops, when))


def follow_back(
    relation: str | None,
    to: str | Rows | None = None,
    *,
    alias: str | None = None,
    hops: int = 1,
    when: When = "current",
) -> Edges:
    """This node is the tail of an edge."""
    return follow(relation, to, direction="in", alias=alias, hops=hops, when=when)


def var(name: str) -> Variable:
    """The node or edge that has this alias."""
    return Variable(name)


this = Variable(THIS)
