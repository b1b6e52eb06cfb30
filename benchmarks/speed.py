"""Time the product beside its peers: `python -m benchmarks.speed [ROW...]`."""

import argparse
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count, cycle
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import psutil
import torch

from benchmarks.inputs import HOPS, TOPIC, Data, gold_path
from benchmarks.subjects import served
from kgstore.files.graphs import read_graph
from kgstore.files.questions import read_questions
from kgstore.snapshot import Array
from reasoner import Reasoner
from reasoner.edges.complex import Embeddings
from reasoner.training.embeddings import Recipe, Shape, Trainer
from reasoner.training.recipes import MAX_EPOCHS, Validation

T = TypeVar("T")
Options = argparse.Namespace
Lines = Iterator[tuple[str, str, str, str]]  # the work, the product, the peer, and how they compare

MRR, RATIO, RANK, REGULARISATION = 0.32, 10, 64, 0.05
THREADS = 8


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def latency(work: Callable[[T], object], items: Iterable[T]) -> tuple[float, str]:
    """The median in milliseconds, and a table cell."""
    p50, p99 = 1000 * np.percentile([seconds(work, item) for item in items], (50, 99))
    return p50, f"p50 {p50:.2f} ms, p99 {p99:.1f} ms"


def complex_(options: Options) -> Lines:
    """Both sides are judged by the same validation sample after each epoch, off the clock."""
    files = [options.data / f"fb15k-237/{split}.txt.gz" for split in ("train", "valid", "test")]
    whole = read_graph(*files).snapshot()
    train, valid = (whole.numbered(sorted(read_graph(file).triples)) for file in files[:2])
    shape = Shape(len(whole.nodes), len(whole.steps), torch.device("cpu"), seed=0)
    validation = Validation(valid, whole.triples, shape)
    start = time.perf_counter()
    trainer = Trainer(train, shape, Recipe(RANK, REGULARISATION, MAX_EPOCHS))
    spent, mrr = time.perf_counter() - start, 0.0
    for _ in range(MAX_EPOCHS):
        spent += seconds(trainer.epoch)
        if (mrr := validation.mrr(trainer.embeddings())) >= MRR:
            break
    work = f"ComplEx to MRR {MRR}, threads: {torch.get_num_threads()}"
    for name, sampled in (("1-vs-all", False), ("sampled", True)):
        peer, best = pykeen(train, shape, validation, RATIO * spent, sampled=sampled)
        ratio = f"{'over ' * (best < MRR)}{peer / spent:.1f}x faster" if mrr >= MRR else "MRR not reached"
        yield work, f"{spent:.1f} s, MRR {mrr:.3f}", f"PyKEEN {name}: {peer:.1f} s, MRR {best:.3f}", ratio


def pykeen(
    triples: Array, shape: Shape, validation: Validation, limit: float, *, sampled: bool
) -> tuple[float, float]:
    """Seconds of training and the best MRR, with the product's rank, inverses, loss, N3 and optimiser."""
    from pykeen.models import ComplEx
    from pykeen.training import LCWATrainingLoop, SLCWATrainingLoop, TrainingCallback
    from pykeen.triples import CoreTriplesFactory

    factory = CoreTriplesFactory.create(
        torch.from_numpy(triples), shape.entities, shape.steps // 2, create_inverse_triples=True
    )
    model = ComplEx(
        triples_factory=factory, embedding_dim=RANK, loss="crossentropy", random_seed=shape.seed,
        entity_initializer=lambda x: x.normal_(std=1e-3), relation_initializer=lambda x: x.normal_(std=1e-3),
        regularizer="powersum", regularizer_kwargs={"p": 3, "weight": REGULARISATION},
    )  # fmt: skip
    negatives = {"negative_sampler_kwargs": {"num_negs_per_pos": 32, "corruption_scheme": ["tail"]}}
    loop = (SLCWATrainingLoop if sampled else LCWATrainingLoop)(
        model=model, triples_factory=factory, optimizer="adagrad", optimizer_kwargs={"lr": 0.1},
        automatic_memory_optimization=False, **(negatives if sampled else {}),
    )  # fmt: skip
    start, best, spent = time.perf_counter(), 0.0, 0.0

    class Stop(Exception):
        pass

    class Judge(TrainingCallback):
        def post_batch(self, *_: Any, **__: Any) -> None:
            if time.perf_counter() - start > limit:
                self.post_epoch()

        def post_epoch(self, *_: Any, **__: Any) -> None:
            nonlocal start, best, spent
            spent = time.perf_counter() - start
            # PyKEEN numbers a relation and its inverse as the product does.
            tables = (r[0]().detach() for r in (model.entity_representations, model.relation_representations))
            embeddings = Embeddings(*(torch.cat([t.real, t.imag], dim=1).numpy() for t in tables))
            model.collect_regularization_term()  # drops the penalty that reading the tables added
            best = max(best, validation.mrr(embeddings))
            start = time.perf_counter() - spent
            if best >= MRR or spent > limit:
                raise Stop

    with suppress(Stop):
        loop.train(factory, num_epochs=1000, batch_size=1024, callbacks=Judge(), use_tqdm=False)
    return spent, best


