"""The path network: NBFNet's message passing (Zhu et al. 2021), small, over one slot's neighbourhood.

It has no vector for any entity, so one fit serves a graph and any thinned copy of it.
"""

from typing import NamedTuple

import numpy as np

from kgstore.snapshot import Array
from reasoner.edges.neighbourhood import SIZE, Neighbourhood, Probe, Scratch, Terrain, neighbourhood
from reasoner.graph.walks import NOBODY, cast_index, entry, kernel

WIDTH = 32
UNLIKELY = -15.0  # the least log chance that is reported, and that of an entity outside the neighbourhood
RULED_OUT = -1e4  # as a logit
EPSILON = 1e-4  # of the layer norm
FEATURES = ("path_log_share", "path_behind_best", "path_elsewhere")


class Weights(NamedTuple):
    """An asked step is one of the graph's `steps`. A crossed step may also join namesakes."""

    query: Array  # (steps, WIDTH) the source's first state
    crossed: Array  # (layers, crossed steps, WIDTH)
    gate: Array  # (layers, crossed steps, WIDTH)
    asked: Array  # (layers, steps, WIDTH)
    paired: Array  # (layers, steps, crossed steps, WIDTH), with no steps where they are too many
    kept: Array  # (layers, WIDTH, WIDTH) applied to a node's own state
    received: Array  # (layers, WIDTH, WIDTH) and to the sum of its messages
    bias: Array  # (layers, steps, WIDTH)
    scale: Array  # (layers, WIDTH) of the layer norm
    shift: Array  # (layers, WIDTH)
    types: Array  # (types, WIDTH)
    traits: Array  # (steps + 1, TRAITS, WIDTH); the last row serves every step, here and in `output`
    read_state: Array  # (WIDTH, WIDTH)
    read_input: Array  # (WIDTH, WIDTH)
    read_bias: Array  # (steps, WIDTH)
    output: Array  # (steps + 1, WIDTH)
    elsewhere: Array  # (steps,) the logit that the answer is outside the neighbourhood
    damping: Array  # (1,) not fitted: a node's messages are divided by this power of its degree


class Trace(NamedTuple):
    """A forward pass, with what the backward pass needs."""

    within: Array  # (layers + 1,) the nodes within so many steps of the source
    damping: Array  # (nodes,)
    inputs: Array  # (nodes, WIDTH)
    used: Array  # the steps that the neighbourhood has, which may be few of the graph's
    kinds: Array  # (edges,) each one's step, as a place in `used`
    relations: Array  # (layers, used steps, WIDTH)
    states: Array  # (layers + 1, nodes, WIDTH)
    messages: Array  # (layers, nodes, WIDTH)
    normed: Array  # (layers, nodes, WIDTH)
    inverse_spread: Array  # (layers, nodes)
    hidden: Array  # (nodes, WIDTH)
    log_shares: Array  # (nodes + 1,) the last is for "elsewhere"


@kernel
def forward(weights: Weights, terrain: Terrain, probe: Probe, near: Neighbourhood) -> Trace:
    layers, nodes, step = len(weights.kept), len(near.entities), probe.step
    width = weights.query.shape[1]
    within = np.searchsorted(near.distances, np.arange(layers + 1), side="right")
    damping = (1 + np.diff(near.indptr)).astype(np.float32) ** -weights.damping[0]
    inputs = node_inputs(weights, step, near)
    used, kinds = _steps_used(near.steps, weights.crossed.shape[1])
    relations = np.empty((layers, len(used), width), np.float32)
    states = np.zeros((layers + 1, nodes, width), np.float32)
    messages, normed = (
        np.zeros((layers, nodes, width), np.float32),
        np.empty((layers, nodes, width), np.float32),
    )
    inverse_spread = np.empty((layers, nodes), np.float32)
    states[0, 0] = weights.query[step]
    for layer in range(layers):
        senders, receivers = within[layer], within[layer + 1]
        state, message, relation = states[layer], messages[layer], relations[layer]
        _relations(weights, layer, step, used, relation)
        message[0] = weights.query[step]  # the boundary condition
        for sender in range(senders):  # DistMult messages, summed
            for at in range(near.indptr[sender], near.indptr[sender + 1]):
                receiver, crossed = near.targets[at], kinds[at]
                for j in range(width):
                    message[receiver, j] += state[sender, j] * relation[crossed, j]
        for node in range(receivers):
            factor = damping[node]
            for j in range(width):
                message[node, j] *= factor
        mixed, own = message[:receivers] @ weights.received[layer], state[:receivers] @ weights.kept[layer]
        bias, scale, shift = weights.bias[layer, step], weights.scale[layer], weights.shift[layer]
        norm, following = normed[layer], states[layer + 1]
        for node in range(receivers):
            total, squares = np.float32(0), np.float32(0)
            for j in range(width):
                value = mixed[node, j] + own[node, j] + inputs[node, j] + bias[j]
                norm[node, j], total, squares = value, total + value, squares + value * value
            mean = total / np.float32(WIDTH)
            inverse = np.float32(1 / np.sqrt(abs(squares / WIDTH - mean * mean) + EPSILON))
            inverse_spread[layer, node] = inverse
            for j in range(width):
                norm[node, j] = (norm[node, j] - mean) * inverse
            for j in range(width):
                following[node, j] = state[node, j] + max(norm[node, j] * scale[j] + shift[j], np.float32(0))
    hidden, log_shares = _read_out(weights, terrain, probe, near, inputs, states[layers])
    return Trace(
        within,
        damping,
        inputs,
        used,
        kinds,
        relations,
        states,
        messages,
        normed,
        inverse_spread,
        hidden,
        log_shares,
    )


