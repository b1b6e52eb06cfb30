"""Whether Neo4j gives what the oracle gives, by each way of running a query."""

import json
import re
from collections import Counter
from dataclasses import replace
from unittest.mock import patch

from kgstore.graph import Entity
from kgstore.neo4j.compiler import ranking
from kgstore.neo4j.runner import run, run_many
from kgstore.query.serial import from_json, to_json

FEW_ROWS = 5


def bag(rows):
    """Rows and lists without their order, and numbers without their last digits."""
    return Counter(tuple(map(_rounded, row)) for row in rows)


def _rounded(cell):
    if isinstance(cell, list):
        return frozenset(Counter(map(_rounded, cell)).items())
    if isinstance(cell, bool | Entity):
        return type(cell), cell
    return round(cell, 9) if isinstance(cell, float) else cell


def names(cell):
    return (
        cell.name if isinstance(cell, Entity) else list(map(names, cell)) if isinstance(cell, list) else cell
    )


def alone(database, oracle, query):
    """With the values of its order as further columns, which must come in the same sequence."""
    width = len(query.select)
    if not query.distinct:
        query = replace(query, select=(*query.select, *(order.by for order in query.order_by)))
    got, wanted = run(database, oracle.schema, query).rows, oracle.run(query).rows
    assert bag(got) == bag(wanted)
    assert [bag([row[width:]]) for row in got] == [bag([row[width:]]) for row in wanted]


def in_a_batch(database, oracle, query):
    """Beside itself about other people, which shares its compilation."""
    other = re.sub(
        r"Person:Person (\d+)", lambda n: f"Person:Person {(int(n[1]) + 1) % 13}", json.dumps(to_json(query))
    )
    queries = [query, from_json(other)]
    for table, each in zip(run_many(database, oracle.schema, queries), queries, strict=True):
        assert bag(table.rows) == bag(oracle.run(each).rows)


def as_shown(database, oracle, query):
    cypher, wanted = run(database, oracle.schema, query).cypher, oracle.run(query).rows
    assert cypher.isprintable()
    width = 1 if query.exists else len(query.select)
    assert bag(record[:width] for record in map(tuple, database.read(cypher))) == bag(
        map(names, map(list, wanted))
    )


def as_if_large(database, oracle, query):
    """With the clauses that spare memory. A copy of the schema has no compilations yet."""
    with patch.object(ranking, "HELD_ROWS", 1):
        table, wanted = run(database, oracle.schema.model_copy(), query, FEW_ROWS), oracle.run(query).rows
    assert (len(table.rows), table.truncated) == (len(wanted[:FEW_ROWS]), len(wanted) > FEW_ROWS)
    assert bag(table.rows) <= bag(wanted)


WAYS = (alone, in_a_batch, as_if_large, as_shown)