class Asked(NamedTuple):
    text: str
    topic: str
    cypher: str  # for the gold path


def wording(question: str) -> str:
    return TOPIC.sub("[]", question).casefold()


def metaqa(options: Options, split: str) -> list[Asked]:
    """Every question of the split, shuffled."""
    data, asked = Data(options.data, split), []
    for hop in HOPS:
        questions = read_questions(data.metaqa(f"{hop}-hop/qa_{split}"))
        for question, kind in zip(questions, data.kinds(hop, split), strict=True):
            path = "()".join(f"<-[:{s[1:]}]-" if s[0] == "~" else f"-[:{s}]->" for s in gold_path(kind))
            cypher = f"MATCH (:Entity {{id: $topic}}){path}(x) RETURN DISTINCT x.id, x.name"
            asked.append(Asked(question.text, TOPIC.findall(question.text)[0], cypher))
    return random.Random(0).sample(asked, len(asked))


@contextmanager
def warm(options: Options) -> Iterator[tuple[Reasoner, Callable[[Asked], object]]]:
    """The home and the gold Cypher over its driver, after both have met every wording with other topics."""
    with (
        Reasoner(options.home) as reasoner,
        reasoner.workspace.database.driver.session(
            database="neo4j", notifications_min_severity="OFF"
        ) as session,
    ):

        def gold(asked: Asked) -> object:
            return session.run(asked.cypher, topic=asked.topic).values()

        dev = metaqa(options, "dev")
        for asked in [*{wording(a.text): a for a in dev}.values(), *dev[: options.sample or 2000][:2000]]:
            reasoner.ask(asked.text)
            gold(asked)
        yield reasoner, gold


def ask_new(options: Options) -> Lines:
    """Each paraphrase's wording is asked once, and none is among the ordinary wordings."""
    from transformers import AutoModel, AutoTokenizer

    data, seen = Data(options.data, "test"), {wording(a.text) for a in metaqa(options, "dev")}
    reworded = (q.text for h in HOPS for q in data.paraphrased(h))
    fresh = list({wording(q): q for q in reworded if wording(q) not in seen}.values())
    fresh = random.Random(0).sample(fresh, len(fresh))[: options.sample]
    statuses = []
    with warm(options) as (reasoner, _):
        ours, cell = latency(lambda question: statuses.append(reasoner.ask(question).status), fresh)
    name = "google-bert/bert-base-uncased"
    tokenizer, bert = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    tokens = [tokenizer(question, return_tensors="pt") for question in fresh]
    with torch.inference_mode():
        latency(lambda inputs: bert(**inputs), tokens[:10])
        peer, peer_cell = latency(lambda inputs: bert(**inputs), tokens)
    work = f"`ask`, {len(fresh):,} new wordings, {statuses.count('answered'):,} answered"
    yield work, cell, f"one BERT pass: {peer_cell}", f"{peer / ours:.1f}x faster"


def ask_seen(options: Options) -> Lines:
    sample = metaqa(options, "test")[: options.sample or 2000]
    with warm(options) as (reasoner, gold):
        ours, cell = latency(lambda asked: reasoner.ask(asked.text), sample)
        peer, peer_cell = latency(gold, sample)
    work = f"`ask`, {len(sample):,} questions in seen wordings"
    yield work, cell, f"gold Cypher: {peer_cell}", f"{ours / peer:.1f}x the time"


def ask_many(options: Options) -> Lines:
    sample = metaqa(options, "test")[: options.sample]
    with warm(options) as (reasoner, gold):
        peer = len(sample) / seconds(lambda: [gold(asked) for asked in sample])
        ours = len(sample) / seconds(reasoner.ask_many, [asked.text for asked in sample])
    work = f"`ask_many`, {len(sample):,} questions"
    yield work, f"{ours:,.0f}/s", f"gold Cypher: {peer:,.0f}/s", f"{ours / peer:.2f}x the throughput"


def cold(options: Options) -> Lines:
    def run(*command: str) -> None:
        environment = {**os.environ, "REASONER_HOME": str(options.home)}
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)

    script = str(Path(sys.executable).with_name("reasoner"))
    imports = (sys.executable, "-c", "import torch; from transformers import AutoModel")
    sample = metaqa(options, "test")[: 1 + min(options.sample or 5, 5)]
    times = [(seconds(run, script, "ask", asked.text), seconds(run, *imports)) for asked in sample]
    ours, peer = np.median(times[1:], axis=0)  # the first pair starts the server and fills the disk cache
    work = "`reasoner ask`, cold process"
    yield (
        work,
        f"{ours:.2f} s",
        f"importing torch and AutoModel: {peer:.2f} s",
        f"{ours / peer:.2f}x the time",
    )


