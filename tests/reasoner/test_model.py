"""Models that other releases wrote."""

import json

import lightgbm
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from world import follow

from reasoner import InputError
from reasoner.model import FORMAT


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_model_of_format_1_answers_and_predicts(trained, home, world):
    """Its recall has no borrowed answers, and its ranker 23 features."""
    (folder,) = (home / "models").iterdir()
    recall, features = load_file(folder / "recall.safetensors"), np.random.default_rng(0).random((200, 23))
    del recall["borrowed"]
    save_file(recall, folder / "recall.safetensors")
    trees = lightgbm.train({"verbose": -1}, lightgbm.Dataset(features, features[:, 22]), 2)
    edit(folder / "ranker.json", trees=trees.model_to_string())
    edit(folder / "summary.json", format=1)
    (author,) = follow(world.facts, "Book 12", "written_by")
    assert trained.ask("who wrote [Book 12]").answers[0].id == author
    assert len(trained.predict("Book 12", "written_by")) >= 10


def test_a_model_of_a_later_format_is_refused(trained, home):
    edit(next((home / "models").iterdir()) / "summary.json", format=FORMAT + 1)
    with pytest.raises(InputError, match="Upgrade"):
        trained.ask("who wrote [Book 12]")
