"""Queries beside the Cypher that a person would write, in turns on one connection."""

import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from databases import empty

from benchmarks import scripts
from kgstore.neo4j.connection import Database
from kgstore.neo4j.runner import run
from kgstore.query import builder as q
from reasoner import Reasoner

this, follow, back = q.this, q.follow, q.follow_back
PEOPLE, MOVIES, ORDERS = map(q.nodes, ("Person", "Movie", "Order"))
_FILMS = MOVIES.where(back("ACTED_IN", q.entity("Person:Tom Hanks")))
_CO_STARS = PEOPLE.where(follow("ACTED_IN", _FILMS))
_TOM = "MATCH (:Person {name: 'Tom Hanks'})-[:ACTED_IN]->(m:Movie)"
_PLACED = ORDERS.where(follow("PLACED_BY", q.nodes("Customer").alias("c")))

SMALL = [
    ("one hop", _FILMS, f"{_TOM} RETURN m.title"),
    (
        "three hops",
        MOVIES.where(back("DIRECTED", _CO_STARS)),
        f"{_TOM} MATCH (m)<-[:ACTED_IN]-(:Person)-[:DIRECTED]->(n:Movie) RETURN DISTINCT n.title",
    ),
    (
        "count with a filter",
        MOVIES.where(this.released > 1999).count(),
        "MATCH (m:Movie) WHERE m.released > 1999 RETURN count(m)",
    ),
    (
        "negation",
        PEOPLE.where(~follow("ACTED_IN")),
        "MATCH (p:Person) WHERE NOT EXISTS { (p)-[:ACTED_IN]->() } RETURN p.name",
    ),
    (
        "top 3 by a count",
        PEOPLE.order_by(follow("ACTED_IN").count().desc()).limit(3),
        "MATCH (p:Person)-[:ACTED_IN]->(m:Movie) WITH p, count(m) AS n ORDER BY n DESC LIMIT 3 RETURN p.name",
    ),
]
LARGE = [
    (
        "count with a filter",
        ORDERS.where(this.amount > 500).count(),
        "MATCH (o:Order) WHERE o.amount > 500 RETURN count(o)",
    ),
    ("average", ORDERS.select(this.amount.mean()), "MATCH (o:Order) RETURN avg(o.amount)"),
    (
        "sum for each value",
        ORDERS.select("status", this.amount.sum()),
        "MATCH (o:Order) RETURN o.status, sum(o.amount)",
    ),
    (
        "sum for each neighbour's value",
        _PLACED.select(q.var("c").country, this.amount.sum()),
        "MATCH (o:Order)-[:PLACED_BY]->(c:Customer) RETURN c.country, sum(o.amount)",
    ),
    (
        "top 3 groups",
        _PLACED.select(q.var("c")).order_by(this.amount.sum().desc()).limit(3),
        "MATCH (o:Order)-[:PLACED_BY]->(c:Customer) WITH c, sum(o.amount) AS n "
        "ORDER BY n DESC LIMIT 3 RETURN c.id",
    ),
    (
        "top 3 nodes",
        ORDERS.order_by(this.amount.desc()).limit(3),
        "MATCH (o:Order) WITH o ORDER BY o.amount DESC LIMIT 3 RETURN o.id",
    ),
]
SMALL_ROUNDS, LARGE_ROUNDS = 200, 5
CUSTOMERS, BATCH = 10_000, 50_000


def small(database: Database, data: Path) -> None:
    scripts.run_script(database, data / scripts.MOVIES)
    _compare(database, SMALL, SMALL_ROUNDS)


def large(database: Database, orders: int = 2_000_000) -> None:
    empty(database)
    database.execute("CREATE CONSTRAINT FOR (c:Customer) REQUIRE c.id IS UNIQUE")
    database.execute(
        "UNWIND range(1, $n) AS id CREATE (:Customer {id: id, country: 'C' + id % 50})", n=CUSTOMERS
    )
    for first in range(0, orders, BATCH):
        database.execute(
            """MATCH (c:Customer) WITH collect(c) AS customers UNWIND range($first, $last) AS id
            WITH id, customers[id % size(customers)] AS c
            CREATE (:Order {id: id, amount: id * 7919 % 1000003 / 1000.0, status: 'S' + id % 7})
                -[:PLACED_BY]->(c)""",
            first=first,
            last=first + BATCH - 1,
        )
    _compare(database, LARGE, LARGE_ROUNDS)


def _compare(database: Database, cases: Sequence[tuple[str, q.Rows, str]], rounds: int) -> None:
    """`run` is the statement alone. `Reasoner.query` adds names, evidence and the reading."""
    with tempfile.TemporaryDirectory() as home, Reasoner(home, driver=database.driver) as reasoner:
        schema = reasoner.workspace.catalog.current().schema
        print("| query | Cypher, ms | `run` | `Reasoner.query` |\n|---|---|---|---|")
        for name, rows, cypher in cases:
            theirs, *ours = _medians(
                rounds,
                partial(database.read, cypher),
                partial(run, database, schema, rows.query),
                partial(reasoner.query, rows, known_only=True),
            )
            print(
                f"| {name} | {theirs:,.2f} | {' | '.join(f'{each / theirs:.2f}x' for each in ours)} |",
                flush=True,
            )


def _medians(rounds: int, *works: Callable[[], object]) -> list[float]:
    """In milliseconds. The first round, in which Neo4j makes its plans, is left out."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds + 1):
        for work, own in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            own.append(1000 * (time.perf_counter() - start))
    return [median(own[1:]) for own in times]
