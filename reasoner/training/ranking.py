"""Fitting the ranker on hidden edges."""

from collections.abc import Sequence

import numpy as np

from kgstore.snapshot import Adjacency, Array, directed, distinct_rows, rows_among
from reasoner.edges.features import RISING, Evidence
from reasoner.edges.ranker import Ranker, base_logit
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import rows_of
from reasoner.progress import Progress
from reasoner.training.boosting import fit_trees

TRAINING_SLOTS = 24_000
TRAINING_DEPTH = 20


def plausible_slots(types: EntityTypes) -> Array:
    """The (source, step) pairs that could hold an edge."""
    sources = [types.plausible(step) for step in range(types.steps)]
    return np.stack(
        [np.concatenate(sources), np.repeat(np.arange(types.steps), list(map(len, sources)))], axis=1
    )


def sample_of(slots: Array, limit: int, rng: np.random.Generator) -> Array:
    return slots[np.sort(rng.choice(len(slots), min(limit, len(slots)), replace=False))]


def fit_ranker(
    rehearsed: Sequence[tuple[Evidence, Array]], plausible: Array, seed: int, progress: Progress
) -> Ranker:
    """Each world comes with its hidden triples, and is asked about the real world's `plausible` slots.

    Slots that lack an edge are sampled apart from the rest, and weighted back to their true share. A few
    implausible ones show that what a question or a file brings up may be nonsense.
    """
    rng, budget = np.random.default_rng(seed), TRAINING_SLOTS // len(rehearsed)
    features, labels, weights, groups = [], [], [], []
    for done, (evidence, hidden) in enumerate(rehearsed):
        entities, steps = len(evidence.graph.indptr) - 1, evidence.types.steps
        truth, lacking = Adjacency.of(hidden, entities), distinct_rows(directed(hidden)[:, :2])
        others = sample_of(plausible, budget // 2, rng)
        odd = distinct_rows(rng.integers([entities, steps], size=(min(budget, len(plausible)) // 8 + 1, 2)))
        samples = (
            (rng.permutation(lacking)[:budget], max(1.0, len(lacking) / budget)),
            (others[~rows_among(others, lacking)], len(plausible) / len(others)),
            (odd[~rows_among(odd, np.concatenate([plausible, lacking]))], len(plausible) / len(odd)),
        )
        for slots, weight in samples:
            for candidates in evidence.candidates(slots, TRAINING_DEPTH):
                features.append(candidates.features)
                labels.append(rows_of(truth, candidates.edges) >= 0)
                weights.append(np.full(len(candidates.edges), weight))
                groups.append(candidates.edges[:, 0])
                progress(0.6 * done / len(rehearsed))
    names = list(rehearsed[0][0].features)
    features.append(np.zeros((1, len(names)), np.float32))  # so that even one edge can be fitted
    table, true = np.concatenate(features), np.append(np.concatenate([*labels, np.zeros(0, bool)]), False)
    stands_for = np.concatenate([*weights, [1.0]])
    base = base_logit(table)
    shift = float(np.log(((stands_for * true).sum() + 0.1) / (stands_for * np.exp(base)).sum()))
    booster = fit_trees(
        table,
        true,
        np.concatenate([*groups, [0]]),
        weights=stands_for,
        start=base + shift,
        names=names,
        categories=["step"],
        rising=RISING,
        seed=seed,
        rounds=100,
    )
    return Ranker(booster, shift)
