"""`load` on a real server."""

import pytest

from kgstore import loader
from kgstore.mapping import LOADED_CONSTRAINT
from reasoner import InputError, UnavailableError
from reasoner.progress import Progress

CHAIN = [(f"e{i}", f"r{i % 2}", f"e{i + 1}") for i in range(40)]


def edges(database):
    return sorted(map(tuple, database.read("MATCH (h)-[r]->(t) RETURN h.id, type(r), t.id")))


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
