"""Rough sizes, from the schema's counts. They choose where a match starts, and never change its result."""

from collections.abc import Collection, Iterable

from kgstore.query.pattern import far_end
from kgstore.query.scope import free
from kgstore.query.tree import Compare, Condition, Constant, Expression, Follow, Property, Variable
from kgstore.query.types import Typed

FILTERED = 0.3  # the share of rows that is taken to pass a filter of which nothing more is known
SCAN = 0.2  # the cost of reading a node of a label, where crossing an edge costs 1
FAN_OUT = 10.0  # for a relation that has no counts


def population(typed: Typed, node: str) -> float:
    labels = typed.schema.labels
    return max(sum(labels[label].count for label in typed.labels(node) or labels), 1)


def named_ids(typed: Typed, node: str, filters: Iterable[Condition]) -> int | None:
    """How many entities the node is limited to, if it is."""
    if (entities := typed.nodes[node].entities) is not None:
        return len(entities)
    for test in filters:
        match test:
            case Compare(Variable(name), "=", str() | tuple() as ids) if name == node:
                return len(ids) if isinstance(ids, tuple) else 1
    return None


def share(typed: Typed, node: str, filters: Collection[Condition]) -> float:
    """The share of the nodes with its labels that pass the node's own conditions."""
    if (ids := named_ids(typed, node, filters)) is not None:
        return min(ids / population(typed, node), 1)
    passing = 1.0
    for test in (test for test in filters if free(test) == {node}):
        match test:
            case Compare(Property() as read, "=", right) if isinstance(right, Constant | tuple):
                distinct = max(field.distinct for field in typed.fields(read).values()) or 1 / FILTERED
                passing *= min((len(right) if isinstance(right, tuple) else 1) / distinct, 1)
            case _:
                passing *= FILTERED
    return passing


def fan_out(typed: Typed, follow: Follow, near: str) -> float:
    """How many edges a node at this end has, if it has any."""
    starts, targets = typed.labels(follow.start), typed.labels(str(follow.to.var))
    ends = [
        each
        for each in typed.ends(follow)
        if (not starts or each.head in starts) and (not targets or each.tail in targets)
    ]
    nodes = max((each.heads if near == follow.start else each.tails for each in ends), default=0)
    one = sum(each.edges for each in ends) / nodes if nodes else FAN_OUT
    return one if follow.hops == 1 else min(one, FAN_OUT) ** min(follow.hops, 4) * follow.hops


def walk_cost(
    typed: Typed, node: str, rows: float, follows: Collection[Follow], filters: Collection[Condition]
) -> float:
    """The edges that are crossed in following everything outwards from `rows` of this node."""
    cost = 0.0
    for follow in (follow for follow in follows if node in (follow.start, follow.to.var)):
        far, crossed = far_end(follow, node), rows * fan_out(typed, follow, node)
        reached = min(crossed, population(typed, far)) * share(typed, far, filters)
        cost += crossed + walk_cost(typed, far, reached, [f for f in follows if f is not follow], filters)
    return cost


def start_cost(typed: Typed, node: str, follows: Collection[Follow], filters: Collection[Condition]) -> float:
    rows = population(typed, node) * share(typed, node, filters)
    scan = rows if named_ids(typed, node, filters) is not None else population(typed, node) * SCAN
    return scan + walk_cost(typed, node, rows, follows, filters)


def groups(typed: Typed, keys: Iterable[Expression], rows: float) -> float:
    """At most how many groups these keys make of so many rows."""
    most = 1.0
    for key in keys:
        match key:
            case Property():
                most *= sum(field.distinct for field in typed.fields(key).values()) or rows
            case Variable(name) if name in typed.nodes:
                most *= population(typed, name)
            case _:
                most *= rows
    return min(most, rows)
