"""A scheduled "retrain, then complete" on MetaQA `kb_50` through two workers, beside the command line."""

import argparse
import json
import os
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.inputs import Data
from reasoner import Reasoner
from reasoner.learning import read_batches, store_questions

COMMANDS = Path(sysconfig.get_path("scripts"))
SEED = "7"


def run(home: Path, *arguments: object) -> list[dict[str, Any]]:
    command = [COMMANDS / "reasoner", *map(str, arguments), "--json"]
    done = subprocess.run(command, env=_environment(home), stdout=subprocess.PIPE, text=True, check=True)
    return list(map(json.loads, done.stdout.splitlines()))


def _environment(home: Path) -> dict[str, str]:
    return {**os.environ, "REASONER_HOME": str(home)}


def directly(home: Path, questions: Path) -> None:
    run(home, "train", "--questions", questions, "--seed", SEED)
    run(home, "complete")


def by_workers(home: Path, questions: Path) -> None:
    with Reasoner(home) as reasoner:
        store_questions(reasoner.workspace, read_batches(questions), forget=False)
        run(home, "schedule", "add", "* * * * *", "--retrain", "--seed", SEED)
        workers = [
            subprocess.Popen([COMMANDS / "reasoner-worker", "--queue", queue], env=_environment(home))
            for queue in ("training", "completion")
        ]
        try:
            while not any(job.kind == "complete" and job.state == "done" for job in reasoner.jobs()):
                if failed := [job for job in reasoner.jobs() if job.state == "failed"]:
                    raise SystemExit(failed[0].error)
                time.sleep(1)
        finally:
            for worker in workers:
                worker.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--questions", type=int, default=3000)
    arguments = parser.parse_args()
    data, written = Data(arguments.data, "test"), []
    print("| through | edges written |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        questions = Path(folder) / "questions.txt"
        lines = (f"{q.text}\t{'|'.join(q.answers)}\n" for q in data.training(size=arguments.questions))
        questions.write_text("".join(lines), encoding="utf-8")
        for name, work in (("CLI", directly), ("workers", by_workers)):
            home = Path(folder) / name
            try:
                run(home, "load", data.metaqa("kb_50"), "--entities", data.metaqa("entities"))
                work(home, questions)
                written.append(
                    {(e["head"], e["relation"], e["tail"], e["score"]) for e in run(home, "inferred")}
                )
            finally:
                subprocess.run(
                    [COMMANDS / "reasoner", "db", "stop"],
                    env=_environment(home),
                    capture_output=True,
                    check=True,
                )
            print(f"| {name} | {len(written[-1]):,} |", flush=True)
    print(f"| the same edges and scores | {'yes' if written[0] == written[1] else 'NO'} |")


if __name__ == "__main__":
    main()
