"""A home's schema and value index, while the database and the configuration change."""

import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from kgstore.errors import InputError
from kgstore.graph import Step
from kgstore.neo4j.changes import bookmark, settled_bookmark
from kgstore.neo4j.connection import Database
from kgstore.schema import Overrides
from reasoner import catalog as catalogs
from reasoner.catalog import Catalog

GRAPH = """
CREATE (ann:User {name: 'Ann', city: 'Oslo', pay: 10, password: 'hunter2'}),
  (bob:User:Spy {name: 'Bob', city: 'Rome'}),
  (cy:User {name: 'Cy', city: 'Oslo'}), (one:Session {token: 'tok-1'}), (ann)-[:HAS]->(one),
  (ann)-[:KNOWS]->(bob), (ann)-[:KNOWS]->(cy)
FOREACH (i IN range(1, 40) | CREATE (:User {name: 'User ' + i}))"""
RELEASED = {  # as the first release stored it in a model
    "kinds": [
        {
            "label": "User",
            "key": "name",
            "name": ["name"],
            "properties": ["city", "password", "pay"],
            "text_key": True,
        },
        {"label": "Session", "key": "token", "aliases": ["token"], "text_key": True},
    ],
    "types": ["HAS", "KNOWS"],
    "excluded": [],
    "included": [],
    "nulls": [],
    "notes": [],
}


@pytest.fixture
def open_catalog(database, tmp_path):
    database.execute(GRAPH)

    def opened(model=None, rules=(), **settings):
        return Catalog(database, Overrides(**settings), tmp_path / "home", rules, lambda: model)

    return opened


@pytest.fixture
def discoveries(monkeypatch):
    calls, discover = [], catalogs.discover
    monkeypatch.setattr(catalogs, "discover", lambda *given: calls.append(1) or discover(*given))
    return calls


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(catalogs, "SMALL", 0)
    monkeypatch.setattr(catalogs, "PATIENCE", 10**6)


def found(catalog, text):
    matches = catalog.values().find([text]).get(text, [])
    return sorted({entity.id for match in matches for entity in match.entities} or {m.text for m in matches})


def test_an_unchanged_database_is_read_once_into_private_files(open_catalog, discoveries, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: found(open_catalog(), "ANN"), range(4))) == [["User:Ann"]] * 4
    catalog = open_catalog()
    assert catalog.current() is catalog.current()
    assert len(discoveries) == 1
    paths = [tmp_path / "home", *(tmp_path / "home").rglob("*")]
    assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_damaged_files_are_made_again(open_catalog, tmp_path):
    for pattern in ("*.sqlite", "*.json"):
        assert found(open_catalog(), "ann") == ["User:Ann"]
        for path in (tmp_path / "home" / "catalog").glob(pattern):
            path.write_bytes(path.read_bytes()[:100])
    assert found(open_catalog(), "ann") == ["User:Ann"]


def test_another_client_s_write_is_noticed_on_one_s_own_server(database, server):
    own = Database.connect(server.uri, server.user, server.password)
    own.execute("CREATE (:User {name: 'Ann'})")
    before = bookmark(own)
    assert bookmark(own) == before
    database.execute("MATCH (n) SET n.name = 'Bob'")
    assert bookmark(own) != before
    own.close()


def test_a_settled_bookmark_is_never_ahead_of_what_can_be_read(database):
    last = database.execute("UNWIND range(1, 10000) AS i CREATE (n:Row {done: false}) RETURN max(id(n))")[0][
        0
    ]
    query, before = "MATCH (n) WHERE id(n) = $last RETURN n.done", bookmark(database)
    assert not database.read(query, last=last)[0][0]
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(database.execute, "MATCH (n:Row) SET n.done = true")
        while settled_bookmark(database) == before and not writing.done():
            pass
        assert database.read(query, last=last)[0][0]


@pytest.mark.parametrize("size", ["small", "large"])
def test_a_change_shows_at_once(open_catalog, database, discoveries, request, size):
    if size == "large":
        request.getfixturevalue("large")
    catalog = open_catalog()
    assert found(catalog, "rome") == ["Rome"]
    database.execute(
        "CREATE (:User {name: 'Di McAdam'}) WITH 1 AS done MATCH (n:Spy) SET n.city = 'Łódź', n.pay = '12'"
    )
    assert [found(catalog, text) for text in ("di mcadam", "ŁÓDŹ", "rome")] == [
        ["User:Di McAdam"],
        ["Łódź"],
        [],
    ]
    assert catalog.values().near("romme", 3) == []
    assert not catalog.current().schema.labels["User"].fields["pay"].clean
    assert len(discoveries) == (2 if size == "small" else 1)
    assert catalog.schema().labels["User"].count == 44
    assert not catalog.current().schema.stale


@pytest.mark.parametrize(
    "change",
    [
        "CREATE (:Pet {name: 'Rex'})",
        "CREATE (:User {name: 'Cy'})",
        "CREATE (:User)",
        "CREATE (:User:Session {name: 'Di'})",
    ],
)
def test_a_large_graph_is_read_again_for_a_new_label_or_a_node_with_no_id(
    open_catalog, database, large, change
):
    catalog = open_catalog()
    catalog.current()
    database.execute(change)
    known = catalog.current()
    assert not known.schema.stale
    assert len([id_ for id_ in known.graph.snapshot().ids if not id_.startswith("value:")]) == 45


