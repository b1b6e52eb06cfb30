"""Live Neo4j and the snapshot give the same results, and both give the right ones."""

import pytest
from databases import empty

from kgstore.files.graphs import read_graph
from kgstore.graph import Entity, Step
from kgstore.neo4j.connection import Database
from kgstore.neo4j.discovery import discover
from kgstore.neo4j.live import LiveGraph
from kgstore.neo4j.loader import load

ODD = "is `odd` \\u0060 ' $x 导演"
TRIPLES = [
    ("big", "starred", "tom"),
    ("big", "starred", "liz"),
    ("splash", "starred", "tom"),
    ("big", ODD, "penny"),
    ("it's \\u0027", ODD, "penny"),
]
NODES = "id,name,year,genre:string[],aliases,label\nbig,Big,1988,comedy;fantasy,Grande,Film\n"
NODES += "splash,Splash,1984,comedy,,Film\ntom,Tom,,,,Film Star\nother tom,Tom,,,,\n"


def path(text):
    return tuple(map(Step.parse, text.split(",")))


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    nodes = tmp_path_factory.mktemp("contract") / "nodes.csv"
    nodes.write_text(NODES)
    return read_graph(TRIPLES, nodes)


@pytest.fixture(scope="module")
def live(local_server, dataset):
    database = Database.local(local_server)
    empty(database)
    load(database, dataset, lambda _: None, imported=False)
    database.execute("""
        MATCH (a:Entity {id: 'splash'}), (b:Entity {id: 'penny'})
        CREATE (a)-[:INFERRED {relation: 'starred'}]->(b), (:ReasonerState {id: 1})""")
    yield LiveGraph(database, discover(database))
    database.close()


@pytest.fixture(params=["live", "snapshot"])
def graph(request, dataset):
    return request.getfixturevalue("live") if request.param == "live" else dataset.snapshot()


def test_reading_a_loaded_graph_gives_the_snapshot_of_its_files(live, dataset):
    read, expected = live.snapshot(), dataset.snapshot()
    assert read.nodes == expected.nodes
    assert (read.fingerprint(), read.properties) == (expected.fingerprint(), expected.properties)
    assert live.counts() == (7, 5)


def test_entities_are_those_that_exist(graph):
    assert graph.entities(["big", "penny", "value:1988", "nobody"]) == {
        "big": Entity("big", "Big", ("Film",), ("Grande",)),
        "penny": Entity("penny", "penny"),
        "value:1988": Entity("value:1988", "1988"),
    }
    assert graph.entities([]) == {}


def test_namesakes_stay_apart(graph):
    assert sorted(entity.id for entity in graph.named(["Tom", "tom", "Nobody"])) == ["other tom", "tom"]


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("starred", {"big": ["liz", "tom"], "splash": ["tom"], "tom": []}),
        ("~starred", {"tom": ["big", "splash"], "penny": []}),
        (f"~{ODD}", {"penny": ["big", "it's \\u0027"]}),
        ("genre", {"big": ["value:comedy", "value:fantasy"], "tom": []}),
        ("~genre", {"value:comedy": ["big", "splash"], "value:1988": [], "big": []}),
        ("~year", {"value:1988": ["big"]}),
        ("INFERRED", {"splash": []}),
        ("unknown", {"big": []}),
    ],
)
def test_neighbours_follow_asserted_edges_and_properties(graph, step, expected):
    found = graph.neighbours([*expected, "nobody"], Step.parse(step), 10)
    assert {id_: sorted(targets) for id_, targets in found.items()} == expected


def test_the_limit_is_for_each_source(graph):
    found = graph.neighbours(["big", "splash"], Step("starred"), 1)
    found |= graph.neighbours(["value:comedy"], Step("genre", reverse=True), 1)
    assert [len(targets) for targets in found.values()] == [1, 1, 1]


@pytest.mark.parametrize("foreseen", [{"big", "tom", "value:comedy", "nobody"}, {"splash"}])
def test_reading_ahead_changes_no_result_whether_or_not_the_guess_was_right(graph, foreseen):
    asked, steps = ["big", "value:comedy", "nobody"], path("starred,~genre,year")
    ahead = graph.prefetch(dict.fromkeys(steps[:2], foreseen), foreseen, 10)
    assert ahead.entities(asked) == graph.entities(asked)
    for step in steps:
        for limit in (1, 10):
            assert ahead.neighbours(asked, step, limit) == graph.neighbours(asked, step, limit)


def test_shortest_paths_cross_neither_inferred_edges_nor_values(graph):
    assert graph.shortest_paths("splash", "penny", 5, 3) == {path(f"starred,~starred,{ODD}")}
    assert graph.shortest_paths("splash", "penny", 5, 2) == set()
    assert graph.shortest_paths("splash", "nobody", 5, 3) == set()
