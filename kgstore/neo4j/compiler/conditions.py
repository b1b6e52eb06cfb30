"""Cypher for a query's conditions. Null counts as false, and only a negation has to say so."""

from collections.abc import Callable
from typing import NamedTuple

from kgstore.neo4j.compiler import expressions, patterns, tables
from kgstore.neo4j.compiler.context import Context, all_of, any_of
from kgstore.neo4j.compiler.rows import Rows
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.printed import readings
from kgstore.neo4j.typed import null_texts
from kgstore.query.constants import Clock, Kind, read_constant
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
)
from kgstore.schema import Field

TEXT_OPERATORS = {"contains": "CONTAINS", "starts_with": "STARTS WITH", "ends_with": "ENDS WITH"}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
SLACK = "duration('P3D')"  # more than the rest of a day and the gap between any two zones


class Stored(NamedTuple):
    raw: str
    field: Field
    indexed: bool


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


def _constants(context: Context, given: tuple[Constant, ...], kind: Kind) -> Side:
    read = [read_constant(each, kind) for each in given]
    values, clock = [value for value, _ in read], read[0][1]
    several = len(values) > 1
    text = context.bind(values if several else values[0])
    if kind == "date":
        make = expressions.TEMPORALS[clock]
        text = f"[text IN {text} | {make}(text)]" if several else f"{make}({text})"
    return Side(text, several, clock, constant=True)


def _compare(rows: Rows, comparison: Compare) -> str:
    left, op, right = comparison.left, comparison.op, comparison.right
    if isinstance(right, Constant | tuple):
        return _with_constants(rows, left, op, right if isinstance(right, tuple) else (right,))
    if not isinstance(left, Constant):
        return _sides(rows.context, _side(rows, left), op, _side(rows, right))
    if op in TEXT_OPERATORS:
        return _sides(rows.context, _constants(rows.context, (left,), "text"), op, _side(rows, right))
    return _with_constants(rows, right, MIRRORED.get(op, op), (left,))


def _with_constants(rows: Rows, subject: Expression, op: str, given: tuple[Constant, ...]) -> str:
    if not given:
        return "false"
    context, type_, side = rows.context, expressions.type_of(rows, subject), _side(rows, subject)
    if type_.kind == "node":
        test = context.is_entity(side.text, tuple(map(str, given)))
        return test if op == "=" else f"NOT coalesce({test}, false)"
    stored = None if rows.known else _stored(context, subject)
    if stored and op == "=" and (seek := _stored_text(context, stored, given)):
        return seek
    narrowed = _around(context, stored, op, given) if stored else []
    if op != "between":
        return all_of([*narrowed, _sides(context, side, op, _constants(context, given, type_.kind))])
    least, most = (_constants(context, (each,), type_.kind) for each in given)

    def between(value: str) -> str:
        one = Side(value, clock=side.clock)
        return f"{_test(one, '>=', least)} AND {_test(one, '<=', most)}"

    if not side.several and " " in side.text:
        return all_of([*narrowed, context.named(side.text, between)])
    return all_of([*narrowed, _passes(context, side, op, between)])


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

    def passes(others: str) -> str:
        return _passes(context, left, op, lambda value: against(value, others))

    if op == "!=" and right.several and not right.constant:
        return context.named(right.text, lambda others: f"size({others}) > 0 AND {passes(others)}")
    return passes(right.text)


def _passes(context: Context, side: Side, op: str, test: Callable[[str], str]) -> str:
    """Whether some value passes the test. For `!=`, whether there is a value and none passes."""
    if not side.several:
        return "NOT " * (op == "!=") + test(side.text)
    item = context.fresh("item")
    passes = test(item)
    if op != "!=":
        return f"any({item} IN {side.text} WHERE {passes})"
    return context.named(side.text, lambda own: f"size({own}) > 0 AND none({item} IN {own} WHERE {passes})")


def _test(left: Side, op: str, right: Side) -> str:
    if op in TEXT_OPERATORS:
        return f"toLower({left.text}) {TEXT_OPERATORS[op]} toLower({right.text})"
    clocks = {left.clock, right.clock}
    clock: Clock = None if None in clocks else "zoned" if "zoned" in clocks else "local"
    a, b = (expressions.on_clock(side.text, side.clock, clock) for side in (left, right))
    if clock == "zoned":  # Cypher tells one instant in two zones apart
        a, b = f"({a}).epochMillis", f"({b}).epochMillis"
    return f"{a} {'<>' if op == '!=' else op} {b}"


def _stored(context: Context, read: Expression) -> Stored | None:
    """The expression as a property with one value, of a node whose label is known."""
    if not isinstance(read, Property) or read.of not in context.typed.nodes:
        return None
    fields = context.typed.fields(read)
    label, field = next(iter(fields.items()))
    if field.is_list or context.typed.labels(read.of) != (label,):
        return None
    indexed = any(read.property in kind.indexed for kind in context.schema.kinds_under([label]))
    return Stored(f"{read.of}.{quote(read.property)}", field, indexed)


def _stored_text(context: Context, stored: Stored, given: tuple[Constant, ...]) -> str | None:
    """Equality with a text as it is stored, since no index serves a converted property."""
    raw, field, _ = stored
    if field.type != "text" or field.clean or field.form:
        return None
    texts = [text for each in given if (text := str(read_constant(each, "text")[0])) not in null_texts(field)]
    values = [value for text in texts for value in readings(text)]
    exact = [f"toStringOrNull({raw}) IN {context.bind(texts)}"] if values != texts else []
    return all_of([f"{raw} IN {context.bind(values)}", *exact])


def _around(context: Context, stored: Stored, op: str, given: tuple[Constant, ...]) -> list[str]:
    """A wider range on a stored moment, which an index can serve where the exact test cannot."""
    raw, field, indexed = stored
    if not (field.clock and field.clean and indexed) or op == "!=":
        return []
    days = sorted(str(read_constant(each, "date")[0]).partition("T")[0] for each in given)
    make = expressions.TEMPORALS[field.clock]
    after = [] if op in ("<", "<=") else [f"{raw} > {make}({context.bind(days[0])}) - {SLACK}"]
    before = [] if op in (">", ">=") else [f"{raw} < {make}({context.bind(days[-1])}) + {SLACK}"]
    return after + before
