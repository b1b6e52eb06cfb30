"""Right, declined and wrong on suites of questions, through the installed command and with no configuration.

python -m benchmarks.suites FOLDER... [--split dev] [--train] [--time]

A folder has `graph.cypher` and `questions.jsonl`. Each gets an empty database and a new home.
"""

import argparse
import json
import os
import runpy
import statistics
import subprocess
import sysconfig
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from kgstore.local.server import LocalServer
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import quote
from reasoner import Reasoner

COMMAND = Path(sysconfig.get_path("scripts"), "reasoner")
OUTCOMES = ("right", "declined", "wrong")
HEADER = "| suite | questions | right | declined | wrong | with a predicted answer |\n" + "|---" * 6 + "|"


def rebuild(database: Database, script: Path) -> None:
    database.execute("MATCH (n) DETACH DELETE n")
    for what in ("CONSTRAINT", "INDEX"):
        for row in database.read(f"SHOW {what} YIELD name, type WHERE type <> 'LOOKUP'"):
            database.execute(f"DROP {what} {quote(row['name'])}")
    for statement in filter(str.strip, (script.read_text("utf-8") + "\n").split(";\n")):
        database.execute(statement)


def ask(server: LocalServer, golds: list[dict[str, Any]], *, train: bool) -> list[dict[str, Any]]:
    info = server.start()
    with tempfile.TemporaryDirectory() as folder:
        variables = {"REASONER_NEO4J_URI": info.uri, "REASONER_NEO4J_PASSWORD": info.password}
        environment = {**os.environ, **variables, "REASONER_HOME": f"{folder}/home"}
        file = Path(folder, "questions.jsonl")
        file.write_text("".join(json.dumps({"question": gold["question"]}) + "\n" for gold in golds))
        if train:
            # A process for each graph would spend most of its time on imports.
            with Reasoner(f"{folder}/home", neo4j_uri=info.uri, neo4j_password=info.password) as reasoner:
                reasoner.train()
        command = [COMMAND, "ask", "--file", file, "--json"]
        printed = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout
    return [json.loads(line) for line in printed.splitlines()]


def seconds(server: LocalServer, golds: list[dict[str, Any]]) -> list[float]:
    """Of each question but the first, which discovers the schema, asked once through `Reasoner.ask`."""
    info, taken = server.start(), []
    with (
        tempfile.TemporaryDirectory() as home,
        Reasoner(home=home, neo4j_uri=info.uri, neo4j_password=info.password) as reasoner,
    ):
        for gold in golds:
            start = time.perf_counter()
            reasoner.ask(gold["question"])
            taken.append(time.perf_counter() - start)
    return taken[1:]


def row(name: str, counts: Counter[str]) -> str:
    total = sum(counts[outcome] for outcome in OUTCOMES)
    shares = " | ".join(f"{100 * counts[column] / total:.1f}" for column in (*OUTCOMES, "predicted"))
    return f"| {name} | {total} | {shares} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="has suites/score.py")
    parser.add_argument("--split", help="only the questions of this split")
    parser.add_argument("--train", action="store_true", help="train on each graph first, with no questions")
    parser.add_argument(
        "--wrong", action="store_true", help="print the wrong readings; never of a test split"
    )
    parser.add_argument("--time", action="store_true", help="time each question, in place of scoring it")
    arguments, taken = parser.parse_args(), []
    outcome, totals = runpy.run_path(arguments.data / "suites/score.py")["outcome"], Counter[str]()
    if not arguments.time:
        print(HEADER)
    with tempfile.TemporaryDirectory() as folder:
        server = LocalServer(Path(folder))
        try:
            for suite in arguments.folders:
                records = map(json.loads, (suite / "questions.jsonl").read_text("utf-8").splitlines())
                golds = [
                    g
                    for g in records
                    if arguments.split in (None, g.get("split")) and not g.get("convention")
                ]
                if not golds:
                    continue
                with closing(Database.local(server)) as database:
                    rebuild(database, suite / "graph.cypher")
                if arguments.time:
                    taken += seconds(server, golds)
                    continue
                counts = Counter[str]()
                for gold, result in zip(golds, ask(server, golds, train=arguments.train), strict=True):
                    counts[judged := outcome(gold, result)] += 1
                    counts["predicted"] += not all(answer["known"] for answer in result["answers"])
                    if arguments.wrong and judged == "wrong" and gold.get("split") != "test":
                        print(f"  {gold['question']}\n    {result['reading']}")
                print(row(suite.name, counts), flush=True)
                totals += counts
        finally:
            server.stop()
    if taken:
        cuts = statistics.quantiles(taken, n=20)
        print(f"{len(taken)} questions: p50 {1000 * cuts[9]:.0f} ms, p95 {1000 * cuts[18]:.0f} ms")
    else:
        print(row("all", totals) if totals else "No question is in that split.")


if __name__ == "__main__":
    main()