@kernel
def node_inputs(weights: Weights, step: int, near: Neighbourhood) -> Array:
    inputs, table = near.traits @ (weights.traits[step] + weights.traits[-1]), weights.types
    for node in range(len(inputs)):
        for at in range(near.type_indptr[node], near.type_indptr[node + 1]):
            type_, weight = near.types[at], near.type_weights[at]
            for j in range(inputs.shape[1]):
                inputs[node, j] += weight * table[type_, j]
    return inputs


@kernel
def _steps_used(steps: Array, count: int) -> tuple[Array, Array]:
    places = np.zeros(count, np.int32)
    for step in steps:
        places[step] = 1
    used = np.flatnonzero(places)
    for place, step in enumerate(used):
        places[step] = place
    return used, places[steps]


@kernel
def _relations(weights: Weights, layer: int, step: int, used: Array, relation: Array) -> None:
    """What crossing each step does to a message, given the step that is asked."""
    crossed, gate, asked = weights.crossed[layer], weights.gate[layer], weights.asked[layer, step]
    for place, k in enumerate(used):
        for j in range(len(asked)):
            relation[place, j] = crossed[k, j] + gate[k, j] * asked[j]
    if weights.paired.shape[1]:
        relation += weights.paired[layer, step][used]


@kernel
def is_asserted(terrain: Terrain, probe: Probe, near: Neighbourhood, node: int) -> bool:
    entity = near.entities[node]
    may_be = near.distances[node] <= 1 and entity != probe.answer
    return may_be and entry(terrain.graph, probe.source, probe.step, entity) >= 0


@kernel
def _read_out(
    weights: Weights, terrain: Terrain, probe: Probe, near: Neighbourhood, inputs: Array, state: Array
) -> tuple[Array, Array]:
    hidden, direct = state @ weights.read_state, inputs @ weights.read_input
    bias, output = weights.read_bias[probe.step], weights.output[probe.step] + weights.output[-1]
    logits = np.empty(len(hidden) + 1, np.float32)
    for node in range(len(hidden)):
        total = np.float32(0)
        for j in range(len(bias)):
            hidden[node, j] = max(hidden[node, j] + direct[node, j] + bias[j], np.float32(0))
            total += hidden[node, j] * output[j]
        logits[node] = RULED_OUT if is_asserted(terrain, probe, near, node) else total
    logits[-1] = weights.elsewhere[probe.step]
    logits -= logits.max()
    logits -= np.log(np.exp(np.maximum(logits, np.float32(-60))).sum())
    return hidden, logits


@kernel
def search_paths(
    weights: Weights, terrain: Terrain, sources: Array, step: int, scratch: Scratch
) -> tuple[Array, Array, Array]:
    """Entities and their log shares, each (sources, SIZE) and best first, and that of "elsewhere"."""
    entities = np.full((len(sources), SIZE), NOBODY, np.int64)
    log_shares = np.full((len(sources), SIZE), UNLIKELY, np.float32)
    elsewhere = np.empty(len(sources), np.float32)
    for i, source in enumerate(sources):
        probe = Probe(cast_index(source), step, NOBODY, False)
        near = neighbourhood(terrain, probe, scratch)
        found = forward(weights, terrain, probe, near).log_shares
        likely = np.flatnonzero(found[:-1] > UNLIKELY)
        order = likely[np.argsort(-found[likely])]
        entities[i, : len(order)], log_shares[i, : len(order)] = near.entities[order], found[order]
        elsewhere[i] = found[-1]
    return entities, log_shares, elsewhere


@kernel
def path_features(
    entities: Array, log_shares: Array, elsewhere: Array, slots: Array, targets: Array
) -> Array:
    """(candidates, FEATURES) from what `search_paths` found."""
    features = np.empty((len(slots), len(FEATURES)), np.float32)
    for i, slot in enumerate(slots):
        log_share = UNLIKELY
        for place in range(entities.shape[1]):
            if entities[slot, place] == targets[i]:
                log_share = log_shares[slot, place]
                break
        features[i, 0], features[i, 1], features[i, 2] = (
            log_share,
            log_share - log_shares[slot, 0],
            elsewhere[slot],
        )
    return features
