"""The query: one immutable tree, which says what is asked and nothing of how it is found.

A query matches a tree of nodes joined by edges, and makes a table of the matches. The first field of each
class is also the key that tells it apart in JSON.

**Variables.** `THIS` is the nearest enclosing node; outside `match` it is the root. A `Node` or `Follow` with
a `var` can be named from anywhere in its query and that query's sub-queries, unless it lies under `AnyOf`,
`Not` or an aggregate's `over`: then only from inside that branch. Two variables may take one node or edge.

**Missing values.** A comparison with a missing value is false, and so its negation is true. A list property
with no values is missing.

**Dates.** A date is a day, or a moment. A day and a moment compare by day, in the moment's own zone. Beside a
moment with a zone, one without is in UTC.

**Several values.** A list property, a tuple of constants and a sub-query have several values. They pass a
comparison if any value does, except that `!=` needs a value on each side and no pair that is equal. An
aggregate takes each value of a list, and grouping by a list makes a group for each of its values.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

THIS = "this"

Constant: TypeAlias = bool | int | float | str
"""A date is ISO 8601 text. A constant is read as the type of what it is compared with, and beside a
variable as an entity's id."""


@dataclass(frozen=True, slots=True)
class Variable:
    """A node itself, or an edge."""

    var: str = THIS


@dataclass(frozen=True, slots=True)
class Property:
    """A property of a node or an edge, with the type that the schema gives it however it is stored."""

    property: str
    of: str = THIS


@dataclass(frozen=True, slots=True)
class Arithmetic:
    """Division is never rounded, and by zero gives a missing value. A date less a date is in days.

    `%` is the remainder, which has the sign of the left side.
    """

    compute: Literal["+", "-", "*", "/", "%"]
    left: Expression
    right: Expression


@dataclass(frozen=True, slots=True)
class Function:
    """`name` is of a node, `relation` of an edge, `length` of a text or a list. Weekday 1 is Monday."""

    function: Literal["year", "month", "day", "weekday", "length", "abs", "name", "relation"]
    of: Expression


@dataclass(frozen=True, slots=True)
class Aggregate:
    """A measure of the rows of a group or, with `over`, of one item's own neighbours.

    It takes `of` once for each distinct combination of the variables in `of` and in `per`, so other edges
    of the match never multiply it. Missing values are left out. With none left, a count and a sum are 0, a
    list is empty, and the rest are missing. With `over`, `THIS` in `of` is the node that `over` leads to.
    """

    aggregate: Literal["count", "sum", "avg", "median", "min", "max", "list"]
    of: Expression = Variable()
    over: Follow | None = None
    distinct: bool = False  # equal values count once
    per: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Compare:
    """`between` takes two constants and includes both. The last three operators ignore letter case."""

    left: Expression
    op: Literal["=", "!=", "<", "<=", ">", ">=", "between", "contains", "starts_with", "ends_with"]
    right: Expression | tuple[Constant, ...]


@dataclass(frozen=True, slots=True)
class Missing:
    missing: Expression


@dataclass(frozen=True, slots=True)
class IsA:
    """A further label of a node."""

    is_a: str
    of: str = THIS


@dataclass(frozen=True, slots=True)
class Node:
    """Any node of the schema, or only those with this label, or only these entities, by id."""

    label: str | None = None
    entities: tuple[str, ...] | None = None
    where: tuple[Condition, ...] = ()  # all must hold
    var: str | None = None


@dataclass(frozen=True, slots=True)
class Follow:
    """The node `start` has an edge of this relation, or with None of any, to a node that matches `to`.

    A symmetric relation is followed both ways. Conditions on the edge name its `var`, in `to.where`.
    """

    follow: str | None
    to: Node = Node()
    direction: Literal["out", "in", "both"] = "out"
    var: str | None = None
    hops: int = 1  # above 1: by a chain of up to this many edges, to another node; then there is no `var`
    when: Literal["current", "ended", "ever"] = "current"
    start: str = THIS


@dataclass(frozen=True, slots=True)
class AllOf:
    all_of: tuple[Condition, ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    any_of: tuple[Condition, ...]


@dataclass(frozen=True, slots=True)
class Not:
    negate: Condition


@dataclass(frozen=True, slots=True)
class Order:
    """Missing values come last, and under a `limit` or `skip` their rows are dropped."""

    by: Expression
    descending: bool = False


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Query:
    """A table with a row for each distinct combination of the variables that `select` and `order_by` use.

    An aggregate with no `over` in `select`, `having` or `order_by` makes it a row for each group. The groups
    are told apart by `group_by` and by each largest part of those three that holds no such aggregate. Either
    of `group_by` and `having` makes groups too. With nothing to tell groups apart there is always one.

    Inside another query it has one column. In a comparison and in `Missing` it stands for that column's
    values. Elsewhere it stands for its only value, and is missing if it has several that differ.
    """

    match: Node
    select: tuple[Expression, ...] = (Variable(),)
    group_by: tuple[Expression, ...] = ()
    having: tuple[Condition, ...] = ()  # with no `Follow` or `IsA`
    order_by: tuple[Order, ...] = ()
    limit: int | None = None  # the first rows and those that tie with the last; with no order, any rows
    skip: int = 0  # pass over this many distinct values of the order, as for "the second largest"
    distinct: bool = False  # equal rows count once, each in the place of its first
    exists: bool = False  # answer yes or no, in place of the rows


Expression: TypeAlias = Constant | Variable | Property | Arithmetic | Function | Aggregate | Query
Condition: TypeAlias = Compare | Missing | IsA | Follow | AllOf | AnyOf | Not
