"""Writing to Neo4j, beside plain Cypher."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.speed.timing import Lines, Options, seconds
from benchmarks.subjects import served
from kgstore.neo4j.inferred import BATCH
from kgstore.provenance import triple_key
from reasoner import Reasoner


def load(options: Options) -> Lines:
    """Each side has a new server. The peer is handed its nodes and one file per relation, off the clock."""
    size, rng = options.sample or 1_000_000, np.random.default_rng(0)
    entities, drawn = size // 5 + 10, size + size // 10
    columns = (
        rng.integers(entities, size=drawn),
        rng.integers(20, size=drawn),
        entities * rng.random(drawn) ** 3,
    )
    rows = rng.permutation(np.unique(np.stack(columns, axis=1).astype(np.int64), axis=0))[:size]
    ours = {}
    for where in ("the private server", "the user's own server"):
        with served(None) as subject:
            file, workspace = subject.folder / "triples.tsv", subject.reasoner.workspace
            np.savetxt(file, rows, fmt="e%d\tr%d\te%d")
            driver = None if "private" in where else workspace.database.driver
            with Reasoner(workspace.settings.home, driver=driver) as reasoner:
                ours[where] = _loading(reasoner, len(rows), partial(reasoner.load, file))
    with served(None) as subject:
        database, folder = subject.reasoner.workspace.database, subject.reasoner.workspace.server.folder
        np.savetxt(folder / "import/nodes.csv", np.unique(rows[:, ::2]), fmt="e%d")
        batched = "LOAD CSV FROM 'file:///{}.csv' AS row CALL (row) {{ {} }} IN TRANSACTIONS OF 20000 ROWS"
        queries = [
            "CREATE CONSTRAINT FOR (n:Entity) REQUIRE n.id IS UNIQUE",
            batched.format("nodes", "MERGE (n:Entity {id: row[0]}) ON CREATE SET n.name = row[0]"),
        ]
        for r in np.unique(rows[:, 1]):
            np.savetxt(folder / f"import/r{r}.csv", rows[rows[:, 1] == r, ::2], fmt="e%d,e%d")
            merge = f"MATCH (h:Entity {{id: row[0]}}) MATCH (t:Entity {{id: row[1]}}) MERGE (h)-[:r{r}]->(t)"
            queries.append(batched.format(f"r{r}", merge))
        queries.append("CREATE INDEX FOR (n:Entity) ON (n.name)")
        peer = _loading(subject.reasoner, len(rows), lambda: list(map(database.execute, queries)))
    for where, spent in ours.items():
        work = f"`load`, {len(rows):,} triples into {where}"
        yield work, f"{spent:.1f} s", f"LOAD CSV: {peer:.1f} s", f"{peer / spent:.1f}x faster"


def _loading(reasoner: Reasoner, edges: int, work: Callable[[], object]) -> float:
    """Seconds from a running server until every edge is there and the indexes are online."""
    database = reasoner.workspace.database
    spent = seconds(work) + seconds(database.execute, "CALL db.awaitIndexes()")
    if (found := database.read("MATCH (:Entity)-[r]->() RETURN count(r)")[0][0]) != edges:
        raise SystemExit(f"The load wrote {found:,} edges of {edges:,}.")
    return spent


def write_back(options: Options) -> Lines:
    """The plain Cypher is handed the finished edges, and neither checks nor records anything."""
    find = "MATCH (:Entity)-[r:INFERRED]->()"
    create = """UNWIND $rows AS row MATCH (h:Entity {id: row.head}) MATCH (t:Entity {id: row.tail})
        CREATE (h)-[r:INFERRED]->(t) SET r = row"""
    with Reasoner(options.home) as reasoner:
        database, owner = reasoner.workspace.database, reasoner.workspace.registry.owner
        reasoner.undo_all()
        times = []
        for _ in range(3):  # the first round warms the server
            ours = [seconds(reasoner.complete), seconds(reasoner.inferred)]
            edges = reasoner.inferred()
            ours.append(seconds(reasoner.undo, reasoner.runs()[0].id))
            rows = [{**edge._asdict(), "key": triple_key(edge.triple), "owner": owner} for edge in edges]
            peer = [
                sum(
                    seconds(partial(database.execute, create, rows=rows[i : i + BATCH]))
                    for i in range(0, len(rows), BATCH)
                ),
                seconds(database.read, f"{find} RETURN properties(r) ORDER BY r.score DESC"),
                seconds(database.execute, f"{find} CALL (r) {{ DELETE r }} IN TRANSACTIONS OF {BATCH} ROWS"),
            ]
            times.append((ours, peer))
    for name, ours, peer in zip(("complete", "inferred", "undo"), *np.mean(times[1:], axis=0), strict=True):
        work = f"`{name}`, {len(edges):,} edges"
        yield work, f"{ours:.1f} s", f"plain Cypher: {peer:.1f} s", f"{ours / peer:.1f}x the time"
