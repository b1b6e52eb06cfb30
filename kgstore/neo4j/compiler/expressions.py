"""Cypher for a query's values."""

from collections import defaultdict
from dataclasses import replace

from kgstore.neo4j.compiler import edges, groups, tables
from kgstore.neo4j.compiler.context import Context, either
from kgstore.neo4j.compiler.rows import Rows
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.matching import edge_property, name_of
from kgstore.neo4j.typed import value_of
from kgstore.query.constants import Clock, Type, read_constant
from kgstore.query.scope import measures
from kgstore.query.tree import (
    Aggregate,
    Arithmetic,
    Constant,
    Expression,
    Function,
    Property,
    Query,
    Variable,
)

TEMPORALS = {None: "date", "local": "localdatetime", "zoned": "datetime"}


def value(rows: Rows, expression: Expression) -> str:
    """This may add a clause to the rows."""
    if expression in rows.known:
        return rows.known[expression]
    match expression:
        case Variable(name):
            return name
        case Property():
            return _property(rows.context, expression)
        case Arithmetic():
            return _arithmetic(rows, expression)
        case Function():
            return _function(rows, expression)
        case Aggregate():
            return groups.of_neighbours(rows, expression)
        case Query():
            return tables.only_value(rows, expression)
    return rows.context.bind(expression)


def type_of(rows: Rows, expression: Expression) -> Type:
    """Grouping by a list leaves one of its values in each row."""
    type_ = rows.context.typed.of(expression)
    return replace(type_, is_list=False) if expression in rows.known and not measures(expression) else type_


def on_clock(date: str, own: Clock, wanted: Clock) -> str:
    """A moment as its day, or one that has no zone as one in UTC."""
    if own == wanted:
        return date
    return f"date({date})" if wanted is None else f"datetime(toString({date}) + 'Z')"


def _property(context: Context, read: Property) -> str:
    """Another label may keep a secret under the same key, so only those that have the field are read."""
    typed, name = context.typed, read.of
    fields = typed.fields(read)
    is_node = name in typed.nodes
    raw = f"{name}.{quote(read.property)}" if is_node else edge_property(name, read.property)
    owners = defaultdict(list)
    for owner, field in fields.items():
        owners[value_of(field, raw)].append(owner)
    possible = typed.of(Variable(name)).owners
    if len(owners) == 1 and set(possible or context.schema.labels) <= fields.keys():
        return next(iter(owners))
    cases = (
        f"WHEN {name + either(own) if is_node else edges.is_of(context.schema, name, own)} THEN {text}"
        for text, own in owners.items()
    )
    return f"CASE {' '.join(cases)} END"


def _arithmetic(rows: Rows, arithmetic: Arithmetic) -> str:
    context = rows.context

    def day(side: Expression) -> str:
        if isinstance(side, Constant):
            return f"date({context.bind(str(read_constant(side, 'date')[0]).partition('T')[0])})"
        return on_clock(value(rows, side), context.typed.of(side).clock, None)

    if context.typed.operands(arithmetic) == "date":
        return f"duration.inDays({day(arithmetic.right)}, {day(arithmetic.left)}).days"
    left, right = value(rows, arithmetic.left), value(rows, arithmetic.right)
    if arithmetic.compute == "/":
        return f"(toFloat({left}) / nullIf({right}, 0))"
    return f"({left} {arithmetic.compute} {f'nullIf({right}, 0)' if arithmetic.compute == '%' else right})"


def _function(rows: Rows, function: Function) -> str:
    context = rows.context
    of, owners = value(rows, function.of), context.typed.of(function.of).owners
    match function.function:
        case "name":
            return context.named(of, lambda node: name_of(context.schema, node, owners))
        case "relation":
            return edges.relation_of(context.schema, of, owners or ())
        case "length":
            return f"size({of})"
        case "abs":
            return f"abs({of})"
    part = "dayOfWeek" if function.function == "weekday" else function.function
    return f"({of}).{part}" if " " in of else f"{of}.{part}"
