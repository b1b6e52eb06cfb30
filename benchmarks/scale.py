"""Generate a graph shaped like BiNet's Freebase subset, then load, train, ask and complete it."""

import argparse
import json
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import product
from pathlib import Path
from threading import Event, Thread

import faiss
import numpy as np
import psutil

from benchmarks.subjects import FromFiles, Served, Subject, served
from kgstore.files.questions import Question
from kgstore.graph import Triple
from kgstore.snapshot import Adjacency, Array, directed
from reasoner.config import Learning
from reasoner.edges.complex import Embeddings
from reasoner.edges.index import approximate_index, recall
from reasoner.evaluation import answer_metrics
from reasoner.model import Model
from reasoner.process import own_process
from reasoner.search.beam import MAX_ANSWERS

# Sizes at a share of 1.
ENTITIES, EDGES, HUB_EDGES, FAMILY_HEADS, QUESTIONS_PER_PATH = 1_900_000, 2_900_000, 200_000, 45_000, 6000
HUBS, FAMILIES, HIDDEN = 2, 4, 0.2
TYPES = (  # noqa: SIM905
    "person film book song firm team school museum festival city studio label league country language genre "
    "award river bridge ship engine journal theatre park island station hospital church market mine farm "
    "castle harbour library airport mountain lake road tower garden factory court bank hotel"
).split()
QUALIFIERS = (  # noqa: SIM905
    "main home parent partner former rival founding nearest official favourite sister host target source "
    "backup local foreign annual public private northern southern eastern western central original"
).split()
RELATIONS = [f"{q}_{t}" for q, t in product(QUALIFIERS, TYPES)]  # 1,144; the noun is the tail's type
SYLLABLES = np.array(["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")])


