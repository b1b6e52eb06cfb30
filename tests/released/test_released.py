"""What commit ee93093 stored opens whole: its private server, graph, registry and model. See `make.py`."""

import json
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from kgstore.local.server import LocalServer
from reasoner import InputError, Reasoner


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The home, and what that commit said about it. Only the last test changes it."""
    home = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("home.tar.xz")) as archive:
        archive.extractall(home, filter="data")
    try:
        with Reasoner(home) as reasoner:
            yield reasoner, SimpleNamespace(**json.loads((home / "expected.json").read_text()))
    finally:
        LocalServer(home / "neo4j").stop()


def inferred(reasoner):
    """Read without the product's help."""
    query = "MATCH ()-[r:INFERRED]->() RETURN r.head, r.relation, r.tail"
    return sorted(map(list, reasoner.workspace.database.read(query)))


def test_another_server_is_refused(released, server, database):
    home = released[0].workspace.settings.home
    with (
        Reasoner(home, neo4j_uri=server.uri, neo4j_password=server.password) as astray,
        pytest.raises(InputError, match="does not hold the graph that its model learned"),
    ):
        astray.status()


def test_everything_is_listed_as_it_was(released):
    reasoner, then = released
    status = reasoner.status()
    assert {key: status[key] for key in then.status} == then.status
    assert status["same_database"] and [status["model"]] == then.models
    assert sorted([*edge.triple, edge.score] for edge in reasoner.inferred()) == then.inferred
    assert len(reasoner.explain(reasoner.inferred())) == len(then.inferred)
    assert [[run.id, run.written, run.retracted] for run in reasoner.runs()] == then.runs
    assert [(model.id, model.current) for model in reasoner.models()] == [(then.models[0], True)]
    assert [(job.id, job.state) for job in reasoner.jobs()] == [(then.job, "queued")]
    assert [schedule.id for schedule in reasoner.schedules()] == [then.schedule]
    reasoner.use_model(then.models[0])


def test_questions_get_the_same_answers(released):
    reasoner, then = released
    results = reasoner.ask_many(list(then.answers))
    assert {each.question: sorted(answer.id for answer in each.answers) for each in results} == then.answers
    assert [answer.known for answer in reasoner.ask("who wrote Book 4").answers] == [False]
    assert reasoner.predict("Book 4", "written_by")[0].id == "Author 4"


def test_a_run_is_undone_and_done_again_and_the_verdicts_hold(released):
    reasoner, then = released
    undone = reasoner.undo(then.last_run)
    assert undone.removed == then.runs[0][1]
    assert [e for e in inferred(reasoner) if e != then.asserted_since] == [
        e for e in then.inferred_before_last_run if e != then.asserted_since
    ]
    reasoner.complete()
    assert inferred(reasoner) == [edge[:3] for edge in then.inferred]
    assert then.rejected not in inferred(reasoner)

    reasoner.queue_train(then.questions)  # the same records again, which replace those stored
    reasoner.undo_all()
    assert [reasoner.status()[key] for key in ("inferred", "questions")] == [0, then.status["questions"]]
    reasoner.reject(*then.accepted)
    assert reasoner.status()["edges"] == then.status["edges"] - 1
