"""Filtered ranks of true triples."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from kgstore.errors import InputError
from kgstore.graph import Triple
from kgstore.snapshot import Adjacency, directed
from reasoner.edges.scorer import EdgeScorer
from reasoner.results import RankMetrics

DEPTH = 100  # candidates from each source that the scorer ranks
SCORED_AT_ONCE = 20_000_000  # pairs of slot and entity


def rank_metrics(
    scorer: EdgeScorer,
    triples: Collection[Triple],
    *,
    filters: Collection[Triple] = (),
    tails_only: bool = False,
) -> RankMetrics:
    """Other true ends are filtered out, and every tie counts against the model.

    The ranker's candidates come first, and then every other entity by its ComplEx score. A triple
    with an entity or relation that the model lacks has a reciprocal rank of 0.
    """
    if not triples:
        raise InputError("There are no triples to evaluate.")
    snapshot, embeddings = scorer.model.snapshot, scorer.model.embeddings
    tested = snapshot.numbered(sorted(triples))
    true = Adjacency.of(
        np.concatenate([snapshot.triples, tested, snapshot.numbered(filters)]), len(snapshot.nodes)
    )
    asked: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for source, step, target in directed(tested)[: len(tested) * (2 - tails_only)].tolist():
        asked[step][source].append(target)
    ranks, chunk = [], max(1, SCORED_AT_ONCE // len(snapshot.nodes))
    for step, slots in asked.items():
        for start in range(0, len(slots), chunk):
            sources = np.array(list(slots)[start : start + chunk])
            ranked = scorer.ranks(sources, step, DEPTH)
            table = embeddings.queries(sources, np.full(len(sources), step)) @ embeddings.entities.T
            for source, row in zip(sources.tolist(), table, strict=True):
                scores = row.astype(float) - row.max() - 1  # below every probability
                scores[list(ranked[source])] = list(ranked[source].values())
                scores[snapshot.adjacency.targets[snapshot.adjacency.span(source, step)]] = 1
                right = scores[slots[source]]
                scores[true.targets[true.span(source, step)]] = -np.inf
                ranks += [1 + int(np.count_nonzero(scores >= score)) for score in right]
    found, count = np.array(ranks, float), len(triples) * (2 - tails_only)
    mrr, first, ten = (float(values.sum() / count) for values in (1 / found, found <= 1, found <= 10))
    return RankMetrics(mrr, first, ten, len(triples))
