"""CUDA against the CPU. These need no server: `pytest --noconftest tests/test_gpu.py` runs them anywhere."""

import os
from concurrent.futures import ThreadPoolExecutor

import faiss
import numpy as np
import pytest
import torch
from world import make_world

from kgstore.errors import InputError
from kgstore.files.graphs import read_graph
from kgstore.files.questions import Question, read_questions
from kgstore.graph import Triple
from kgstore.snapshot import Snapshot
from reasoner.binet import BiNet
from reasoner.config import Learning
from reasoner.device import choose_device
from reasoner.edges import index
from reasoner.edges.complex import Embeddings
from reasoner.edges.scorer import EdgeScorer
from reasoner.graph.entity_types import EntityTypes
from reasoner.model import Model
from reasoner.training.pipeline import train


def test_asking_for_a_gpu_that_is_not_there_is_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto").type == "cpu"
    with pytest.raises(InputError, match="REASONER_DEVICE"):
        choose_device("cuda")


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_a_model_from_either_device_answers_alike_on_both(device, tmp_path):
    world = make_world(tmp_path)
    graph, questions = (
        read_graph(world.graph_file, entities=world.entity_file).snapshot(),
        read_questions(world.question_file),
    )
    learning = Learning(
        encoder=os.environ.get("TEST_ENCODER", Learning().encoder)
    )  # a folder, where there is no network
    train(graph, questions, learning=learning, device=device).save(tmp_path / "model", {})
    model = Model.open(tmp_path / "model")
    sure = {graph.named_triple(row) for row in model.proposals.triples[model.proposals.scores >= 0.99]}
    assert model.summary["device"] == device
    assert len(sure & world.missing) >= max(0.99 * len(sure), 0.8 * len(world.missing))
    asked = [*questions[::20], Question("who is the author of Book 12?")]
    on_cpu, on_gpu = (
        BiNet(EdgeScorer(model, device=where), where).ask_many(graph, asked) for where in ("cpu", "cuda")
    )
    assert on_gpu[-1].path == ("written_by",)
    for a, b in zip(on_cpu, on_gpu, strict=True):
        assert {x.id: x.score for x in a.answers} == pytest.approx(
            {x.id: x.score for x in b.answers}, abs=0.01
        )


@pytest.mark.gpu
@pytest.mark.skipif(not faiss.get_num_gpus(), reason="needs a GPU and faiss-gpu")
@pytest.mark.parametrize(("exact_up_to", "kind"), [(50_000, "GpuIndexFlatIP"), (1000, "GpuIndexIVFFlat")])
def test_an_index_finds_the_same_neighbours_on_either_device(exact_up_to, kind, monkeypatch):
    monkeypatch.setattr(index, "EXACT_UP_TO", exact_up_to)
    graph = Snapshot.of([], [Triple(f"h{i}", "r", f"t{i}") for i in range(6000)])
    types, rng = EntityTypes(graph, graph.triples), np.random.default_rng(0)
    embeddings = Embeddings(*(rng.standard_normal((n, 32), np.float32) for n in (12_000, 2)))
    on_cpu, on_gpu = (index.Neighbours(embeddings, types, device) for device in ("cpu", "cuda"))
    sources = types.members(0)[:800]
    assert index.index_type(types, "cuda") == kind
    with ThreadPoolExecutor(8) as pool:
        parts = pool.map(lambda part: on_gpu.search(part, 0, 10), np.split(sources, 100))
        scores, found = map(np.concatenate, zip(*parts, strict=True))
    expected_scores, expected = on_cpu.search(sources, 0, 10)
    assert index.recall(found, expected) > 0.999
    assert scores == pytest.approx(expected_scores, abs=1e-3)
    assert on_gpu.search(sources, 0, 5000)[1].shape == (800, index.GPU_LIMIT)
