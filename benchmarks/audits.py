"""Pooled audits of whole graphs, with no labelled question and the truth as the reviewer.

python -m benchmarks.audits [GRAPH...] [--precision 0.99] [--seed N] [--data DIR]
"""

import argparse
import csv
import random
from collections.abc import Callable
from pathlib import Path

from benchmarks import generated
from benchmarks.subjects import Served, served
from kgstore.files.graphs import read_graph
from kgstore.graph import Triple
from reasoner import Reasoner

HIDDEN = 0.3


def wn18rr(subject: Served, data: Path, seed: int) -> set[Triple]:
    whole = read_graph(*(data / f"wn18rr/{split}.txt.gz" for split in ("train", "valid", "test")))
    truth = sorted(whole.triples)
    subject.load(
        random.Random(seed).sample(truth, round((1 - HIDDEN) * len(truth))), entities=sorted(whole.ids)
    )
    return set(truth)


def air_routes(subject: Served, data: Path, seed: int) -> set[Triple]:
    """Complete as it is, so every edge that could be added is false."""
    subject.load(*(data / f"user-files/air-routes-{part}.csv.gz" for part in ("nodes", "edges")))
    return set()


def _made(make: Callable[[int, float], generated.Generated]) -> Callable[[Served, Path, int], set[Triple]]:
    def load(subject: Served, data: Path, seed: int) -> set[Triple]:
        graph, entities = make(seed, HIDDEN), subject.folder / "entities.csv"
        with entities.open("w", newline="") as stream:
            csv.writer(stream).writerows([("id", "label"), *((e.id, *e.labels) for e in graph.entities)])
        subject.load(sorted(graph.asserted), entities=entities)
        return set(graph.facts)

    return load


GRAPHS = {
    "wn18rr": wn18rr,
    "air-routes": air_routes,
    "company": _made(generated.company),
    "family": _made(generated.family),
}


def sit(reasoner: Reasoner, truth: set[Triple], precision: float) -> str:
    """Audit, complete, and say what came of it."""
    verdicts = accepted = rounds = 0
    while pending := reasoner.audit(precision=precision).pending:
        true = [edge for edge in pending if edge.triple in truth]
        reasoner.judge(accepted=true, rejected=[edge for edge in pending if edge.triple not in truth])
        verdicts, accepted, rounds = verdicts + len(pending), accepted + len(true), rounds + 1
    reasoner.complete(threshold=precision)
    written = {edge.triple for edge in reasoner.inferred()}
    share = f", {len(written & truth) / len(written):.2%} true" if written else ""
    return f"{verdicts:,} in {rounds} rounds | {accepted:,} | {len(written):,}{share}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="*", default=list(GRAPHS), help=", ".join(GRAPHS))
    parser.add_argument("--precision", type=float, default=0.99)
    parser.add_argument("--seed", type=int, default=0, help="of what is hidden")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    arguments = parser.parse_args()
    print("| graph | verdicts | accepted | written unseen |\n|---|---|---|---|")
    for name in arguments.graphs:
        with served(None) as subject:
            truth = GRAPHS[name](subject, arguments.data, arguments.seed)
            subject.train([])
            print(f"| {name} | {sit(subject.reasoner, truth, arguments.precision)} |", flush=True)


if __name__ == "__main__":
    main()
