"""Cypher for the rows of a query: matched, grouped and ordered."""

from collections.abc import Sequence
from dataclasses import dataclass

from kgstore.neo4j.compiler import conditions, estimates, expressions, groups, patterns
from kgstore.neo4j.compiler.context import Context, aliased
from kgstore.neo4j.compiler.ranking import rank
from kgstore.neo4j.compiler.rows import Rows
from kgstore.query.constants import Type
from kgstore.query.pattern import flatten
from kgstore.query.scope import free, group_keys, has_one_row, is_grouped, measures, outputs
from kgstore.query.tree import Aggregate, Expression, Query


@dataclass
class Cells:
    """The clauses that give a query's rows, and an expression for each of its columns."""

    rows: Rows
    texts: list[str]
    types: list[Type]


def table(context: Context, query: Query, most: int | None = None) -> Cells:
    """The rows of a query, less `exists` and a limit that has no order.

    `most` is for the outermost query, and says how many of its rows will be read.
    """
    if is_grouped(query):
        rows = _grouped(context, query, outermost=most is not None)
    elif query.exists and not query.order_by:
        return Cells(patterns.match(context, flatten(query.match), ()), [], [])
    else:
        used = {name for part in outputs(query) for name in free(part)}
        rows = patterns.match(context, flatten(query.match), used)
        if not (query.distinct or rows.told_apart_by(used)):
            rows.keep(used & rows.own)
    texts = [expressions.value(rows, expression) for expression in query.select]
    if query.order_by:
        texts = _ordered(rows, query, texts, most)
    elif query.distinct:
        texts = _project(rows, query.select, texts, distinct=True)
    return Cells(rows, texts, [expressions.type_of(rows, expression) for expression in query.select])


def has_one_value(context: Context, query: Query) -> bool:
    return query.exists or (has_one_row(query) and not context.typed.of(query.select[0]).is_list)


def has_rows(context: Context, query: Query) -> str:
    return f"EXISTS {{ {table(context, query).rows} RETURN 1 }}"


def values(outer: Rows, query: Query) -> str:
    """A list of the different values of a sub-query."""
    cells = table(outer.context, query)
    rows, text = cells.rows, cells.texts[0]
    if text not in rows.own:
        name = outer.context.name_for(query.select[0])
        if cells.types[0].is_list:
            rows.clauses.append(f"UNWIND {text} AS {name}")
        rows.clauses.append(f"WITH {name}" if cells.types[0].is_list else f"WITH {text} AS {name}")
        rows.where([f"{name} IS NOT NULL"])
        text = name
    return outer.subquery(f"COLLECT {{ {rows} RETURN DISTINCT {text} }}", bool(free(query)))


def only_value(outer: Rows, query: Query) -> str:
    context, correlated = outer.context, bool(free(query))
    if query.exists:
        return outer.subquery(has_rows(context, query), correlated)
    (column,) = query.select
    if not has_one_value(context, query):
        return context.named(values(outer, query), "CASE size({0}) WHEN 1 THEN {0}[0] END".format)
    if isinstance(column, Aggregate) and measures(column) and outputs(query) == (column,):
        rows = patterns.match(context, flatten(query.match), groups.variables(column))
        return groups.of_all(outer, rows, column, correlated)
    cells = table(context, query)
    return outer.subquery(f"COLLECT {{ {cells.rows} RETURN {cells.texts[0]} }}", correlated) + "[0]"


def _grouped(context: Context, query: Query, outermost: bool) -> Rows:
    keys = group_keys(query)
    aggregates = list(dict.fromkeys(measure for part in outputs(query) for measure in measures(part)))
    used = {name for part in (*keys, *aggregates) for name in free(part)}
    rows = patterns.match(context, flatten(query.match), used)
    named_keys, calls = groups.prepare(rows, keys, aggregates)
    names = [context.fresh(aggregate.aggregate.replace("list", "items")) for aggregate in aggregates]
    items = aliased([*named_keys, *zip((measure.call for measure in calls), names, strict=True)])
    if not items:
        rows.clauses = [f"WITH 1 AS {context.fresh('one')}"]
    elif keys or outermost:
        rows.clauses.append(f"WITH {'DISTINCT ' * (not calls)}{items}")
    else:  # in a sub-query, WITH would group by the outer variables, and give no row for no match
        rows.clauses = [context.call(f"{rows} RETURN {items}", free(query)), f"WITH {', '.join(names)}"]
    rows.known = {key: name for key, (_, name) in zip(keys, named_keys, strict=True)}
    rows.known |= {each.aggregate: each.finished(rows, name) for each, name in zip(calls, names, strict=True)}
    rows.where([conditions.condition(rows, test) for test in query.having])
    rows.size = estimates.groups(context.typed, keys, rows.size)
    return rows


def _project(rows: Rows, columns: Sequence[Expression], texts: Sequence[str], distinct: bool) -> list[str]:
    """Give each expression a variable."""
    kept = {*rows.own, *(text for text in rows.known.values() if text.isidentifier())}
    names = {
        text: text if text in kept else rows.context.name_for(column)
        for text, column in dict(zip(texts, columns, strict=True)).items()
    }
    rows.clauses.append(f"WITH {'DISTINCT ' * distinct}{aliased(names.items())}")
    return [names[text] for text in texts]


def _ordered(rows: Rows, query: Query, texts: list[str], most: int | None) -> list[str]:
    selected = dict(zip(query.select, texts, strict=True))
    orders = [order.by for order in query.order_by]
    by = [selected.get(order) or expressions.value(rows, order) for order in orders]
    names = _project(rows, [*query.select, *orders], [*texts, *by], query.distinct)
    cells = names[: len(texts)]
    rank(rows, query, cells, names[len(texts) :], most)
    return cells
