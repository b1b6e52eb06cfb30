"""Fitting the path network: leave an edge out, and find its end again. Gradients are written out."""

from concurrent.futures import ThreadPoolExecutor
from math import prod

import numpy as np

from kgstore.snapshot import Array, directed
from reasoner.edges import index
from reasoner.edges.neighbourhood import (
    MAX_DEGREE,
    TRAITS,
    Neighbourhood,
    Probe,
    Scratch,
    Terrain,
    neighbourhood,
)
from reasoner.edges.network import WIDTH, Trace, Weights, forward
from reasoner.graph.walks import kernel
from reasoner.progress import Progress

WORK = 4.5e9  # in messages; two to three minutes of one core
NODE_WORK, SCAN_WORK = 12, 0.1  # of a node in a layer, and of an edge that leaves the neighbourhood
MAX_EPOCHS = 3
BATCH = 16
LEARNING_RATE = 0.008
DECAY = 1.4  # the rate holds at first, and then falls to zero over the last 1 / DECAY of the batches
MAX_NORM = 3.0 * BATCH  # of a batch's gradient
APART = 0.5  # the share of queries with no edge at all between their ends, so that longer paths are learned
LEARNED = -0.003  # the log share from which a query teaches nothing
SPARSE = 8  # edges at an entity, on average; a sparser graph needs longer paths
MAX_PAIRED = 100  # steps


