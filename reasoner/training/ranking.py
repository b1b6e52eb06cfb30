"""Fitting the ranker on hidden edges, and running it over the slots that may lack an edge."""

from collections.abc import Sequence

import numpy as np

from kgstore.snapshot import Adjacency, Array, directed, distinct_rows, rows_among, stored
from reasoner.edges.features import RISING, SHALLOW, Evidence
from reasoner.edges.ranker import Ranker, base_logit
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import ranks_within, rows_of
from reasoner.progress import Progress
from reasoner.training.boosting import fit_trees
from reasoner.training.simulation import Priors, lookup

TRAINING_SLOTS = 24_000
TRAINING_DEPTH = 20
MAX_SLOTS = 300_000  # scored ahead of time; any other is scored when a question reaches it
MAX_RERANKED = 40_000  # the same, where the path network has to see each
KEPT = 8  # per slot, beside any that is likely
FLOOR = 0.002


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


def likeliest_slots(
    evidence: Evidence, model: Ranker, slots: Array, progress: Progress
) -> tuple[Array, float]:
    """Those that are worth the path network's time ahead of a question, and the best odds in any other."""
    if model.reranker is None or len(slots) <= MAX_RERANKED:
        return slots, 0.0
    found, best = [], []
    for candidates in evidence.candidates(slots, SHALLOW // 2):
        odds = model.odds(candidates)
        first = ranks_within(candidates.slots, odds) == 0
        found.append(candidates.edges[first, :2])
        best.append(odds[first])
        progress(sum(map(len, found)) / len(slots))
    odds = np.concatenate(best)
    order = np.argsort(-odds, kind="stable")
    return np.concatenate(found)[order[:MAX_RERANKED]], float(odds[order[MAX_RERANKED:]].max(initial=0))


def score_slots(evidence: Evidence, model: Ranker, slots: Array, progress: Progress) -> Priors:
    edges, scores, rules = [np.zeros((0, 3), np.int64)], [np.zeros(0)], [np.zeros(0, np.int32)]
    done = 0
    for candidates in evidence.candidates(slots, SHALLOW, network=model.network):
        odds = model.odds(candidates)
        probability = odds / (1 + odds)
        ranks = ranks_within(candidates.edges[:, 0], probability)
        keep = (probability > 0.2) | ((ranks < KEPT) & (probability > FLOOR)) | (ranks == 0)
        edges.append(candidates.edges[keep])
        scores.append(probability[keep])
        rules.append(candidates.rule[keep])
        done += int((ranks == 0).sum())
        progress(done / len(slots))
    rows, score, rule = np.concatenate(edges), np.concatenate(scores), np.concatenate(rules)
    triples = distinct_rows(stored(rows))
    at = lookup(stored(rows), triples, len(evidence.graph.indptr) - 1)
    sides, best = np.zeros((len(triples), 2), np.float32), np.full(len(triples), -1, np.int32)
    sides[at, rows[:, 1] & 1] = score
    rising = np.flatnonzero(rule >= 0)[np.argsort(score[rule >= 0], kind="stable")]
    best[at[rising]] = rule[rising]  # the last to be written is that of the end which thinks better of it
    return Priors(triples, sides, best)
