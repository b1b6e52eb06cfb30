"""Training from end to end: language, then edges, then the stages that refine and select."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from kgstore.bulk import collector_paused
from kgstore.errors import InputError
from kgstore.files.questions import Question
from kgstore.graph import Graph, Triple
from kgstore.snapshot import Array, Snapshot
from reasoner.binet import BiNet
from reasoner.config import Learning
from reasoner.device import choose_device
from reasoner.edges.index import index_type
from reasoner.edges.knowledge import Knowledge
from reasoner.edges.scorer import EdgeScorer
from reasoner.evaluation import answer_metrics
from reasoner.graph.entity_types import EntityTypes
from reasoner.model import Model, pack
from reasoner.parts import Map, in_turn
from reasoner.progress import SILENT, Progress
from reasoner.search.memory import AnswerMemory
from reasoner.search.stages import Stages
from reasoner.training.boosting import scatter
from reasoner.training.edges import Completed, EdgeModel, fit_edges
from reasoner.training.embeddings import Shape
from reasoner.training.language import ParserFit, learn_wordings
from reasoner.training.stages import ENOUGH, fit_stages

HELD_OUT, MAX_HELD_OUT = 0.35, 6000  # examples that are kept from the edge model until the stages are fitted
DEV, MAX_DEV = 0.3, 3000  # the share of those that judges the stages, where no dev questions are given
DEV_METRICS = ("hits_at_1", "exact_set", "f1", "count", "declined")


def train(
    snapshot: Snapshot,
    questions: Sequence[Question],
    *,
    dev: Sequence[Question] = (),
    graph: Graph | None = None,
    learning: Learning = Learning(),  # noqa: B008 (frozen)
    closed: Collection[str] = (),
    rejected: Collection[Triple] = (),
    seed: int = 0,
    device: str = "auto",
    progress: Progress = SILENT,
    map_parts: Map = in_turn,
) -> Model:
    if len(snapshot.triples) < 2:
        raise InputError("The graph has too few edges to train on. Load one with `reasoner load FILE`.")
    if unknown := sorted({*closed, *learning.synonyms} - set(snapshot.relations)):
        raise InputError(f"The configuration names the relation {unknown[0]!r}, which the graph lacks.")
    if not 0 <= seed < 2**31:
        raise InputError(f"The seed must be from 0 to {2**31 - 1:,}.")
    where, rng, clock = choose_device(device), np.random.default_rng(seed), _Clock(progress)
    torch.manual_seed(seed)
    progress, types = Progress(clock), EntityTypes(snapshot, snapshot.triples)
    shape = Shape(len(snapshot.nodes), len(snapshot.steps), where, seed, map_parts)
    language = 0.3 if len(snapshot.triples) > 20_000 else 0.6
    part = progress.part(0, language, "Learning wordings")
    parsing = learn_wordings(snapshot, types, graph or snapshot, questions, learning, where, rng, part)
    held_out = _held_out(parsing, questions, seed)
    edges = fit_edges(
        snapshot, types, parsing, held_out, closed, rejected, shape, rng, progress.part(language, 0.93)
    )

    part = progress.part(0.93, 1, "Fitting refinement and selection")
    stages = Stages(edges.embeddings, where)
    blind = _model(snapshot, parsing, questions, edges, edges.blind, ~held_out, stages)
    kept = [questions[i] for i in rng.permutation(parsing.examples.origins[held_out])]
    split = 0 if dev else int(DEV * len(kept))
    dev = [dev[i] for i in rng.permutation(len(dev))[:MAX_DEV]] or kept[:split]
    knowledge = Knowledge(closed=frozenset(closed), rejected=frozenset(rejected))
    unrefined = BiNet(EdgeScorer(blind, knowledge, device), device)
    with collector_paused():
        cases, dev_cases = (unrefined.cases(group) for group in (kept[split:], dev))
    stages = fit_stages(stages, unrefined.shortlister, cases, dev_cases, parsing.language.max_hops, rng, part)
    metrics = None
    if dev:
        refined = _model(snapshot, parsing, questions, edges, edges.blind, ~held_out, stages)
        results = BiNet(EdgeScorer(refined, knowledge, device), device).ask_many(snapshot, dev)
        judged = answer_metrics(results, dev)
        metrics = {name: getattr(judged, name) for name in DEV_METRICS}

    model = _model(snapshot, parsing, questions, edges, edges.full, np.ones_like(held_out), stages)
    progress(1)
    noise, used = edges.noise, int(parsing.trusted.sum())
    model.summary.update(
        edges.summary,
        entities=len(snapshot.nodes),
        relations=len(snapshot.relations),
        edges=len(snapshot.triples),
        questions=parsing.linked,
        skipped_questions=len(questions) - parsing.linked,
        seed=seed,
        device=where.type,
        index=index_type(types, where.type),
        dev=metrics,
        seconds=clock.seconds(),
        stages={"joint": bool(edges.parser), "refine": bool(stages.refiner), "select": bool(stages.selector)},
        answers=noise
        and {
            "used": used,
            "left_out": parsing.examples.size - used,
            "missing_share": noise.missing_share,
            "lost_rate": noise.lost_rate,
            "wrong_rate": noise.wrong_rate,
        },
    )
    return model


def _held_out(parsing: ParserFit, questions: Sequence[Question], seed: int) -> Array:
    """Which examples the later stages get. A correction is never among them, so it always counts."""
    examples = parsing.examples
    if (1 - DEV) * HELD_OUT * examples.size < ENOUGH:
        return np.zeros(examples.size, bool)
    share = min(HELD_OUT, MAX_HELD_OUT / examples.size)
    corrected = np.array([questions[i].taught for i in examples.origins], bool)
    return (scatter(examples.origins, 10_000, seed) < 10_000 * share) & ~corrected


def _model(
    snapshot: Snapshot,
    parsing: ParserFit,
    questions: Sequence[Question],
    edges: EdgeModel,
    world: Completed,
    seen: Array,
    stages: Stages,
) -> Model:
    belief = np.where(parsing.trusted, 0.97 - 2 * (edges.noise.wrong_rate if edges.noise else 0), 0.6).clip(
        min=0.3
    )
    belief[[questions[i].taught for i in parsing.examples.origins]] = 0.98
    modules = {
        "parser": edges.parser or parsing.parser,
        "refiner": stages.refiner,
        "selector": stages.selector,
    }
    return pack(
        snapshot,
        parsing.language,
        world.proposals,
        AnswerMemory.of(world.graph, parsing.examples.where(seen), belief[seen]),
        edges.embeddings,
        edges.rules,
        edges.ranker,
        edges.shortfall,
        edges.base,
        edges.scored,
        modules,
    )


class _Clock:
    """Passes progress on, and adds up the time of each stage."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._stage, self._since = progress, "", time.perf_counter()
        self._spent: dict[str, float] = defaultdict(float)

    def __call__(self, stage: str, done: float) -> None:
        now = time.perf_counter()
        self._spent[self._stage] += now - self._since
        self._stage, self._since = stage or self._stage, now
        replace(self._progress, stage=self._stage)(done)

    def seconds(self) -> dict[str, Any]:
        return {stage: round(spent, 1) for stage, spent in self._spent.items() if stage}
