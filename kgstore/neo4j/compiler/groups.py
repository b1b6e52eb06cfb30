"""Cypher for aggregates, which take each item once however many rows of the match hold it."""

from collections.abc import Sequence
from dataclasses import dataclass

from kgstore.neo4j.compiler import expressions, patterns
from kgstore.neo4j.compiler.context import aliased
from kgstore.neo4j.compiler.rows import Rows
from kgstore.query.pattern import flatten
from kgstore.query.scope import free
from kgstore.query.tree import Aggregate, Expression, Variable


@dataclass
class Measure:
    """An aggregate, as a call of one of Cypher's aggregating functions."""

    aggregate: Aggregate
    call: str
    collected: bool = False  # the call only gathers the items, and `finished` measures them

    def finished(self, rows: Rows, result: str) -> str:
        if not self.collected:
            return result
        item, value = rows.context.fresh("item"), rows.context.fresh("value")
        unwound = f"UNWIND {result} AS {item} UNWIND {item}[-1] AS {value}"
        return rows.subquery(f"COLLECT {{ {unwound} RETURN {_call(self.aggregate, value)} }}") + "[0]"


def of_neighbours(outer: Rows, aggregate: Aggregate) -> str:
    """An aggregate with `over`, for one row."""
    assert aggregate.over
    rows = patterns.match(outer.context, flatten(aggregate.over), variables(aggregate))
    counted = aggregate.of.var if isinstance(aggregate.of, Variable) else None
    if aggregate.aggregate == "count" and counted in rows.own and not aggregate.per:
        once = "" if rows.told_apart_by([counted]) else f" RETURN DISTINCT {counted}"
        return outer.subquery(f"COUNT {{ {rows}{once} }}")
    return of_all(outer, rows, aggregate, correlated=True)


def of_all(outer: Rows, rows: Rows, aggregate: Aggregate, correlated: bool) -> str:
    """One aggregate of all these rows, as an expression."""
    _, (measure,) = prepare(rows, [], [aggregate])
    result = outer.subquery(f"COLLECT {{ {rows} RETURN {measure.call} }}", correlated)
    return measure.finished(outer, f"{result}[0]")


def variables(aggregate: Aggregate) -> set[str]:
    """Those that tell its items apart."""
    return {*free(aggregate.of), *aggregate.per}


def prepare(
    rows: Rows, keys: Sequence[Expression], aggregates: Sequence[Aggregate]
) -> tuple[list[tuple[str, str]], list[Measure]]:
    """Add the clauses that come before the grouping. This gives each key with its name, and the measures."""
    context = rows.context
    named_keys = [_key(rows, key) for key in keys]
    fixed = {key.var for key in keys if isinstance(key, Variable)}
    grains = [variables(aggregate) & rows.own for aggregate in aggregates]
    is_list = [context.typed.of(aggregate.of).is_list for aggregate in aggregates]
    values = [expressions.value(rows, aggregate.of) for aggregate in aggregates]
    exact = [
        _ignores_repeats(aggregate, grain) or rows.told_apart_by(grain | fixed)
        for aggregate, grain in zip(aggregates, grains, strict=True)
    ]
    unique = [rows.told_apart_by(grain | fixed) for grain in grains]
    everything = set[str]().union(*grains)
    # If all that repeats would spoil take the same items, one DISTINCT serves them all.
    shared = not all(exact) and all(
        ok or everything <= grain | fixed for ok, grain in zip(exact, grains, strict=True)
    )
    read_twice = any(
        a.aggregate == "avg" and "{" in value for a, value in zip(aggregates, values, strict=True)
    )
    if shared or read_twice:
        names = [
            v if v in rows.own else context.name_for(a.of) for a, v in zip(aggregates, values, strict=True)
        ]
        items = [
            *named_keys,
            *((name, name) for name in sorted(everything)),
            *zip(values, names, strict=True),
        ]
        rows.clauses.append(f"WITH {'DISTINCT ' * shared}{aliased(items)}")
        named_keys, values = [(name, name) for _, name in named_keys], names
    measures = []
    for at, (aggregate, value, grain) in enumerate(zip(aggregates, values, grains, strict=True)):
        if is_list[at] or not (exact[at] or shared):
            measures.append(
                Measure(aggregate, f"collect(DISTINCT [{', '.join([*sorted(grain), value])}])", True)
            )
        else:
            once = _is_its_own_item(aggregate, grain) and not unique[at]
            measures.append(Measure(aggregate, _call(aggregate, value, once)))
    return named_keys, measures


def _key(rows: Rows, key: Expression) -> tuple[str, str]:
    context = rows.context
    text = expressions.value(rows, key)
    name = text if text in rows.own else context.name_for(key)
    if not context.typed.of(key).is_list:
        return text, name
    rows.clauses.append(f"UNWIND coalesce(nullIf({text}, []), [null]) AS {name}")
    rows.key.add(name)  # a list may hold a value twice
    return name, name


def _is_its_own_item(aggregate: Aggregate, grain: set[str]) -> bool:
    return isinstance(aggregate.of, Variable) and grain <= {aggregate.of.var}


def _ignores_repeats(aggregate: Aggregate, grain: set[str]) -> bool:
    return aggregate.distinct or aggregate.aggregate in ("min", "max") or _is_its_own_item(aggregate, grain)


def _call(aggregate: Aggregate, value: str, distinct: bool = False) -> str:
    taken = "DISTINCT " * (distinct or aggregate.distinct) + value
    if aggregate.aggregate == "avg":  # Cypher's `avg` rounds at each row, so that equal averages may not tie
        return f"(toFloat(sum({taken})) / nullIf(count({taken}), 0))"
    return f"{'collect' if aggregate.aggregate == 'list' else aggregate.aggregate}({taken})"
