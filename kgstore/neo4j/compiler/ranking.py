"""Cypher that orders rows, and keeps the first of them with their ties."""

from collections.abc import Sequence

from kgstore.neo4j.compiler.context import aliased, where
from kgstore.neo4j.compiler.rows import Rows
from kgstore.query.scope import free
from kgstore.query.tree import Query

HELD_ROWS = 50_000  # finding ties holds the rows in memory; of more than these, the losers are dropped first


def rank(rows: Rows, query: Query, cells: list[str], by: list[str], most: int | None) -> None:
    """The last clause is a WITH of the variables `cells` and `by`. At `most` so many rows will be read."""
    columns, is_cut = list(dict.fromkeys([*cells, *by])), query.limit is not None or query.skip > 0
    sort = "ORDER BY " + ", ".join(
        f"{name} IS NULL, " * (not is_cut) + f"{name} DESC" if order.descending else name
        for name, order in zip(by, query.order_by, strict=True)
    )
    sorted_rows = f"WITH {', '.join(columns)} {sort}"
    fresh, keys = rows.context.fresh, list(dict.fromkeys(by))
    # Testing every row would slow a ranking by a fifth.
    if is_cut and not all(rows.context.typed.is_always_there(order.by) for order in query.order_by):
        rows.where(f"{name} IS NOT NULL" for name in keys)
    if query.distinct and (hidden := [name for name in columns if name not in cells]):
        first, kept = fresh("first"), ", ".join(dict.fromkeys(cells))
        rows.clauses += [sorted_rows, f"WITH {kept}, collect({_packed(hidden)})[0] AS {first}"]
        rows.clauses.append(f"WITH {kept}, {_unpacked(hidden, first)}")
    if not is_cut:
        rows.clauses.append(sorted_rows)
        return
    is_sorted = most is not None and not query.skip and rows.size > most
    if is_sorted:
        rows.clauses.append(f"{sorted_rows} LIMIT {most}")
    elif query.limit and rows.size > HELD_ROWS and not free(query):
        _drop_losers(rows, query, by[0])
    if query.skip or query.limit == 1:
        tied, row = fresh("tied"), fresh("row")
        cut = f" SKIP {query.skip}" * bool(query.skip) + f" LIMIT {query.limit}" * bool(query.limit)
        rows.clauses.append(f"WITH {', '.join(keys)}, collect({_packed(columns)}) AS {tied} {sort}{cut}")
        rows.clauses += [f"UNWIND {tied} AS {row}", f"WITH {_unpacked(columns, row)}"]
    if query.limit and query.limit > 1:
        ranked, row, limit = fresh("rows"), fresh("row"), query.limit
        ties = where(f"{row}.{name} = {ranked}[{limit - 1}].{name}" for name in keys)
        rows.clauses += [sorted_rows] * (not is_sorted)
        rows.clauses.append(f"WITH collect({_packed(columns)}) AS {ranked}")
        rows.clauses.append(f"UNWIND {ranked}[..{limit}] + [{row} IN {ranked}[{limit}..]{ties}] AS {row}")
        rows.clauses.append(f"WITH {_unpacked(columns, row)}")


def _drop_losers(rows: Rows, query: Query, by: str) -> None:
    """Run the match twice: first for the worst value of the first key that can still be among the best."""
    descending = query.order_by[0].descending
    best = f"{'DISTINCT ' * bool(query.skip)}{by} ORDER BY {by}{' DESC' * descending}"
    found = rows.context.hoist(f"COLLECT {{ {rows} RETURN {best} LIMIT {query.skip + (query.limit or 0)} }}")
    rows.where([f"{by} {'>=' if descending else '<='} {found}[-1]"])


def _packed(names: Sequence[str]) -> str:
    return "{" + ", ".join(f"{name}: {name}" for name in names) + "}"


def _unpacked(names: Sequence[str], row: str) -> str:
    return aliased((f"{row}.{name}", name) for name in names)