def load(options: Options) -> Lines:
    """Each side has a new server. The peer is handed its nodes and one file per relation, off the clock."""
    size, rng = options.sample or 1_000_000, np.random.default_rng(0)
    entities, drawn = size // 5 + 10, size + size // 10
    columns = (
        rng.integers(entities, size=drawn),
        rng.integers(20, size=drawn),
        entities * rng.random(drawn) ** 3,
    )
    rows = rng.permutation(np.unique(np.stack(columns, axis=1).astype(np.int64), axis=0))[:size]
    ours = {}
    for where in ("the private server", "the user's own server"):
        with served(None) as subject:
            file, workspace = subject.folder / "triples.tsv", subject.reasoner.workspace
            np.savetxt(file, rows, fmt="e%d\tr%d\te%d")
            driver = None if "private" in where else workspace.database.driver
            with Reasoner(workspace.settings.home, driver=driver) as reasoner:
                ours[where] = _loading(reasoner, len(rows), partial(reasoner.load, file))
    with served(None) as subject:
        database, folder = subject.reasoner.workspace.database, subject.reasoner.workspace.server.folder
        np.savetxt(folder / "import/nodes.csv", np.unique(rows[:, ::2]), fmt="e%d")
        batched = "LOAD CSV FROM 'file:///{}.csv' AS row CALL (row) {{ {} }} IN TRANSACTIONS OF 20000 ROWS"
        queries = [
            "CREATE CONSTRAINT FOR (n:Entity) REQUIRE n.id IS UNIQUE",
            batched.format("nodes", "MERGE (n:Entity {id: row[0]}) ON CREATE SET n.name = row[0]"),
        ]
        for r in np.unique(rows[:, 1]):
            np.savetxt(folder / f"import/r{r}.csv", rows[rows[:, 1] == r, ::2], fmt="e%d,e%d")
            merge = f"MATCH (h:Entity {{id: row[0]}}) MATCH (t:Entity {{id: row[1]}}) MERGE (h)-[:r{r}]->(t)"
            queries.append(batched.format(f"r{r}", merge))
        queries.append("CREATE INDEX FOR (n:Entity) ON (n.name)")
        peer = _loading(subject.reasoner, len(rows), lambda: list(map(database.execute, queries)))
    for where, spent in ours.items():
        work = f"`load`, {len(rows):,} triples into {where}"
        yield work, f"{spent:.1f} s", f"LOAD CSV: {peer:.1f} s", f"{peer / spent:.1f}x faster"


def _loading(reasoner: Reasoner, edges: int, work: Callable[[], object]) -> float:
    """Seconds from a running server until every edge is there and the indexes are online."""
    database = reasoner.workspace.database
    spent = seconds(work) + seconds(database.execute, "CALL db.awaitIndexes()")
    if (found := database.read("MATCH (:Entity)-[r]->() RETURN count(r)")[0][0]) != edges:
        raise SystemExit(f"The load wrote {found:,} edges of {edges:,}.")
    return spent


def threads(options: Options) -> Lines:
    questions = [asked.text for asked in metaqa(options, "test")]
    asked, errors, memory = count(), [], []
    with warm(options) as (reasoner, _), ThreadPoolExecutor(THREADS) as pool:
        deadline = time.monotonic() + options.seconds

        def keep_asking(first: int) -> None:
            remaining = cycle(questions[first::THREADS])
            while time.monotonic() < deadline:
                next(asked)
                try:
                    reasoner.ask(next(remaining))
                except Exception as error:
                    errors.append(repr(error))

        pool.map(keep_asking, range(THREADS))
        for _ in range(5):
            time.sleep(options.seconds / 5)
            memory.append(f"{psutil.Process().memory_info().rss / 2**20:,.0f}")
    sys.stderr.writelines(f"{error}\n" for error in set(errors))
    outcome = (
        f"{next(asked):,} questions, {len(errors)} errors; resident MB at each fifth: {' / '.join(memory)}"
    )
    yield f"{THREADS} threads for {options.seconds:g} s", outcome, "", ""


ROWS: dict[str, Callable[[Options], Lines]] = {
    "complex": complex_, "ask-new": ask_new, "ask-seen": ask_seen, "ask-many": ask_many, "cold": cold,
    "load": load, "threads": threads,
}  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=list(ROWS), help=", ".join(ROWS))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--home", type=Path, help="loaded and trained on MetaQA's kb_50")
    parser.add_argument("--sample", type=int, help="fewer questions, or for load fewer triples")
    parser.add_argument("--seconds", type=float, default=300, help="how long the threads ask")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no such row: {min(unknown)}")
    if not options.home and set(options.rows) - {"complex", "load"}:
        parser.error("these rows need --home: python -m benchmarks.accuracy kb50-all --home DIR makes one")
    print("| work | kg-reasoner | peer | ratio |\n|---|---|---|---|")
    for name in options.rows:
        for line in ROWS[name](options):
            print(f"| {' | '.join(line)} |", flush=True)


if __name__ == "__main__":
    main()
