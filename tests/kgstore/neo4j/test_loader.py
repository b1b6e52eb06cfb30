"""`load` on a real server."""

import random
from datetime import date

import pytest
from graph_files import contents, edges_of, read

from kgstore.files.summary import Loaded
from kgstore.local import importer
from kgstore.neo4j import loader
from kgstore.neo4j.migrations import migrate, schema_names
from kgstore.schema import LOADED_CONSTRAINT
from reasoner import InputError, Reasoner, UnavailableError, loading
from reasoner.progress import Progress

CHAIN = [(f"e{i}", f"r{i % 2}", f"e{i + 1}") for i in range(40)]


def edges(database):
    return sorted(map(tuple, database.read("MATCH (h)-[r]->(t) RETURN h.id, type(r), t.id")))


@pytest.mark.parametrize("seed", range(3))
def test_edges_are_written_in_sorted_order(seed):
    rng = random.Random(seed)
    triples = [tuple(str(rng.randrange(15)) for _ in range(3)) for _ in range(300)]
    assert edges_of(read(triples)) == sorted(set(triples))


def test_a_second_load_adds_only_what_is_new(reasoner, database):
    assert reasoner.load(CHAIN[:30], entities=[("e0", "Start")]) == Loaded(31, 30, 31, 30)
    assert reasoner.load(CHAIN, CHAIN, entities=["e0"]) == Loaded(41, 40, 10, 10)
    assert edges(database) == sorted(CHAIN)
    assert database.read("MATCH (n:Entity {id: 'e0'}) RETURN n.name")[0][0] == "Start"


@pytest.mark.parametrize("share", [0.3, 0.65], ids=["among the nodes", "among the edges"])
def test_an_interrupted_load_is_finished_by_the_next(reasoner, database, monkeypatch, share):
    def interrupt(stage, done):
        if done > share:
            raise KeyboardInterrupt

    database.execute(f"DROP CONSTRAINT {LOADED_CONSTRAINT} IF EXISTS")
    monkeypatch.setattr(loader, "BATCH", 3)
    monkeypatch.setattr(loader, "WORTH_A_LATE_CONSTRAINT", 0)
    with pytest.raises(KeyboardInterrupt):
        reasoner.load(CHAIN, progress=Progress(interrupt))
    assert len(edges(database)) < len(CHAIN)
    assert (LOADED_CONSTRAINT in schema_names(database)) == (share > 0.5)
    assert reasoner.load(CHAIN).new_entities < len(CHAIN)
    assert edges(database) == sorted(CHAIN)


def test_a_node_deleted_during_a_load_is_noticed(reasoner, database):
    def delete(stage, done):
        if 0.5 < done < 0.6:
            database.execute("MATCH (n:Entity {id: 'e7'}) DELETE n CREATE (:Stranger {id: 'x'})")

    with pytest.raises(UnavailableError, match="Run it again"):
        reasoner.load(CHAIN, progress=Progress(delete))
    reasoner.load(CHAIN, force=True)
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


def test_new_entities_beside_someone_elses_nodes_need_force(cli, database, tmp_path):
    database.execute(f"DROP CONSTRAINT {LOADED_CONSTRAINT} IF EXISTS")
    database.execute("CREATE (:Country {name: 'Canada'})")
    (path := tmp_path / "a.csv").write_text("Canada,borders,USA\n")
    before = contents(database), schema_names(database)
    assert "will need --force" in cli("load", path, "--dry-run").err
    refused = cli("load", path)
    assert (refused.code, "--force" in refused.err) == (1, True)
    assert (contents(database), schema_names(database)) == before
    assert cli("load", path, "--force", "--json").lines[0]["new_entities"] == 2
    assert cli("load", path).code == 0  # which adds none


def test_a_dry_run_shows_the_reading_and_writes_nothing(cli, reasoner, database, tmp_path):
    reasoner.load([("Big", "by", "Penny")])
    (path := tmp_path / "a.csv").write_text("from;type;to;since\nBig;by;Penny;31/01/1988\nBig;with;[b]Tom;\n")
    before = contents(database)
    shown = [line.split() for line in cli("load", path, "--dry-run").out.splitlines()]
    assert ["since", "property", "date", "31/01/1988"] in shown
    assert ["Big", "with", "[b]Tom"] in shown
    (report,) = cli("load", path, "--dry-run", "--json").lines
    assert [column["role"] for column in report["tables"][0]["columns"]] == [
        "head",
        "relation",
        "tail",
        "property",
    ]
    assert (contents(database), len(loading.loads(reasoner.workspace))) == (before, 1)
    assert reasoner.load(path) == Loaded(
        3, 2, report["new_entities"], report["new_triples"], report["updated"]
    )


