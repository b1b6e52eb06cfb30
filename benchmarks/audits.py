"""Pooled audits of whole graphs, with no labelled question and the truth as the reviewer.

python -m benchmarks.audits [ROW...] [--precision 0.99] [--seed N] [--data DIR]

A row is `air-routes`, or one of `benchmarks.missing_edges`, whose measures it gives too.
"""

import argparse
import random
from collections.abc import Collection
from pathlib import Path

from benchmarks.missing_edges import Measures, graph_of, measure
from benchmarks.subjects import Served, served
from kgstore.graph import Triple
from reasoner import Reasoner

ROWS = ("wn18rr:30", "company:30", "family:30", "air-routes")
AIRPORTS = 100
ABOUT_AIRPORTS = (
    "Which airports have a route to {}?",
    "Which airports have a route from {}?",
    "Which country contains {}?",
    "Which airports with more than 2 runways have a route to {}?",
)


def sit(reasoner: Reasoner, truth: Collection[Triple], precision: float) -> Measures:
    """Audit, complete, and say what came of it."""
    verdicts = accepted = rounds = 0
    while pending := reasoner.audit(precision=precision).pending:
        true = [edge for edge in pending if edge.triple in truth]
        reasoner.judge(accepted=true, rejected=[edge for edge in pending if edge.triple not in truth])
        verdicts, accepted, rounds = verdicts + len(pending), accepted + len(true), rounds + 1
    yield "audit", f"{verdicts:,} verdicts in {rounds} rounds, {accepted:,} of them acceptances"
    reasoner.complete(threshold=precision)
    written = [edge.triple in truth for edge in reasoner.inferred()]
    share = f", {sum(written) / len(written):.2%} true" if written else ""
    yield "written unseen", f"{len(written):,}{share}"


def air_routes(subject: Served, data: Path, precision: float) -> Measures:
    """Complete as it is, so every edge that could be added is false."""
    subject.load(*(data / f"user-files/air-routes-{part}.csv.gz" for part in ("nodes", "edges")))
    subject.train([])
    names = sorted(node.name for node in subject.model.snapshot.nodes if "airport" in node.labels)
    drawn = random.Random(0).sample(names, AIRPORTS)
    results = subject.reasoner.ask_many(text.format(name) for text in ABOUT_AIRPORTS for name in drawn)
    read = [result for result in results if result.status in {"answered", "nothing_known"}]
    predicted = sum(not all(answer.known for answer in result.answers) for result in read)
    yield "results with a predicted answer", f"{predicted} of the {len(read)} read, of {len(results)}"
    yield from sit(subject.reasoner, (), precision)


def thinned(subject: Served, row: str, data: Path, seed: int, precision: float) -> Measures:
    world = graph_of(row, data, seed)
    subject.load(sorted(world.asserted), entities=world.write_entities(subject.folder))
    subject.train([])
    yield from measure(subject.model, world)
    yield from sit(subject.reasoner, world.facts, precision)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=ROWS, help=", ".join(ROWS))
    parser.add_argument("--precision", type=float, default=0.99)
    parser.add_argument("--seed", type=int, default=3, help="of a generated graph")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    given = parser.parse_args()
    print("| row | measure | value |\n|---|---|---|")
    for row in given.rows:
        with served(None) as subject:
            if row == "air-routes":
                measures = air_routes(subject, given.data, given.precision)
            else:
                measures = thinned(subject, row, given.data, given.seed, given.precision)
            for name, value in measures:
                print(f"| {row} | {name} | {value} |", flush=True)


if __name__ == "__main__":
    main()
