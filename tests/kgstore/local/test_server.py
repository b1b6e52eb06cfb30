"""The private server, and the errors of reaching any server."""

import json
import os
import signal
import socket
import stat
import subprocess
import sys
from urllib.request import urlopen

import cjdk
import psutil
import pytest
from neo4j import GraphDatabase
from services import until

from kgstore.local.memory import memory_limit
from kgstore.local.server import LocalServer
from kgstore.neo4j import connection
from kgstore.neo4j.connection import QueryTimeoutError
from reasoner import InputError, Reasoner, ReasonerError, UnavailableError


@pytest.fixture(scope="module")
def raced(tmp_path_factory):
    """A server that two commands started at once. The shared one would be slow for long after a restart."""
    home = tmp_path_factory.mktemp("raced")
    command = [sys.executable, "-c", "from reasoner.frontends.cli import main; main()", "db"]
    local, variables = LocalServer(home / "neo4j"), os.environ | {"REASONER_HOME": str(home)}
    try:
        start = [*command, "start", "--json"]
        racers = [subprocess.Popen(start, env=variables, stdout=subprocess.PIPE) for _ in range(2)]
        uris = [json.loads(racer.communicate()[0])["uri"] for racer in racers]
        with Reasoner(home) as reasoner:
            yield reasoner.workspace.database, local, uris
        subprocess.run([*command, "stop"], env=variables, check=True)
        assert local.running() is None
    finally:
        local.stop()


def test_racing_commands_share_one_server_that_outlives_a_kill(raced):
    database, local, uris = raced
    first = local.running()
    assert uris == [first.uri, first.uri]
    database.execute("CREATE ()")
    psutil.Process(first.pid).kill()
    assert database.read("MATCH (n) RETURN count(n)")[0][0] == 1
    assert local.running().pid != first.pid


def test_a_long_read_that_a_shutdown_cuts_short_is_read_again_whole(raced, monkeypatch):
    database, local, _ = raced

    def consume(rows):
        if not tries:
            tries.append(local.running().pid)
            os.kill(tries[0], signal.SIGTERM)
            monkeypatch.setattr(connection.time, "monotonic", lambda: now() + 10 * connection.RETRY_SECONDS)
            until(lambda: not local.running())
        return sum(1 for _ in rows)

    tries, now, query = [], connection.time.monotonic, "UNWIND range(1, 50000) AS a RETURN a"
    database.read(query)  # once it is planned, the first batch arrives before the shutdown
    assert database.scan(query, {}, consume) == 50_000
    assert local.running().pid != tries[0]


def test_the_server_is_on_loopback_and_its_password_is_private(server, local_server):
    process = psutil.Process(local_server.start().pid)
    listening = {c.laddr.ip for c in process.net_connections() if c.status == psutil.CONN_LISTEN}
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    assert stat.S_IMODE(local_server.credentials.stat().st_mode) == 0o600
    assert server.password not in repr([server, process.cmdline(), process.environ()])


def test_the_server_serves_browser(server):
    with urlopen(f"{server.http_url}/browser/") as page:
        assert b"Neo4j Browser" in page.read()


def test_a_read_cannot_write_and_carries_metadata_and_a_timeout(database):
    with pytest.raises(ReasonerError, match="read access mode"):
        database.read("CREATE (:Anything)")
    assert {"app": "kg-reasoner"} in [row[0] for row in database.read("SHOW TRANSACTIONS YIELD metaData")]
    endless = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b MATCH (n {x: a + b}) RETURN count(n)"
    with pytest.raises(QueryTimeoutError):
        database.scan(endless, {}, list, 0.1)


def test_the_callers_driver_is_used_and_left_open(server, database, tmp_path):
    with GraphDatabase.driver(server.uri, auth=(server.user, server.password)) as driver:
        with Reasoner(tmp_path / "own", driver=driver) as reasoner:
            reasoner.load([("a", "r", "b")])
            assert not reasoner.status()["private"]
        assert driver.execute_query("MATCH (n) RETURN count(n)").records[0][0] == 2
    assert not (tmp_path / "own/neo4j").exists()


def test_a_wrong_password_or_database_is_named(server, tmp_path):
    with pytest.raises(InputError, match="refused the user or password") as raised:
        Reasoner(tmp_path, neo4j_uri=server.uri, neo4j_password="not-the-secret").status()
    assert "not-the-secret" not in str(raised.value)
    settings = {"neo4j_uri": server.uri, "neo4j_password": server.password, "neo4j_database": "other"}
    with (
        Reasoner(tmp_path, **settings) as reasoner,
        pytest.raises(InputError, match="REASONER_NEO4J_DATABASE"),
    ):
        reasoner.status()


def test_an_unreachable_server_is_named(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(UnavailableError, match=f"Cannot reach Neo4j at {uri}"):
            Reasoner(tmp_path, neo4j_uri=uri).status()
        with pytest.raises(InputError, match="must look like") as raised:
            Reasoner(tmp_path, neo4j_uri=uri.replace("//", "//me:secret@")).status()
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/", {"memory.max": 1 << 29}),
        ("0::/pod/app", {"pod/memory.max": 1 << 29, "pod/app/memory.max": "max"}),
        ("4:memory:/docker/id\n0::/", {"memory/memory.limit_in_bytes": 1 << 29}),
    ],
)
def test_a_containers_memory_limit_counts_in_place_of_the_machines(tmp_path, groups, files):
    assert memory_limit(tmp_path) == psutil.virtual_memory().total
    files = {"proc/self/cgroup": groups} | {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory_limit(tmp_path) == 1 << 29


def test_no_java_to_be_had_is_one_clear_error(tmp_path, monkeypatch):
    def offline(**_):
        raise OSError("offline")

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setattr(cjdk, "java_home", offline)
    with pytest.raises(UnavailableError, match="needs Java 17 or 21"):
        Reasoner(tmp_path).status()