def test_an_edge_is_updated_and_never_doubled(reasoner, database):
    def load(*years):
        loaded = reasoner.load([{"head": "a", "relation": "r", "tail": "b", "year": year} for year in years])
        stored = database.read("MATCH ()-[r]->() RETURN r.year ORDER BY r.year")
        return loaded.new_triples, loaded.updated, [row[0] for row in stored]

    assert load(None) == (1, 0, [None])
    assert load(1, 2) == (1, 1, [1, 2])
    assert load(2, 1) == load(2) == load(None) == (0, 0, [1, 2])
    assert load(3, 1) == (0, 1, [1, 3])


def test_a_graph_from_version_0_1_gains_types_and_nothing_twice(reasoner, database, tmp_path):
    """It has every value as text, no edge properties, split accents, and one base for all relative IRIs."""
    migrate(database, "load")
    database.execute(
        """CREATE (:Entity:`Come\u0301die` {id: $film, name: $film, year: '2001', out: '2001-04-25'})
            -[:`re\u0301alise\u0301`]->(:Entity {id: 'Jeunet', name: 'Jeunet'}),
            (:Entity {id: 'urn:local:/#me', name: 'Ann'})""",
        film="Ame\u0301lie",
    )
    files = {
        "nodes.csv": "id,labels,year,out\nAme\u0301lie,Come\u0301die,2001,2001-04-25\n",
        "edges.csv": "head,relation,tail,weight\nAme\u0301lie,re\u0301alise\u0301,Jeunet,0.5\n",
        "ann.ttl": '<#me> <http://e/name> "Ann" .',
        "bob.ttl": '<#me> <http://e/name> "Bob" .',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    paths = [tmp_path / name for name in files]
    assert reasoner.load(paths[3]) == Loaded(1, 0, 1, 0)
    assert reasoner.load(*paths) == Loaded(4, 1, 0, 0, updated=2)
    (row,) = database.read("MATCH (n)-[r]->() RETURN n.year, n.out, r.weight, size(labels(n))")
    assert list(row) == [2001, date(2001, 4, 25), 0.5, 2]
    assert reasoner.load(*paths).id is None


def test_a_replaced_name_is_reported(reasoner, caplog):
    reasoner.load(entities=[("1", "Ann"), "2"])
    reasoner.load(entities=[("1", "Big"), ("2", "Jaws")], dry_run=True)
    assert "renames 1 entities, such as 1 from 'Ann' to 'Big'" in caplog.text


def test_a_name_made_from_an_iri_replaces_no_name(reasoner, database, tmp_path):
    (tmp_path / "a.nt").write_text('<http://e/Q84> <http://e/name> "London" .')
    (tmp_path / "b.nt").write_text("<http://e/Q42> <http://e/in> <http://e/Q84> .")
    reasoner.load(tmp_path / "a.nt")
    reasoner.load(tmp_path / "b.nt")
    assert list(database.read("MATCH (h)-->(t) RETURN h.name, t.name")[0]) == ["Q42", "London"]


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
    assert fresh.load(triples + CHAIN) == Loaded(len(ODD) + 41, len(ODD) + 40, 41, 40)
    assert edges(fresh.workspace.database) == sorted(triples + CHAIN)


def test_an_import_replaces_only_a_database_that_is_still_empty(fresh, monkeypatch, tmp_path):
    database = fresh.workspace.database
    with monkeypatch.context() as patch:
        patch.setattr(importer, "administer", lambda *_: database.execute("CREATE (:Late)"))
        assert not importer.import_graph(fresh.workspace.server, read(CHAIN))
    assert database.execute("MATCH (n:Late) DELETE n RETURN count(*)")[0][0] == 1

    before = database.identity()
    (tmp_path / "nodes.csv").write_text("id,name,labels,born\ne2,Two,Person,1950\n")
    weighted = [{"head": "e5", "relation": "r1", "tail": "e6", "weight": 2}]
    loaded = fresh.load(CHAIN, weighted, tmp_path / "nodes.csv", entities=[("e0", "Start"), "alone"])
    assert loaded == Loaded(42, 40, 42, 40)
    assert list(database.read("MATCH (n:Entity:Person) RETURN n.name, n.born")[0]) == ["Two", 1950]
    assert list(database.read("MATCH (h)-[{weight: 2}]->(t) RETURN h.id, t.id")[0]) == ["e5", "e6"]
    assert database.identity() != before
    assert edges(database) == sorted(CHAIN)
    names = dict(database.read("MATCH (n:Entity) RETURN n.id, n.name"))
    assert (names["e0"], names["e1"], names["alone"]) == ("Start", "e1", "alone")
    assert {LOADED_CONSTRAINT, "reasoner_entity_name"} <= schema_names(database)
    loading.undo_load(fresh.workspace, loaded.id)
    assert contents(database) == ([], [])
