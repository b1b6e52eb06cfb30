"""Selection (HGMAN): an R-GCN over the question's subgraph says yes or no for each candidate."""

import numpy as np
import torch
from torch import Tensor, nn

from kgstore.snapshot import Snapshot
from reasoner.search.batch import Batch
from reasoner.search.shortlist import FEATURES
from reasoner.search.subgraph import subgraphs

WIDTH = 24
LAYERS = 2


class Subgraph:
    """A batch's subgraphs as tensors, with one node for each relation in each of them (eq. 1)."""

    def __init__(self, snapshot: Snapshot, batch: Batch) -> None:
        found, steps = subgraphs(snapshot, batch.shortlists), len(snapshot.steps)
        keys, hubs = np.unique(found.owners[found.sources] * steps + found.steps, return_inverse=True)
        slots = np.unique(found.targets * steps + found.steps, return_inverse=True, return_counts=True)
        own = np.stack([np.log(found.ranks + 1e-5) / 4 + 2, found.is_topic], axis=1).astype(np.float32)
        weights = (found.scores / slots[2][slots[1]]).astype(np.float32)[:, None]  # 1 / c in eq. 2
        shares = (found.scores / np.bincount(hubs)[hubs]).astype(np.float32)[:, None]
        arrays = (found.owners, own, found.sources, found.steps, found.targets, weights, hubs, shares)
        tensors = [
            torch.from_numpy(a).to(batch.owners.device) for a in (*arrays, keys // steps, keys % steps)
        ]
        self.owners, self.own, self.sources, self.steps, self.targets, self.weights = tensors[:6]
        self.hubs, self.shares, self.hub_owners, self.hub_steps = tensors[6:]


class Layer(nn.Module):
    """Eq. 2, with each step's matrix factored into a shared one and a diagonal, as graphs have many steps."""

    def __init__(self, steps: int) -> None:
        super().__init__()
        self.diagonal = nn.Embedding(steps, WIDTH)
        self.itself, self.message, self.to_relation, self.from_relation = (
            nn.Linear(WIDTH, WIDTH) for _ in range(4)
        )
        nn.init.normal_(self.diagonal.weight, mean=1, std=0.1)

    def forward(self, graph: Subgraph, entities: Tensor, relations: Tensor) -> tuple[Tensor, Tensor]:
        messages = self.message(entities).index_select(0, graph.sources) * self.diagonal(graph.steps)
        arriving = self.to_relation(entities).index_select(0, graph.sources) * graph.shares
        relations = relations.index_add(0, graph.hubs, arriving).tanh()
        messages = messages + self.from_relation(relations).index_select(0, graph.hubs)
        update = self.itself(entities).index_add(0, graph.targets, messages * graph.weights)
        return entities + nn.functional.gelu(update), relations


class Selector(nn.Module):
    def __init__(self, steps: int, max_hops: int) -> None:
        super().__init__()
        self.step = nn.Embedding(steps + 1, WIDTH, padding_idx=0)
        self.place = nn.Parameter(1 + 0.3 * torch.randn(max_hops, WIDTH))
        self.node, self.evidence = nn.Linear(2, WIDTH), nn.Linear(FEATURES + 2, WIDTH)
        self.layers = nn.ModuleList(Layer(steps) for _ in range(LAYERS))
        self.hidden, self.output = nn.Linear(2 * WIDTH, WIDTH), nn.Linear(WIDTH, 1)
        nn.init.normal_(self.step.weight[1:], std=0.1)
        nn.init.zeros_(self.output.weight)

    def forward(self, batch: Batch, logits: Tensor, graph: Subgraph) -> Tensor:
        steps = self.step(batch.paths + 1) * self.place[: batch.paths.shape[1]]
        question = steps.sum(dim=1)  # (shortlists, WIDTH)
        evidence = self.evidence(torch.cat([batch.features, logits[:, None] / 4], dim=1))
        entities = self.node(graph.own) + question[graph.owners]  # question-aware, as h0 = [w; q]
        entities = entities + nn.functional.pad(evidence, (0, 0, 0, len(entities) - len(evidence)))
        relations = self.step(graph.hub_steps + 1) + question[graph.hub_owners]
        for layer in self.layers:
            entities, relations = layer(graph, entities, relations)
        state = torch.cat([entities[: len(logits)], question[batch.owners]], dim=1)  # eq. 3
        return logits + self.output(nn.functional.gelu(self.hidden(state)))[:, 0]
