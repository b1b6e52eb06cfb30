"""Cypher for a query's conditions. Null counts as false, and only a negation has to say so."""

from collections.abc import Callable
from typing import NamedTuple

from kgstore.neo4j.compiler import expressions, patterns, tables
from kgstore.neo4j.compiler.context import Context, all_of, any_of
from kgstore.neo4j.compiler.rows import Rows
from kgstore.neo4j.cypher import literal, quote
from kgstore.neo4j.printed import readings
from kgstore.neo4j.typed import null_texts
from kgstore.query.constants import Clock, Kind, Type, read_constant
from kgstore.query.pattern import flatten
from kgstore.query.tree import (
    AllOf,
    AnyOf,
    Compare,
    Condition,
    Constant,
    Expression,
    Follow,
    IsA,
    Missing,
    Not,
    Property,
    Query,
    Variable,
)

TEXT_OPERATORS = {"contains": "CONTAINS", "starts_with": "STARTS WITH", "ends_with": "ENDS WITH"}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Side(NamedTuple):
    """One side of a comparison."""

    text: str
    several: bool = False  # `text` is a list, which holds no null
    clock: Clock = None
    constant: bool = False


def condition(rows: Rows, test: Condition) -> str:
    """This may add a clause to the rows."""
    match test:
        case Compare():
            return _compare(rows, test)
        case Missing(of):
            side = _side(rows, of)
            return f"coalesce(size({side.text}), 0) = 0" if side.several else f"{side.text} IS NULL"
        case IsA(label, node):
            return f"{node}:{quote(label)}"
        case AnyOf(options):
            return any_of(condition(rows, option) for option in options)
        case Not(Follow() as follow):
            return f"NOT {patterns.exists(rows, follow)}"
        case Not(negated):
            return f"NOT coalesce({condition(rows, negated)}, false)"
        case AllOf(parts) if not flatten(test).follows:
            return all_of(condition(rows, part) for part in parts)
    return patterns.exists(rows, test)


def _side(rows: Rows, expression: Expression) -> Side:
    type_ = expressions.type_of(rows, expression)
    match expression:
        case Query() if expression not in rows.known and not tables.has_one_value(rows.context, expression):
            return Side(tables.values(rows, expression), True, type_.clock)
    return Side(expressions.value(rows, expression), type_.is_list, type_.clock)


def _constant(context: Context, given: Constant | tuple[Constant, ...], kind: Kind) -> Side:
    read = [read_constant(each, kind) for each in (given if isinstance(given, tuple) else (given,))]
    values, clock = [value for value, _ in read], read[0][1]
    several = len(values) > 1
    text = context.bind(values if several else values[0])
    if kind == "date":
        make = expressions.TEMPORALS[clock]
        text = f"[text IN {text} | {make}(text)]" if several else f"{make}({text})"
    return Side(text, several, clock, constant=True)


def _compare(rows: Rows, comparison: Compare) -> str:
    context, known = rows.context, rows.known
    left, op, right = comparison.left, comparison.op, comparison.right
    if right == ():
        return "false"
    flipped = isinstance(left, Constant) and not isinstance(right, Constant | tuple)
    subject, other = (right, left) if flipped and not isinstance(right, tuple) else (left, right)
    type_, side = expressions.type_of(rows, subject), _side(rows, subject)
    if not isinstance(other, Constant | tuple):
        return _sides(context, side, op, _side(rows, other))
    given = other if isinstance(other, tuple) else (other,)
    if type_.kind == "node":
        ids, fixed = tuple(map(str, given)), not isinstance(subject, Variable)
        if not fixed:
            test = context.is_entity(side.text, ids)
            return test if op == "=" else f"NOT coalesce({test}, false)"
        return _passes(context, side, op, lambda node: context.is_entity(node, ids, fixed=fixed), bind=True)
    if op == "=" and not known and (seek := _stored_text(context, subject, type_, given)):
        return seek
    narrowed = [] if known else _around(context, subject, MIRRORED.get(op, op) if flipped else op, given)
    if op == "between":
        least, most = (_constant(context, each, type_.kind) for each in given)

        def between(value: str) -> str:
            one = side._replace(text=value, several=False)
            return f"{_test(one, '>=', least)} AND {_test(one, '<=', most)}"

        return all_of([*narrowed, _passes(context, side, op, between, bind=" " in side.text)])
    constant = _constant(context, other, type_.kind)
    return all_of([*narrowed, _sides(context, *((constant, op, side) if flipped else (side, op, constant)))])


