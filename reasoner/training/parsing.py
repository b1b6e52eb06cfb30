"""Fitting the parser on the marginal likelihood of each wording's candidate routes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from kgstore.snapshot import Array, reverse_of
from reasoner.device import mixed_precision, send
from reasoner.graph.entity_types import EntityTypes
from reasoner.progress import Progress
from reasoner.reading.decode.encoder import Encoded
from reasoner.reading.decode.parser import Parser
from reasoner.training.labels import Label

BATCH = 64
LEARNING_RATE = 3e-3
MAX_STEPS = 1500
WARM_UP = 0.25  # the share of training that uses only wordings whose answers leave no doubt
ABSENT = -3.0  # nats against a first step that the topic lacks, much as in reading a question
VARIED = 0.6  # how often a lesson is shown as one of its variants
CLEAR = 5.0  # nats between such a wording's best route and its next


@dataclass(frozen=True)
class Lesson:
    """A wording and the routes that it may mean."""

    encoded: Encoded
    labels: Sequence[Label]
    variants: Sequence[Encoded] = ()
    starts: Sequence[int] = ()  # the steps that its topics have, where those are few


def clear(labels: Sequence[Label]) -> bool:
    return len(labels) == 1 or labels[0].likelihood - labels[1].likelihood > CLEAR


def allowed_tokens(types: EntityTypes, lessons: Sequence[Lesson]) -> Tensor:
    """(steps + 1, tokens): a step may follow another if some entity joins them, or a label says so."""
    steps = types.steps
    follows = np.zeros((steps + 1, steps + len(types.labels) + 2), bool)
    follows[:steps, :steps] = types.shared[reverse_of(np.arange(steps)), :steps] > 0
    follows[:steps, steps] = follows[steps, :steps] = follows[steps, -1] = True
    for step in range(steps):
        follows[step, [steps + 1 + label for label in types.narrowing_labels(step)]] = True
    for lesson in lessons:
        for label in lesson.labels:
            follows[list(label.route.steps[:-1]), list(label.route.steps[1:])] = True
    return torch.from_numpy(follows)


def joint_likelihoods(parser: Parser, lessons: Sequence[Lesson]) -> Tensor:
    """(lessons, candidates): log p(route | wording) + log p(answers | route), the best of the latter at 0."""
    rows = [(i, j, label) for i, lesson in enumerate(lessons) for j, label in enumerate(lesson.labels)]
    device = parser.names.device
    owners, places = send([row[:2] for row in rows], device).T
    fit = send([label.likelihood - lessons[i].labels[0].likelihood for i, _, label in rows], device)
    # The words need not rule out what the topic does, which leaves more to learn the rest from.
    starts = np.zeros((len(lessons), parser.steps), np.float32)
    for row, lesson in zip(starts, lessons, strict=True):
        if lesson.starts:
            row[:], row[lesson.starts] = ABSENT, 0
    routes = [label.route for *_, label in rows]
    with mixed_precision(device):
        memory = parser.read([lesson.encoded for lesson in lessons])
        scores = parser.log_probabilities(memory, owners, routes, send(starts, device)) + fit.float()
    table = torch.full((len(lessons), max(len(lesson.labels) for lesson in lessons)), -1e4, device=device)
    return table.index_put((owners, places), scores)


def path_loss(parser: Parser, lessons: Sequence[Lesson]) -> Tensor:
    return -joint_likelihoods(parser, lessons).logsumexp(dim=1).mean()


class Syllabus:
    """Batches that mix labelled and generated wordings, the labelled ones by how many there are."""

    def __init__(
        self, labelled: Sequence[Lesson], generated: Sequence[Lesson], rng: np.random.Generator
    ) -> None:
        self.lessons, self.rng = [*labelled, *generated], rng
        share = min(0.8, len(labelled) / (len(labelled) + 0.15 * len(generated)))
        weights = [share / max(len(labelled), 1)] * len(labelled) + [(1 - share) / len(generated)] * len(
            generated
        )
        self.weights, self.sizes = np.array(weights), np.array([len(x.encoded.states) for x in self.lessons])
        self.steps = int(
            np.clip((25 * len(labelled) + (12 - 6 * share) * len(generated)) / BATCH, 150, MAX_STEPS)
        )
        self._clear = np.array([clear(lesson.labels) for lesson in self.lessons])
        self._waiting: list[Array] = []

    def batch(self, *, warming: bool = False) -> list[Lesson]:
        """Warming up first lets the words choose among routes that a few answers cannot tell apart."""
        if not self._waiting:  # wordings of like length share a batch, to spare padding
            weights = self.weights * self._clear if warming else self.weights
            drawn = self.rng.choice(len(self.lessons), 4 * BATCH, p=weights / weights.sum())
            noisy = self.sizes[drawn] + 3 * self.rng.standard_normal(len(drawn))
            self._waiting = list(self.rng.permutation(drawn[np.argsort(noisy)].reshape(4, BATCH)))
        return [self._varied(self.lessons[i]) for i in self._waiting.pop()]

    def _varied(self, lesson: Lesson) -> Lesson:
        if not lesson.variants or (draw := self.rng.random()) >= VARIED:
            return lesson
        return replace(lesson, encoded=lesson.variants[int(draw / VARIED * len(lesson.variants))])


def fit_parser(parser: Parser, syllabus: Syllabus, progress: Progress) -> None:
    optimiser = torch.optim.AdamW(parser.parameters(), LEARNING_RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, syllabus.steps, pct_start=0.1)
    parser.train()
    for step in range(syllabus.steps):
        optimiser.zero_grad()
        path_loss(parser, syllabus.batch(warming=step < WARM_UP * syllabus.steps)).backward()
        torch.nn.utils.clip_grad_norm_(parser.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        progress(step / syllabus.steps)
    parser.eval()


@torch.no_grad()
def settle_labels(parser: Parser, lessons: Sequence[Lesson]) -> list[tuple[Label, float]]:
    """Each wording's likeliest label given both its words and its answers, and the probability of that."""
    settled = []
    for start in range(0, len(lessons), 256):
        chunk = lessons[start : start + 256]
        chances, places = joint_likelihoods(parser, chunk).softmax(dim=1).max(dim=1)
        settled += [
            (x.labels[j], p) for x, j, p in zip(chunk, places.tolist(), chances.tolist(), strict=True)
        ]
    return settled
