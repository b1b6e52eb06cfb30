"""CUDA against the CPU. These need no server: `pytest --noconftest tests/test_gpu.py` runs them anywhere."""

import os

import pytest
import torch
from world import make_world

from kgstore.errors import InputError
from kgstore.files.graphs import read_graph
from kgstore.files.questions import Question, read_questions
from reasoner.answering import Answerer
from reasoner.config import Learning
from reasoner.device import choose_device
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
    on_cpu, on_gpu = (Answerer(model, device=where).ask_many(graph, asked) for where in ("cpu", "cuda"))
    assert on_gpu[-1].path == ("written_by",)
    for a, b in zip(on_cpu, on_gpu, strict=True):
        assert {x.id: x.score for x in a.answers} == pytest.approx(
            {x.id: x.score for x in b.answers}, abs=0.01
        )
