"""`jobs`, `schedule`, `models` and `reasoner-worker`, as a user meets them."""

import subprocess
from contextlib import closing
from threading import Event

import pytest
from services import PASSWORD

from kgstore.errors import InputError
from reasoner.jobs import enqueue
from reasoner.jobs.redaction import redact
from reasoner.jobs.running import run_job
from reasoner.settings import Settings
from reasoner.workspace import Workspace


@pytest.fixture
def workspace(home):
    with closing(Workspace(Settings(home=home))) as workspace:
        yield workspace


def test_a_job_can_be_cancelled_retried_and_followed_to_its_failure(cli, workspace):
    id_ = cli("complete", "--queue", "--json").lines[0]["job"]
    assert [(job["id"], job["kind"], job["state"]) for job in cli("jobs", "--json").lines] == [
        (id_, "complete", "queued")
    ]
    assert cli("jobs", "cancel", id_, "--json").lines[0]["state"] == "cancelled"
    assert "is cancelled" in cli("jobs", "cancel", id_).err
    assert cli("jobs", "retry", id_, "--json").lines[0]["state"] == "queued"
    run_job(workspace.registry.jobs, workspace.settings, id_, Event())
    followed = cli("jobs", "follow", id_)
    assert followed.code == 1 and "failed" in followed.out and "Run `reasoner train` first" in followed.out


def test_schedules_are_added_listed_and_removed(cli):
    [added] = cli("schedule", "add", "30 2 * * *", "--timezone", "Asia/Kolkata", "--retrain", "--json").lines
    assert added["next_at"].endswith("T02:30:00+05:30") and added["does"] == "retrain, then complete"
    assert cli("schedule", "list", "--json").lines == cli("schedule", "--json").lines == [added]
    assert cli("schedule", "remove", added["id"]).code == 0
    assert "no schedules" in cli("schedule").out


def test_models_shows_the_stages_that_each_kept(cli, workspace):
    stages = {"joint": True, "refine": False, "select": True}
    workspace.registry.models.add("m", {"edges": 5, "questions": 0, "stages": stages, "dev": None})
    assert cli("models", "--json").lines[0]["stages"] == stages
    table = cli("models").out
    assert "joint" in table and "select" in table and "refine" not in table
    assert cli("models", "use", "m").code == 1  # it has no folder
    assert workspace.registry.models.current() is None


def test_mistakes_are_refused_with_their_cause(cli, workspace):
    mistakes = {
        ("schedule", "add", "daily"): "not a cron expression",
        ("schedule", "add", "0 0 31 2 *"): "not a cron expression",
        ("schedule", "add", "0 0 * * *", "--timezone", "Europe"): "not a time zone",
        ("schedule", "add", "0 0 * * *", "--retrain", "--threshold", "2"): "threshold",
        ("schedule", "remove", "x"): "no schedule",
        ("jobs", "retry", "x"): "no job",
        ("models", "use", "x"): "no model",
        ("jobs", "retry", "caf\udce9"): "not valid UTF-8",
    }
    for arguments, cause in mistakes.items():
        outcome = cli(*arguments)
        assert outcome.code == 1 and cause in outcome.err
    with pytest.raises(InputError, match="epochs"):
        enqueue(workspace, "train", epochs=3)
    assert workspace.registry.jobs.all() == workspace.registry.schedules.all() == []


def test_a_worker_refuses_a_malformed_broker_url_without_repeating_it(environment):
    environment["REASONER_BROKER_URL"] = f"redis://:{PASSWORD}/x@127.0.0.1/0"
    ended = subprocess.run(["reasoner-worker"], env=environment, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 1 and "REASONER_BROKER_URL" in ended.stderr and PASSWORD not in ended.stderr


def test_passwords_are_redacted():
    text = "redis://:a@b@127.0.0.1/0 and postgresql://127.0.0.1/db?password=abc&x=1 and swordfish"
    assert redact(text, Settings(neo4j_password="swordfish")) == (
        "redis://***@127.0.0.1/0 and postgresql://127.0.0.1/db?password=***&x=1 and ***"
    )
