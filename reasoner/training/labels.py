"""Path labels (BiNet 3.2 D): propose paths between topics and answers, and weigh each by its whole result."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgstore.graph import Graph
from kgstore.snapshot import Adjacency, Array, Snapshot, reverse_of
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import (
    NOBODY,
    advance,
    cast_index,
    follow,
    kernel,
    length,
    mark,
    new_marks,
    padded,
    span,
)
from reasoner.progress import Progress
from reasoner.reading.decode.routes import ANY_LABEL, Route
from reasoner.training.wordings import Asked, Wording

SAMPLE = 80  # questions of a wording that its paths are weighed on
PROPOSING = 8  # and that paths are proposed from
SHORTEST, SHORTEST_WORDINGS = 5, 150
SHORTEST_SECONDS = 30  # in all, which only a graph with huge hubs uses up
# Candidates from a wording's own questions, from other wordings, and in the end.
OWN, SHARED, KEPT = 24, 60, 8
MAX_EDGES = 200_000  # crossed in proposing paths for one question
MAX_REACH = 3000
PLAUSIBLE = 0.3  # the edges that an entity of the right type counts as, though it has none
HOP_COST = 1.0  # nats, in choosing candidates. Among those the words decide: a shortcut may fit as well
LUCK = 0.3  # times the squared share of unreachable questions: the least chance of an unreached answer
REACHED = 0.5  # the share of answers that the right path is expected to reach


class Label(NamedTuple):
    route: Route
    likelihood: float  # log, of the answers given the route


def label_wordings(
    snapshot: Snapshot,
    types: EntityTypes,
    graph: Graph,
    wordings: Sequence[Wording],
    max_hops: int,
    rng: np.random.Generator,
    progress: Progress,
) -> list[list[Label]]:
    """The likeliest routes of each wording, best first."""
    weigher = _Weigher(snapshot, types)
    samples = [[w.asked[i] for i in rng.permutation(len(w.asked))[:SAMPLE]] for w in wordings]
    searched = set(rng.permutation(len(wordings))[:SHORTEST_WORDINGS].tolist())
    found, spent = [], 0.0
    for i, (wording, sample) in enumerate(zip(wordings, samples, strict=True)):
        paths = [wording.given] if wording.given else weigher.walked(sample[:PROPOSING], max_hops)
        if i in searched and not wording.given and spent < SHORTEST_SECONDS:
            start = time.perf_counter()
            paths += sorted(_shortest(snapshot, graph, sample[0], max_hops) - set(paths))
            spent += time.perf_counter() - start
        found.append(weigher.weigh(paths, sample, wording.narrowed))
        progress(0.6 * i / len(wordings))
    # A path that explains one wording is worth trying on all, and likelier the more it explains.
    uses: Counter[tuple[int, ...]] = Counter()
    for labels in filter(None, found):
        weights = np.exp([_merit(label) - _merit(labels[0]) for label in labels])
        uses.update({label.route.steps: w for label, w in zip(labels, weights / weights.sum(), strict=True)})
    shared = [path for path, _ in uses.most_common(SHARED)]
    # Where edges are missing the right path often reaches nothing, while one like it does by luck.
    # That must not outweigh the words.
    missed = [
        weigher.misses(labels[0].route.steps, asked)
        for labels, sample in zip(found, samples, strict=True)
        for asked in (sample[:PROPOSING] if labels else ())
    ]
    gaps = sum(missed) / max(len(missed), 1)
    for i, (wording, sample) in enumerate(zip(wordings, samples, strict=True)):
        own = list(dict.fromkeys(label.route.steps for label in found[i][: 2 * KEPT]))
        extra = [] if wording.given else weigher.suiting([p for p in shared if p not in own], sample[0])
        labels = weigher.weigh(own + extra, sample, wording.narrowed, gaps)
        labels.sort(key=lambda label: -_merit(label) - math.log(uses[label.route.steps] + 0.1))
        best = max((label.likelihood for label in labels[:KEPT]), default=0)
        kept = [label for label in labels[:KEPT] if label.likelihood > best - 9]
        found[i] = sorted(kept, key=lambda label: -label.likelihood)
        progress(0.6 + 0.4 * i / len(wordings))
    return found


def _merit(label: Label) -> float:
    return label.likelihood - HOP_COST * len(label.route.steps)


def _shortest(snapshot: Snapshot, graph: Graph, asked: Asked, max_hops: int) -> set[tuple[int, ...]]:
    """`SHORTEST k` searches from both ends, so it finds paths behind hubs where walking gives up."""
    if asked.topic == asked.answers[0]:
        return set()
    paths = graph.shortest_paths(
        snapshot.ids[asked.topic], snapshot.ids[asked.answers[0]], SHORTEST, max_hops
    )
    steps = snapshot.step_index
    return {tuple(steps[step] for step in path) for path in paths if all(step in steps for step in path)}


class _Weigher:
    def __init__(self, snapshot: Snapshot, types: EntityTypes) -> None:
        self.snapshot, self.graph, self.types = snapshot, snapshot.adjacency, types
        self.marks = (new_marks(self.graph), new_marks(self.graph))
        # Where many steps can follow one another, some long path fits by chance, and has to pay for that.
        branching = (types.shared[: types.steps, : types.steps] > 0).sum(axis=1).mean()
        self.hop_cost = max(0.1, float(np.log(branching / 16)))
        self._sample = np.linspace(0, len(snapshot.nodes) - 1, min(len(snapshot.nodes), 5000)).astype(int)
        self._totals = np.zeros(types.steps)
        self.members = {ANY_LABEL: np.ones(len(snapshot.nodes), bool)}

    def walked(self, sample: Sequence[Asked], max_hops: int) -> list[tuple[int, ...]]:
        """The paths whose results overlap the answers most."""
        overlap: Counter[tuple[int, ...]] = Counter()
        for asked in sample:
            paths, scores = _overlapping(
                self.graph, asked.topic, np.array(asked.answers), max_hops, *self.marks
            )
            for i in np.argsort(-scores, kind="stable")[: 4 * OWN]:
                overlap[tuple(paths[i, : length(paths[i])].tolist())] += scores[i]
        return [path for path, _ in overlap.most_common(OWN)]

    def suiting(self, paths: list[tuple[int, ...]], asked: Asked) -> list[tuple[int, ...]]:
        """The paths that an entity like the topic could start."""
        fits = self.types.fit(np.full(len(paths), asked.topic), np.array([p[0] for p in paths], np.int64))
        return [path for path, fit in zip(paths, fits, strict=True) if fit > 0]

    def misses(self, path: tuple[int, ...], asked: Asked) -> bool:
        ends, _ = follow(self.graph, asked.topic, np.array(path), NOBODY, self.marks[0], MAX_REACH)
        return set(asked.answers).isdisjoint(ends.tolist())

    def weigh(
        self, paths: Sequence[tuple[int, ...]], sample: Sequence[Asked], narrowed: bool, gaps: float = 0.0
    ) -> list[Label]:
        """`gaps` is the share of questions that the graph cannot answer, which weakens the evidence."""
        if not paths:
            return []
        topics, answers = (
            np.array([a.topic for a in sample]),
            np.array([n for a in sample for n in a.answers]),
        )
        indptr, table = (
            np.cumsum([0, *(len(a.answers) for a in sample)]),
            padded(list(paths), max(map(len, paths))),
        )
        firsts, lasts = table[:, 0], np.array([path[-1] for path in paths])
        starts = self.types.fit(np.tile(topics, len(paths)), np.repeat(firsts, len(topics)))
        ends = self.types.fit(
            np.tile(answers, len(paths)), np.repeat(reverse_of(lasts), len(answers))
        ).reshape(len(paths), -1)
        prior = np.log(starts + 0.002).reshape(len(paths), -1).sum(axis=1) - self.hop_cost * (table >= 0).sum(
            axis=1
        )
        labels = []
        for label in (ANY_LABEL, *self._shared_labels(answers)):
            rows = [
                i
                for i, s in enumerate(lasts)
                if label == ANY_LABEL or label in self.types.narrowing_labels(s)
            ]
            scores = _likelihoods(
                self.graph,
                table[rows],
                topics,
                indptr,
                answers,
                ends[rows],
                self._usual_totals(lasts),
                self._members(label),
                narrowed,
                LUCK * gaps**2,
                *self.marks,
            )
            for i, score in zip(rows, scores.max(axis=1).tolist(), strict=True):
                likelihood = (score + prior[i] - 0.3 * (label != ANY_LABEL)) / (1 + 3 * gaps)
                labels.append(Label(Route(paths[i], label), likelihood))
        return sorted(labels, key=lambda label: -_merit(label))

    def _usual_totals(self, lasts: Array) -> Array:
        """For each step, the sum over all entities of `_usual`, which makes that a distribution."""
        for step in {int(s) for s in lasts if not self._totals[s]}:
            fits = self.types.fit(self._sample, np.full(len(self._sample), reverse_of(step)))
            unseen = np.mean(np.minimum(fits, PLAUSIBLE) + 1e-3) * len(self.snapshot.nodes)
            self._totals[step] = self.types.edges[step] - self.types.size[reverse_of(step)] + unseen
        return self._totals

    def _shared_labels(self, answers: Array) -> list[int]:
        shared = set.intersection(*(set(self.snapshot.nodes[a].labels) for a in answers[:50]))
        return [self.types.labels.index(label) for label in sorted(shared)]

    def _members(self, label: int) -> Array:
        if label not in self.members:
            self.members[label] = np.zeros(len(self.snapshot.nodes), bool)
            self.members[label][self.types.members(self.types.steps + label)] = True
        return self.members[label]


@kernel
def _overlapping(
    graph: Adjacency, topic: int, answers: Array, max_hops: int, marks: Array, listed: Array
) -> tuple[Array, Array]:
    """The paths that reach answers, with their F1, walked breadth first while the budget lasts."""
    is_listed, budget, at = mark(listed, answers), MAX_EDGES, 0
    paths, ends, scores = [np.full(max_hops, -1, np.int64)], [np.full(1, topic, np.int32)], [0.0]
    while at < len(paths) and budget > 0:
        hops = length(paths[at])
        if hops < max_hops and len(ends[at]) <= MAX_REACH // 4:
            steps = {-1}
            for source in ends[at]:
                i, end = graph.indptr[source], graph.indptr[source + 1]
                while i < end:
                    steps.add(cast_index(graph.steps[i]))
                    i = span(graph, cast_index(source), graph.steps[i])[1]
            for step in sorted(steps)[1:]:
                reached, _ = advance(graph, ends[at], step, NOBODY, marks, MAX_REACH)
                budget -= len(reached) + len(ends[at]) + 10
                path = paths[at].copy()
                path[hops] = step
                paths.append(path)
                ends.append(reached)
                hits = np.sum(listed[reached] == is_listed)
                scores.append(2 * hits / (len(reached) + len(answers)) * 0.7**hops)
        at += 1
    keep = np.flatnonzero(np.array(scores) > 0)
    table = np.empty((len(keep), max_hops), np.int64)
    for row, i in enumerate(keep):
        table[row] = paths[i]
    return table, np.array(scores)[keep]


@kernel
def _usual(uses: int, fit: float) -> float:
    """How often an entity ends a step, leaving out the one edge that may be the answer's own."""
    return max(uses - 1, 0) + min(fit, PLAUSIBLE) + 1e-3