def test_a_large_graph_is_read_again_when_a_relation_s_first_edge_ends(open_catalog, database, large):
    database.execute("CREATE (:Offer {until: 2001})")
    catalog = open_catalog()
    catalog.current()
    database.execute("MATCH ()-[r:KNOWS]->(:Spy) SET r.until = 2001")
    assert catalog.current().graph.neighbours(["User:Ann"], Step("KNOWS"), 9) == {"User:Ann": ["User:Cy"]}


def test_a_large_graph_catches_up_in_time(open_catalog, database, large, monkeypatch):
    catalog = open_catalog()
    catalog.current()
    database.execute("CREATE (:User {name: 'Di'})")
    assert catalog.current().schema.stale
    monkeypatch.setattr(catalogs, "PATIENCE", -1)
    assert not catalog.current().schema.stale


def test_inferred_edges_are_no_change(open_catalog, database, large, discoveries):
    catalog = open_catalog()
    known = catalog.current()
    with catalog.writing_back():
        database.execute(
            "MATCH (a:Spy), (b {name: 'Cy'}) CREATE (a)-[:INFERRED {run: 'r'}]->(b), (:ReasonerState)"
        )
    assert catalog.current() is known
    assert open_catalog().schema() == known.schema
    assert len(discoveries) == 1


@pytest.mark.parametrize("memory", ["home", "model"])
def test_a_namesake_costs_only_those_two_nodes(open_catalog, database, memory):
    if memory == "home":
        open_catalog().schema()
    database.execute(
        "CREATE (:User {name: 'Cy'}) WITH 1 AS done MATCH (n:User) SET n.email = 'at' + elementId(n)"
    )
    catalog = open_catalog(RELEASED if memory == "model" else None)
    for graph in (catalog.current().graph, catalog.graph(RELEASED)):
        (bob, cy) = sorted(graph.neighbours(["User:Ann"], Step("KNOWS"), 9)["User:Ann"], reverse=True)
        assert (bob, graph.schema.writable(bob)) == ("User:Bob", True)
        assert (graph.entities([cy])[cy].name, graph.schema.writable(cy)) == ("Cy", False)
        assert (graph.entities(["User:Cy"]), graph.schema.writable("User:Cy")) == ({}, False)


def test_exclusions_and_secrets_hold_at_once_for_an_older_model(open_catalog, tmp_path):
    trained = open_catalog(allow_secrets=["password", "token"]).graph(RELEASED).snapshot()
    assert {"value:hunter2", "Session:tok-1", "value:Rome"} <= set(trained.ids)
    assert found(open_catalog(allow_secrets=["password", "token"]), "hunter2") == ["hunter2"]

    known = open_catalog(RELEASED, exclude_labels=["Spy"], exclude_properties=["User.pay"]).current()
    graph = known.graph_for(RELEASED)
    assert graph.neighbours(["User:Ann"], Step("password"), 9) == {"User:Ann": []}
    assert not any(
        text in repr(graph.snapshot().nodes) for text in ("hunter2", "tok-1", "Bob", "Rome", "value:10")
    )
    withheld = known.withheld(RELEASED, trained)
    assert withheld.relations == {"password", "pay"}
    assert withheld.entities == {"Session:tok-1", "User:Bob", "value:Rome", "value:hunter2", "value:10"}
    assert known.restriction(RELEASED).held(lambda: trained) == [
        "Session.token",
        "Spy",
        "User.password",
        "User.pay",
    ]
    assert not any(b"hunter2" in path.read_bytes() for path in (tmp_path / "home" / "catalog").iterdir())


def test_a_model_that_was_trained_under_today_s_settings_holds_nothing_more(open_catalog):
    known = open_catalog(exclude_labels=["Spy"], exclude_types=["HAS"]).current()
    stored, snapshot = known.schema.model_dump(mode="json"), known.graph.snapshot()
    assert not known.withheld(stored, snapshot)
    assert known.restriction(stored).held(lambda: snapshot) == []
    assert known.graph_for(stored).schema == known.schema


def test_a_name_that_once_matched_is_no_error_when_its_nodes_are_gone(open_catalog, database):
    open_catalog(exclude_labels=["Spy"]).schema()
    database.execute("MATCH (n:Spy) DETACH DELETE n")
    assert any("no longer there" in note for note in open_catalog(exclude_labels=["Spy"]).schema().notes)
    with pytest.raises(InputError, match="'Users'"):
        open_catalog(exclude_labels=["Users"]).schema()


def test_a_declared_rule_makes_a_relation_symmetric(open_catalog):
    assert not open_catalog(rules=["KNOWS <- ~HAS"]).schema().relations["KNOWS"].symmetric
    assert open_catalog(rules=["KNOWS<- ~KNOWS"]).schema().relations["KNOWS"].symmetric
