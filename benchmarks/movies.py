"""Neo4j's example graph on a separate server, with no questions and no configuration."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.inputs import own_questions
from benchmarks.scripts import MOVIES, run_script
from kgstore.local.server import LocalServer
from kgstore.neo4j.connection import Database
from reasoner import Reasoner

DUMP = (
    "MATCH (n) RETURN elementId(n) AS id, labels(n), properties(n) ORDER BY id",
    "MATCH (a)-[r]->(b) RETURN elementId(r) AS id, elementId(a), type(r), elementId(b), properties(r) "
    "ORDER BY id",
    "SHOW INDEXES YIELD name, createStatement ORDER BY name",
    "SHOW CONSTRAINTS YIELD name, createStatement ORDER BY name",
)


def dump(database: Database) -> list[list[Any]]:
    return [row.values() for query in DUMP for row in database.read(query)]


def measure(reasoner: Reasoner, owner: Database, *, show_misses: bool) -> None:
    before = dump(owner)
    reasoner.train()
    exact: dict[str, list[bool]] = {"tune": [], "held": []}
    for record in own_questions("movies"):
        gold = {str(row["name"]) for row in owner.read(record["cypher"]) if row["name"] is not None}
        if not gold:
            raise SystemExit(f"The gold query finds nothing: {record['cypher']}")
        result = reasoner.ask(record["question"])
        given = {answer.name for answer in result.answers}
        exact[record["half"]].append(given == gold)
        if show_misses and record["half"] == "tune" and given != gold:
            print(f"{result.question}\n  gold: {record['cypher']}")
            print(f"  read: {result.status}, {result.topic}, {result.path}, {result.conditions}")
            print(f"  missing: {sorted(gold - given)[:5]}, extra: {sorted(given - gold)[:5]}\n")
    print("| measure | value |\n|---|---|")
    for half, right in {**exact, "all": exact["tune"] + exact["held"]}.items():
        print(f"| exact set, {half} | {sum(right)} of {len(right)} ({sum(right) / len(right):.1%}) |")
    print(f"| dump after `train` and `ask` | {'unchanged' if dump(owner) == before else 'CHANGED'} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--show", choices=["tune"], help="print that half's misses")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        server = LocalServer(Path(folder) / "server")
        try:
            info = server.start()
            owner = Database.connect(info.uri, info.user, info.password)
            with (
                owner.driver,
                Reasoner(Path(folder) / "home", neo4j_uri=info.uri, neo4j_password=info.password) as reasoner,
            ):
                run_script(owner, arguments.data / MOVIES)
                measure(reasoner, owner, show_misses=bool(arguments.show))
        finally:
            server.stop()


if __name__ == "__main__":
    main()
