"""Gradient-boosted trees over a slot's candidates."""

from dataclasses import dataclass

import numpy as np
from lightgbm import Booster

from kgstore.snapshot import Adjacency, Array, directed, distinct_rows, stored
from reasoner.edges.features import SHALLOW, Candidates, Evidence
from reasoner.edges.index import OPENMP_CLASHES
from reasoner.edges.network import UNLIKELY, Weights
from reasoner.graph.walks import rows_of

MAX_LOGIT = 12.0


def base_logit(features: Array) -> Array:
    """The trees correct ComplEx, which keeps a ranking free of ties and sound where data is scarce."""
    return features[:, 0].astype(np.float64)


def tree_logits(booster: Booster, features: Array) -> Array:
    threads = 1 if OPENMP_CLASHES else 0  # 0 leaves it to OpenMP
    return np.asarray(booster.predict(features, raw_score=True, num_threads=threads))


def shares(logits: Array, slots: Array) -> Array:
    """The softmax within each slot. `slots` is sorted."""
    starts = np.flatnonzero(first := np.diff(slots, prepend=-1) != 0)
    places = np.cumsum(first) - 1
    weights = np.exp(logits - np.maximum.reduceat(logits, starts)[places])
    return weights / np.add.reduceat(weights, starts)[places]


def agreed(odds: Array) -> Array:
    """One figure from the (edges, 2) odds at both ends: the mean of their roots, squared.

    The higher end alone would add up the noise of both. Their geometric mean would let a hub's slot, which
    cannot tell its many candidates apart, overrule the other end.
    """
    return np.sqrt(odds).mean(axis=1) ** 2


def blended(first: Array, second: Array, weight: float) -> Array:
    """The ranker's logits and the reranker's, with that much `weight` on the reranker."""
    return (1 - weight) * first + weight * second


def mixed_logit(features: Array, paths: Array, trust: float) -> Array:
    """The path network's log share and ComplEx's, with that much `trust` in the first."""
    return trust * paths[:, 0] + (1 - trust) * np.maximum(base_logit(features), 2 * UNLIKELY)


@dataclass(frozen=True)
class Reranker:
    """Which of its candidates a slot lacks, given that it lacks one."""

    network: Weights
    booster: Booster
    trust: float
    weight: float = 1.0

    def logits(self, features: Array, paths: Array) -> Array:
        trees = tree_logits(self.booster, np.hstack([features, paths]))
        return trees + mixed_logit(features, paths, self.trust)


@dataclass(frozen=True)
class Ranker:
    """The odds that a candidate was hidden in rehearsal. A reranker shares each slot's total out anew."""

    booster: Booster
    offset: float  # on the logit, from the share of edges that rehearsal hid to the share that is missing
    reranker: Reranker | None = None

    @property
    def network(self) -> Weights | None:
        return self.reranker.network if self.reranker else None

    def odds(self, candidates: Candidates) -> Array:
        features, slots = candidates.features, candidates.slots
        if not len(features):
            return np.zeros(0)
        logits = tree_logits(self.booster, features) + base_logit(features) + self.offset
        odds = np.exp(np.minimum(logits, MAX_LOGIT))
        if self.reranker is None or candidates.paths is None:
            return odds
        logits = blended(logits, self.reranker.logits(features, candidates.paths), self.reranker.weight)
        return np.bincount(slots, odds)[slots] * shares(logits, slots)

    def from_one_end(self, evidence: Evidence, edges: Array) -> tuple[Array, Array]:
        """The odds of any (source, step, target), as the source's slot sees them, and their best rules."""
        triples = distinct_rows(stored(edges))
        wanted = Adjacency.of(triples, len(evidence.graph.indptr) - 1)
        odds, rules = np.zeros((len(triples), 2)), np.full((len(triples), 2), -1, np.int32)
        for found in evidence.candidates(distinct_rows(edges[:, :2]), SHALLOW, wanted, self.network):
            own = (rows := rows_of(wanted, found.edges)) >= 0
            at = rows[own], found.edges[own, 1] & 1
            odds[at], rules[at] = self.odds(found)[own], found.rule[own]
        at = rows_of(wanted, edges), edges[:, 1] & 1
        return odds[at], rules[at]

    def from_both_ends(self, evidence: Evidence, triples: Array) -> tuple[Array, Array]:
        """The odds of any triples, and their best rules."""
        odds, rules = (column.reshape(2, -1).T for column in self.from_one_end(evidence, directed(triples)))
        return agreed(odds), rules[np.arange(len(triples)), np.where(rules >= 0, odds, -1).argmax(axis=1)]
