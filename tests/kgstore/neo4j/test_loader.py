"""`load` on a real server."""

import random

import pytest

from kgstore.files.dataset import in_order
from kgstore.files.graphs import read_graph
from kgstore.graph import Triple
from kgstore.local import importer
from kgstore.neo4j import loader
from kgstore.neo4j.migrations import schema_names
from kgstore.schema import LOADED_CONSTRAINT
from reasoner import InputError, Reasoner, UnavailableError
from reasoner.progress import Progress

CHAIN = [(f"e{i}", f"r{i % 2}", f"e{i + 1}") for i in range(40)]


def edges(database):
    return sorted(map(tuple, database.read("MATCH (h)-[r]->(t) RETURN h.id, type(r), t.id")))


@pytest.mark.parametrize("seed", range(3))
def test_edges_are_written_in_sorted_order(seed):
    rng = random.Random(seed)
    triples = {Triple(*(str(rng.randrange(15)) for _ in range(3))) for _ in range(300)}
    assert list(in_order(triples)) == sorted(triples)


def test_a_second_load_adds_only_what_is_new(reasoner, database):
    assert reasoner.load(CHAIN[:30], entities=[("e0", "Start")]) == loader.Loaded(31, 30, 31, 30)
    assert reasoner.load(CHAIN, CHAIN, entities=["e0"]) == loader.Loaded(41, 40, 10, 10)
    assert edges(database) == sorted(CHAIN)
    assert database.read("MATCH (n:Entity {id: 'e0'}) RETURN n.name")[0][0] == "Start"


def test_an_interrupted_load_is_finished_by_the_next(reasoner, database, monkeypatch):
    def interrupt(stage, done):
        if done > 0.65:
            raise KeyboardInterrupt

    monkeypatch.setattr(loader, "BATCH", 3)
    with pytest.raises(KeyboardInterrupt):
        reasoner.load(CHAIN, progress=Progress(interrupt))
    assert 0 < len(edges(database)) < len(CHAIN)
    reasoner.load(CHAIN)
    assert edges(database) == sorted(CHAIN)


def test_a_node_deleted_during_a_load_is_noticed(reasoner, database):
    def delete(stage, done):
        if 0.5 < done < 0.6:
            database.execute("MATCH (n:Entity {id: 'e7'}) DELETE n CREATE (:Stranger {id: 'x'})")

    with pytest.raises(UnavailableError, match="Run it again"):
        reasoner.load(CHAIN, progress=Progress(delete))
    reasoner.load(CHAIN)
    assert edges(database) == sorted(CHAIN)


def test_a_malformed_line_stops_the_load_before_any_write(cli, database, tmp_path):
    (tmp_path / "good.txt").write_text("a|r|b\n")
    (tmp_path / "bad.txt").write_text("a|r|c\nb|r|c\nb|r\n")
    done = cli("load", tmp_path / "good.txt", tmp_path / "bad.txt")
    assert done.code == 1
    assert "bad.txt, line 3" in done.err
    assert database.read("MATCH (n) RETURN count(n)")[0][0] == 0


def test_an_owners_entity_nodes_are_left_alone(reasoner, database):
    database.execute(f"DROP CONSTRAINT {LOADED_CONSTRAINT} IF EXISTS")
    database.execute("CREATE (:Entity {id: 'e0'})")
    with pytest.raises(InputError, match="did not write"):
        reasoner.load(CHAIN)
    assert list(reasoner.workspace.graph(reasoner.schema()).snapshot().ids) == ["Entity:e0"]


def test_an_empty_database_has_an_empty_snapshot(reasoner):
    snapshot = reasoner.workspace.graph(reasoner.schema()).snapshot()
    assert (snapshot.ids, snapshot.triples.shape) == ([], (0, 3))


ODD = [
    '"Weird Al"',
    "a,b",
    "back\\slash\\",
    '\\"',
    " padded ",
    "two\nlines",
    "cr\r\nlf",
    "007",
    "東京🙂",
    "a;b",
    "\t",
]


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """A home with a server of its own, in which every first load is large enough for the importer."""
    monkeypatch.setattr(importer, "WORTH_A_RESTART", 0)
    with Reasoner(tmp_path / "a, b (c)") as reasoner:
        yield reasoner
        reasoner.workspace.server.stop()


def test_a_relation_may_have_any_name(reasoner, database):
    triples = [("a", name, "b") for name in [*ODD, "`", "\\u0060", "]->() DETACH DELETE head //", "$x"]]
    reasoner.load(triples)
    assert edges(database) == sorted(triples)


def test_an_import_that_is_cut_short_is_finished_by_the_next_load(fresh, monkeypatch):
    triples = [(text, f"{text}!", other) for text, other in zip(ODD, reversed(ODD), strict=True)]
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(loader, "load", lambda *_, **__: 1 / 0)
        fresh.load(triples)
    assert fresh.load(triples + CHAIN) == loader.Loaded(len(ODD) + 41, len(ODD) + 40, 41, 40)
    assert edges(fresh.workspace.database) == sorted(triples + CHAIN)


def test_an_import_replaces_only_a_database_that_is_still_empty(fresh, monkeypatch, tmp_path):
    database, administer = fresh.workspace.database, importer.administer

    def write_meanwhile(*arguments):
        administer(*arguments)
        database.execute("CREATE (:Late)")

    with monkeypatch.context() as patch:
        patch.setattr(importer, "administer", write_meanwhile)
        assert not importer.import_graph(fresh.workspace.server, read_graph(CHAIN))
    assert database.execute("MATCH (n:Late) DELETE n RETURN count(*)")[0][0] == 1

    before = database.identity()
    (tmp_path / "nodes.csv").write_text("id,name,labels,born\ne2,Two,Person,1950\n")
    loaded = fresh.load(CHAIN, tmp_path / "nodes.csv", entities=[("e0", "Start"), "alone"])
    assert loaded == loader.Loaded(42, 40, 42, 40)
    assert list(database.read("MATCH (n:Entity:Person) RETURN n.name, n.born")[0]) == ["Two", "1950"]
    assert database.identity() != before
    assert edges(database) == sorted(CHAIN)
    names = dict(database.read("MATCH (n:Entity) RETURN n.id, n.name"))
    assert (names["e0"], names["e1"], names["alone"]) == ("Start", "e1", "alone")
    assert {LOADED_CONSTRAINT, "reasoner_entity_name"} <= schema_names(database)
