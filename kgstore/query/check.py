"""Refuse a query that is not valid for a schema, and say what exists instead."""

import json

from kgstore.query.constants import read_constant
from kgstore.query.errors import SHOWN_CHARACTERS, QueryError, listed, shown
from kgstore.query.form import check_form
from kgstore.query.scope import Part, children, declared, group_keys, is_grouped, measures, outputs, walk
from kgstore.query.shape import Shape
from kgstore.query.tree import (
    Aggregate,
    Compare,
    Constant,
    Expression,
    Follow,
    IsA,
    Missing,
    Node,
    Query,
    Variable,
)
from kgstore.query.types import Typed
from kgstore.schema import Schema

TEXT_OPERATORS = ("contains", "starts_with", "ends_with")


def check(query: Query, schema: Schema) -> None:
    """Raise `QueryError` unless the query is valid and each of its follows could cross some edge."""
    Shape.of(query, schema).once("check", lambda: _check(query, schema))


def _check(query: Query, schema: Schema) -> None:
    checked = typed(query, schema)
    for part in walk(checked.query):
        if isinstance(part, Follow):
            _check_ends(checked, part)


def typed(query: Query, schema: Schema) -> Typed:
    """A query that has a meaning, though perhaps no answer on this graph."""
    check_form(query)
    checked = Typed(query, schema)
    for part in walk(checked.query):
        match part:
            case Query():
                _check_table(checked, part)
            case Node(where=where, var=str(name)):
                checked.labels(name)
                _refuse_measures(where, "in `where`. Use `having`, or compare with a sub-query")
            case Aggregate(of=of):
                _refuse_bare_text(of)
                _refuse_measures((of,), "inside another aggregate. Give the inner one `over`")
            case Follow():
                _check_follow(checked, part)
            case Compare():
                _check_comparison(checked, part)
            case IsA(label, name):
                checked.label(label)
                _require_node(checked, name, "The `of` of `is_a`")
            case Missing(of):
                _refuse_bare_text(of)
                checked.of(of)
    return checked


def _check_table(checked: Typed, query: Query) -> None:
    if not query.select:
        raise QueryError("`select` is empty. Leave it out to get the matched nodes.")
    _refuse_measures(query.group_by, "in `group_by`")
    for column in (*query.select, *query.group_by, *(order.by for order in query.order_by)):
        _refuse_bare_text(column)
    for expression in query.group_by:
        checked.of(expression)
    if any(checked.of(expression).kind == "edge" for expression in query.select):
        raise QueryError(
            "An edge cannot be selected. Select its properties, or the function `relation` of it."
        )
    keys = group_keys(query) if is_grouped(query) else []
    for order in query.order_by:
        type_ = checked.of(order.by)
        if type_.kind in ("node", "edge") or (type_.is_list and order.by not in keys):
            raise QueryError(
                f"Rows cannot be ordered by {checked.told(order.by)}. "
                "Order by a property, an aggregate, or the function `name` or `length`."
            )
    if query.skip and not query.order_by:
        raise QueryError("`skip` needs `order_by`.")
    if query.limit is not None and not query.order_by and query is not checked.query:
        raise QueryError("In a sub-query `limit` needs `order_by`, or the answer would depend on chance.")
    pending: list[Part] = list(outputs(query))
    while pending:
        if isinstance(part := pending.pop(), Follow | IsA):
            raise QueryError("`having` takes only comparisons and `missing`. Move the rest to `where`.")
        if not isinstance(part, Expression):
            pending += children(part)


def _refuse_bare_text(expression: Expression) -> None:
    """A text in such a place is a property's key nearly always, and would give a wrong answer in silence."""
    if isinstance(expression, str):
        meant = json.dumps({"property": expression[:SHOWN_CHARACTERS]})
        raise QueryError(f"{shown(expression)} is a constant. For the property, write {meant}.")


def _refuse_measures(parts: tuple[Part, ...], place: str) -> None:
    if found := [measure for part in parts for measure in measures(part)]:
        raise QueryError(
            f"A `{found[0].aggregate}` with no `over` measures a whole group, so it cannot be {place}."
        )


