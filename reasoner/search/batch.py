"""Shortlists as the arrays that refinement and selection read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from kgstore.snapshot import Array
from reasoner.edges.complex import Embeddings
from reasoner.graph.walks import padded
from reasoner.search.shortlist import LOGIT_SCALE, Shortlist, Shortlister


@dataclass(frozen=True)
class Batch:
    """Entity vectors are the shared ComplEx embeddings."""

    shortlists: Sequence[Shortlist]
    owners: Tensor  # (candidates,) the shortlist of each
    paths: Tensor  # (shortlists, hops), padded
    from_end: Tensor  # (shortlists, hops): 1 for a path's last step, and 0 for padding
    absent: Tensor  # (candidates, 2 + hops): the padding in [topic | path | candidate]
    topics: Tensor  # (shortlists, 2 * rank)
    candidates: Tensor  # (candidates, 2 * rank)
    features: Tensor  # (candidates, FEATURES + 1): the search's evidence, and the composed path's score

    @classmethod
    def of(
        cls,
        shortlists: Sequence[Shortlist],
        shortlister: Shortlister,
        embeddings: Embeddings,
        device: torch.device,
    ) -> "Batch":
        count, hops = len(shortlists), np.array([len(s.path) for s in shortlists])
        owners = np.arange(count).repeat([len(s.candidates) for s in shortlists])
        paths = padded([s.path for s in shortlists], hops.max())
        from_end = np.maximum(hops[:, None] - np.arange(paths.shape[1]), 0)
        absent = np.zeros((len(owners), 2 + paths.shape[1]), bool)
        absent[:, 1:-1] = paths[owners] < 0
        numbers = np.concatenate([[s.topic for s in shortlists], *(s.numbers for s in shortlists)])
        vectors = embeddings.entities[numbers] * (numbers >= 0)[:, None]  # the topics, then the candidates
        units = _unit(np.concatenate([embeddings.composed(vectors[:count], paths), vectors]))
        queries, topics, candidates = units[:count], units[count : 2 * count], units[2 * count :]
        composed = 3 * np.einsum("ij,ij->i", queries[owners], candidates)
        features = np.concatenate([shortlister.features(shortlists), composed[:, None]], axis=1)
        arrays = (owners, paths, from_end, absent, topics, candidates, features)
        return cls(shortlists, *(torch.from_numpy(array).to(device) for array in arrays))

    @property
    def logits(self) -> Tensor:
        return LOGIT_SCALE * self.features[:, 0]


def _unit(vectors: Array) -> Array:
    return vectors / (np.sqrt((vectors * vectors).sum(axis=1, keepdims=True)) + 1e-6)
