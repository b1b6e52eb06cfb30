"""ComplEx (Trouillon et al. 2016) with reciprocal relations. Vectors are laid out as [Re, Im]."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from kgstore.snapshot import Array
from reasoner.graph.walks import NO_STEP, kernel

if TYPE_CHECKING:
    from torch import Tensor

Vectors = TypeVar("Vectors", "Tensor", Array)  # (vectors, 2 * rank)


def product(a: Vectors, b: Vectors) -> Vectors:
    """The element-wise complex product, which also composes relations (BiNet eq. 5)."""
    rank = a.shape[1] // 2
    a_re, a_im, b_re, b_im = a[:, :rank], a[:, rank:], b[:, :rank], b[:, rank:]
    parts = [a_re * b_re - a_im * b_im, a_re * b_im + a_im * b_re]
    if isinstance(a, np.ndarray):
        return np.concatenate(parts, 1)
    import torch  # ranking stored embeddings does without it

    return torch.cat(parts, 1)


@dataclass(frozen=True)
class Embeddings:
    """`Re<source, step, conj(target)>` (BiNet eq. 7) is the inner product of a query and a target."""

    entities: Array  # (entities, 2 * rank)
    steps: Array  # (steps, 2 * rank)

    def queries(self, sources: Array, steps: Array) -> Array:
        return product(self.entities[sources], self.steps[steps])

    def composed(self, sources: Array, paths: Array) -> Array:
        """The query for a whole path, from its source's vector."""
        queries = sources
        for steps in paths.T:
            queries = np.where((steps != NO_STEP)[:, None], product(queries, self.steps[steps]), queries)
        return queries

    def scores(self, edges: Array) -> Array:
        """The score of each (source, step, target), without gathering a matrix of vectors."""
        return _scores(self.entities, self.steps, edges)


@kernel
def _scores(entities: Array, steps: Array, edges: Array) -> Array:
    rank, scores = entities.shape[1] // 2, np.empty(len(edges), np.float32)
    for i in range(len(edges)):
        h, r, t, total = entities[edges[i, 0]], steps[edges[i, 1]], entities[edges[i, 2]], np.float32(0)
        for re in range(rank):
            im = re + rank
            total += (h[re] * r[re] - h[im] * r[im]) * t[re] + (h[re] * r[im] + h[im] * r[re]) * t[im]
        scores[i] = total
    return scores
