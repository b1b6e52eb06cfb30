"""The registry behaves alike on SQLite and on PostgreSQL."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from alembic import command, config
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from services import PASSWORD, until
from sqlalchemy import NullPool, create_engine, event, inspect, text

from kgstore.errors import InputError, ReasonerError, SupersededError, UnavailableError
from kgstore.files.questions import Question
from kgstore.registry import Registry, tables
from kgstore.registry import jobs as job_table
from kgstore.registry.engine import execute
from kgstore.registry.jobs import MAX_ATTEMPTS, Outcome
from kgstore.registry.schedules import next_slot
from kgstore.registry.upgrade import MIGRATIONS, VERSION_TABLE

OPEN = "import sys; from kgstore.registry import Registry; registry = Registry(sys.argv[1]); "


def at_once(work, times=6):
    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(work, range(times)))


def let_time_pass(registry):
    execute(registry.engine, tables.jobs.update().values(due_at=0, announced_at=0))
    execute(registry.engine, tables.leases.update().values(expires_at=0))
    execute(registry.engine, tables.schedules.update().values(next_at=0))


def test_migrations_give_the_declared_tables(registry):
    with registry.engine.connect() as connection:
        assert (
            compare_metadata(
                MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE}), tables.metadata
            )
            == []
        )


def test_processes_that_start_at_once_share_one_registry(registry_url):
    command = [sys.executable, "-c", OPEN + "print(registry.owner)", registry_url]
    assert len(set(at_once(lambda _: subprocess.check_output(command), 3))) == 1


def test_a_registry_from_a_newer_version_is_refused(registry, registry_url):
    execute(registry.engine, text("UPDATE reasoner_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer"):
        Registry(registry_url)


@contextmanager
def another_application(registry_url, tmp_path):
    (tmp_path / "home").mkdir(exist_ok=True)
    engine = create_engine(registry_url.replace("postgresql:", "postgresql+psycopg:"), poolclass=NullPool)
    with engine.begin() as connection:
        yield connection


@pytest.mark.parametrize("theirs", ["0001", "0002", "f3a9"])
def test_another_applications_revision_is_neither_read_nor_changed(registry_url, tmp_path, theirs):
    with another_application(registry_url, tmp_path) as connection:
        connection.execute(text(f"CREATE TABLE alembic_version AS SELECT '{theirs}' AS version_num"))
    with closing(Registry(registry_url)) as registry:
        assert registry.jobs.all() == []
        assert execute(registry.engine, text("SELECT * FROM alembic_version")) == [(theirs,)]


def test_another_applications_table_is_named_and_left_alone(registry_url, tmp_path):
    with another_application(registry_url, tmp_path) as connection:
        connection.execute(text("CREATE TABLE jobs (title TEXT)"))
    with pytest.raises(ReasonerError, match=r"jobs.* already exists.*REASONER_REGISTRY_URL"):
        Registry(registry_url)
    with another_application(registry_url, tmp_path) as connection:
        assert inspect(connection).get_table_names() == ["jobs"]


@pytest.mark.parametrize("overwritten", [False, True])
def test_a_registry_that_used_the_shared_version_table_moves_out_of_it(registry_url, tmp_path, overwritten):
    with another_application(registry_url, tmp_path) as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(settings, "0002")
        owner = connection.scalar(text("SELECT owner FROM registry"))
        if overwritten:
            connection.execute(text("UPDATE alembic_version SET version_num = 'f3a9'"))
    with closing(Registry(registry_url)) as registry:
        assert (registry.owner, registry.questions.with_queries()) == (owner, [])
        assert inspect(registry.engine).has_table("alembic_version") == overwritten


def test_no_statement_needs_more_than_sqlite_3_34():
    sources = Path(tables.__file__).parent.glob("*.py")
    assert [source.name for source in sources if ".returning(" in source.read_text()] == []


def test_a_broken_connection_is_replaced_unnoticed(new_postgres_database):
    with closing(Registry(url := new_postgres_database())) as registry, closing(Registry(url)) as other:
        others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        assert execute(other.engine, text(f"SELECT pg_terminate_backend(pid, 60000) {others}"))
        assert registry.jobs.all() == []


def test_sqlite_files_are_private(tmp_path):
    with closing(Registry(f"sqlite:///{tmp_path}/home/registry.db")) as registry:
        registry.jobs.add("train", {})
        assert {path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")} == {0}


def test_a_damaged_file_is_a_clear_error(tmp_path):
    (tmp_path / "registry.db").write_text("not a database" * 100)
    with pytest.raises(UnavailableError, match="Cannot use the registry"):
        Registry(f"sqlite:///{tmp_path}/registry.db")


def test_errors_hold_no_password(new_postgres_database):
    url = new_postgres_database()
    for wrong in ("x" + url, url.replace(":", ""), url.replace("@", "x@"), url.replace("@", f"@{PASSWORD}@")):
        with pytest.raises((InputError, UnavailableError)) as error:
            Registry(wrong)
        assert PASSWORD not in str(error.value)


def test_questions_keep_their_ids_and_order_when_stored_again(registry):
    questions, first = registry.questions, [Question("who'; -- \0 é?", ("a", "b"), "t", ("~r",))] * 2
    batches = [("b.txt", [Question("what?", ("c",))], False), ("dev.txt", [Question("when?", ("d",))], True)]
    questions.store(batches)
    stored = questions.preview([("a.txt", first, False)])
    assert questions.count() == 1
    questions.store([("a.txt", first, False)])
    fingerprint = questions.fingerprint()
    questions.store(batches * 2)
    assert (questions.all(), questions.fingerprint()) == (stored, fingerprint)
    assert [question for _, question in stored] == [*first, Question("what?", ("c",))]
    assert questions.get([stored[0][0], 1]) == dict(stored[:1])
    questions.store([("dev.txt", [Question("when?", ("d",))], False)])
    assert questions.fingerprint() != fingerprint
    assert questions.preview([], forget=True) == []
    questions.store([], forget=True)
    assert questions.all() == questions.all(dev=True) == []


def test_every_field_of_a_question_is_stored_and_those_with_a_query_are_found(registry):
    questions, plain = registry.questions, Question("who?", ("a",))
    table = Question("which?", rows=((1, ("a", None)),), tied=("b",), tied_rows=((2.5, True),), count=0)
    meant = Question("how many?", query='{"count": "Film"}', empty=True, expect="no answer")
    versions = {registry.state().questions}
    for batch in (("a", [plain, table, meant], False), ("dev", [meant], True), ("dev", [], True)):
        questions.store([batch])
        versions.add(registry.state().questions)
        assert questions.with_queries() == [meant]
    assert [question for _, question in questions.all()] == [plain, table, meant]
    assert len(versions) == 4


def test_a_model_and_its_questions_are_stored_together_or_not_at_all(registry):
    def die_at_the_model(_connection, _cursor, statement, *_):
        if statement.startswith("INSERT INTO models"):
            raise KeyboardInterrupt

    old, new = ([(text, [Question(text, ("a",))], False)] for text in ("old?", "new?"))
    registry.models.add("old", {}, batches=old, promote=True)
    event.listen(registry.engine, "before_cursor_execute", die_at_the_model)
    with pytest.raises(KeyboardInterrupt):
        registry.models.add("new", {}, batches=new, forget=True, promote=True)
    assert (registry.models.current(), [q.text for _, q in registry.questions.all()]) == ("old", ["old?"])


def test_teaching_a_question_again_replaces_its_answer(registry):
    for answer in "ab":
        registry.questions.teach(Question("who?", (answer,)))
    assert [question for _, question in registry.questions.all()] == [Question("who?", ("b",), taught=True)]


def test_the_current_model_exists_and_cannot_be_removed(registry):
    models = registry.models
    for id_ in "ab":
        models.add(id_, {"edges": 1})
    assert models.current() is None
    models.promote("a")
    with pytest.raises(InputError, match="no model"):
        models.promote("c")
    assert [models.remove(id_) for id_ in "ab"] == [False, True]
    assert [(model.id, model.current, model.summary) for model in models.all()] == [("a", True, {"edges": 1})]


def test_a_lease_has_one_holder_at_a_time_and_a_rising_fence(registry):
    def hold(_):
        with registry.leases.hold("writing", wait=True) as lease:
            fences.append(lease.fence)
            with pytest.raises(UnavailableError), registry.leases.hold("writing", wait=False):
                pass

    fences = []
    at_once(hold, 3)
    assert fences[0] < fences[1] < fences[2]


def test_a_holder_that_fell_silent_finds_out_and_frees_nothing(registry):
    first = registry.leases.hold("writing", wait=False)
    stale = first.__enter__()
    let_time_pass(registry)
    with registry.leases.hold("writing", wait=False) as lease:
        with pytest.raises(SupersededError):
            stale.check()
        first.__exit__(None, None, None)
        with pytest.raises(UnavailableError), registry.leases.hold("writing", wait=False):
            pass
        lease.check()


def test_the_heartbeat_renews_a_lease(registry):
    def expiry():
        return execute(registry.engine, tables.leases.select())[0].expires_at

    with replace(registry.leases, seconds=0.2).hold("writing", wait=False):
        first = expiry()
        assert until(lambda: expiry() > first)


def test_what_a_dead_process_held_is_free_at_once(registry, registry_url):
    job = registry.jobs.add("train", {})
    die = f"registry.jobs.claim({job!r})\nwith registry.leases.hold('w', wait=False): import os; os._exit(0)"
    subprocess.run([sys.executable, "-c", OPEN + die, registry_url], check=True)
    with registry.leases.hold("w", wait=False):
        assert [(swept.id, swept.state) for swept in registry.jobs.sweep()] == [(job, "queued")]


def test_one_job_of_a_kind_runs_at_a_time(registry):
    jobs = registry.jobs
    ids = [jobs.add("train", {}) for _ in range(2)]
    assert sum(claim is not None for claim in at_once(lambda i: jobs.claim(ids[i % 2]))) == 1
    completion = jobs.add("complete", {})
    assert [job.id for job in jobs.announce(["train", "complete"])] == [completion]
    assert jobs.announce(["train", "complete"]) == []
    let_time_pass(registry)
    assert [job.id for job in jobs.announce(["complete"])] == [completion]


@pytest.mark.parametrize("loss", ["swept", "cancelled"])
def test_an_attempt_that_lost_its_job_can_publish_nothing(registry, loss):
    jobs, outcome = registry.jobs, Outcome({"message": "ok"}, "model", {"threshold": 1})
    registry.models.add("model", {})
    stale = jobs.claim(id_ := jobs.add("train", {}))
    assert jobs.sweep() == []
    if loss == "swept":
        let_time_pass(registry)
        jobs.sweep()
    else:
        jobs.retry(jobs.cancel(id_).id)
    claim = jobs.claim(id_)
    for late in (lambda: jobs.renew(stale), lambda: jobs.finish(stale, outcome)):
        with pytest.raises(SupersededError):
            late()
    jobs.fail(stale, "too late", retry=False)
    assert (registry.models.current(), [job.state for job in jobs.all()]) == (None, ["running"])
    jobs.finish(claim, outcome)
    assert registry.models.current() == "model"
    assert {(job.kind, job.state) for job in jobs.all()} == {("train", "done"), ("complete", "queued")}


def test_old_finished_jobs_are_pruned_but_no_failure_is_pushed_out_by_successes(registry, monkeypatch):
    monkeypatch.setattr(job_table, "KEPT_JOBS", 2)
    jobs = registry.jobs
    waiting, failed, *done = (jobs.add("complete", {}) for _ in range(6))
    jobs.fail(jobs.claim(failed), "No model.", retry=False)
    for second, id_ in enumerate(done):
        jobs.finish(jobs.claim(id_), Outcome({}))
        execute(registry.engine, tables.jobs.update().filter_by(id=id_).values(finished_at=second))
    newest = jobs.add("complete", {})
    assert {job.id for job in jobs.all()} == {waiting, failed, *done[-2:], newest}


def test_retries_back_off_and_end(registry):
    jobs, pauses = registry.jobs, []
    id_ = jobs.add("complete", {})
    jobs.release(jobs.claim(id_))
    for _ in range(MAX_ATTEMPTS):
        jobs.fail(jobs.claim(id_), "Neo4j is away.", retry=True)
        assert jobs.claim(id_) is None
        row = execute(registry.engine, tables.jobs.select())[0]
        pauses.append(row.due_at - row.started_at)
        let_time_pass(registry)
    assert all(pause > 7 * 2**i for i, pause in enumerate(pauses[:-1]))
    assert (jobs.get(id_).state, jobs.get(id_).error) == ("failed", "Neo4j is away.")
    assert jobs.claim(jobs.retry(id_).id).job.attempts == 1


def test_a_slot_fires_once_missed_slots_collapse_and_runs_never_overlap(registry):
    jobs, schedules = registry.jobs, registry.schedules
    schedule = schedules.add("0 0 1 1 *", "UTC", "train", {"seed": 1})
    assert schedules.fire() == []
    let_time_pass(registry)  # decades of slots
    [training] = [id_ for fired in at_once(lambda _: schedules.fire()) for id_ in fired]
    assert schedules.all() == [schedule]
    let_time_pass(registry)
    assert schedules.fire() == []
    jobs.finish(jobs.claim(training), Outcome({}, then_complete={}))
    assert schedules.fire() == []
    jobs.cancel(jobs.announce(["complete"])[0].id)
    assert [jobs.get(id_).arguments for id_ in schedules.fire()] == [{"seed": 1}]


def slots(cron, start, count):
    at, found = datetime.fromisoformat(start).timestamp(), []
    for _ in range(count):
        at = next_slot(cron, "Europe/Paris", at)
        found.append(f"{datetime.fromtimestamp(at, UTC):%d %H:%M}")
    return found


def test_a_daily_slot_fires_once_a_day_when_the_clocks_change():
    assert slots("30 2 * * *", "2026-03-27T12:00Z", 3) == ["28 01:30", "29 01:00", "30 00:30"]
    assert slots("30 2 * * *", "2026-10-23T12:00Z", 3) == ["24 00:30", "25 00:30", "26 01:30"]
    assert slots("30 * * * *", "2026-10-25T00:00Z", 3) == ["25 00:30", "25 01:30", "25 02:30"]