class World:
    """Entities are numbered type by type, and type sizes, relation sizes and in-degrees are all skewed.

    Each family plants two rules, `c <- a, b` and `d <- ~a`. Only the families have hidden edges.
    """

    def __init__(self, share: float) -> None:
        self.share, self.rng = share, np.random.default_rng(0)
        self.sizes = np.ceil(ENTITIES * share * _zipf(len(TYPES))).astype(np.int64)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.types = np.repeat(np.arange(len(TYPES)), self.sizes)
        self.names = self._names()
        self.paths: list[tuple[int, ...]] = []  # the steps that questions ask for
        self.hubs: list[tuple[int, int]] = []  # each with the step to its edges
        planted = np.concatenate([self._family(i) for i in range(FAMILIES)])
        hubs = np.concatenate([self._hub(i) for i in range(HUBS)])
        self.truth = np.concatenate([planted, hubs])
        hide = self.rng.random(len(planted)) < HIDDEN
        self.hidden, kept = planted[hide], np.concatenate([planted[~hide], hubs])
        self.triples = np.concatenate([kept, self._background(round(EDGES * share) - len(kept))])

    def _names(self) -> list[str]:
        codes = self.rng.choice(len(SYLLABLES) ** 6, len(self.types), replace=False)
        parts = SYLLABLES[np.stack(np.unravel_index(codes, (len(SYLLABLES),) * 6), axis=1)]
        return [f"{first} {last}".title() for first, last in parts.view("U6").tolist()]

    def _members(self, type_: int, count: float) -> Array:
        return self.starts[type_] + self.rng.choice(self.sizes[type_], max(round(count), 2), replace=False)

    def _popular(self, types: Array) -> Array:
        return self.starts[types] + (self.sizes[types] * self.rng.random(len(types)) ** 3).astype(np.int64)

    def _family(self, i: int) -> Array:
        x, y, z = 1 + i, 5 + i, 9 + i
        a, b, c, d = y, len(TYPES) + z, 2 * len(TYPES) + z, 3 * len(TYPES) + x
        heads = self._members(x, FAMILY_HEADS * self.share)
        middles = self._members(y, len(heads) / 5)
        ends, via = self._popular(np.full(len(middles), z)), self.rng.integers(len(middles), size=len(heads))
        self.paths += [(2 * a,), (2 * a + 1,), (2 * b,), (2 * c,), (2 * a, 2 * b)]
        parts = (heads, a, middles[via]), (middles, b, ends), (heads, c, ends[via]), (middles[via], d, heads)
        return np.concatenate([_triples(*part) for part in parts])

    def _hub(self, i: int) -> Array:
        """A tenth as many edges go to ordinary tails, so that questions can teach the way back."""
        type_, size = 13 + i, round(HUB_EDGES * self.share)
        heads, hub = self._members(0, 1.1 * size), int(self.starts[type_])
        tails = hub + self.rng.integers(1, self.sizes[type_], len(heads))
        tails[:size] = hub
        self.paths += [(2 * type_,), (2 * type_ + 1,)]
        self.hubs.append((hub, 2 * type_ + 1))
        return _triples(heads, type_, tails)

    def _background(self, count: int) -> Array:
        """Random edges of the other relations, each of which has heads of one type."""
        free = self.rng.permutation(np.setdiff1d(np.arange(len(RELATIONS)), self.truth[:, 1]))
        heads = np.resize(self.rng.permutation(len(self.types)), count)
        places = self.rng.choice(len(QUALIFIERS), count, p=_zipf(len(QUALIFIERS))) * len(TYPES)
        relations = free[np.where(places + self.types[heads] < len(free), places, 0) + self.types[heads]]
        return np.unique(_triples(heads, relations, self._popular(relations % len(TYPES))), axis=0)

    def question(self, topic: int, path: tuple[int, ...], answers: Array) -> Question:
        words, name = [RELATIONS[step >> 1].replace("_", " ") for step in path], self.names[topic]
        forwards = f"what is the {' of the '.join(reversed(words))} of [{name}]"
        text = f"what has [{name}] as its {words[0]}" if path[0] & 1 else forwards
        return Question(text, tuple(f"e{answer}" for answer in answers.tolist()))

    def questions(self) -> list[Question]:
        """Shuffled, and answered with the hidden edges in place."""
        graph, rows, made = Adjacency.of(self.truth, len(self.types)), directed(self.truth), []
        for path in self.paths:
            topics = self.rng.permutation(np.unique(rows[rows[:, 1] == path[0], 0]))
            for topic in topics[: max(round(QUESTIONS_PER_PATH * self.share), 2)].tolist():
                found = np.array([topic])
                for step in path:
                    found = np.concatenate([graph.targets[graph.span(at, step)] for at in found])
                if len(found) <= 100:
                    made.append(self.question(topic, path, found))
        return [made[i] for i in self.rng.permutation(len(made))]

    def write(self, folder: Path) -> tuple[Path, Path]:
        nodes, edges = folder / "nodes.tsv", folder / "edges.tsv"
        with nodes.open("w") as file:
            file.write("id\tname\tlabel\n")
            file.writelines(f"e{i}\t{self.names[i]}\t{TYPES[t].title()}\n" for i, t in enumerate(self.types))
        with edges.open("w") as file:
            file.writelines("\t".join(triple) + "\n" for triple in _named(self.triples))
        return nodes, edges


def _zipf(count: int) -> Array:
    weights = 1 / np.arange(1, count + 1)
    return weights / weights.sum()


def _triples(heads: Array, relations: Array | int, tails: Array) -> Array:
    return np.stack(np.broadcast_arrays(heads, relations, tails), axis=1)


def _named(triples: Array) -> Iterator[Triple]:
    return (Triple(f"e{h}", RELATIONS[r], f"e{t}") for h, r, t in zip(*triples.T, strict=True))


@contextmanager
def step(name: str) -> Iterator[list[str]]:
    """Print a table row with the block's time, its sampled peak memory, and the notes that it adds."""
    python, peaks, done = psutil.Process(), np.zeros(2), Event()
    notes: list[str] = []

    def sample() -> None:
        with suppress(psutil.NoSuchProcess):
            neo4j = sum(child.memory_info().rss for child in python.children())  # the server and its importer
            np.maximum(peaks, np.array([python.memory_info().rss, neo4j]) / 2**30, out=peaks)

    def watch() -> None:
        while not done.wait(0.1):
            sample()

    Thread(target=watch, daemon=True).start()
    start, used = time.perf_counter(), time.process_time()
    try:
        yield notes
    finally:
        done.set()
    spent = f"{time.perf_counter() - start:.1f} | {time.process_time() - used:.1f}"
    sample()
    print(f"| {name} | {spent} | {peaks[0]:.2f} | {peaks[1]:.2f} | {'; '.join(notes)} |", flush=True)


