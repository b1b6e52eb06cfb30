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
    """An aggregate on some rows."""

    aggregate: Aggregate
    value: str
    items: set[str]  # the variables that tell its items apart
    is_list: bool
    repeats: bool  # an item may be in several rows of a group

    @property
    def ignores_repeats(self) -> bool:
        return self.aggregate.distinct or self.aggregate.aggregate in ("min", "max") or self._is_its_own_item

    @property
    def call(self) -> str:
        """One of Cypher's aggregating functions, whose result goes to `finished`."""
        if self._is_collected:
            return f"collect(DISTINCT [{', '.join([*sorted(self.items), self.value])}])"
        return _call(self.aggregate, self.value, distinct=self.repeats and self._is_its_own_item)

    def finished(self, rows: Rows, result: str) -> str:
        if not self._is_collected:
            return result
        item, value = rows.context.fresh("item"), rows.context.fresh("value")
        unwound = f"UNWIND {result} AS {item} UNWIND {item}[-1] AS {value}"
        return rows.subquery(f"COLLECT {{ {unwound} RETURN {_call(self.aggregate, value)} }}") + "[0]"

    @property
    def _is_its_own_item(self) -> bool:
        return isinstance(self.aggregate.of, Variable) and self.items <= {self.aggregate.of.var}

    @property
    def _is_collected(self) -> bool:
        """Whether the items must be gathered first, which is slower."""
        return self.is_list or (self.repeats and not self.ignores_repeats)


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
    named_keys = [_key(rows, key) for key in keys]
    fixed = {key.var for key in keys if isinstance(key, Variable)}
    measures = [_measure(rows, aggregate, fixed) for aggregate in aggregates]
    items = {name for measure in measures for name in measure.items}
    spoilt = [measure for measure in measures if measure.repeats and not measure.ignores_repeats]
    # If all that repeats would spoil take the same items, one DISTINCT serves them all.
    distinct = bool(spoilt) and all(items <= measure.items | fixed for measure in spoilt)
    # An average names its value twice, and would run a sub-query in it twice.
    if not distinct and not any(each.aggregate.aggregate == "avg" and "{" in each.value for each in measures):
        return named_keys, measures
    projected = [*named_keys, *((name, name) for name in sorted(items))]
    for measure in (measure for measure in measures if measure.value not in rows.own):
        projected.append((measure.value, name := rows.context.name_for(measure.aggregate.of)))
        measure.value = name
    rows.clauses.append(f"WITH {'DISTINCT ' * distinct}{aliased(projected)}")
    for measure in spoilt:
        measure.repeats = not distinct
    return [(name, name) for _, name in named_keys], measures


def _measure(rows: Rows, aggregate: Aggregate, fixed: set[str]) -> Measure:
    items, is_list = variables(aggregate) & rows.own, rows.context.typed.of(aggregate.of).is_list
    value = expressions.value(rows, aggregate.of)
    return Measure(aggregate, value, items, is_list, repeats=not rows.told_apart_by(items | fixed))


def _key(rows: Rows, key: Expression) -> tuple[str, str]:
    context = rows.context
    text = expressions.value(rows, key)
    name = text if text in rows.own else context.name_for(key)
    if not context.typed.of(key).is_list:
        return text, name
    rows.clauses.append(f"UNWIND coalesce(nullIf({text}, []), [null]) AS {name}")
    rows.key.add(name)  # a list may hold a value twice
    return name, name


def _call(aggregate: Aggregate, value: str, distinct: bool = False) -> str:
    taken = "DISTINCT " * (distinct or aggregate.distinct) + value
    if aggregate.aggregate == "avg":  # Cypher's `avg` rounds at each row, so that equal averages may not tie
        return f"(toFloat(sum({taken})) / nullIf(count({taken}), 0))"
    if aggregate.aggregate == "median":
        return f"toFloat(percentileCont({taken}, 0.5))"
    return f"{'collect' if aggregate.aggregate == 'list' else aggregate.aggregate}({taken})"
