"""Fitting the chooser, on every short route that gives a question's answers."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from kgstore.snapshot import Array, Snapshot, relation_of
from reasoner.device import send
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import NOBODY, follow, new_marks, padded
from reasoner.reading.decode.chooser import Chooser
from reasoner.reading.decode.encoder import Encoder
from reasoner.reading.decode.lexicon import split_name
from reasoner.reading.decode.options import emptiness, suitability
from reasoner.training.labels import MAX_REACH
from reasoner.training.parsing import Lesson
from reasoner.training.wordings import Asked, Wording

ENOUGH = 200  # wordings with one question each
MAX_CASES, PER_WORDING = 3000, 4
ANSWERING = 0.15  # the F1 from which a route may be what was meant
RECURRING = 3  # questions that a longer route must answer better than any one step does
SHARPNESS = 2  # the power of its F1 that a route's share of a question is
WEIGHT_DECAY, BIAS_DECAY = 0.03, 0.3
NAME_SCALE = 5.0  # brings a cosine to the size of the other terms, for the optimiser
ITERATIONS = 60
Path = tuple[int, ...]


class _Case(NamedTuple):
    vector: Tensor
    topic: int
    scores: dict[Path, float]  # the F1 of each route that leads anywhere


def fit_chooser(
    snapshot: Snapshot,
    types: EntityTypes,
    encoder: Encoder,
    wordings: Sequence[Wording],
    lessons: Sequence[Lesson],
    empty_rate: float,
) -> Chooser | None:
    """None unless most wordings are asked once, and most of their questions take one step."""
    single = [x for w, x in zip(wordings, lessons, strict=True) if len(w.asked) == 1]
    short = sum(len(lesson.labels[0].route.steps) == 1 for lesson in single)
    if short < max(ENOUGH, len(wordings) / 2):
        return None
    scorer = _Scorer(snapshot)
    asked = [
        (lesson, own)
        for wording, lesson in zip(wordings, lessons, strict=True)
        for own in (() if wording.narrowed or wording.given else wording.asked[:PER_WORDING])
    ][-MAX_CASES:]
    longer = scorer.recurring(asked)
    cases = [_Case(lesson.encoded.vector, own.topic, scorer.scores(own, longer)) for lesson, own in asked]
    cases = [case for case in cases if max(case.scores.values(), default=0) >= ANSWERING]
    if len(cases) < ENOUGH:
        return None
    paths = [*((step,) for step in range(types.steps)), *longer]
    scores = np.array([[case.scores.get(path, np.nan) for path in paths] for case in cases])
    firsts = np.array([path[0] for path in paths])
    fits = np.array([types.fit(np.full(len(paths), case.topic), firsts) for case in cases])
    suited = suitability(fits, np.isnan(scores), emptiness(empty_rate))
    names = encoder.vectors([" ".join(dict.fromkeys(split_name(name))) for name in snapshot.relations])
    vectors, named = torch.stack([case.vector for case in cases]), names[[relation_of(p[-1]) for p in paths]]
    weight, bias = _regress(vectors, named, np.log(suited), np.nan_to_num(scores) ** SHARPNESS)
    return Chooser(send(padded(paths, max(map(len, paths))), encoder.device), weight, bias)


def _regress(vectors: Tensor, names: Tensor, offsets: Array, shares: Array) -> tuple[Tensor, Tensor]:
    """A softmax over routes. What the topic rules out is in `offsets`, so the words need not learn it.

    A route's weights shrink towards its name's vector, which is all that an unasked one has.
    """
    device, mean = vectors.device, vectors.mean(dim=0)
    scale = 1 / (vectors - mean).norm(dim=1).mean()
    centred = (vectors - mean) * scale  # (cases, width)
    names = NAME_SCALE * torch.nn.functional.normalize(names - names.mean(dim=0), dim=1)  # (routes, width)
    suited, targets = (send(x, device).float() for x in (offsets, shares / shares.sum(axis=1, keepdims=True)))
    own, bias, likeness = (
        torch.zeros(shape, device=device, requires_grad=True) for shape in (names.shape, len(names), 1)
    )
    optimiser = torch.optim.LBFGS(
        [own, bias, likeness], max_iter=ITERATIONS, history_size=8, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        logits = centred @ (own + likeness * names).T + bias + suited
        total = torch.nn.functional.cross_entropy(logits, targets, reduction="sum")
        total = total + WEIGHT_DECAY * own.square().sum() + BIAS_DECAY * bias.square().sum()
        total.backward()
        return total.detach()

    optimiser.step(loss)
    weight = scale * (own + likeness * names).detach()
    return weight, bias.detach() - weight @ mean


class _Scorer:
    def __init__(self, snapshot: Snapshot) -> None:
        self.graph, self.marks = snapshot.adjacency, new_marks(snapshot.adjacency)

    def scores(self, asked: Asked, longer: Sequence[Path]) -> dict[Path, float]:
        """The F1 of the topic's steps, and of those longer paths that lead anywhere from it."""
        graph, topic, answers = self.graph, asked.topic, set(asked.answers)
        steps, found = set(graph.steps[graph.indptr[topic] : graph.indptr[topic + 1]].tolist()), {}
        for path in (*((step,) for step in steps), *(path for path in longer if path[0] in steps)):
            avoid = topic if len(path) > 1 else NOBODY
            if ends := follow(graph, topic, np.array(path), avoid, self.marks, MAX_REACH)[0].tolist():
                found[path] = 2 * len(answers.intersection(ends)) / (len(ends) + len(answers))
        return found

    def recurring(self, questions: Sequence[tuple[Lesson, Asked]]) -> list[Path]:
        uses: Counter[Path] = Counter()
        for lesson, asked in questions:
            scores = self.scores(asked, [x.route.steps for x in lesson.labels if len(x.route.steps) > 1])
            best = max([ANSWERING, *(score for path, score in scores.items() if len(path) == 1)])
            uses.update(path for path, score in scores.items() if score > best)
        return sorted(path for path, count in uses.items() if count >= RECURRING)
