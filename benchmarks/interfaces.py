"""Time each feature through Python, the CLI and a worker: `python -m benchmarks.interfaces [SIZE...]`."""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.commands import output, worker
from benchmarks.inputs import Data, write_questions
from benchmarks.speed.timing import seconds
from benchmarks.subjects import served
from kgstore.files.graphs import read_graph
from kgstore.files.questions import Question, read_questions
from reasoner import Reasoner, demo
from reasoner.process import own_process

INTERFACES = ("Python", "CLI", "worker")


class Inputs(NamedTuple):
    graph: Path
    entities: Path
    training: Path
    asked: Path
    missing: Path  # true triples that the graph lacks


class Feature(NamedTuple):
    name: str
    call: Callable[[], object]
    command: tuple[object, ...]
    queue: Callable[[], str] | None = None  # for what a worker can do


def small(_: Data, folder: Path) -> Inputs:
    """The demo's countries."""
    asserted, missing = demo.split()
    lines = {
        "graph": map("\t".join, asserted),
        "entities": demo.entities(),
        "missing": map("\t".join, missing),
    }
    for name, rows in lines.items():
        (folder / name).write_text("\n".join(rows) + "\n", encoding="utf-8")
    labelled = [Question(q["question"], tuple(q["answers"])) for q in demo.questions()]
    questions = write_questions(folder, labelled)
    return Inputs(folder / "graph", folder / "entities", questions, questions, folder / "missing")


def large(data: Data, _: Path) -> Inputs:
    return Inputs(*map(data.metaqa, ("kb_30", "entities", "2-hop/qa_train", "2-hop/qa_test", "kb_test_4000")))


SIZES = {"small": small, "large": large}


def features(r: Reasoner, given: Inputs) -> Iterator[Feature]:
    """In a user's order. Each is run before the next is made, so it can name an earlier one's result."""
    load = (
        partial(r.load, given.graph, entities=given.entities),
        ("load", given.graph, "--entities", given.entities),
    )
    yield Feature("`load`", *load)
    yield Feature("`load`, nothing new", *load)
    yield Feature("`schema`", r.schema, ("schema",))
    train = partial(r.train, given.training), ("train", "--questions", given.training)
    yield Feature("`train`", *train, partial(r.queue_train, given.training))
    yield Feature("`status`", r.status, ("status",))

    questions, (head, relation, _) = read_questions(given.asked), min(read_graph(given.missing).triples)
    yield Feature("first `ask`", partial(r.ask, questions[0].text), ("ask", questions[0].text))
    yield Feature("next `ask`", partial(r.ask, questions[-1].text), ("ask", questions[-1].text))
    texts = [question.text for question in questions]
    yield Feature("`ask --file`", partial(r.ask_many, texts), ("ask", "--file", given.asked))
    yield Feature("`ask --file --json`", partial(r.ask_many, texts), ("ask", "--file", given.asked, "--json"))
    yield Feature("`predict`", partial(r.predict, head, relation), ("predict", head, relation))
    yield Feature(
        "`evaluate --questions`", partial(r.evaluate, given.asked), ("evaluate", "--questions", given.asked)
    )
    ranks = partial(r.evaluate_triples, given.missing)
    yield Feature("`evaluate --triples`", ranks, ("evaluate", "--triples", given.missing))

    dry = (
        partial(r.complete, dry_run=True),
        ("complete", "--dry-run"),
        partial(r.queue_complete, dry_run=True),
    )
    yield Feature("`complete --dry-run`", *dry)
    yield Feature("`complete`", r.complete, ("complete",), r.queue_complete)
    run, edges = r.runs()[0], r.inferred()
    yield Feature("`complete`, nothing new", r.complete, ("complete",), r.queue_complete)
    yield Feature("`inferred --json`", r.inferred, ("inferred", "--json"))
    yield Feature("`runs`", r.runs, ("runs",))
    yield Feature("`browse`", r.browse, ("browse", "--json"))
    yield Feature("`review`", lambda: r.explain(r.review()), ("review", "--json"))
    yield Feature("`review --rules`", r.rules, ("review", "--rules"))
    yield Feature("`accept`", partial(r.accept, *edges[0].triple), ("accept", *edges[0].triple))
    yield Feature("`reject`", partial(r.reject, *edges[-1].triple), ("reject", *edges[-1].triple))
    text, answers = questions[0].text, questions[0].answers
    yield Feature("`teach`", partial(r.teach, text, answers), ("teach", text, *answers))
    yield Feature("`undo`", partial(r.undo, run.id), ("undo", run.id))


def _as_job(reasoner: Reasoner, queue: Callable[[], str]) -> None:
    if (job := reasoner.follow(queue())).state != "done":
        raise SystemExit(job.error)


def measure(interface: str, given: Inputs) -> tuple[dict[str, float], int]:
    """Each feature's seconds in a new home whose server is running, and how many edges were written."""
    with served(None) as subject:
        reasoner, times = subject.reasoner, {}
        home = reasoner.workspace.settings.home
        reasoner.status()
        with worker(home) if interface == "worker" else nullcontext():
            for feature in features(reasoner, given):
                if interface == "Python":
                    times[feature.name] = seconds(feature.call)
                elif interface == "CLI":
                    times[feature.name] = seconds(output, home, *feature.command)
                elif feature.queue:
                    times[feature.name] = seconds(_as_job, reasoner, feature.queue)
                elif feature.command[0] == "load":
                    feature.call()
        return times, max(run.written for run in reasoner.runs() if run.state != "dry")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=list(SIZES), help=", ".join(SIZES))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", choices=INTERFACES, action="append", help="time this interface; repeatable")
    arguments = parser.parse_args()
    own_process()
    if unknown := set(arguments.sizes) - set(SIZES):
        parser.error(f"no such size: {min(unknown)}")
    columns = [(size, interface) for size in arguments.sizes for interface in arguments.only or INTERFACES]
    table: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for size, interface in columns:
        with tempfile.TemporaryDirectory() as folder:
            times, written = measure(interface, SIZES[size](Data(arguments.data, "test"), Path(folder)))
        for name, spent in times.items():
            table[name][size, interface] = f"{spent:.{2 if spent < 10 else 0}f}"
        table["edges written"][size, interface] = f"{written:,}"
    print(f"| seconds | {' | '.join(map(', '.join, columns))} |\n|---|{'---|' * len(columns)}")
    for name, cells in table.items():
        print(f"| {name} | {' | '.join(cells.get(column, '') for column in columns)} |")


if __name__ == "__main__":
    main()
