"""What a run writes, holds back and retracts, and how it is undone."""

import csv
import json

import pytest
from planted import DOUBTFUL, FILMS, SCORES, SYMMETRY, A, B, C, dump, films, link, plant, written

from kgstore.errors import InputError
from kgstore.files.questions import Question
from kgstore.graph import Triple
from reasoner import Reasoner


def row(run, relation):
    return next(row for row in run.report.relations if row.relation == relation)


def test_sure_edges_are_written_once_with_provenance(reasoner):
    films(reasoner)
    run = reasoner.complete()
    assert (run.written, run.retracted, written(reasoner)) == (3, 0, {A, B, C})
    ((edge,),) = reasoner.workspace.database.read("MATCH ({id: 'Film 0'})-[r:INFERRED]->() RETURN r")
    assert (edge["score"], edge["run"], edge["model"]) == (0.999, run.id, run.report.model)
    assert "stated outright by 1 labelled answer" in edge["evidence"]
    assert edge["key"] and edge["created_at"].year >= 2025
    before = dump(reasoner)
    assert reasoner.complete().written == 0
    assert dump(reasoner) == before


def test_the_report_says_what_passes_and_on_what_grounds(reasoner):
    films(reasoner)
    run = reasoner.complete()
    director, genre = row(run, "director"), row(run, "genre")
    assert (genre.proposals, genre.passing, genre.written) == (2, 1, 1)
    assert director.precision == 0.997
    assert "399 of 400" in director.basis
    assert [example["head"] for example in director.examples] == ["Film 0", "Film 1"]
    assert "best scores 0.999" in reasoner.complete(threshold=1, dry_run=True).report.notes[0]


@pytest.mark.parametrize("config", ["", "question_text = true"])
def test_question_text_stays_out_of_the_graph_unless_its_owner_opts_in(reasoner, config):
    films(reasoner, config)
    questions = reasoner.workspace.registry.questions
    questions.teach(Question("who secretly directed [Film 0]", ("Person 4",)))
    plant(reasoner, questions=[questions.all()[0][0]])
    reasoner.complete()
    assert ("secretly" in repr(dump(reasoner))) == bool(config)
    (explained,) = reasoner.explain(reasoner.inferred(entity="Film 0"))
    assert explained["question"] == "who secretly directed [Film 0]"


def test_the_listing_filters(reasoner):
    films(reasoner)
    first, second = reasoner.complete(max_edges=1), reasoner.complete()
    assert "over the cap" in first.report.notes[0]
    for filters, expected in [
        ({}, [A, B, C]),
        ({"run": first.id}, [A]),
        ({"run": second.id, "relation": "director"}, [B]),
        ({"entity": "Horror"}, [C]),
        ({"min_score": 0.995}, [A, B]),
    ]:
        assert [edge.triple for edge in reasoner.inferred(**filters)] == expected
    with pytest.raises(InputError, match="no run 'typo'"):
        reasoner.inferred(run="typo")


def test_only_listed_relations_are_touched_and_closed_ones_are_cleared(reasoner, home):
    films(reasoner)
    reasoner.complete(relations=["genre"])
    assert written(reasoner) == {C}
    reasoner.complete(relations=["director"])
    assert written(reasoner) == {A, B, C}
    (home / "reasoner.toml").write_text('[completion]\nclosed = ["director"]')
    with Reasoner(home) as reopened:
        plant(reopened)
        assert row(reopened.complete(relations=["director"]), "director").retracted == {"closed": 2}
        assert written(reopened) == {C}


@pytest.mark.parametrize(
    ("config", "options", "message"),
    [
        ('closed = ["directer"]', {}, "Did you mean director"),
        ('rules = ["spouse is symmetric"]', {}, "Write the rule"),
        ("", {"relations": ["nothing"]}, "no relation 'nothing'"),
        ("", {"threshold": float("nan")}, "threshold"),
        ("", {"max_edges": -1}, "cap"),
        ("", {"export": "edges.xlsx"}, r"\.csv"),
        ("", {"apply": "x", "dry_run": True}, "applied as it was made"),
    ],
)
def test_a_mistake_in_the_scope_writes_nothing(reasoner, config, options, message):
    films(reasoner, config)
    with pytest.raises(InputError, match=message):
        reasoner.complete(**options)
    assert not written(reasoner)


