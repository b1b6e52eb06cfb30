"""A finished sketch as a query."""

from __future__ import annotations

from dataclasses import replace
from itertools import count
from typing import Any

from kgstore.query import tree
from kgstore.query.tree import (
    Aggregate,
    Compare,
    Function,
    Not,
    Order,
    Query,
    Variable,
)
from reasoner.reading.composing.branches import further_sides, pivot
from reasoner.reading.composing.columns import shown_columns
from reasoner.reading.composing.differences import sides
from reasoner.reading.composing.expressions import UnbuildableError, value
from reasoner.reading.composing.scope import Scope
from reasoner.reading.composing.sketch import (
    OPEN,
    SHARES,
    Column,
    Rank,
    Sketch,
    Test,
    ancestors,
    changed,
)


def _grouped_restriction(scope: Scope, item: Rank | Test, key: Column) -> None:
    """Keeps the rows whose key is among the best or passes, for a query that then measures something else."""
    inner = scope.copy(0, without=item)
    select = (inner.expression(key),)
    if isinstance(item, Rank):
        for group in scope.sketch.groups:  # "the oldest of each city"
            inner.extra.setdefault(group.var, []).append(
                Compare(
                    inner.expression(group)
                    if inner.vars[group.var].sort.link
                    else value(group.attribute, tree.THIS)
                    if group.attribute
                    else Variable(),
                    "=",
                    value(group.attribute, scope.name(group.var, group.var))
                    if group.attribute
                    else Variable(scope.name(group.var, group.var)),
                )
            )
        query = inner.ranked(item._replace(anchor=key if item.measure.function else Column(OPEN)), select)
    else:
        having = (Compare(inner.expression(item.measure), item.op, scope.bound(item)),)  # type: ignore[arg-type]
        query = Query(inner.match(), select, having=having)
    scope.reach(key.var)
    of = scope.name(key.var, key.var) if scope.vars[key.var].sort.link else tree.THIS
    scope.extra.setdefault(key.var, []).append(
        Compare(value(key.attribute, of) if key.attribute else Variable(of), "=", query)
    )


def _excepting(scope: Scope, key: Column) -> Scope:
    """The values of the matches, less those that any match of the negated condition has."""
    sketch, conditions = scope.sketch, scope.vars[0].conditions
    kept = tuple(c for c in conditions if not c.negated)
    dropped = tuple(c._replace(negated=False, join="and") for c in conditions if c.negated)
    if any(c.join != "and" for c in conditions) or sketch.ranks or sketch.tests:
        raise UnbuildableError
    inner, outer = (
        Scope(sketch._replace(vars=changed(sketch.vars, 0, conditions=part)), scope.numbers)
        for part in (dropped, kept)
    )
    select = (inner.expression(key),)
    outer.extra[0] = [Not(Compare(outer.expression(key), "=", Query(inner.match(), select)))]
    return outer


def _measure_of_counts(sketch: Sketch) -> Query:
    """ "the average number of orders per customer", where a customer with none counts too."""
    group, *measures = sketch.outputs
    line = list(ancestors(sketch.vars, group.var))
    is_plain = sketch.groups == (group,) and not (group.attribute or sketch.measured or sketch.orders)
    if not is_plain or len(line) < 2 or sketch.vars[group.var].sort.link or any(m.var for m in measures):
        raise UnbuildableError
    scope = Scope(sketch, count(1))
    scope.root = -1
    scope.reach(group.var)
    counted = Aggregate("count", Variable(scope.name(0, 0)), scope.follow(group.var, line[1]))
    functions: list[Any] = [(measure.function or "").removesuffix("_count") for measure in measures]
    return Query(
        scope.node(group.var, line[1]), tuple(Aggregate(function, counted) for function in functions)
    )


def _share(sketch: Sketch) -> Query:
    """Or whether the part is the whole."""
    counted = sketch.outputs[0]._replace(function="sum" if sketch.outputs[0].attribute else "count")
    numbers = count(1)
    part = build(sketch._replace(outputs=(counted,), whole=(), exists=False), numbers)
    whole = build(Sketch(sketch.whole, (counted,)), numbers)
    if sketch.exists:
        some = build(Sketch(sketch.whole, sketch.outputs, exists=True), numbers)
        return replace(some, match=replace(some.match, where=(*some.match.where, Compare(part, "=", whole))))
    scaled = tree.Arithmetic("*", SHARES[sketch.outputs[0].function or ""], part)
    return replace(whole, select=(tree.Arithmetic("/", scaled, whole.select[0]),))