@kernel
def _likelihoods(
    graph: Adjacency,
    paths: Array,
    topics: Array,
    indptr: Array,
    answers: Array,
    fits: Array,
    totals: Array,
    allowed: Array,
    narrowed: bool,
    luck: float,
    marks: Array,
    reached: Array,
) -> Array:
    """(paths, 2): avoiding the topic, and not.

    A listed answer is drawn from what the path reaches or, when an edge is missing, from the targets
    of its last step. What is reached and not listed counts against the path.
    """
    total = np.zeros((len(paths), 2))
    for p, path in enumerate(paths):
        back = path[length(path) - 1] ^ 1
        for q, topic in enumerate(topics):
            for mode, avoid in enumerate((topic, NOBODY)):
                ends, _ = follow(graph, topic, path, avoid, marks, MAX_REACH)
                ends = ends[allowed[ends]]
                stamp, hits, score = mark(reached, ends), 0, 0.0
                for at in range(indptr[q], indptr[q + 1]):
                    start, end = span(graph, answers[at], back)
                    usual = _usual(end - start, fits[p, at]) / totals[back ^ 1]
                    usual += luck * fits[p, at] / (indptr[q + 1] - indptr[q])
                    hit = reached[answers[at]] == stamp
                    hits += hit
                    score += np.log((1 - REACHED) * usual + (REACHED / len(ends) if hit else 0.0))
                misses = 0.0 if narrowed and hits else 2 * np.log1p(len(ends) - hits)
                total[p, mode] += score / np.sqrt(indptr[q + 1] - indptr[q]) - misses
    return total