def test_an_owners_server_gets_only_listed_relations_and_never_properties(database, server, tmp_path):
    database.execute("CREATE CONSTRAINT FOR (n:`Odd `` Label`) REQUIRE n.number IS UNIQUE")
    database.execute("""
        UNWIND [1, 3] AS i CREATE (:`Odd `` Label` {number: i, town: 'Ys'})-[:`IS `` NEAR`]->
            (:`Odd `` Label` {number: i + 1})""")
    edge = Triple("Odd ` Label:1", "IS ` NEAR", "Odd ` Label:3")
    value = Triple("Odd ` Label:2", "town", "value:Ys")
    with Reasoner(tmp_path / "own", neo4j_uri=server.uri, neo4j_password=server.password) as reasoner:
        plant(reasoner, {edge: 0.999, value: 0.999})
        before = dump(reasoner, state=True)
        assert "not listed" in reasoner.complete().report.notes[0]
        assert dump(reasoner, state=True) == before
        assert reasoner.complete(relations=["*"]).written == 1
        query = "MATCH (h)-[r]->(t) WHERE r.key IS NOT NULL RETURN h.number, type(r), t.number"
        assert [tuple(found) for found in database.read(query)] == [(1, "INFERRED", 3)]
        reasoner.accept(*edge)
        assert [tuple(found) for found in database.read(query)] == [(1, "IS ` NEAR", 3)]
        with pytest.raises(InputError, match="property"):
            reasoner.accept(*value)
        reasoner.reject(value.head, "town", "Ys")
        assert reasoner.workspace.registry.verdicts.rejected() == {value}


def test_a_declared_rule_is_written(reasoner):
    films(reasoner, 'rules = ["spouse<-~spouse"]')
    reasoner.complete()
    edges = reasoner.inferred(relation="spouse")
    assert [(edge.head, edge.tail) for edge in edges] == [("Person 5", "Person 4"), ("Person 7", "Person 6")]
    assert edges[0].support == (("Person 4", "spouse", "Person 5"),)
    assert "Person 4 has spouse Person 5" in edges[0].evidence and SYMMETRY in edges[0].evidence


def test_a_dry_run_and_an_export_change_nothing(reasoner, tmp_path):
    films(reasoner)
    before = dump(reasoner, state=True)
    dry = reasoner.complete(dry_run=True)
    assert (dry.state, dry.written) == ("dry", 3)
    assert [edge.triple for edge in reasoner.inferred(run=dry.id)] == [A, B, C]
    reasoner.complete(export=tmp_path / "edges.csv")
    reasoner.complete(export=tmp_path / "edges.jsonl")
    for records in (
        csv.DictReader((tmp_path / "edges.csv").read_text().splitlines()),
        map(json.loads, (tmp_path / "edges.jsonl").read_text().splitlines()),
    ):
        assert [(record["head"], record["relation"], record["tail"]) for record in records] == [A, B, C]
    assert dump(reasoner, state=True) == before


def test_applying_a_dry_run_writes_nothing_that_was_not_reviewed(reasoner):
    films(reasoner)
    dry = reasoner.complete(dry_run=True)
    reasoner.reject(*B)
    plant(reasoner, {DOUBTFUL: 0.999})
    run = reasoner.complete(apply=dry.id)
    assert written(reasoner) == {A, C}
    assert "1 of its changes no longer apply" in run.report.notes[0]
    with pytest.raises(InputError, match="not a dry run"):
        reasoner.complete(apply=run.id)


def test_edges_are_retracted_when_asserted_contradicted_or_faded_and_undo_restores_them(reasoner):
    films(reasoner)
    reasoner.complete()
    plant(reasoner, {A: 0.999, B: 0.999, C: 0.5, DOUBTFUL: 0.999})
    link(reasoner, A)
    link(reasoner, B._replace(tail="Person 6"))
    link(reasoner, Triple("Person 4", "genre", "Drama"))
    before = dump(reasoner)
    run = reasoner.complete()
    assert row(run, "director").retracted == {"asserted": 1, "contradicted": 1}
    assert row(run, "genre").retracted == {"no longer passes": 1}
    assert (run.written, run.retracted, written(reasoner)) == (1, 3, {DOUBTFUL})
    undone = reasoner.undo(run.id)
    assert (undone.removed, undone.restored) == (1, 3)
    assert dump(reasoner) == before