def _passes_as_a_whole(sketch: Sketch) -> Query:
    """ "did at least 4 people work on it"."""
    if len(sketch.measured) > 1:
        raise UnbuildableError
    scope, test = Scope(sketch, count(1)), sketch.tests[0]
    measure = scope.expression(test.measure)
    passes = Compare(measure, test.op, scope.bound(test))  # type: ignore[arg-type]
    return Query(scope.match(), (measure,), having=(passes,), exists=True)


def _difference(sketch: Sketch) -> Query:
    numbers = count(1)
    first, second = (build(side, numbers) for side in sides(sketch) or ())
    found = tree.Arithmetic("-", *((second, first) if sketch.difference == "less" else (first, second)))
    return Query(
        tree.Node(first.match.label), (Function("abs", found) if sketch.difference == "apart" else found,)
    )


def build(sketch: Sketch, numbers: count[int] | None = None) -> Query:
    if sketch.whole:
        return _share(sketch)
    if sketch.difference:
        return _difference(sketch)
    if sketch.exists and any(test.anchor.var == OPEN for test in sketch.tests):
        return _passes_as_a_whole(sketch)
    if all((column.function or "").endswith("_count") for column in sketch.outputs[1:] or sketch.outputs):
        return _measure_of_counts(sketch)
    columns = shown_columns(sketch)
    if not columns:
        raise UnbuildableError
    first = columns[0]
    if any(
        not c.attribute and not c.function and sketch.vars[c.var].sort.link
        for c in (*sketch.groups, *(c for c, _ in sketch.orders))
    ):
        sketch = sketch._replace(
            orders=tuple(o for o in sketch.orders if o[0].attribute or not sketch.vars[o[0].var].sort.link)
        )
    scope = Scope(sketch, numbers or count(1))
    if sketch.excepts:
        scope = _excepting(scope, first)
    is_path = (
        not (sketch.ranks or sketch.tests or sketch.orders)
        and all(c.var == first.var for c in columns)
        and pivot(sketch) is None
    )
    if is_path and not sketch.vars[first.var].sort.link and not any(var.also for var in sketch.vars):
        scope.reach(first.var)
        scope.names.clear()
        scope.root = first.var
    if pivot(sketch) == 0:
        if not first.attribute or first.function not in (None, "count"):
            raise UnbuildableError
        scope.extra[first.var] = []
        for other in (scope.copy(0, side=side) for side in further_sides(sketch)):
            also = (other.expression(first._replace(function=None)),)
            of = scope.name(first.var, first.var) if sketch.vars[first.var].sort.link else tree.THIS
            scope.extra[first.var] += [Compare(value(first.attribute, of), "=", Query(other.match(), also))]
    select = tuple(map(scope.expression, columns))
    plain = [column for column in columns if not column.function]
    measures = [column for column in columns if column.function]
    key = plain[0] if plain else first._replace(function=None)
    having = []
    for test in sketch.tests:
        if test.anchor.var == OPEN and plain:
            having.append(Compare(scope.expression(test.measure), test.op, scope.bound(test)))  # type: ignore[arg-type]
        elif test.anchor.var == OPEN:
            _grouped_restriction(scope, test, key)
    whole = [rank for rank in sketch.ranks if not rank.is_local]
    if len(whole) > 1:
        raise UnbuildableError
    for rank in whole:
        anchor = key if rank.anchor.var == OPEN else rank.anchor
        is_per_row = all(c.var in ancestors(sketch.vars, anchor.var) for c in plain) or rank.limit == 1
        if rank.measure.function:
            is_per_row = rank.anchor.var == OPEN or all(
                c.var == anchor.var and (not anchor.attribute or c == anchor) for c in plain
            )
        if (
            plain
            and is_per_row
            and not (sketch.groups and not measures)
            and (rank.measure.function or not measures)
        ):
            query = scope.ranked(rank, select, tuple(having))
            return replace(
                query, distinct=not rank.measure.function and rank.limit == 1, exists=sketch.exists
            )
        _grouped_restriction(scope, rank, anchor if rank.measure.function else rank.measure)
    is_grouped = bool(measures or having) or any(column.function for column, _ in sketch.orders)
    group_by = tuple(e for g in sketch.groups if is_grouped and (e := scope.expression(g)) not in select)
    orders = [
        (c, descending)
        for c, descending in sketch.orders
        if c.function or not is_grouped or c in plain or any(p.var == c.var for p in plain)
    ]
    order_by = tuple(
        Order(Function("name", e) if isinstance(e := scope.expression(c), Variable) else e, d)
        for c, d in orders
    )
    distinct = (
        not is_grouped
        and all(column.attribute and not column.attribute.is_unique for column in columns)
        and len(columns) == 1
    )
    limit = sketch.pending.limit or None
    return Query(scope.match(), select, group_by, tuple(having), order_by, limit, 0, distinct, sketch.exists)
