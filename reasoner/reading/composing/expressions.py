"""Attributes and filters as parts of a query."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from kgstore.query import tree
from kgstore.query.tree import (
    AllOf,
    AnyOf,
    Compare,
    Function,
    Not,
    Query,
    Variable,
)
from reasoner.reading.sorts import Attribute, Sort
from reasoner.reading.tagging.tags import Filter, Period


class UnbuildableError(Exception):
    """The query tree cannot say this sketch."""


def value(attribute: Attribute, of: str, beside: Callable[[Sort], str] | None = None) -> tree.Expression:
    """`beside` names the neighbour that holds a formula's other attribute."""
    if not attribute.formula:
        return tree.Property(attribute.key, of)
    name, *parts = attribute.formula
    if not beside and any(part.sort is not attribute.sort for part in parts):
        raise UnbuildableError
    values = [
        value(part, beside(part.sort) if beside and part.sort is not attribute.sort else of) for part in parts
    ]
    return Function(name, values[0]) if len(values) == 1 else tree.Arithmetic(name, *values)


def all_of(conditions: list[tree.Condition]) -> tree.Condition:
    return conditions[0] if len(conditions) == 1 else AllOf(tuple(conditions))


def _in_period(left: tree.Expression, attribute: Attribute, op: str, period: Period) -> tree.Condition:
    first: Any
    last: Any
    if period.years:
        left, (first, last) = left if attribute.is_year else Function("year", left), period.years
    elif len(period.start) > len("2000-01-01"):
        first = last = period.start
    else:
        first, last = period.start, (date.fromisoformat(period.stop) - timedelta(1)).isoformat()
    if op == "=":
        return Compare(left, "=", first) if first == last else Compare(left, "between", (first, last))
    return Compare(left, op, first if op in ("<", ">=") else last)  # type: ignore[arg-type]


def _one_or_many(values: tuple[Any, ...]) -> Any:
    return values[0] if len(values) == 1 else values


def condition_of(found: Filter, of: str) -> tree.Condition:
    attribute, op, wanted, _ = found
    if op == "is_a":
        return tree.IsA(wanted, of)
    if op == "named" and wanted.entities and len(wanted.entities) >= wanted.bearers:
        return Compare(
            Variable(of), "=", _one_or_many(tuple(sorted(entity.id for entity in wanted.entities)))
        )
    left = value(attribute, of) if attribute else Function("name", Variable(of))
    if op == "named":
        return Compare(left, "=", _one_or_many(wanted.texts))
    if op == "missing":
        return tree.Missing(left)
    if op in ("month", "weekday"):
        return Compare(Function(op, left), "=", wanted)  # type: ignore[arg-type]
    if attribute and op == "during":
        ended = _in_period(value(wanted.end, of), wanted.end, "<", wanted.period)
        return AllOf((_in_period(left, attribute, "<=", wanted.period), Not(ended)))
    if op == "multiple":
        return Compare(tree.Arithmetic("%", left, wanted), "=", 0)
    if attribute and isinstance(wanted, Period):
        return _in_period(left, attribute, op, wanted)
    if attribute and isinstance(wanted, Attribute) and wanted.sort is not attribute.sort:
        step = next(s for s in attribute.sort.steps if s.to_one and s.target is wanted.sort)
        its = tree.Follow(step.link.name, tree.Node(wanted.sort.label), "out" if step.forward else "in")
        return Compare(left, op, tree.Aggregate("max", value(wanted, tree.THIS), its))  # type: ignore[arg-type]
    right = (
        value(wanted, of)
        if isinstance(wanted, Attribute)
        else _one_or_many(wanted)
        if op == "=" and isinstance(wanted, tuple)
        else wanted
    )
    return Compare(left, op, right)  # type: ignore[arg-type]


def any_of(parts: list[tree.Condition]) -> tree.Condition:
    """Equalities of one thing become one, with several constants."""
    first = parts[0]
    if len(parts) > 1 and isinstance(first, Compare):
        rights = [p.right for p in parts if isinstance(p, Compare) and p.op == "=" and p.left == first.left]
        constants = [
            right if isinstance(right, tuple) else (right,)
            for right in rights
            if isinstance(right, str | int | float | tuple)
        ]
        if len(constants) == len(parts):
            return replace(first, right=tuple(constant for some in constants for constant in some))
    return first if len(parts) == 1 else AnyOf(tuple(parts))


def negation(condition: tree.Condition) -> tree.Condition:
    if (
        isinstance(condition, Compare)
        and condition.op == "="
        and isinstance(condition.left, Variable)
        and not isinstance(condition.right, Query)
    ):
        return replace(condition, op="!=")
    return Not(condition)