def test_another_value_does_not_contradict_a_relation_with_many(reasoner):
    films(reasoner)
    link(reasoner, C._replace(tail="Person 4"))
    reasoner.complete()
    assert C in written(reasoner)


def test_runs_are_undone_latest_first_and_accepted_edges_stay(reasoner):
    films(reasoner)
    first, second = reasoner.complete(max_edges=2), reasoner.complete()
    reasoner.complete()  # it changes nothing, so it is not in the way
    reasoner.accept(*A)
    with pytest.raises(InputError, match=f"{second.id} came after"):
        reasoner.undo(first.id)
    reasoner.undo(second.id)
    assert written(reasoner) == {B}
    reasoner.undo(first.id)
    assert not written(reasoner)
    assert reasoner.workspace.database.read("MATCH ({id: 'Film 0'})-[r:director]->() RETURN r")
    with pytest.raises(InputError, match="already undone"):
        reasoner.undo(first.id)


def test_undo_does_not_restore_an_edge_rejected_since(reasoner):
    films(reasoner)
    reasoner.complete()
    run = reasoner.complete(threshold=0.999)
    reasoner.reject(*B)
    reasoner.undo(run.id)
    assert written(reasoner) == {A, C}


def test_foreign_inferred_edges_are_never_touched_and_undo_all_leaves_no_trace(reasoner):
    films(reasoner)
    link(reasoner, A, {"relation": "director", "score": 0.1, "run": "theirs"}, "INFERRED")
    link(reasoner, DOUBTFUL, {}, "INFERRED")
    before = dump(reasoner, state=True)
    assert reasoner.complete().written == 3
    assert len(reasoner.inferred()) == 3
    reasoner.reject(*A)
    assert reasoner.complete(threshold=0.995).retracted == 1
    assert reasoner.undo_all().removed == 1
    assert dump(reasoner, state=True) == before


@pytest.mark.parametrize("last", ["undo", "accept"])
def test_undo_all_removes_the_state_node_though_no_inferred_edge_is_left(reasoner, last):
    films(reasoner)
    reasoner.undo(reasoner.complete().id) if last == "undo" else reasoner.accept(*A)
    reasoner.undo_all()
    assert dump(reasoner, state=True) == dump(reasoner)


def test_a_deleted_entity_is_never_written_to(reasoner):
    films(reasoner)
    reasoner.workspace.database.execute("MATCH (n {id: 'Film 0'}) DETACH DELETE n")
    run = reasoner.complete()
    assert row(run, "director").held_back == {"an entity is gone": 1}
    assert written(reasoner) == {B, C}
    assert "Film 0" not in repr(dump(reasoner))


def test_a_shrunk_graph_stops_a_run_even_after_retraining(reasoner):
    films(reasoner)
    reasoner.complete(max_edges=1)
    reasoner.workspace.database.execute("MATCH ()-[r:genre]->({id: 'Drama'}) DELETE r")
    with pytest.raises(InputError, match=f"shrunk from 15 nodes and {len(FILMS)} edges"):
        reasoner.complete()
    plant(reasoner)
    with pytest.raises(InputError, match=r"shrunk .* since run"):
        reasoner.complete()
    assert written(reasoner) == {A}
    assert reasoner.complete(force=True).written == 2
    assert reasoner.complete().written == 0


def test_a_different_database_stops_a_run(reasoner):
    films(reasoner).source["database"] = "another"
    with pytest.raises(InputError, match="different database"):
        reasoner.complete()
    assert not written(reasoner)


def test_a_second_home_must_take_over_and_then_leaves_the_first_ones_edges(reasoner, server, tmp_path):
    films(reasoner)
    reasoner.complete(max_edges=1)
    with Reasoner(tmp_path / "other", neo4j_uri=server.uri, neo4j_password=server.password) as other:
        plant(other, SCORES)
        with pytest.raises(InputError, match="Another home"):
            other.complete(relations=["*"])
        run = other.complete(relations=["*"], force=True)
        assert row(run, "director").held_back == {"inferred by another home": 1}
        assert other.undo_all().removed == 2
    assert written(reasoner) == {A}
