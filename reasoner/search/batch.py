"""Shortlists as the arrays that refinement and selection read."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor

from kgstore.snapshot import Array
from reasoner.edges.complex import Embeddings
from reasoner.graph.walks import padded
from reasoner.search.shortlist import Shortlist, Shortlister

A = TypeVar("A", Tensor, Array)


@dataclass(frozen=True)
class Batch(Generic[A]):
    """Entity vectors are the shared ComplEx embeddings."""

    shortlists: Sequence[Shortlist]
    owners: A  # (candidates,) the shortlist of each
    paths: A  # (shortlists, hops), padded
    from_end: A  # (shortlists, hops): 1 for a path's last step, and 0 for padding
    absent: A  # (candidates, 2 + hops): the padding in [topic | path | candidate]
    topics: A  # (shortlists, 2 * rank)
    candidates: A  # (candidates, 2 * rank)
    features: A  # (candidates, FEATURES + 1): the search's evidence, and the composed path's score

    @staticmethod
    def of(
        shortlists: Sequence[Shortlist], shortlister: Shortlister, embeddings: Embeddings
    ) -> "Batch[Array]":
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
        return Batch(shortlists, owners, paths, from_end, absent, topics, candidates, features)

    def to(self, device: torch.device) -> "Batch[Tensor]":
        arrays = (getattr(self, field.name) for field in fields(self)[1:])
        return Batch(self.shortlists, *(torch.from_numpy(array).to(device) for array in arrays))

    @property
    def logits(self) -> A:
        return 4 * self.features[:, 0]


def _unit(vectors: Array) -> Array:
    return vectors / (np.sqrt((vectors * vectors).sum(axis=1, keepdims=True)) + 1e-6)
