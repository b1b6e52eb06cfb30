"""ComplEx (Trouillon et al. 2016) with reciprocal relations. Vectors are laid out as [Re, Im]."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from kgstore.snapshot import Array
from reasoner.graph.walks import NO_STEP, kernel


def product(a: Tensor, b: Tensor) -> Tensor:
    """The element-wise complex product, which also composes relations (BiNet eq. 5)."""
    (a_re, a_im), (b_re, b_im) = a.chunk(2, dim=-1), b.chunk(2, dim=-1)
    return torch.cat([a_re * b_re - a_im * b_im, a_re * b_im + a_im * b_re], dim=-1)


@dataclass(frozen=True)
class Embeddings:
    """`Re<source, step, conj(target)>` (BiNet eq. 7) is the inner product of a query and a target."""

    entities: Array  # (entities, 2 * rank)
    steps: Array  # (steps, 2 * rank)

    def queries(self, sources: Array, steps: Array) -> Array:
        return product(torch.from_numpy(self.entities[sources]), torch.from_numpy(self.steps[steps])).numpy()

    def composed(self, sources: Array, paths: Array) -> Array:
        """The query for a whole path, from its source's vector."""
        queries = torch.from_numpy(sources)
        for steps in paths.T:
            moved = product(queries, torch.from_numpy(self.steps[steps]))
            queries = torch.where(torch.from_numpy(steps != NO_STEP)[:, None], moved, queries)
        return queries.numpy()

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
