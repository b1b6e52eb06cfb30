"""Fitting the ranker on hidden edges, and running it over the slots that may lack an edge."""

from collections.abc import Sequence

import numpy as np

from kgstore.snapshot import Adjacency, Array, directed, distinct_rows, rows_among, stored
from reasoner.edges import ranker
from reasoner.edges.ranker import SHALLOW, Evidence, Ranker, base_logit
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import as_edges, ranks_within, rows_of
from reasoner.progress import Progress
from reasoner.training.boosting import fit_trees
from reasoner.training.simulation import Priors, lookup

TRAINING_SLOTS = 24_000
TRAINING_DEPTH = 20
MAX_SLOTS = 300_000  # scored ahead of time; any other is scored when a question reaches it
KEPT = 8  # per slot, beside any that is likely
FLOOR = 0.002


def plausible_slots(types: EntityTypes, limit: int, rng: np.random.Generator) -> tuple[Array, float]:
    """A sample of the (source, step) pairs that could hold an edge, and the share of them that it is."""
    parts, total = [], 0
    for step in range(types.steps):
        sources = types.plausible(step)
        parts.append(np.stack([sources, np.full(len(sources), step)], axis=1).astype(np.int32))
        total += len(sources)
    slots = np.concatenate(parts)
    chosen = np.sort(rng.choice(total, min(limit, total), replace=False))
    return slots[chosen].astype(np.int64), len(chosen) / max(total, 1)


def fit_ranker(
    rehearsed: Sequence[Evidence], triples: Array, truth: Adjacency, seed: int, progress: Progress
) -> Ranker:
    """Slots that lack an edge are sampled apart from the rest, and weighted back to their true share."""
    rng, budget = np.random.default_rng(seed), TRAINING_SLOTS // len(rehearsed)
    features, labels, weights, groups = [], [], [], []
    for done, evidence in enumerate(rehearsed):
        hidden = directed(triples[rows_of(evidence.graph, as_edges(triples)) < 0])
        lacking = distinct_rows(hidden[:, :2])
        others, share = plausible_slots(evidence.types, budget // 2, rng)
        samples = (
            (rng.permutation(lacking)[:budget], max(1.0, len(lacking) / budget)),
            (others[~rows_among(others, lacking)], 1 / max(share, 1e-9)),
        )
        for slots, weight in samples:
            for candidates in evidence.candidates(slots, TRAINING_DEPTH):
                features.append(candidates.features)
                labels.append(ranker.labels(candidates, truth))
                weights.append(np.full(len(candidates.edges), weight))
                groups.append(candidates.edges[:, 0])
                progress(0.6 * done / len(rehearsed))
    names = list(rehearsed[0].features)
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
        rising=ranker.RISING,
        seed=seed,
        rounds=100,
    )
    return Ranker(booster, shift)


def score_slots(evidence: Evidence, model: Ranker, slots: Array, progress: Progress) -> Priors:
    edges, scores, rules = [np.zeros((0, 3), np.int64)], [np.zeros(0)], [np.zeros(0, np.int32)]
    done = 0
    for candidates in evidence.candidates(slots, SHALLOW):
        probability = model.probabilities(candidates.features)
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
    best[at[rule >= 0]] = rule[rule >= 0]
    return Priors(triples, sides, best)
