"""Taking a load back, on a real server."""

import random

import pytest
from graph_files import contents

from kgstore.files.summary import Unloaded
from kgstore.neo4j import loader, unloader
from kgstore.neo4j.migrations import schema_names
from kgstore.registry.runs import RunRecord
from reasoner import InputError, loading
from reasoner.progress import Progress

CHAIN = [(f"e{i}", "next", f"e{i + 1}") for i in range(12)]


@pytest.fixture
def undo(reasoner):
    return lambda loaded: loading.undo_load(reasoner.workspace, loaded.id)


def test_random_loads_are_undone_one_by_one(reasoner, database, undo):
    rng, history = random.Random(0), []
    for _ in range(5):
        ids = rng.sample("abcdefgh", 4)
        nodes = [
            {
                "id": i,
                "name": rng.choice("XYZ"),
                "labels": rng.choice("PQ"),
                rng.choice("uv"): rng.randrange(3),
            }
            for i in ids[:3]
        ]
        edges = [
            {
                "head": rng.choice(ids),
                "relation": "r",
                "tail": rng.choice("ab"),
                "w": rng.choice([None, 1, 2]),
            }
            for _ in range(8)
        ]
        history.append((contents(database), reasoner.load(nodes, edges)))
    for before, loaded in reversed(history):
        assert undo(loaded) == Unloaded(loaded.new_entities, loaded.new_triples, loaded.updated)
        assert contents(database) == before
    assert not {name for name in schema_names(database) if name.startswith("reasoner_entity")}
    with pytest.raises(InputError, match="already undone"):
        undo(history[0][1])


def test_a_replaced_value_of_any_type_comes_back(reasoner, database, undo):
    values = [
        "datetime('2020-06-01T10:00:00.123456789[Europe/Paris]')",
        "datetime('2020-06-01T10:00Z')",
        "datetime('2020-06-01T10:00+02:00')",
        "localdatetime('2020-06-01T10:00:00.000000001')",
        "time('10:00+01:00')",
        "localtime('10:00')",
        "duration('P1M2DT3.5S')",
        "point({latitude: 1, longitude: 2})",
        "[date('2020-01-01')]",
        "point({x: 1, y: 2, z: 3})",
        "1.0",
        "true",
        "[]",
    ]
    reasoner.load(entities=["a"])
    database.execute(f"MATCH (n) SET {', '.join(f'n.k{at} = {value}' for at, value in enumerate(values))}")
    loaded = reasoner.load([{"id": "a"} | {f"k{at}": 1 for at in range(len(values))}])
    undo(loaded)
    checks = ", ".join(
        f"n.k{at} = {value} AND valueType(n.k{at}) = valueType({value})" for at, value in enumerate(values)
    )
    assert dict(zip(values, database.read(f"MATCH (n) RETURN {checks}")[0], strict=True)) == dict.fromkeys(
        values, True
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("MATCH (n {id: 'b'}) CREATE (:Note)-[:about]->(n)", "'b' has gained an edge"),
        ("MATCH (n {id: 'b'}) SET n.note = 1", "the property note of 'b'"),
        ("MATCH (n {id: 'b'}) SET n:Checked", "the label Checked"),
        ("MATCH (n {id: 'a'}) SET n.size = 3", "the property size of 'a'"),
        ("MATCH ()-[r]->() SET r.note = 1", "the edge r from 'a' to 'b'"),
    ],
)
def test_an_undo_is_refused_while_an_edit_rests_on_the_load(reasoner, database, undo, change, message):
    reasoner.load([{"id": "a", "size": 1}])
    loaded = reasoner.load([{"id": "a", "size": 2}], [("a", "r", "b")])
    database.execute(change)
    before = contents(database)
    with pytest.raises(InputError, match=message):
        undo(loaded)
    assert contents(database) == before


def test_only_a_later_load_that_relies_on_it_is_in_the_way(reasoner, database, undo):
    reasoner.load(entities=["a", "b", "c"])
    first, beside = reasoner.load([("a", "r", "b")]), reasoner.load([("a", "r", "c")])
    repeating = reasoner.load([("a", "r", "b"), ("b", "r", "c")])
    with pytest.raises(InputError, match=f"{repeating.id} came after"):
        undo(first)
    undo(repeating)
    undo(first)
    assert undo(beside) == Unloaded(0, 1, 0)


def test_a_later_run_is_in_the_way_and_an_earlier_one_is_not(reasoner, database, undo):
    runs = reasoner.workspace.registry.runs
    runs.add(RunRecord("earlier", "done", database.identity(), 0, 0, 1, 0, {}), [], [])
    loaded = reasoner.load(CHAIN)
    runs.add(RunRecord("later", "done", database.identity(), 0, 0, 1, 0, {}), [], [])
    with pytest.raises(InputError, match="Run later came after"):
        undo(loaded)
    runs.mark("later", "undone")
    assert undo(loaded) == Unloaded(13, 12, 0)


def test_a_load_and_its_undo_may_each_be_cut_short(reasoner, database, monkeypatch):
    def interrupt(stage, done):
        if done > 0.7:
            raise KeyboardInterrupt

    monkeypatch.setattr(loader, "BATCH", 1)
    with pytest.raises(KeyboardInterrupt):
        reasoner.load(CHAIN, progress=Progress(interrupt))
    (record,) = loading.loads(reasoner.workspace)
    assert record.state == "writing"
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(unloader, "_node_batches", lambda *_: 1 / 0)
        loading.undo_load(reasoner.workspace, record.id)
    assert loading.undo_load(reasoner.workspace, record.id) == Unloaded(13, 0, 0)
    assert contents(database) == ([], [])