def measure(subject: Subject, share: float, folder: Path, most_questions: int | None) -> None:
    if isinstance(subject, Served):
        subject.reasoner.workspace.server.start()
    print("| step | seconds | processor seconds, Python | peak GB, Python | peak GB, Neo4j | result |")
    print("|---" * 6 + "|")
    with step("generate") as notes:
        world = World(share)
        files, questions = world.write(folder), world.questions()
        held = min(len(questions) // 10, 1000)
        tests, training = questions[:held], questions[held:][:most_questions]
        notes.append(f"{len(world.types):,} entities, {len(np.unique(world.triples[:, 1])):,} relations")
        notes.append(f"{len(world.triples):,} edges, {len(world.hidden):,} hidden")
    with step("load"):
        subject.load(*files)
    with step("train") as notes:
        subject.train(training)
        notes.append(f"{len(training):,} questions; {subject.model.summary['index']}")
        paths = subject.model.summary["paths"]
        notes.append(
            "no path network"
            if not paths
            else f"path network {'kept' if paths['kept'] else 'fitted and dropped'}"
        )
    print(json.dumps(subject.model.summary), file=sys.stderr, flush=True)
    with step("first question"):
        subject.ask(questions[-1:])
    with step("ask") as notes:
        metrics = answer_metrics(subject.ask(tests), tests)
        notes.append(f"{held:,} questions; Hits@1 {metrics.hits_at_1:.1%}, exact set {metrics.exact_set:.1%}")
    with step("ask a hub") as notes:
        (hub, back), size = world.hubs[0], round(HUB_EDGES * share)
        result = subject.ask([world.question(hub, (back,), np.array([]))])[0]
        honest = result.truncated or (size <= MAX_ANSWERS and len(result.answers) >= size)
        notes.append(f"{result.status}, {len(result.answers):,} answers for {size:,} edges")
        notes.append(f"truncated is {result.truncated}" + ", which is WRONG" * (not honest))
    with step("complete") as notes:
        written = subject.complete()
        true = len(written.intersection(_named(world.hidden)))
        notes.append(f"{len(written):,} edges" + (f", {true / len(written):.2%} true" if written else ""))
        notes.append(f"{true / len(world.hidden):.1%} of those hidden")
    print(
        f"\nPeak of the Python process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB"
    )


def recall_table(model: Model) -> None:
    """One index over all entities, tuned on some edges' queries and measured on others, one at a time."""
    embeddings, rng = Embeddings(**model.arrays("embeddings")), np.random.default_rng(0)
    rows = rng.permutation(directed(rng.choice(model.snapshot.triples, 256)))
    probes, queries = np.split(embeddings.queries(rows[:, 0], rows[:, 1]), 2)
    index, flat = approximate_index(embeddings.entities, probes), faiss.IndexFlatIP(queries.shape[1])
    flat.add(embeddings.entities)

    def search(among: faiss.Index) -> tuple[Array, float]:
        start = time.perf_counter()
        found = np.concatenate([among.search(query[None], 10)[1] for query in queries])
        return found, 1000 * (time.perf_counter() - start) / len(queries)

    (exact, slowest), chosen = search(flat), index.nprobe
    print(f"\n| lists visited, of {index.nlist:,} | recall@10 | ms per query |\n|---|---|---|")
    for nprobe in sorted({chosen, *(2**power for power in range(index.nlist.bit_length()))}):
        index.nprobe = nprobe
        found, spent = search(index)
        print(f"| {nprobe}{' (chosen)' * (nprobe == chosen)} | {recall(found, exact):.3f} | {spent:.3f} |")
    print(f"| exact search | 1.000 | {slowest:.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("share", type=float, help="of the full size: 0.01, 0.1 or 1")
    parser.add_argument(
        "--questions", type=int, help="train on so few; with plenty, no path network is fitted"
    )
    parser.add_argument("--from-files", action="store_true", help="use no server")
    parser.add_argument("--encoder", default=Learning().encoder, help="with --from-files: its name or folder")
    arguments = parser.parse_args()
    own_process()
    if arguments.share < 0.001:
        parser.error("the least share is 0.001")
    alone = FromFiles(Learning(encoder=arguments.encoder))
    with (
        tempfile.TemporaryDirectory() as folder,
        nullcontext(alone) if arguments.from_files else served(None) as subject,
    ):
        measure(subject, arguments.share, Path(folder), arguments.questions)
        recall_table(subject.model)


if __name__ == "__main__":
    main()
