"""How many questions of the suites the tree expresses, judged by running them on Neo4j."""

import json
import random
import runpy
from collections import defaultdict
from pathlib import Path
from typing import Any

from agreement import names
from databases import empty

from benchmarks.queries.sql import Unconverted, convert
from benchmarks.queries.written import WRITTEN
from benchmarks.scripts import run_script
from kgstore.neo4j.connection import Database
from kgstore.neo4j.discovery import discover
from kgstore.neo4j.runner import run
from kgstore.query.check import check
from kgstore.query.errors import QueryError

QUESTIONS, SEED = 200, 0


def sample(suites: Path) -> dict[Path, list[dict[str, Any]]]:
    """The questions of each graph, from the train and dev splits."""
    questions = [
        (file.parent, {"id": f"{file.parent.name}-{number}", **question})
        for file in sorted(suites.rglob("questions.jsonl"), key=str)
        for number, line in enumerate(file.read_text("utf-8").splitlines(), 1)
        if (question := json.loads(line))["split"] != "test"
    ]
    graphs = defaultdict(list)
    for folder, question in random.Random(SEED).sample(questions, QUESTIONS):
        graphs[folder].append(question)
    return graphs


def measure(database: Database, data: Path) -> None:
    outcome, right = runpy.run_path(str(data / "suites/score.py"))["outcome"], 0
    for folder, questions in sample(data / "suites").items():
        empty(database)
        run_script(database, folder / "graph.cypher")
        schema = discover(database)
        for gold in questions:
            try:
                query = WRITTEN[gold["id"]].query if gold["id"] in WRITTEN else convert(gold["query"], schema)
                check(query, schema)
            except (QueryError, Unconverted) as error:
                print(f"{gold['id']}: not expressed: {error}", flush=True)
                continue
            rows = [names(list(row)) for row in run(database, schema, query).rows]
            if outcome(gold, {"status": "answered", "rows": rows}) == "right":
                right += 1
            else:
                print(f"{gold['id']}: another answer: {gold.get('query')}", flush=True)
    print(f"{right} of {QUESTIONS} questions are expressed, with the gold answer.")
