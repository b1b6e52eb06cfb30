"""Run one of the measurements on a temporary Neo4j."""

import argparse
import tempfile
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from agreement import WAYS
from databases import empty
from oracle import read_oracle
from quirks import make_quirky_graph
from random_queries import random_queries

from benchmarks.queries import coverage, speed
from kgstore.errors import ReasonerError
from kgstore.local.server import LocalServer
from kgstore.neo4j.connection import Database

QUERIES_PER_GRAPH = 200


def agreement(database: Database, seeds: list[int]) -> None:
    """Random queries on random graphs, compiled and by the oracle."""
    failed = 0
    for seed in seeds:
        empty(database)
        oracle = read_oracle(database, make_quirky_graph(database, seed))
        for number, query in enumerate(islice(random_queries(oracle, seed), QUERIES_PER_GRAPH)):
            try:
                WAYS[number % len(WAYS)](database, oracle, query)
            except (AssertionError, ReasonerError) as error:
                failed += 1
                print(f"graph {seed}, query {number}: {error!r:.300}\n{query}", flush=True)
    print(f"{failed} of {len(seeds) * QUERIES_PER_GRAPH} queries disagree.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["agreement", "coverage", "small", "large"])
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument(
        "--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5], help="one for each random graph"
    )
    options = parser.parse_args()
    with ExitStack() as stack:
        server = LocalServer(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.callback(server.stop)
        database = Database.local(server)
        stack.callback(database.close)
        match options.what:
            case "agreement":
                agreement(database, options.seeds)
            case "coverage":
                coverage.measure(database, options.data)
            case "small":
                speed.small(database, options.data)
            case "large":
                speed.large(database)


if __name__ == "__main__":
    main()
