"""A scheduled "retrain, then complete" on MetaQA `kb_50` through two workers, beside the command line."""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.commands import output, records, worker
from benchmarks.inputs import Data, write_questions
from reasoner import Reasoner
from reasoner.learning import read_batches, store_questions

SEED = "7"


def directly(home: Path, questions: Path) -> None:
    output(home, "train", "--questions", questions, "--seed", SEED)
    output(home, "complete")


def by_workers(home: Path, questions: Path) -> None:
    with Reasoner(home) as reasoner:
        store_questions(reasoner.workspace, read_batches(questions), forget=False)
        output(home, "schedule", "add", "* * * * *", "--retrain", "--seed", SEED)
        with worker(home, "--queue", "training"), worker(home, "--queue", "completion"):
            while not any(job.kind == "complete" and job.state == "done" for job in reasoner.jobs()):
                if failed := [job for job in reasoner.jobs() if job.state == "failed"]:
                    raise SystemExit(failed[0].error)
                time.sleep(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--questions", type=int, default=3000)
    arguments = parser.parse_args()
    data, written = Data(arguments.data, "test"), []
    print("| through | edges written |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        questions = write_questions(Path(folder), data.training(size=arguments.questions))
        for name, work in (("CLI", directly), ("workers", by_workers)):
            home = Path(folder) / name
            try:
                output(home, "load", data.metaqa("kb_50"), "--entities", data.metaqa("entities"))
                work(home, questions)
                edges = records(home, "inferred")
            finally:
                output(home, "db", "stop")
            written.append({(e["head"], e["relation"], e["tail"], e["score"]) for e in edges})
            print(f"| {name} | {len(edges):,} |", flush=True)
    print(f"| the same edges and scores | {'yes' if written[0] == written[1] else 'NO'} |")


if __name__ == "__main__":
    main()
