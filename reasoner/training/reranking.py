"""Fitting the trees that weigh the path network against ComplEx and the rules, within a slot."""

from dataclasses import dataclass, replace
from typing import Any

import lightgbm
import numpy as np

from kgstore.snapshot import Adjacency, Array, directed, distinct_rows
from reasoner.edges.features import Evidence
from reasoner.edges.network import Weights
from reasoner.edges.ranker import Ranker, Reranker, blended, mixed_logit, shares
from reasoner.graph.walks import ranks_within, rows_of
from reasoner.progress import Progress
from reasoner.training.boosting import is_held_out, repeatable

SLOTS = 16_000
DEPTH = 16
ROUNDS = 150
GAIN = 1.01  # by which the reranker must raise the MRR of held-out edges to be kept
TRUSTS = np.linspace(0.1, 0.9, 9)
WEIGHTS = (1.0, 0.8, 0.6, 0.4)


@dataclass(frozen=True)
class _Table:
    """The candidates of slots that lack an edge, slot after slot."""

    features: Array
    paths: Array
    sources: Array
    slots: Array
    true: Array
    odds: Array  # the ranker's

    def where(self, keep: Array) -> "_Table":
        return _Table(*(column[keep] for column in vars(self).values()))

    def mrr(self, scores: Array) -> float:
        """Among the candidates, with other true ones filtered out."""
        others = ranks_within(self.slots[self.true], scores[self.true])
        return float(np.mean(1 / (1 + ranks_within(self.slots, scores)[self.true] - others)))


def fit_reranker(
    evidence: Evidence, hidden: Array, ranker: Ranker, network: Weights, seed: int, progress: Progress
) -> tuple[Reranker | None, dict[str, float]]:
    """None if it does not help. Also gives the MRR of each way to rank, on edges that its trees never saw."""
    table = _candidates(evidence, hidden, ranker, network, seed, progress.part(0, 0.7))
    held_out = is_held_out(table.sources, seed)  # the ranker's trees did not see these either
    if held_out.all() or not held_out.any():
        return None, {}
    fitting, judging = table.where(~held_out), table.where(held_out)
    trust = float(max(TRUSTS, key=lambda t: fitting.mrr(mixed_logit(fitting.features, fitting.paths, t))))
    start = mixed_logit(fitting.features, fitting.paths, trust)
    lacking = np.bincount(fitting.slots, fitting.true)[fitting.slots]

    def softmax_loss(trees: Array, _: Any) -> tuple[Array, Array]:
        share = shares(start + trees, fitting.slots)
        return lacking * share - fitting.true, lacking * share * (1 - share) + 1e-6

    parameters = {
        "objective": softmax_loss,
        "learning_rate": 0.1,
        "num_leaves": 15,
        "min_sum_hessian_in_leaf": 8,
        "lambda_l2": 20,
        "feature_fraction": 0.6,
        "max_bin": 63,
        "cat_smooth": 30,
    }
    data = lightgbm.Dataset(
        np.hstack([fitting.features, fitting.paths]),
        fitting.true,
        categorical_feature=[evidence.features.index("step")],
    )
    rounds = min(ROUNDS, 20 + int(fitting.true.sum()) // 100)
    reranker = Reranker(network, lightgbm.train(parameters | repeatable(seed), data, rounds), trust)
    first, second = np.log(judging.odds), reranker.logits(judging.features, judging.paths)
    weight = max(WEIGHTS, key=lambda w: judging.mrr(blended(first, second, w)))
    mrr = {
        "ranker": judging.mrr(judging.odds),
        "network": judging.mrr(mixed_logit(judging.features, judging.paths, 0.999)),
        "reranker": judging.mrr(blended(first, second, weight)),
    }
    return (replace(reranker, weight=weight) if mrr["reranker"] > GAIN * mrr["ranker"] else None), mrr


def _candidates(
    evidence: Evidence, hidden: Array, ranker: Ranker, network: Weights, seed: int, progress: Progress
) -> _Table:
    truth = Adjacency.of(hidden, len(evidence.graph.indptr) - 1)
    slots = np.random.default_rng(seed).permutation(distinct_rows(directed(hidden)[:, :2]))[:SLOTS]
    parts, done = [], 0
    for found in evidence.candidates(slots, DEPTH, network=network):
        true = rows_of(truth, found.edges) >= 0
        places = (found.edges[:, 0], done + found.slots)
        parts.append((found.features, found.paths, *places, true, ranker.odds(found)))
        done += int(found.slots.max(initial=0)) + 1
        progress(done / len(slots))
    table = _Table(*map(np.concatenate, zip(*parts, strict=True)))
    return table.where(np.bincount(table.slots, table.true)[table.slots] > 0)
