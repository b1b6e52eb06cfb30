"""Choosing ComplEx's rank, regularisation and epochs on hidden edges, and fitting it to each world."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from kgstore.snapshot import Adjacency, Array, directed, rows_among
from reasoner.edges.complex import Embeddings
from reasoner.progress import Progress
from reasoner.training.embeddings import Recipe, Shape, Trainer

PROBE_RANK = 64
MAX_RANK = 384
LEARNABLE = 0.15  # below this MRR, embeddings add too little for a search to be worth its time
MAX_EPOCHS = 24
MAX_WORK = 2.6e9  # rows x epochs x rank in one fit: a few minutes on two cores
ROWS_PER_EDGE = 24  # that a rank must be affordable for: both directions, in 12 epochs
MAX_PARAMETERS = 2.5e8
REGULARISATION = 0.05  # where the search starts; Lacroix et al. found it best on FB15k-237
SMALL, DENSE = 25_000, 10  # edges in all, and per entity; with fewer of both, a high rank only memorises
HOPELESS_AFTER = 6  # epochs
DENSE_WORK, SPARSE_WORK = 1.4e9, 2e8  # beside the path network; a sparse graph gains little from more
ASSISTED_RANK = 256
RESUMED_EPOCHS = 3
ENOUGH_EDGES = 500  # held out, for their MRR to tell two fits apart


class Validation:
    """Filtered MRR on a sample of held-out edges."""

    def __init__(self, held_out: Array, known: Array, shape: Shape) -> None:
        rows, self.device = directed(held_out), shape.device
        size = int(np.clip(6e7 // shape.entities, 256, 4000))
        self.rows = np.random.default_rng(shape.seed).permutation(rows)[:size]
        graph = Adjacency.of(np.concatenate([held_out, known]), shape.entities)
        self.filters = [graph.targets[graph.span(source, step)] for source, step, _ in self.rows]

    def mrr(self, embeddings: Embeddings) -> float:
        entities = torch.from_numpy(embeddings.entities).to(self.device)
        chunk, ranks = max(1, 20_000_000 // len(entities)), []
        for i in range(0, len(self.rows), chunk):
            rows, filters = self.rows[i : i + chunk], self.filters[i : i + chunk]
            queries = torch.from_numpy(embeddings.queries(rows[:, 0], rows[:, 1])).to(self.device)
            scores = queries @ entities.T  # (chunk, entities)
            right = scores[np.arange(len(rows)), rows[:, 2]]
            scores[np.repeat(np.arange(len(rows)), list(map(len, filters))), np.concatenate(filters)] = -1e30
            ranks.append(1 + (scores >= right[:, None]).sum(dim=1))
        return float((1 / torch.cat(ranks)).mean()) if ranks else 0.0


def unjoined(held_out: Array, known: Array) -> Array:
    """The held-out edges whose ends no known edge joins, if there are enough.

    Rules of one step find the others. Judging by them would favour embeddings that only memorise.
    """
    apart = ~rows_among(held_out[:, ::2], directed(known)[:, ::2])
    return held_out[apart] if apart.sum() >= ENOUGH_EDGES else held_out


class _Attempt(NamedTuple):
    mrr: float
    recipe: Recipe
    embeddings: Embeddings
    trainer: Trainer


def fit_embeddings(
    worlds: Sequence[Array], validation: Validation, shape: Shape, effort: float, progress: Progress
) -> tuple[Recipe, list[Embeddings]]:
    """The recipe is chosen on the first world's triples. The last world is the real one.

    `effort` is the share of MAX_WORK that a higher rank may take. At 0 only the epochs are chosen.
    """
    first, *others = worlds
    _, recipe, best, trainer = _choose(first, validation, shape, effort, progress.part(0, 0.7))
    # The real world takes up the first one's fit if it has all of that one's edges, and few more.
    resume = len(first) > 0.95 * len(others[-1]) and rows_among(first, others[-1]).all()
    fitted = [best]
    for triples in reversed(others):
        if resume and len(fitted) == 1:
            trainer.turn_to(triples)
            epochs = max(2, recipe.epochs // 3)
        else:
            trainer, epochs = Trainer(triples, shape, recipe), recipe.epochs
        for epoch in range(epochs):
            trainer.epoch()
            progress(0.7 + 0.3 * (len(fitted) - 1 + epoch / epochs) / len(others))
        fitted.insert(1, trainer.embeddings())
    return recipe, fitted


def fit_assisted_embeddings(
    rehearsed: Array, real: Array, validation: Validation, shape: Shape, progress: Progress
) -> tuple[Recipe, list[Embeddings]]:
    """Beside the path network, which takes the time that a search for the recipe would."""
    rank, work = _probe_rank(shape), SPARSE_WORK
    if is_dense(real, shape):
        most = min(ASSISTED_RANK, _affordable_rank(rehearsed, shape, DENSE_WORK))
        rank, work = max(rank, int(most) // 32 * 32), DENSE_WORK
    recipe = Recipe(rank, REGULARISATION, _affordable(rehearsed, rank, work))
    best = _attempt(rehearsed, validation, shape, recipe, progress.part(0, 0.85), gives_up=True)
    best.trainer.turn_to(real)
    for epoch in range(RESUMED_EPOCHS):
        best.trainer.epoch()
        progress(0.85 + 0.15 * epoch / RESUMED_EPOCHS)
    return best.recipe, [best.embeddings, best.trainer.embeddings()]


def is_dense(triples: Array, shape: Shape) -> bool:
    return len(triples) >= DENSE * shape.entities


def _affordable_rank(triples: Array, shape: Shape, work: float) -> float:
    return min(work / (ROWS_PER_EDGE * len(triples)), MAX_PARAMETERS / (4 * shape.entities))


def _probe_rank(shape: Shape) -> int:
    return int(min(PROBE_RANK, max(16, MAX_PARAMETERS / (8 * shape.entities))))


def _affordable(triples: Array, rank: int, work: float) -> int:
    return int(np.clip(work / (2 * len(triples) * rank), 2, MAX_EPOCHS))


def _attempt(
    triples: Array,
    validation: Validation,
    shape: Shape,
    recipe: Recipe,
    progress: Progress,
    *,
    gives_up: bool,
) -> _Attempt:
    """The best of the epochs, up to the recipe's."""
    trainer, best, stale = Trainer(triples, shape, recipe), None, 0
    for epoch in range(2, recipe.epochs + 1, 2):
        trainer.epoch()
        trainer.epoch()
        progress(epoch / recipe.epochs)
        score = validation.mrr(embeddings := trainer.embeddings())
        stale = stale + 1 if best and score <= best.mrr + 0.002 else 0
        if not best or score > best.mrr:
            best = _Attempt(score, replace(recipe, epochs=epoch), embeddings, trainer)
        hopeless = gives_up and epoch >= HOPELESS_AFTER and best.mrr < LEARNABLE
        if hopeless or stale == (1 if recipe.rank <= PROBE_RANK else 2):
            break
    assert best is not None
    return best


