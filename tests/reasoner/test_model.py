"""Models that other releases wrote, and damaged ones."""

import json
import shutil

import lightgbm
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from world import follow

from reasoner import InputError, UnavailableError
from reasoner.model import ARRAYS, DOCUMENTS, FORMAT, Model


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def as_released(folder, version):
    edit(folder / "summary.json", format=version)
    (folder / "checksums.json").unlink()


@pytest.fixture
def folder(trained_home, tmp_path):
    return shutil.copytree(next((trained_home / "models").iterdir()), tmp_path / "model")


def zeroed(data):
    return data[: len(data) // 2].ljust(len(data), b"\0")


def truncated(data):
    return data[:-9]


def one_bit_changed(data):
    return data[:-3] + bytes([data[-3] ^ 1]) + data[-2:]


def refused(folder, name, damage):
    whole = (file := next(folder.glob(f"{name}.*"))).read_bytes()
    file.write_bytes(damage(whole))
    with pytest.raises(UnavailableError, match="is damaged"):
        Model.open(folder).verify()
    file.write_bytes(whole)
    Model.open(folder).verify()


@pytest.mark.parametrize("damage", [zeroed, truncated, one_bit_changed])
def test_damage_to_any_part_is_refused(folder, damage):
    for name in (*DOCUMENTS, *ARRAYS):
        refused(folder, name, damage)


@pytest.mark.parametrize("damage", [zeroed, truncated])
def test_plain_damage_is_refused_without_checksums(folder, damage):
    as_released(folder, 2)
    for name in (*DOCUMENTS, "graph", "proposals", "embeddings", "parser"):
        refused(folder, name, damage)


def test_a_part_is_checked_when_it_is_read(folder):
    file = folder / "embeddings.safetensors"
    file.write_bytes(zeroed(file.read_bytes()))
    model = Model.open(folder)
    assert len(model.proposals)
    with pytest.raises(UnavailableError, match=r"embeddings\.safetensors does not match"):
        _ = model.embeddings


def test_a_model_of_format_1_answers_and_predicts(trained, home, world):
    """Its recall has no borrowed answers, and its ranker 23 features."""
    (folder,) = (home / "models").iterdir()
    recall, features = load_file(folder / "recall.safetensors"), np.random.default_rng(0).random((200, 23))
    del recall["borrowed"]
    save_file(recall, folder / "recall.safetensors")
    trees = lightgbm.train({"verbose": -1}, lightgbm.Dataset(features, features[:, 22]), 2)
    edit(folder / "ranker.json", trees=trees.model_to_string())
    as_released(folder, 1)
    (author,) = follow(world.facts, "Book 12", "written_by")
    assert trained.ask("who wrote [Book 12]").answers[0].id == author
    assert len(trained.predict("Book 12", "written_by")) >= 10


def test_a_model_of_a_later_format_is_refused(trained, home):
    edit(next((home / "models").iterdir()) / "summary.json", format=FORMAT + 1)
    with pytest.raises(InputError, match="Upgrade"):
        trained.ask("who wrote [Book 12]")
