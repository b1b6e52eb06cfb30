"""Run accuracy rows and print their table: `python -m benchmarks.accuracy [ROW...]`."""

import argparse
import json
import resource
import sys
from contextlib import nullcontext
from fnmatch import fnmatch
from pathlib import Path

from benchmarks import ablation, rows
from benchmarks.inputs import Data
from benchmarks.subjects import FromFiles, served
from reasoner.config import Learning
from reasoner.process import own_process

ROWS = rows.ROWS | ablation.ROWS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Rows: " + ", ".join(ROWS))
    parser.add_argument("rows", nargs="*", default=list(rows.ROWS), help="names or patterns such as 'kb50-*'")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--split", choices=["test", "dev"], default="test", help="tune on dev only")
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="ask one in N of MetaQA's questions"
    )
    parser.add_argument("--from-files", action="store_true", help="use no server")
    parser.add_argument("--encoder", default=Learning().encoder, help="with --from-files: a local copy of it")
    parser.add_argument("--home", type=Path, help="keep the home of a single row here, for benchmarks.speed")
    arguments = parser.parse_args()
    own_process()
    chosen = [name for pattern in arguments.rows for name in ROWS if fnmatch(name, pattern)]
    if not chosen:
        parser.error("no such row")
    data = Data(arguments.data, arguments.split, arguments.every)
    print("| row | measure | value |\n|---|---|---|")
    for name in chosen:
        alone = FromFiles(Learning(encoder=arguments.encoder))
        with nullcontext(alone) if arguments.from_files else served(arguments.home) as subject:
            for measure, value in ROWS[name](subject, data):
                print(f"| {name} | {measure} | {value} |", flush=True)
            summary = subject.model.summary
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        kept = ", ".join(stage for stage, on in summary["stages"].items() if on) or "none"
        print(
            f"| {name} | training | {sum(summary['seconds'].values()):.0f} s, {peak:.1f} GB; kept: {kept} |"
        )
        print(name, json.dumps(summary), file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