def _sides(context: Context, left: Side, op: str, right: Side) -> str:
    if not left.several and not right.several:
        return _test(left, op, right)
    positive = "=" if op == "!=" else op

    def against(value: str, others: str) -> str:
        one = Side(value, False, left.clock)
        if not right.several:
            return _test(one, positive, right)
        if positive == "=" and left.clock == right.clock != "zoned":
            return f"{value} IN {others}"
        item = context.fresh("item")
        return f"any({item} IN {others} WHERE {_test(one, positive, Side(item, False, right.clock))})"

    if op == "!=" and right.several and not right.constant:
        return context.named(
            right.text,
            lambda others: (
                f"size({others}) > 0 AND {_passes(context, left, op, lambda v: against(v, others))}"
            ),
        )
    return _passes(context, left, op, lambda value: against(value, right.text))


def _passes(context: Context, side: Side, op: str, test: Callable[[str], str], bind: bool = False) -> str:
    """Whether some value passes the test. For `!=`, whether there is a value and none passes."""
    if not side.several:
        passes = context.named(side.text, test) if bind else test(side.text)
        if op != "!=":
            return passes
        return f"{side.text} IS NOT NULL AND NOT coalesce({passes}, false)" if bind else f"NOT {passes}"
    item = context.fresh("item")
    passes = f"coalesce({test(item)}, false)" if bind else test(item)
    if op != "!=":
        return f"any({item} IN {side.text} WHERE {passes})"
    return context.named(
        side.text, lambda items: f"size({items}) > 0 AND none({item} IN {items} WHERE {passes})"
    )


def _test(left: Side, op: str, right: Side) -> str:
    if op in TEXT_OPERATORS:
        return f"toLower({left.text}) {TEXT_OPERATORS[op]} toLower({right.text})"
    clocks = {left.clock, right.clock}
    clock: Clock = None if None in clocks else "zoned" if "zoned" in clocks else "local"
    a, b = (expressions.on_clock(side.text, side.clock, clock) for side in (left, right))
    if clock == "zoned":  # Cypher tells one instant in two zones apart
        a, b = f"({a}).epochMillis", f"({b}).epochMillis"
    return f"{a} {'<>' if op == '!=' else op} {b}"


def _stored_text(context: Context, read: Expression, type_: Type, given: tuple[Constant, ...]) -> str | None:
    """Equality with a text as it is stored, since no index serves a converted property."""
    if not isinstance(read, Property) or type_ != Type("text") or not (label := _own_label(context, read)):
        return None
    field = context.schema.labels[label].fields[read.property]
    if field.clean or field.form:
        return None
    texts = [text for each in given if (text := str(read_constant(each, "text")[0])) not in null_texts(field)]
    stored = [value for text in texts for value in readings(text)]
    raw = f"{read.of}.{quote(read.property)}"
    exact = [f"toStringOrNull({raw}) IN {context.bind(texts)}"] if stored != texts else []
    return all_of([f"{raw} IN {context.bind(stored)}", *exact])


def _around(context: Context, read: Expression, op: str, given: tuple[Constant, ...]) -> list[str]:
    """A wider range on a stored moment, which an index can serve where the exact test cannot."""
    if not isinstance(read, Property) or op == "!=" or not (label := _own_label(context, read)):
        return []
    field = context.schema.labels[label].fields[read.property]
    indexed = any(read.property in kind.indexed for kind in context.schema.kinds_under([label]))
    if not (field.clock and field.clean and indexed) or field.is_list:
        return []
    days = sorted(str(read_constant(each, "date")[0]).partition("T")[0] for each in given)
    raw, make = f"{read.of}.{quote(read.property)}", expressions.TEMPORALS[field.clock]
    slack = f"duration({literal('P3D')})"  # more than the rest of the day and the gap between any two zones
    after = [f"{raw} > {make}({context.bind(days[0])}) - {slack}"] if op not in ("<", "<=") else []
    return after + ([f"{raw} < {make}({context.bind(days[-1])}) + {slack}"] if op not in (">", ">=") else [])


def _own_label(context: Context, read: Property) -> str | None:
    """The one label that the property is read by, if its node surely has that label."""
    labels = context.typed.labels(read.of) if read.of in context.typed.nodes else None
    return labels[0] if labels and list(labels) == list(context.typed.fields(read)) == [labels[0]] else None
