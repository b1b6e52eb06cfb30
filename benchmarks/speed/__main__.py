"""Time the product beside its peers: `python -m benchmarks.speed [ROW...]`."""

import argparse
from collections.abc import Callable
from pathlib import Path

from benchmarks.speed.asking import ask_many, ask_new, ask_seen, cold, cold_untrained, threads
from benchmarks.speed.embeddings import complex_, ranks
from benchmarks.speed.timing import Lines, Options
from benchmarks.speed.writing import load, write_back
from reasoner.process import own_process

ROWS: dict[str, Callable[[Options], Lines]] = {
    "complex": complex_, "ask-new": ask_new, "ask-seen": ask_seen, "ask-many": ask_many, "cold": cold,
    "cold-untrained": cold_untrained, "ranks": ranks, "load": load, "write-back": write_back,
    "threads": threads,
}  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=list(ROWS), help=", ".join(ROWS))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--home", type=Path, help="loaded and trained on MetaQA's kb_50")
    parser.add_argument("--sample", type=int, help="fewer questions, or for load fewer triples")
    parser.add_argument("--seconds", type=float, default=300, help="how long the threads ask")
    options = parser.parse_args()
    own_process()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no such row: {min(unknown)}")
    if not options.home and set(options.rows) - {"complex", "load", "cold-untrained"}:
        parser.error("these rows need --home: python -m benchmarks.accuracy kb50-all --home DIR makes one")
    print("| work | kg-reasoner | peer | ratio |\n|---|---|---|---|")
    for name in options.rows:
        for line in ROWS[name](options):
            print(f"| {' | '.join(line)} |", flush=True)


if __name__ == "__main__":
    main()
