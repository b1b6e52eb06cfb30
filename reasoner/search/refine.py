"""Answer refinement (BiNet 3.4): a Transformer over [topic | relations | candidate] corrects the search."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from reasoner.search import layers
from reasoner.search.batch import A, Batch
from reasoner.search.shortlist import FEATURES

WIDTH, HEADS = 32, 4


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

    def forward(self, batch: Batch[Tensor], logits: Tensor) -> Tensor:
        dropout = self.entity[0]
        batch = replace(batch, topics=dropout(batch.topics), candidates=dropout(batch.candidates))
        return logits + correction(dict(self.named_parameters()), batch)


def correction(weights: Mapping[str, A], batch: Batch[A]) -> A:
    """What a refiner with these weights adds to each logit, in PyTorch or in NumPy."""
    xp: Any
    f: Any
    xp, f = (torch, nn.functional) if isinstance(batch.paths, Tensor) else (np, layers)

    def linear(name: str, x: A) -> A:
        return f.linear(x, weights[f"{name}.weight"], weights.get(f"{name}.bias"))

    steps = f.embedding(batch.paths + 1, weights["step.weight"]) + weights["place"][batch.from_end]
    context = xp.concatenate([0.3 * linear("entity.1", batch.topics)[:, None], steps], 1)
    candidate = 0.3 * linear("entity.1", batch.candidates)  # (candidates, WIDTH)
    candidate = candidate + linear("evidence.2", f.gelu(linear("evidence.0", batch.features)))
    own, count = linear("own", candidate), len(candidate)
    query = own[:, :WIDTH].reshape(count, 1, HEADS, -1)
    tokens = xp.concatenate([linear("keys", context)[batch.owners], own[:, None, WIDTH:]], 1)
    tokens = tokens.reshape(count, -1, 2, HEADS, WIDTH // HEADS)  # (candidates, 2 + hops, key and value, ...)
    likeness = (query * tokens[:, :, 0]).sum(-1) / 3
    attention = f.softmax(xp.where(batch.absent[:, :, None], -30, likeness), 1)
    state = candidate + (attention[..., None] * tokens[:, :, 1]).sum(1).reshape(count, WIDTH)
    normal = f.layer_norm(state, (WIDTH,), weights["feed.0.weight"], weights["feed.0.bias"])
    return linear("output", state + linear("feed.3", f.gelu(linear("feed.1", normal))))[:, 0]