def _require_node(checked: Typed, name: str, place: str) -> None:
    if name not in checked.nodes:
        raise QueryError(f"{place} must be a node, and that variable is an edge.")


def _check_follow(checked: Typed, follow: Follow) -> None:
    relations = checked.relations(follow)
    _require_node(checked, follow.start, "The `start` of a follow")
    if follow.start in declared(follow) or _starts_in_circle(checked, follow):
        raise QueryError("A follow cannot start from a node that it leads to. Compare two variables instead.")
    if follow.hops > 1 and follow.direction != "both" and len({r.symmetric for r in relations.values()}) > 1:
        raise QueryError(
            "With `hops` and no relation, `direction` must be 'both': some relations here have none."
        )
    if follow.when == "ended" and not any(relation.ended_by for relation in relations.values()):
        raise QueryError(f"The graph does not record when {listed(relations)} edges end. Leave `when` out.")


def _starts_in_circle(checked: Typed, follow: Follow) -> bool:
    seen = set()
    while follow.start in checked.follows and follow.start not in seen:
        seen.add(follow.start)
        follow = checked.follows[follow.start]
    return follow.start in seen


def _check_comparison(checked: Typed, comparison: Compare) -> None:
    left, op, right = comparison.left, comparison.op, comparison.right
    if op == "between" and not (isinstance(right, tuple) and len(right) == 2):
        raise QueryError("`between` takes two constants, the least and the most: [1990, 1999].")
    if isinstance(left, Constant) and not isinstance(right, Constant | tuple):
        left, right = right, left
    _refuse_bare_text(left)
    kind = checked.of(left).kind
    if op in TEXT_OPERATORS and kind != "text":
        raise QueryError(f"`{op}` takes text, and not {checked.told(left)}.")
    if kind in ("node", "edge", "boolean") and op not in ("=", "!="):
        raise QueryError(f"`{op}` cannot compare {checked.told(left)}. Use = or !=, or compare a property.")
    if not isinstance(right, Constant | tuple):
        if checked.of(right).kind != kind:
            raise QueryError(f"One cannot compare {checked.told(left)}, with {checked.told(right)}.")
        return
    if kind == "node" and not isinstance(left, Variable):
        raise QueryError("Only a variable can be compared with ids. Put them in `entities` of its node.")
    try:
        clocks = {read_constant(each, kind)[1] for each in (right if isinstance(right, tuple) else (right,))}
    except QueryError as error:
        raise QueryError(f"In a comparison with {checked.told(left)}: {error}") from None
    if len(clocks) > 1 and op != "between":
        raise QueryError(
            f"Give all of {shown(right)} in one form: as days, or as times with or without a zone."
        )


def _check_ends(checked: Typed, follow: Follow) -> None:
    """A follow that can cross no edge is nearly always a mistake, and its empty answer would hide that."""
    relation = checked.schema.relations.get(follow.follow or "")
    if not relation or not relation.ends or checked.schema.stale:
        return
    starts, targets = checked.labels(follow.start), checked.labels(str(follow.to.var))

    def fits(ends: list[tuple[str, str]]) -> bool:
        leaving = [pair for pair in ends if not starts or pair[0] in starts]
        return bool(leaving) and any(
            not targets or b in targets for _, b in (ends if follow.hops > 1 else leaving)
        )

    ends = [(each.head, each.tail) for each in checked.ends(follow)]
    if fits(ends):
        return
    if follow.to.label is None and follow.to.entities is None:
        targets = None
    stored = listed([f"from {each.head} to {each.tail}" for each in relation.ends])
    problem = f"{listed([str(follow.follow)])} edges go {stored}."
    if fits([(tail, head) for head, tail in ends]):
        raise QueryError(
            f"{problem} Set `direction` to {shown('in' if follow.direction == 'out' else 'out')}."
        )
    others = {
        name
        for name, other in checked.schema.relations.items()
        if fits([pair for each in other.ends for pair in ((each.head, each.tail), (each.tail, each.head))])
    }
    pair = f"{listed(starts or ['any node'])} and {listed(targets or ['any node'])}"
    raise QueryError(f"{problem} Between {pair} there are{': ' + listed(others) if others else ' no edges'}.")
