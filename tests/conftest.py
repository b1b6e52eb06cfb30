"""One real Neo4j for each test process, and one model trained once."""

import json
import logging
import os
import shutil
import sys
import sysconfig
from contextlib import closing
from dataclasses import dataclass

import pytest
from databases import empty, keep_plans, use_calendar_release
from services import postgres_server
from world import make_world

from kgstore.local.server import LocalServer
from kgstore.neo4j.connection import Database
from kgstore.registry import Registry
from reasoner import Reasoner
from reasoner.process import own_process

own_process()  # before any test module imports torch

MIRROR = "REASONER_MAVEN_URL"


def pytest_addoption(parser):
    parser.addoption(
        "--calendar", action="store_true", help="Use a calendar release of Neo4j, and Cypher 25."
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """In a parallel run, one process has the trained model, and a file's other tests stay together."""
    if config.getoption("calendar"):  # the others need no server, or are about the private one
        items[:] = [item for item in items if "local_server" in item.fixturenames]
    for item in items:
        group = "trained" if "trained_home" in item.fixturenames else "-".join(item.path.parts[-2:])
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def _own_settings(request):
    """No test reaches the developer's home or server."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("REASONER_") and name != MIRROR]:
            patch.delenv(name)
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")  # short-lived servers start sooner
        keep_plans(patch)
        if request.config.getoption("calendar"):
            use_calendar_release(patch)
        yield


@pytest.fixture(scope="session")
def local_server(_own_settings, tmp_path_factory):
    """The shared server, for tests that stop or kill it. It comes back on the same ports."""
    local = LocalServer(tmp_path_factory.mktemp("neo4j"))
    yield local
    local.stop()


@pytest.fixture(scope="session")
def server(local_server):
    """The shared server's `uri`, `http_url`, `user` and `password`."""
    return local_server.start()


@pytest.fixture
def database(local_server):
    database = Database.local(local_server)
    empty(database)
    yield database
    database.close()


def make_home(folder, local_server):
    """A home whose private server is the shared one."""
    folder.mkdir()
    (folder / "neo4j").symlink_to(local_server.folder)
    return folder


@pytest.fixture
def home(tmp_path, local_server, database):
    return make_home(tmp_path / "home", local_server)


@pytest.fixture
def reasoner(home):
    with Reasoner(home) as reasoner:
        yield reasoner


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return make_world(tmp_path_factory.mktemp("world"))


@pytest.fixture(scope="session")
def trained_home(tmp_path_factory, local_server, world):
    home = make_home(tmp_path_factory.mktemp("trained") / "home", local_server)
    with Reasoner(home) as reasoner:
        empty(reasoner.workspace.database)
        world.load(reasoner)
        reasoner.train(world.question_file)
    return home


@pytest.fixture
def trained(trained_home, home, world):
    """A `Reasoner` in `home`, with the world loaded, its questions stored and a model trained."""
    shutil.copytree(trained_home, home, dirs_exist_ok=True, ignore=shutil.ignore_patterns("neo4j"))
    with Reasoner(home) as reasoner:
        world.load(reasoner)
        yield reasoner


@pytest.fixture
def environment(home):
    """Variables for a child process that works in `home` and finds the installed commands."""
    commands = sysconfig.get_path("scripts")
    return {**os.environ, "REASONER_HOME": str(home), "PATH": commands + os.pathsep + os.environ["PATH"]}


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(home, monkeypatch, capsys):
    """Run the `reasoner` command in this process, in `home`."""
    from reasoner.frontends.cli import main

    monkeypatch.setenv("REASONER_HOME", str(home))
    for logger in map(logging.getLogger, ("kgstore", "reasoner")):  # `main` takes them over
        monkeypatch.setattr(logger, "handlers", [])
        monkeypatch.setattr(logger, "propagate", True)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["reasoner", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return Outcome(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def new_postgres_database():
    with postgres_server() as new_database:
        yield new_database


@pytest.fixture(params=["sqlite", "postgresql"])
def registry_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/home/registry.db"
    return request.getfixturevalue("new_postgres_database")()


@pytest.fixture
def registry(registry_url):
    with closing(Registry(registry_url)) as registry:
        yield registry
