"""The library inside a host program, which has its own settings and may fork."""

import os
import subprocess
import sys

import pytest
from neo4j import GraphDatabase

from reasoner import InputError, Reasoner

HOST = """
import gc, os, sys
import polars  # which sets a variable for its own allocator

def settings():
    return dict(os.environ), gc.get_threshold()

def triples():
    assert gc.isenabled()
    yield "a", "r", "b"

before = settings()
from reasoner import Reasoner
with Reasoner() as reasoner:
    reasoner.load(triples(), sys.argv[1])
assert settings() == before
"""
FORKING = """
import ctypes, os, sys
import sqlalchemy as sa
from kgstore.registry.engine import execute
from reasoner import Reasoner

def query(mine):
    for i in range(mine, mine + 60):
        assert workspace.database.read("RETURN $i", i=i)[0][0] == i
        assert execute(workspace.registry.engine, sa.select(sa.literal(i)))[0][0] == i

def connection():
    return workspace.database.read("SHOW TRANSACTIONS YIELD connectionId")[0][0]

workspace = Reasoner(registry_url=sys.argv[1]).workspace
query(0)
first, children = connection(), []
# Python's own fork with an idle child and a busy one, and a fork as a server written in C makes it.
for number, fork in enumerate((os.fork, os.fork, ctypes.PyDLL(None).fork)):
    query(0)
    if not (child := fork()):
        if number:
            query(1000 * number)
        if number == 2:
            os._exit(0)
        workspace.close()
        sys.exit()
    children.append(child)
query(100)
assert [os.waitpid(child, 0)[1] for child in children] == [0, 0, 0]
assert connection() == first, "a child hung up for its parent"
"""
THREADED = """
import os, signal, faiss, numpy
from reasoner import Reasoner

def search():
    points = numpy.eye(64, dtype="float32")
    assert faiss.knn(points[:8], points, 1)[1].ravel().tolist() == list(range(8))

Reasoner()
faiss.omp_set_num_threads(2)
search()
if not (child := os.fork()):
    signal.alarm(30)
    search()
    os._exit(0)
search()
assert os.waitpid(child, 0)[1] == 0
"""


def run(program, environment, *arguments):
    own = {name: value for name, value in environment.items() if not name.startswith(("GOMP_", "KMP_"))}
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], env=own, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_the_library_changes_no_setting_of_its_host(environment, tmp_path):
    (tmp_path / "graph.csv").write_text("head,relation,tail\nc,r,d\n")
    run(HOST, environment, tmp_path / "graph.csv")


def test_forked_processes_each_get_their_own_rows(environment, registry_url):
    run(FORKING, environment, registry_url)


def test_a_process_forked_after_threaded_work_does_not_hang(environment):
    run(THREADED, environment)


def test_the_callers_driver_is_refused_after_a_fork(server, tmp_path, monkeypatch):
    with GraphDatabase.driver(server.uri, auth=(server.user, server.password)) as driver:
        database = Reasoner(tmp_path, driver=driver).workspace.database
        with monkeypatch.context() as patch, pytest.raises(InputError, match="before the process forked"):
            patch.setattr(os, "getpid", lambda: 1)
            database.read("RETURN 1")
