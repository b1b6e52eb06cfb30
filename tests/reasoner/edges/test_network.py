"""The path network, on small random graphs."""

import random

import numpy as np
import pytest
import torch

from kgstore.graph import Entity, Step, Triple
from kgstore.snapshot import Snapshot, directed
from reasoner.edges import network_gpu
from reasoner.edges.neighbourhood import Probe, Scratch, Terrain, neighbourhood
from reasoner.edges.network import UNLIKELY, path_features, search_paths
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import NOBODY
from reasoner.progress import SILENT
from reasoner.training import network


def random_graph(seed, entities=30, edges=90):
    rng = random.Random(seed)
    triples = {
        Triple(str(a), rng.choice("rs"), str(b))
        for a, b in (rng.sample(range(entities), 2) for _ in range(edges))
    }
    return Snapshot.of([Entity(str(i), str(i)) for i in range(entities)], triples)


def terrain_of(graph):
    return Terrain.of(graph.adjacency, EntityTypes(graph, graph.triples))


@pytest.mark.parametrize("apart", [False, True])
def test_a_left_out_edge_leaves_no_trace(apart):
    graph = random_graph(0, entities=12)
    whole, scratch = terrain_of(graph), Scratch.of(graph.adjacency)
    for source, step, target in directed(graph.triples)[::9].tolist():
        edge = graph.steps[step].triple(graph.ids[source], graph.ids[target])
        triples = map(graph.named_triple, graph.triples)
        rest = [t for t in triples if ({t.head, t.tail} != {edge.head, edge.tail} if apart else t != edge)]
        thinned = terrain_of(Snapshot.of(graph.nodes, rest))._replace(popular=whole.popular)
        left_out = neighbourhood(whole, Probe(source, step, target, apart), scratch)
        absent = neighbourhood(thinned, Probe(source, step, NOBODY, False), scratch)
        for name in ("entities", "distances", "indptr", "targets", "steps", "traits"):
            assert getattr(left_out, name) == pytest.approx(getattr(absent, name), abs=1e-3), name
        assert left_out.type_weights[left_out.type_weights > 0] == pytest.approx(absent.type_weights)


def test_the_written_out_gradients_are_those_of_the_loss():
    graph, rng = random_graph(1), np.random.default_rng(0)
    terrain, scratch = terrain_of(graph), Scratch.of(graph.adjacency)
    numbers, weights = network.initial_weights(4, 4, False, rng)
    queries = np.column_stack([directed(graph.triples)[::20], np.arange(len(graph.triples) * 2)[::20] % 3])

    def loss_and_gradient():
        gradient = network.laid_out(np.zeros_like(numbers), weights)
        return network.learn(weights, terrain, queries, gradient, scratch), gradient

    for name, table, slope in zip(weights._fields[:-1], weights, loss_and_gradient()[1], strict=False):
        norm, start, losses = np.linalg.norm(slope), table.copy(), []
        for sign in (1, -1):
            table[:] = start + sign * 0.003 * slope / norm
            losses.append(loss_and_gradient()[0])
        table[:] = start
        assert (losses[0] - losses[1]) / 0.006 == pytest.approx(norm, rel=0.05), name


GPU = pytest.param(
    "cuda", marks=[pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")]
)


@pytest.mark.parametrize("device", ["cpu", GPU])
@pytest.mark.parametrize("is_sparse", [False, True])
def test_batches_of_slots_give_what_each_slot_does(is_sparse, device, monkeypatch):
    monkeypatch.setattr(network_gpu, "BATCH", 16)
    graph, rng = random_graph(2, entities=400, edges=450 if is_sparse else 2000), np.random.default_rng(0)
    numbers, weights = network.initial_weights(4, 4, is_sparse, rng)
    numbers[:-1] += rng.normal(0, 0.05, len(numbers) - 1)  # some tables start at zero
    terrain, sources = terrain_of(graph), np.arange(40)
    each = search_paths(weights, terrain, sources, 1, Scratch.of(graph.adjacency))
    batched = network_gpu.search_paths_in_batches(weights, terrain, sources, 1, device)
    slots, targets = np.divmod(np.arange(40 * 400), 400)
    expected = path_features(*each, slots, targets)
    assert (expected[:, 0] > UNLIKELY).sum() > 1000
    assert path_features(*batched, slots, targets) == pytest.approx(expected, abs=2e-3)


def test_a_path_of_four_steps_is_learned_and_found_among_other_entities():
    """That is longer than any mined rule."""

    def chains(count, ends):
        links = [Triple(f"{i}-{k}", "next", f"{i}-{k + 1}") for i in range(count) for k in range(7)]
        far = [Triple(f"{i}-{i % 4}", "far", f"{i}-{i % 4 + 4}") for i in range(ends)]
        return Snapshot.of([], links + far)

    graph, other = chains(60, 60), chains(20, 1)
    fitted = network.fit_network(terrain_of(graph), graph.triples, 4, 1, 0, SILENT)
    sources, step = (
        np.array([other.index[f"{i}-{i % 4}"] for i in range(1, 20)]),
        other.step_index[Step("far")],
    )
    found = search_paths(fitted, terrain_of(other), sources, step, Scratch.of(other.adjacency))[0]
    assert [other.ids[i] for i in found[:, 0]] == [f"{i}-{i % 4 + 4}" for i in range(1, 20)]
