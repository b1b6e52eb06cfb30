"""Discovery, the value index and name lookups, on generated graphs that no one has prepared.

    python -m benchmarks.discovery wide small large

Each line gives wall time, and the processor time of this process and Neo4j together.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from shutil import rmtree
from typing import NamedTuple

import psutil

from reasoner import Reasoner

LOOKUPS = 50
WIDE = (
    """UNWIND range(0, 49999) AS i
       CREATE (:$('Kind' + i % 500) {code: i, name: 'Item ' + i, colour: 'colour ' + i % 7,
           size: toString(i % 90)})""",
    """MATCH (n) WITH n ORDER BY n.code WITH collect(n) AS nodes
       UNWIND range(0, 1999) AS type UNWIND range(0, 49) AS i
       WITH type, nodes[type % 500 + 500 * i] AS head,
           nodes[(type * 7 + type / 500 + 1) % 500 + 1000 * i] AS tail
       CREATE (head)-[:$('LINK_' + type)]->(tail)""",
)


def people(nodes: int) -> tuple[str, ...]:
    """One in a hundred nodes is a company, and each of the others works at one. There is no index."""
    return (
        f"""UNWIND range(0, {nodes // 100 - 1}) AS c CALL (c) {{
            CREATE (company:Company {{name: 'Firm ' + c, founded: 1900 + c % 120}})
            FOREACH (i IN range(c * 99, c * 99 + 98) |
                CREATE (:Person {{name: 'Item ' + i, age: toString(18 + i % 60), city: 'Town ' + i % 1000}})
                    -[:WORKS_AT {{since: 1990 + i % 35}}]->(company))
        }} IN TRANSACTIONS OF 200 ROWS""",
    )


class Case(NamedTuple):
    statements: tuple[str, ...]
    newcomer: str  # a node to add
    question: str


CASES = {
    "wide": Case(WIDE, "Kind0 {name: 'New McComer', code: -1}", "what is the colour of Item 77"),
    "small": Case(people(1_000), "Person {name: 'New McComer'}", "where does Item 77 work"),
    "large": Case(people(2_000_000), "Person {name: 'New McComer'}", "where does Item 77 work"),
}


def run(case: Case, home: Path) -> None:
    def timed(name: str, work: Callable[[], object], times: int = 1) -> None:
        walls, before = [], processor_seconds(home)
        for _ in range(times):
            started = time.perf_counter()
            if not work():
                raise SystemExit(f"{name}: nothing was found.")
            walls.append(time.perf_counter() - started)
        used = (processor_seconds(home) - before) / times
        print(f"  {name:<44}{statistics.median(walls):9.4f} s{used:9.4f} s of processor", flush=True)

    with Reasoner(home) as reasoner:
        database, catalog = reasoner.workspace.database, reasoner.workspace.catalog
        if not database.read("MATCH (n) RETURN n LIMIT 1"):
            for statement in case.statements:
                database.execute(statement)
        database.execute("MATCH (n {name: 'New McComer'}) DELETE n")
        rmtree(home / "catalog", ignore_errors=True)
        timed("schema", reasoner.schema)
        timed("value index", catalog.values)
        timed("check that nothing has changed", catalog.current, LOOKUPS)
        timed("name lookup", lambda: catalog.values().find(["item 77"]), LOOKUPS)
        names = (f"Item {i}" for i in range(LOOKUPS))
        timed(
            "exact name",
            lambda: catalog.current().graph.named([next(names)]),
            LOOKUPS,
        )
    with Reasoner(home) as reasoner:
        database, catalog = reasoner.workspace.database, reasoner.workspace.catalog
        timed("first lookup with the files of the home", lambda: catalog.values().find(["item 77"]))
        database.execute(f"CREATE (:{case.newcomer})")
        timed("lookup of a node that was just added", lambda: catalog.values().find(["new mccomer"]))
        timed("the next lookup", lambda: catalog.values().find(["item 77"]))
    rmtree(home / "catalog")
    with Reasoner(home) as reasoner:
        timed("first answer, with nothing in the home", lambda: reasoner.ask(case.question).answers)


def processor_seconds(home: Path) -> float:
    seconds, folder = time.process_time(), str((home / "neo4j").resolve())
    for process in psutil.process_iter(["name"]):
        with suppress(psutil.Error):
            if process.info["name"] == "java" and any(folder in part for part in process.cmdline()):
                seconds += sum(process.cpu_times()[:2])
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="+", choices=CASES)
    parser.add_argument("--keep", type=Path, help="a folder in which the graphs stay for the next run")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.cases:
            print(name)
            home = (given.keep or Path(scratch)) / name
            try:
                run(CASES[name], home)
            finally:
                with Reasoner(home) as reasoner:
                    reasoner.workspace.stop_server()


if __name__ == "__main__":
    main()