def fit_network(
    terrain: Terrain, triples: Array, types: int, effort: float, seed: int, progress: Progress
) -> Weights:
    """`effort` is the share of WORK that it may take."""
    rng, rows, threads = np.random.default_rng(seed), directed(triples), index.threads()
    is_sparse = len(rows) < SPARSE * int(np.count_nonzero(np.diff(terrain.graph.indptr)))
    numbers, weights = initial_weights(len(terrain.popular), types, is_sparse, rng)
    gradients = np.zeros((threads, len(numbers)), np.float32)
    moments = np.zeros((2, len(numbers)), np.float32)
    workers = [(laid_out(own, weights), Scratch.of(terrain.graph)) for own in gradients]
    count = _affordable(terrain, rng.choice(rows, 256), len(weights.kept), len(rows), effort * WORK)
    order = np.concatenate([rng.permutation(len(rows)) for _ in range(count // len(rows) + 1)])[:count]
    batches = np.column_stack([rows[order], rng.random(count) < APART]).reshape(-1, BATCH, 4)
    with ThreadPoolExecutor(threads) as pool:
        for done, batch in enumerate(batches):
            shares = zip(np.array_split(batch, threads), workers, strict=True)
            for task in [pool.submit(learn, weights, terrain, share, *worker) for share, worker in shares]:
                task.result()
            rate = LEARNING_RATE * min(1, DECAY * (1 - done / len(batches)))
            _adam(numbers, gradients, moments, done + 1, rate)
            if done % 64 == 0:
                progress(done / len(batches))
    return weights


def _affordable(terrain: Terrain, sample: Array, layers: int, rows: int, budget: float) -> int:
    """The number of queries, in whole batches. It is counted, not timed, so that a fit can be repeated."""
    scratch, degrees, work = Scratch.of(terrain.graph), np.diff(terrain.graph.indptr), []
    for source, step, answer in sample.tolist():
        near = neighbourhood(terrain, Probe(source, step, answer, False), scratch)
        scanned = np.minimum(degrees[near.entities], MAX_DEGREE).sum()
        work.append(layers * (len(near.targets) + NODE_WORK * len(near.entities)) + SCAN_WORK * scanned)
    return BATCH * max(1, int(min(budget / np.mean(work), MAX_EPOCHS * rows)) // BATCH)


def initial_weights(
    steps: int, types: int, is_sparse: bool, rng: np.random.Generator
) -> tuple[Array, Weights]:
    """All the numbers in one array, and the same as tables."""
    layers, crossed = 6 if is_sparse else 3, steps + 2
    tables = {  # shape, mean and spread
        "query": ((steps, WIDTH), 0, 1),
        "crossed": ((layers, crossed, WIDTH), 0, 0.6),
        "gate": ((layers, crossed, WIDTH), 0, 0.5),
        "asked": ((layers, steps, WIDTH), 0, 0.3),
        "paired": ((layers, steps * (steps <= MAX_PAIRED), crossed, WIDTH), 0, 0),
        "kept": ((layers, WIDTH, WIDTH), 0, 0.15),
        "received": ((layers, WIDTH, WIDTH), 0, 0.15),
        "bias": ((layers, steps, WIDTH), 0, 0),
        "scale": ((layers, WIDTH), 1, 0),
        "shift": ((layers, WIDTH), 0, 0),
        "types": ((types, WIDTH), 0, 0.05),
        "traits": ((steps + 1, TRAITS, WIDTH), 0, 0),
        "read_state": ((WIDTH, WIDTH), 0, 0.12),
        "read_input": ((WIDTH, WIDTH), 0, 0.12),
        "read_bias": ((steps, WIDTH), 0, 0.1),
        "output": ((steps + 1, WIDTH), 0, 0.1),
        "elsewhere": ((steps,), 3, 0),
        "damping": ((1,), 0.25 if is_sparse else 0.5, 0),
    }
    drawn = Weights(
        **{name: rng.normal(mean, spread, shape) for name, (shape, mean, spread) in tables.items()}
    )
    numbers = np.concatenate([table.ravel() for table in drawn], dtype=np.float32)
    return numbers, laid_out(numbers, drawn)


def laid_out(numbers: Array, like: Weights) -> Weights:
    parts = np.split(numbers, np.cumsum([prod(table.shape) for table in like])[:-1])
    return Weights(*(part.reshape(table.shape) for part, table in zip(parts, like, strict=True)))


@kernel
def learn(weights: Weights, terrain: Terrain, queries: Array, gradient: Weights, scratch: Scratch) -> float:
    """Add the gradient of the cross-entropy of (source, step, answer, apart) rows. Returns their loss."""
    loss = 0.0
    for query in queries:
        probe = Probe(query[0], query[1], query[2], query[3] > 0)
        near = neighbourhood(terrain, probe, scratch)
        trace = forward(weights, terrain, probe, near)
        places = np.flatnonzero(near.entities == probe.answer)
        right = places[0] if len(places) else len(near.entities)
        loss -= trace.log_shares[right]
        if trace.log_shares[right] < LEARNED:
            _backward(weights, probe.step, near, trace, right, gradient)
    return loss


@kernel
def _backward(
    weights: Weights, step: int, near: Neighbourhood, trace: Trace, right: int, gradient: Weights
) -> None:
    errors = np.exp(np.maximum(trace.log_shares, np.float32(-30)))
    errors[right] -= 1
    gradient.elsewhere[step] += errors[-1]
    hidden, output = trace.hidden, weights.output[step] + weights.output[-1]
    to_output, to_hidden, to_bias = errors[:-1] @ hidden, np.empty_like(hidden), gradient.read_bias[step]
    for node in range(len(hidden)):
        error = errors[node]
        for j in range(len(output)):
            to_hidden[node, j] = error * output[j] if hidden[node, j] > 0 else np.float32(0)
            to_bias[j] += to_hidden[node, j]
    gradient.output[step] += to_output
    gradient.output[-1] += to_output
    gradient.read_state[:] += trace.states[-1].T @ to_hidden
    gradient.read_input[:] += trace.inputs.T @ to_hidden
    to_state, to_inputs = to_hidden @ weights.read_state.T, to_hidden @ weights.read_input.T
    for layer in range(len(weights.kept) - 1, -1, -1):
        to_mixed = _through_norm(weights, step, layer, trace, to_state, to_inputs, gradient)
        _through_messages(weights, step, layer, near, trace, to_mixed, to_state, gradient)
    gradient.query[step] += to_state[0]
    to_traits, to_types = near.traits.T @ to_inputs, gradient.types
    gradient.traits[step] += to_traits
    gradient.traits[-1] += to_traits
    for node in range(len(hidden)):
        for at in range(near.type_indptr[node], near.type_indptr[node + 1]):
            type_, weight = near.types[at], near.type_weights[at]
            for j in range(len(output)):
                to_types[type_, j] += weight * to_inputs[node, j]


@kernel
def _through_norm(
    weights: Weights,
    step: int,
    layer: int,
    trace: Trace,
    to_state: Array,
    to_inputs: Array,
    gradient: Weights,
) -> Array:
    """Back through the ReLU and the layer norm: the gradient of what was normed, (receivers, WIDTH)."""
    norm, scale, shift = trace.normed[layer], weights.scale[layer], weights.shift[layer]
    to_scale, to_shift, to_bias = gradient.scale[layer], gradient.shift[layer], gradient.bias[layer, step]
    width = len(scale)
    to_mixed = np.empty((trace.within[layer + 1], width), np.float32)
    for node in range(len(to_mixed)):
        for j in range(width):
            is_on = norm[node, j] * scale[j] + shift[j] > 0
            to_mixed[node, j] = to_state[node, j] * np.float32(is_on)
        for j in range(width):
            to_scale[j] += to_mixed[node, j] * norm[node, j]
            to_shift[j] += to_mixed[node, j]
        mean, slope = np.float32(0), np.float32(0)
        for j in range(width):
            passed = to_mixed[node, j] * scale[j] * np.float32(1 / WIDTH)
            mean, slope = mean + passed, slope + passed * norm[node, j]
        inverse = trace.inverse_spread[layer, node]
        for j in range(width):
            to_mixed[node, j] = (to_mixed[node, j] * scale[j] - mean - norm[node, j] * slope) * inverse
        for j in range(width):
            to_inputs[node, j] += to_mixed[node, j]
            to_bias[j] += to_mixed[node, j]
    return to_mixed


@kernel
def _through_messages(
    weights: Weights,
    step: int,
    layer: int,
    near: Neighbourhood,
    trace: Trace,
    to_mixed: Array,
    to_state: Array,
    gradient: Weights,
) -> None:
    senders, receivers, width = trace.within[layer], len(to_mixed), to_mixed.shape[1]
    state, relation = trace.states[layer], trace.relations[layer]
    gradient.kept[layer] += state[:senders].T @ to_mixed[:senders]
    gradient.received[layer] += trace.messages[layer, :receivers].T @ to_mixed
    to_own, to_message = to_mixed[:senders] @ weights.kept[layer].T, to_mixed @ weights.received[layer].T
    for node in range(receivers):
        factor = trace.damping[node]
        for j in range(width):
            to_message[node, j] *= factor
    gradient.query[step] += to_message[0]
    to_relation = np.zeros_like(relation)
    for sender in range(senders):
        for j in range(width):
            to_state[sender, j] += to_own[sender, j]
        for at in range(near.indptr[sender], near.indptr[sender + 1]):
            receiver, crossed = near.targets[at], trace.kinds[at]
            for j in range(width):
                to_state[sender, j] += to_message[receiver, j] * relation[crossed, j]
                to_relation[crossed, j] += to_message[receiver, j] * state[sender, j]
    gate, asked = weights.gate[layer], weights.asked[layer, step]
    to_crossed, to_gate, to_asked = gradient.crossed[layer], gradient.gate[layer], gradient.asked[layer, step]
    for place, k in enumerate(trace.used):
        for j in range(width):
            to_crossed[k, j] += to_relation[place, j]
            to_gate[k, j] += to_relation[place, j] * asked[j]
            to_asked[j] += to_relation[place, j] * gate[k, j]
        if weights.paired.shape[1]:
            gradient.paired[layer, step, k] += to_relation[place]


@kernel
def _adam(numbers: Array, gradients: Array, moments: Array, time: int, rate: float) -> None:
    """One step on the sum of the threads' gradients, which are left at zero."""
    total, mean, square = gradients[0], moments[0], moments[1]
    for own in gradients[1:]:
        total += own
        own[:] = 0
    clip = np.float32(min(1, MAX_NORM / np.sqrt(total @ total + 1e-9)))
    size, unbias = np.float32(rate / (1 - 0.9**time)), np.float32(1 / (1 - 0.998**time))
    for i in range(len(numbers)):
        value, total[i] = clip * total[i], 0
        # A mean that has faded is dropped, before it becomes a subnormal number, which is slow.
        faded = np.float32(0.9) * mean[i] + np.float32(0.1) * value
        mean[i] = faded if abs(faded) > np.float32(1e-20) else np.float32(0)
        square[i] = np.float32(0.998) * square[i] + np.float32(0.002) * value * value + np.float32(1e-20)
        numbers[i] -= np.divide(size * mean[i], np.sqrt(square[i] * unbias) + np.float32(1e-3))
