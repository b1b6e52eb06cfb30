"""Settings, the configuration file, and what a command imports."""

import subprocess
import sys

import pytest

from reasoner import InputError, Reasoner
from reasoner.settings import Settings


def test_arguments_win_over_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("REASONER_HOME", str(tmp_path / "variable"))
    monkeypatch.setenv("REASONER_DEVICE", "cpu")
    settings = Settings(home=tmp_path, device=None)
    assert (settings.home, settings.device, settings.models) == (tmp_path, "cpu", tmp_path / "models")
    assert settings.registry_url == f"sqlite:///{tmp_path}/registry.db"


def test_passwords_stay_out_of_the_repr():
    assert "secret" not in repr(Settings(neo4j_password="secret", broker_url="redis://:secret@host"))


@pytest.mark.parametrize("setting", [{"device": "tpu"}, {"lease_seconds": 0}, {"neo4j_url": "x"}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InputError, match=f"Setting {next(iter(setting))}"):
        Settings(**setting)


def test_a_mistake_in_the_configuration_is_named(tmp_path):
    (tmp_path / "reasoner.toml").write_text("[graph]\nexclude_lables = ['A']\n")
    with pytest.raises(InputError, match=r"reasoner\.toml: graph\.exclude_lables"):
        Reasoner(tmp_path).schema()


def test_a_running_program_follows_its_configuration_but_not_a_half_saved_one(tmp_path):
    workspace, file = Reasoner(tmp_path).workspace, tmp_path / "reasoner.toml"
    assert not workspace.config.graph.exclude_labels
    file.write_text("[graph]\nexclude_labels = ['A']\n")
    excluding = workspace.config
    assert list(excluding.graph.exclude_labels) == ["A"]
    for saving in (lambda: file.write_text(""), file.unlink):
        saving()
        assert workspace.config is excluding


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("reasoner.frontends.cli", {"torch", "numba", "neo4j", "sqlalchemy", "numpy"}),
        ("reasoner.api", {"torch", "numba", "celery"}),
    ],
)
def test_heavy_packages_wait_until_they_are_needed(module, heavy):
    code = f"import sys, {module}; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not heavy & set(imported.split())
