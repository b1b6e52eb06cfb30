"""The path network's forward pass for many slots at once, as a GPU wants it.

Neighbourhoods are still gathered on the CPU. Fitting stays there too, since its batches have 16 slots.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kgstore.snapshot import Array
from reasoner.edges.neighbourhood import SIZE, Probe, Scratch, Terrain, neighbourhood
from reasoner.edges.network import EPSILON, RULED_OUT, UNLIKELY, WIDTH, Weights, is_asserted, node_inputs
from reasoner.graph.walks import NOBODY, cast_index, kernel

BATCH = 256  # slots. On a dense graph their messages take about 200 MB


class _Batch(NamedTuple):
    """Neighbourhoods side by side, each padded to SIZE nodes."""

    entities: Array  # (slots, SIZE)
    distances: Array  # (slots, SIZE)
    degrees: Array  # (slots, SIZE)
    is_open: Array  # (slots, SIZE) a node that is no padding, and no asserted end
    inputs: Array  # (slots, SIZE, WIDTH)
    edges: Array  # (edges, 3) of sender, step and receiver, with nodes numbered through the batch


def search_paths_in_batches(
    weights: Weights, terrain: Terrain, sources: Array, step: int, device: str
) -> tuple[Array, Array, Array]:
    """What `search_paths` gives."""
    scratch, found = Scratch.of(terrain.graph), []
    for start in range(0, len(sources), BATCH):
        batch = _gather(weights, terrain, sources[start : start + BATCH], step, scratch)
        log_shares = _forward(weights, step, batch, device)
        best, order = (x.cpu().numpy() for x in log_shares[:, :-1].sort(descending=True))
        entities = np.where(best > UNLIKELY, np.take_along_axis(batch.entities, order, 1), NOBODY)
        found.append((entities, best.clip(min=UNLIKELY), log_shares[:, -1].cpu().numpy()))
    entities, best, elsewhere = map(np.concatenate, zip(*found, strict=True))
    return entities, best, elsewhere


@torch.inference_mode()
def _forward(weights: Weights, step: int, batch: _Batch, device: str) -> Tensor:
    """Log shares (slots, SIZE + 1), of which the last is for "elsewhere"."""

    def sent(array: Array) -> Tensor:
        return torch.tensor(array, device=device)

    inputs, distances, (senders, crossed, receivers) = (
        sent(batch.inputs),
        sent(batch.distances),
        sent(batch.edges).T,
    )
    damping = (1 + sent(batch.degrees))[..., None] ** -float(weights.damping[0])
    boundary = torch.zeros_like(inputs)
    boundary[:, 0] = sent(weights.query[step])
    state = boundary
    for layer in range(len(weights.kept)):
        relations = weights.crossed[layer] + weights.gate[layer] * weights.asked[layer, step]
        relations = relations + (weights.paired[layer, step] if weights.paired.shape[1] else 0)
        messages = state.view(-1, WIDTH)[senders] * sent(relations)[crossed]  # DistMult
        summed = boundary.view(-1, WIDTH).index_add(0, receivers, messages).view_as(state) * damping
        mixed = summed @ sent(weights.received[layer]) + state @ sent(weights.kept[layer])
        mixed += inputs + sent(weights.bias[layer, step])
        scale, shift = sent(weights.scale[layer]), sent(weights.shift[layer])
        update = functional.layer_norm(mixed, (WIDTH,), scale, shift, EPSILON).relu()
        state = state + update * (distances <= layer + 1)[..., None]
    hidden = (
        state @ sent(weights.read_state) + inputs @ sent(weights.read_input) + sent(weights.read_bias[step])
    )
    logits = hidden.relu() @ sent(weights.output[step] + weights.output[-1])
    logits = logits.masked_fill(~sent(batch.is_open), RULED_OUT)
    return functional.pad(logits, (0, 1), value=float(weights.elsewhere[step])).log_softmax(dim=1)


@kernel
def _gather(weights: Weights, terrain: Terrain, sources: Array, step: int, scratch: Scratch) -> _Batch:
    shape = (len(sources), SIZE)
    entities, distances = np.full(shape, NOBODY, np.int64), np.full(shape, SIZE, np.int32)
    degrees, is_open = np.zeros(shape, np.float32), np.zeros(shape, np.bool_)
    inputs, nears = np.zeros((len(sources), SIZE, WIDTH), np.float32), []
    for i, source in enumerate(sources):
        probe = Probe(cast_index(source), step, NOBODY, False)
        near = neighbourhood(terrain, probe, scratch)
        nears.append(near)
        inputs[i, : len(near.entities)] = node_inputs(weights, step, near)
        for node, entity in enumerate(near.entities):
            entities[i, node], distances[i, node] = entity, near.distances[node]
            degrees[i, node] = near.indptr[node + 1] - near.indptr[node]
            is_open[i, node] = not is_asserted(terrain, probe, near, node)
    edges, count = np.empty((sum([len(near.targets) for near in nears]), 3), np.int64), 0
    for i, near in enumerate(nears):
        for node in range(len(near.entities)):
            for at in range(near.indptr[node], near.indptr[node + 1]):
                edges[count] = i * SIZE + node, cast_index(near.steps[at]), i * SIZE + near.targets[at]
                count += 1
    return _Batch(entities, distances, degrees, is_open, inputs, edges)
