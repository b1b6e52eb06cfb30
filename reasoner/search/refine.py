"""Answer refinement (BiNet 3.4): a Transformer over [topic | relations | candidate] corrects the search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from kgstore.snapshot import Array
from reasoner.edges.complex import Embeddings
from reasoner.graph.walks import padded
from reasoner.search.shortlist import FEATURES, Shortlist, Shortlister

WIDTH = 32


@dataclass(frozen=True)
class Batch:
    """Shortlists as tensors. Entity vectors are the shared ComplEx embeddings."""

    shortlists: Sequence[Shortlist]
    owners: Tensor  # (candidates,) the shortlist of each
    paths: Tensor  # (shortlists, hops), padded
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
        def vectors(numbers: Array) -> Array:
            return embeddings.entities[numbers] * (numbers >= 0)[:, None]

        owners = np.repeat(np.arange(len(shortlists)), [len(s.candidates) for s in shortlists])
        paths = padded([s.path for s in shortlists], max(len(s.path) for s in shortlists))
        topics = vectors(np.array([s.topic for s in shortlists]))
        candidates = vectors(np.concatenate([s.numbers for s in shortlists]))
        queries, candidates = _unit(embeddings.composed(topics, paths)), _unit(candidates)
        composed = 3 * np.einsum("ij,ij->i", queries[owners], candidates)
        features = np.column_stack([shortlister.features(shortlists), composed])
        arrays = (owners, paths, _unit(topics), candidates, features)
        return cls(shortlists, *(torch.from_numpy(array).to(device) for array in arrays))

    @property
    def logits(self) -> Tensor:
        return 4 * self.features[:, 0]


def _unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)


class Refiner(nn.Module):
    """One Transformer layer. Only the candidate's output is read, so only its attention is computed."""

    def __init__(self, steps: int, dimension: int, max_hops: int) -> None:
        super().__init__()
        self.entity = nn.Sequential(nn.Dropout(0.3), nn.Linear(dimension, WIDTH, bias=False))
        self.step = nn.Embedding(steps + 1, WIDTH)
        self.place = nn.Parameter(0.1 * torch.randn(max_hops + 1, WIDTH))
        self.evidence = nn.Sequential(
            nn.Linear(FEATURES + 1, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH)
        )
        self.keys, self.own = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(WIDTH, 3 * WIDTH)
        self.feed = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH)
        )
        self.output = nn.Linear(WIDTH, 1)
        nn.init.normal_(self.step.weight, std=0.1)
        nn.init.zeros_(self.output.weight)

    def forward(self, batch: Batch, logits: Tensor) -> Tensor:
        hops = (batch.paths >= 0).sum(dim=1, keepdim=True)
        from_end = (hops - torch.arange(batch.paths.shape[1], device=hops.device)).clamp(min=0)
        steps = self.step(batch.paths + 1) + self.place[from_end]
        context = torch.cat(
            [0.3 * self.entity(batch.topics)[:, None], steps], dim=1
        )  # (shortlists, 1 + hops, WIDTH)
        candidate = 0.3 * self.entity(batch.candidates) + self.evidence(batch.features)  # (candidates, WIDTH)
        query, own = self.own(candidate).split([WIDTH, 2 * WIDTH], dim=1)
        tokens = torch.cat([self.keys(context)[batch.owners], own[:, None]], dim=1)
        keys, values = tokens.unflatten(2, (2, 4, -1)).unbind(2)  # each (candidates, 2 + hops, heads, -1)
        absent = nn.functional.pad(batch.paths < 0, (1, 1))[batch.owners, :, None]
        attention = (
            ((query.unflatten(1, (4, -1))[:, None] * keys).sum(-1) / 3).masked_fill(absent, -30).softmax(1)
        )
        state = candidate + (attention[..., None] * values).sum(1).flatten(1)
        return logits + self.output(state + self.feed(state))[:, 0]
