"""A home knows which database it serves. `tests/released` tries it with two servers."""

import json

import pytest
from planted import FILMS, plant

from reasoner import InputError, Reasoner
from reasoner.served import FILE


@pytest.fixture
def own(tmp_path, server, database):
    """A home that has used the shared server as a server of the user's own."""
    with Reasoner(tmp_path / "own", neo4j_uri=server.uri, neo4j_password=server.password) as reasoner:
        reasoner.load(FILMS)
        yield reasoner


def pretend_it_served(reasoner, **changes):
    """The home's record and model become those of another database, and its connection is closed."""
    plant(reasoner).source["database"] = "another"
    file = reasoner.workspace.settings.home / FILE
    file.write_text(json.dumps(json.loads(file.read_text()) | {"identity": "another", **changes}))
    reasoner.close()


def test_a_forgotten_uri_is_named_and_starts_no_server(own, server, cli, monkeypatch, tmp_path):
    home = own.workspace.settings.home
    monkeypatch.setenv("REASONER_HOME", str(home))
    (tmp_path / "graph.tsv").write_text("a\tr\tb\n")
    for command in (["status"], ["db", "start"], ["load", tmp_path / "graph.tsv"], ["schema"]):
        refused = cli(*command)
        assert refused.code == 1 and f"serves Neo4j at {server.uri}, but REASONER_NEO4J_URI" in refused.err
    assert cli("db", "stop").code == cli("jobs").code == 0
    assert not (home / "neo4j").exists()


def test_a_home_without_a_record_tells_by_its_model_that_the_uri_is_forgotten(own):
    plant(own)
    (own.workspace.settings.home / FILE).unlink()
    with Reasoner(own.workspace.settings.home) as forgetful, pytest.raises(InputError, match="of your own"):
        forgetful.schema()


def test_the_demo_keeps_out_of_a_home_with_its_own_server_questions_or_model(own, reasoner, cli, database):
    def refusal(reasoner):
        return cli("demo", "--home", reasoner.workspace.settings.home).err

    assert "serves Neo4j at" in refusal(own)
    assert not (own.workspace.settings.home / "neo4j").exists()
    reasoner.queue_train([{"question": "who directed [Film 4]", "answers": ["Person 4"]}])
    database.execute("MATCH (n) DETACH DELETE n")
    assert "holds questions of its own" in refusal(reasoner)
    reasoner.queue_train(forget=True)
    (reasoner.workspace.settings.models / "20260101-000000-0000").mkdir(parents=True)
    assert "holds the model of another graph" in refusal(reasoner)


def test_a_copy_of_the_graph_at_another_address_is_followed(own, server):
    pretend_it_served(own, address="bolt://elsewhere")
    assert own.workspace.database.uri == server.uri
    assert json.loads((own.workspace.settings.home / FILE).read_text())["address"] == server.uri


def test_an_emptied_database_is_followed_at_the_same_address_and_elsewhere_only_when_told(own, database):
    for address in ({}, {"address": "bolt://elsewhere"}):
        own.load(FILMS)
        pretend_it_served(own, **address)
        database.execute("MATCH (n) DETACH DELETE n")
    with pytest.raises(InputError, match=r"serves Neo4j at bolt://elsewhere\. This is Neo4j at bolt://127"):
        own.load(FILMS)
    assert own.workspace.switch_database().identity == database.identity()
    assert own.load(FILMS).new_triples == len(FILMS)


def test_the_private_server_stays_private_when_it_is_once_reached_by_its_address(reasoner, server, home):
    reasoner.load(FILMS)
    for settings in ({"neo4j_uri": server.uri, "neo4j_password": server.password}, {}):
        with Reasoner(home, **settings) as again:
            assert again.status()["edges"] == len(FILMS)
