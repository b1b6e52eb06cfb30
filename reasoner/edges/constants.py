"""Rules with constants: citizens of Spain tend to speak Spanish.

A trait is a step and its target, such as (citizen_of, Spain). Paths cannot say this, as they skip hubs.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgstore.snapshot import Adjacency, Array
from reasoner.graph.walks import kernel

TRAITS = 2048  # the commonest, so that the table of all pairs stays small
LEAST = 3  # entities that must share a trait
PSEUDO_COUNT = 5
FEATURES = ("best_constant", "mean_constant", "reverse_best_constant", "reverse_mean_constant")


class Constants(NamedTuple):
    keys: Array  # (traits,) sorted `step * entities + target`
    indptr: Array  # (entities + 1,) into `traits`
    traits: Array
    confidence: Array  # (traits, traits) the share of the column's holders that have the row's trait too

    @classmethod
    def of(cls, graph: Adjacency) -> "Constants":
        entities = len(graph.indptr) - 1
        keys, columns, counts = np.unique(
            graph.steps.astype(np.int64) * entities + graph.targets, return_inverse=True, return_counts=True
        )
        common = np.sort(np.argsort(-counts, kind="stable")[: min(TRAITS, int((counts >= LEAST).sum()))])
        holds = sparse.csr_array(
            (np.ones(len(columns), np.float32), columns, graph.indptr), (entities, len(keys))
        )
        holds = holds[:, common]
        together = (holds.T @ holds).toarray(order="C")
        np.fill_diagonal(together, 0)
        together /= counts[common] + PSEUDO_COUNT
        return cls(keys[common], holds.indptr, holds.indices, together)

    def features(self, edges: Array) -> Array:
        """(edges, FEATURES), for (source, step, target) rows."""
        sources, steps, targets = edges.T
        return np.hstack(
            [_support(self, sources, steps, targets), _support(self, targets, steps ^ 1, sources)]
        )


@kernel
def _support(rules: Constants, sources: Array, steps: Array, targets: Array) -> Array:
    """The best and the mean confidence with which each source's traits predict the new one."""
    found, entities = np.zeros((len(sources), 2), np.float32), len(rules.indptr) - 1
    for i, source in enumerate(sources):
        key = steps[i] * entities + targets[i]
        row = np.searchsorted(rules.keys, key)
        own = rules.traits[rules.indptr[source] : rules.indptr[source + 1]]
        if row < len(rules.keys) and rules.keys[row] == key:
            for trait in own:
                found[i, 0] = max(found[i, 0], rules.confidence[row, trait])
                found[i, 1] += rules.confidence[row, trait] / len(own)
    return found
