"""Answering questions, beside BERT and the Cypher for each question's true path."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import torch

from benchmarks.commands import output
from benchmarks.inputs import HOPS, TOPIC, Data, gold_path
from benchmarks.scripts import MOVIES, run_script
from benchmarks.speed.timing import Line, Lines, Options, in_turns, latency, percentiles, seconds
from benchmarks.subjects import served
from kgstore.files.questions import read_questions
from reasoner import Reasoner

THREADS = 8
COLD_RUNS = 6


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
def warm(options: Options, questions: int = 2000) -> Iterator[tuple[Reasoner, Callable[[Asked], object]]]:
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
        for asked in [*{wording(a.text): a for a in dev}.values(), *dev[:questions][: options.sample]]:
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
    """From a new server, which goes on compiling its hot code for the first several thousand questions."""
    sample = metaqa(options, "test")[: options.sample or 2000]
    output(options.home, "db", "stop")
    for earlier in (2000, 10_000):
        with warm(options, earlier) as (reasoner, gold):
            times = in_turns([lambda asked: reasoner.ask(asked.text), gold], sample)
        (ours, cell), (peer, peer_cell) = map(percentiles, times)
        work = f"`ask`, {len(sample):,} questions in seen wordings, after a warm-up of {earlier:,}"
        yield work, cell, f"gold Cypher: {peer_cell}", f"{ours / peer:.1f}x the time"


def ask_many(options: Options) -> Lines:
    sample = metaqa(options, "test")[: options.sample]
    with warm(options) as (reasoner, gold):
        peer = len(sample) / seconds(lambda: [gold(asked) for asked in sample])
        ours = len(sample) / seconds(reasoner.ask_many, [asked.text for asked in sample])
    work = f"`ask_many`, {len(sample):,} questions"
    yield work, f"{ours:,.0f}/s", f"gold Cypher: {peer:,.0f}/s", f"{ours / peer:.2f}x the throughput"


def cold(options: Options) -> Lines:
    questions = [asked.text for asked in metaqa(options, "test")[:COLD_RUNS]]
    imports = "import torch; from transformers import AutoModel"
    yield _cold("trained", options.home, questions, "importing torch and AutoModel", imports)


def cold_untrained(options: Options) -> Lines:
    """The peer is spared the driver's optional imports, as the command is."""
    with served(None) as subject:
        workspace = subject.reasoner.workspace
        run_script(workspace.database, options.data / MOVIES)
        cypher = subject.reasoner.ask(question := "who directed The Matrix").cypher
        script = f"""
import json, sys
sys.modules.update(pandas=None, pyarrow=None)
from neo4j import GraphDatabase
server = json.load(open({str(workspace.server.credentials)!r}))
with GraphDatabase.driver({workspace.database.uri!r}, auth=("neo4j", server["password"])) as driver:
    driver.execute_query({cypher!r})"""
        yield _cold("untrained", workspace.settings.home, [question] * COLD_RUNS, "only the Cypher", script)


def _cold(state: str, home: Path, questions: list[str], peer_name: str, script: str) -> Line:
    command = (sys.executable, "-c", script)
    times = [
        (seconds(output, home, "ask", text), seconds(subprocess.check_call, command)) for text in questions
    ]
    ours, peer = np.median(times[1:], axis=0)  # the first pair starts the server and fills the disk cache
    work = f"`reasoner ask`, a cold process, {state}"
    return work, f"{ours:.2f} s", f"{peer_name}: {peer:.2f} s", f"{ours / peer:.2f}x the time"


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
