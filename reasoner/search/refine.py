"""Answer refinement (BiNet 3.4): a Transformer over [topic | relations | candidate] corrects the search."""

import torch
from torch import Tensor, nn

from reasoner.search.batch import Batch
from reasoner.search.shortlist import FEATURES

WIDTH, HEADS = 32, 4
ENTITY_SCALE = 0.3  # so that the search's evidence, which carries over to other entities, is learned first
TEMPERATURE = 3  # about the root of a head's width
MASKED = -30.0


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
        steps = self.step(batch.paths + 1) + self.place[batch.from_end]  # (shortlists, hops, WIDTH)
        context = torch.cat([ENTITY_SCALE * self.entity(batch.topics)[:, None], steps], 1)
        candidate = ENTITY_SCALE * self.entity(batch.candidates) + self.evidence(batch.features)
        own, count = self.own(candidate), len(candidate)  # (candidates, query and key and value)
        query = own[:, :WIDTH].reshape(count, 1, HEADS, -1)
        tokens = torch.cat([self.keys(context)[batch.owners], own[:, None, WIDTH:]], 1)
        keys, values = tokens.reshape(count, -1, 2, HEADS, WIDTH // HEADS).unbind(2)
        likeness = (query * keys).sum(-1) / TEMPERATURE  # (candidates, 2 + hops, HEADS)
        attention = likeness.masked_fill(batch.absent[:, :, None], MASKED).softmax(1)
        state = candidate + (attention[..., None] * values).sum(1).reshape(count, WIDTH)
        return logits + self.output(state + self.feed(state))[:, 0]