def _choose(
    triples: Array, validation: Validation, shape: Shape, effort: float, progress: Progress
) -> _Attempt:
    """Search regularisation at a low rank, then try a high one."""

    def attempt(recipe: Recipe, part: Progress) -> _Attempt:
        return _attempt(triples, validation, shape, recipe, part, gives_up=effort < 1)

    rank = _probe_rank(shape)
    probe = Recipe(
        rank, REGULARISATION, _affordable(triples, rank, (0.09 if effort == 1 else 0.03) * MAX_WORK)
    )
    best = attempt(probe, progress.part(0, 0.15))
    if not effort or probe.epochs < 4 or best.mrr < LEARNABLE:
        return best
    for start, weights in ((0.15, (0.015, 0.005)), (0.3, (0.1, 0.2))):
        for weight in weights if best.recipe.regularisation == probe.regularisation else ():
            tried = attempt(replace(probe, regularisation=weight), progress.part(start, start + 0.15))
            if tried.mrr <= best.mrr + 0.004:  # a few epochs at a low rank flatter a weak regulariser
                break
            best = tried
    most = min(MAX_RANK, _affordable_rank(triples, shape, effort * MAX_WORK))
    is_scant = len(triples) < SMALL and not is_dense(triples, shape)
    if (rank := int(most) // 64 * 64) > PROBE_RANK and not is_scant:
        recipe = Recipe(rank, best.recipe.regularisation, _affordable(triples, rank, effort * MAX_WORK))
        large = attempt(recipe, progress.part(0.45, 1))
        best = large if large.mrr > best.mrr + 0.002 else best
    return best
