"""Real workers on Redis, PostgreSQL and Neo4j, and the ways in which each of them can fail."""

import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from celery import Celery
from databases import empty
from neo4j.exceptions import ServiceUnavailable
from services import PASSWORD, Process, Redis, until

from kgstore.neo4j.inferred import inferred_edges
from kgstore.registry import Registry
from kgstore.registry.jobs import MAX_ATTEMPTS
from reasoner import Reasoner
from reasoner.completion.runs import complete
from reasoner.completion.writing import undo_all
from reasoner.jobs import add_schedule, enqueue
from reasoner.jobs.sharing import WANTED, WORK, share, shared_work
from reasoner.learning import read_batches
from reasoner.parts import in_turn
from reasoner.progress import SILENT, Progress
from reasoner.training.ranking import plausible_slots
from reasoner.training.slots import SlotScoring

EVERY_SECOND = "* * * * * *"


class Cluster:
    """A client, and the processes that share its settings."""

    def __init__(self, folder, redis, **settings):
        self.folder, self.redis, self.processes = folder, redis, []
        self.client = Reasoner(folder, **settings)
        self.workspace = self.client.workspace
        self.registry = self.workspace.registry
        self.settings = {"home": folder, "broker_url": redis.url, "lease_seconds": 3, **settings}

    def start(self, *command, **settings):
        given = {f"REASONER_{name.upper()}": str(value) for name, value in (self.settings | settings).items()}
        self.processes.append(
            Process(command, os.environ | given, self.folder / f"{len(self.processes)}.log")
        )
        return self.processes[-1]

    def worker(self, queue, **settings):
        return self.start("reasoner-worker", "--no-beat", "--queue", queue, **settings)

    def job(self, id_, condition):
        """The job, once it meets the condition. It may not end before that."""

        def met():
            job = self.registry.jobs.get(id_)
            found = condition(job)
            assert found or not job.finished_at, job
            return found and job

        return until(met)

    def done(self, id_):
        return self.job(id_, lambda job: job.state == "done")

    def edges(self):
        found = inferred_edges(self.workspace.database, self.registry.owner)
        return sorted((edge.triple, edge.score) for edge in found)

    @contextmanager
    def stuck_writing(self):
        """A completion job that waits half-way through its writes, for a node that this block has locked."""
        database = self.workspace.database
        waiting = "SHOW TRANSACTIONS WHERE status <> 'Running' AND elapsedTime.milliseconds > 300"
        with closing(database.driver.session()) as session:
            lock = "MATCH (n:Entity {id: $id}) SET n.locked = true"
            session.begin_transaction().run(lock, id=self.written_last).consume()
            id_ = enqueue(self.workspace, "complete")
            self.job(id_, lambda _: len(self.edges()) == self.written_earlier and database.read(waiting))
            yield id_


@pytest.fixture(scope="module")
def servers(tmp_path_factory, trained_home, local_server, world, new_postgres_database):
    folder, redis, neo4j = tmp_path_factory.mktemp("cluster"), Redis(), local_server.start()
    (folder / "reasoner.toml").write_text('[completion]\nrelations = ["*"]\n')
    neo4j = {"neo4j_uri": neo4j.uri, "neo4j_password": neo4j.password}
    cluster = Cluster(folder, redis, registry_url=new_postgres_database(), **neo4j)
    empty(cluster.workspace.database)
    world.load(cluster.client)
    [model] = shutil.copytree(trained_home / "models", folder / "models").iterdir()
    cluster.registry.questions.store(read_batches(world.question_file))
    cluster.registry.models.add(model.name, {})
    cluster.registry.models.promote(model.name)
    planned = cluster.registry.runs.writes(complete(cluster.workspace, dry_run=True).id)
    cluster.expected = sorted((edge.triple, edge.score) for edge in planned)
    # Each relation is one transaction, in the order of the plan.
    *_, last = dict.fromkeys(edge.relation for edge in planned)
    earlier = [edge.triple for edge in planned if edge.relation != last]
    cluster.written_last = min({edge.tail for edge in planned}.difference(*earlier))
    cluster.written_earlier = len(earlier)
    redis.start()
    yield cluster
    redis.kill()
    cluster.client.close()


@pytest.fixture
def cluster(servers):
    undo_all(servers.workspace)
    earlier = len(servers.processes)
    yield servers
    for process in servers.processes[earlier:]:
        process.kill()
        process.wait()
        print(process.log)
    for schedule in servers.registry.schedules.all():
        servers.registry.schedules.remove(schedule.id)
    for job in servers.registry.jobs.all():
        if not job.finished_at:
            servers.registry.jobs.cancel(job.id)
    logs = "".join(process.log for process in servers.processes[earlier:])
    assert PASSWORD not in logs and servers.settings["neo4j_password"] not in logs


def test_a_write_back_survives_a_killed_worker_and_then_a_paused_one(cluster):
    workers = [cluster.worker("completion") for _ in range(3)]
    with cluster.stuck_writing() as id_:
        killed = until(lambda: next((w for w in workers if w.runs(cluster.registry.jobs.get(id_))), None))
        killed.kill()
        cluster.job(id_, lambda job: job.state == "running" and not killed.runs(job))
    assert cluster.done(id_).result["written"] == len(cluster.expected)
    assert cluster.edges() == cluster.expected

    undo_all(cluster.workspace)
    with cluster.stuck_writing() as id_:
        paused = until(lambda: next((w for w in workers if w.runs(cluster.registry.jobs.get(id_))), None))
        paused.send_signal(signal.SIGSTOP)
        cluster.job(id_, lambda job: job.state == "running" and not paused.runs(job))
    paused.send_signal(signal.SIGCONT)
    until(lambda: f"job={id_} Stopped" in paused.log)
    assert not cluster.done(id_).worker.startswith(f"{paused.pid}@")
    assert cluster.edges() == cluster.expected


def test_a_job_survives_an_emptied_redis_and_runs_once_however_many_messages_arrive(cluster):
    worker = cluster.worker("completion")
    cluster.done(enqueue(cluster.workspace, "complete", dry_run=True))
    worker.send_signal(signal.SIGSTOP)
    id_ = enqueue(cluster.workspace, "complete")
    cluster.registry.jobs.announce(["complete"])  # as if its message were in the broker
    cluster.redis.kill()
    worker.send_signal(signal.SIGCONT)
    until(lambda: "Polling failed" in worker.log)
    cluster.redis.start()
    first = cluster.done(id_)

    second = enqueue(cluster.workspace, "complete")
    with Celery(broker=cluster.redis.url, set_as_current=False) as sender:
        for repeated in (id_, second, second, id_):
            sender.send_task("reasoner.run", ("complete", repeated), queue="completion")
    assert cluster.done(second).result["written"] == 0
    cluster.done(enqueue(cluster.workspace, "complete", dry_run=True))  # its message comes after them all
    assert cluster.registry.jobs.get(id_) == first
    assert [worker.log.count(f"job={each} Started") for each in (id_, second)] == [1, 1]
    assert cluster.edges() == cluster.expected


def test_a_write_back_survives_cancellation_and_a_restart_of_neo4j(cluster, local_server):
    worker = cluster.start("celery", "-A", "workers", "worker", lease_seconds=10)
    with cluster.stuck_writing() as id_:
        cluster.registry.jobs.cancel(id_)
    until(lambda: f"job={id_} Stopped" in worker.log)
    assert cluster.registry.jobs.get(id_).state == "cancelled"

    undo_all(cluster.workspace)
    with pytest.raises(ServiceUnavailable), cluster.stuck_writing() as id_:  # the test's lock dies too
        os.kill(local_server.running().pid, signal.SIGKILL)
        until(lambda: not local_server.running())
    local_server.start()
    cluster.done(id_)
    assert cluster.edges() == cluster.expected


def test_an_unwritable_model_folder_fails_the_job_with_its_name(cluster, new_postgres_database):
    blocked = cluster.folder / "reasoner.toml" / "models"  # below a file, which stops root as well
    with closing(Registry(url := new_postgres_database())) as registry:
        id_ = registry.jobs.add("train", {"seed": 0})
        cluster.worker("training", registry_url=url, models=blocked, lease_seconds=1)
        until(lambda: registry.jobs.get(id_).finished_at)
        job = registry.jobs.get(id_)
        assert (job.state, job.attempts, registry.models.all()) == ("failed", MAX_ATTEMPTS, [])
        assert "Cannot write" in job.error and str(blocked) in job.error


def test_a_scheduled_retrain_survives_failures_and_writes_what_the_cli_writes(cluster, world):
    jobs, models, stop = cluster.registry.jobs, cluster.registry.models, Event()
    before, fact = models.current(), min(world.asserted)

    def keep_asking():
        seen = set()
        while not stop.wait(0.5):
            seen.add(models.current())
            result = cluster.client.ask(f"where was [{fact.head}] born")
            assert fact.tail in [answer.id for answer in result.answers]
        return seen

    def scheduled():
        return [job for job in reversed(jobs.all()) if job.schedule == schedule.id]

    schedule = add_schedule(cluster.workspace, EVERY_SECOND, retrain=True)
    cluster.start("celery", "-A", "workers", "beat")
    completer = cluster.start("reasoner-worker", "--queue", "completion")  # with the second beat
    id_ = until(scheduled)[0].id
    with ThreadPoolExecutor(2) as pool:
        clients = [pool.submit(keep_asking) for _ in range(2)]
        try:
            killed = cluster.worker("training", lease_seconds=60)
            cluster.job(id_, lambda job: killed.runs(job) and job.progress > 0.03)
            killed.kill()
            paused = cluster.worker("training")
            cluster.job(id_, paused.runs)
            paused.send_signal(signal.SIGSTOP)
            survivor = cluster.worker("training", lease_seconds=60)
            cluster.job(id_, survivor.runs)
            paused.send_signal(signal.SIGCONT)
            until(lambda: f"job={id_} Stopped" in paused.log)
            paused.kill()
            training = cluster.done(id_)
            until(lambda: sum(job.state == "done" for job in scheduled()) >= 4)
        finally:
            stop.set()
    assert all(client.result() == {before, training.result["model"]} for client in clients)
    assert training.attempts == 3 and len(models.all()) == 2
    assert cluster.edges() == cluster.expected

    runs = scheduled()[:4]
    assert [(job.kind, "skipped" in job.result) for job in runs] == [
        ("train", False),
        ("complete", False),
        ("train", True),
        ("complete", True),
    ]
    assert runs[1].worker.startswith(f"{completer.pid}@") and runs[2].created_at >= runs[1].finished_at

    # While a trainer is warm: it drops a cancelled job, and hands one back when it is told to stop.
    cluster.registry.schedules.remove(schedule.id)
    cluster.job(id_ := enqueue(cluster.workspace, "train"), survivor.runs)
    jobs.cancel(id_)
    until(lambda: f"job={id_} Stopped" in survivor.log)
    cluster.job(jobs.retry(id_).id, survivor.runs)
    survivor.terminate()
    assert survivor.wait() == 0
    assert (jobs.get(id_).state, jobs.get(id_).attempts, len(models.all())) == ("queued", 0, 2)


def test_an_idle_worker_shares_a_jobs_scoring_and_may_be_killed_midway(cluster):
    def let_it_work(*_):
        """Holds back the job's own worker, which here is this process."""
        [shared] = shared_work(models)
        if not shared.has(WORK):
            until(lambda: shared.has(WANTED))
        elif helper.poll() is None:
            until(lambda: len(list(shared.folder.glob("result-*"))) >= 20)
            helper.kill()
            helper.wait()
            assert shared.open

    models, jobs = cluster.workspace.settings.models, cluster.registry.jobs
    claim = replace(jobs, lease_seconds=3600).claim(enqueue(cluster.workspace, "train"))
    helper = cluster.worker("training")
    work = SlotScoring(*cluster.workspace.model()[1].ranking("cpu"), "cpu")
    parts = [{"slots": slots} for slots in np.array_split(plausible_slots(work.evidence.types), 300)]
    results = share(models, claim.job.id, work, parts, Progress(let_it_work))
    np.testing.assert_equal(results, in_turn(work, parts, SILENT))
    assert f"job={claim.job.id} Helping with SlotScoring" in helper.log and not any(shared_work(models))


def test_a_worker_with_nothing_configured_fires_schedules_and_skips_idle_runs(trained, environment, tmp_path):
    def results():
        return [job.result for job in reversed(jobs.all()) if job.result]

    def written_by_runs(count):
        """Waits for that many runs that did something, and then for one that is skipped."""
        until(lambda: sum("run" in result for result in results()) >= count and "skipped" in results()[-1])
        return [result["written"] for result in results() if "run" in result]

    workspace, jobs = trained.workspace, trained.workspace.registry.jobs
    add_schedule(workspace, EVERY_SECOND)
    worker = Process(["reasoner-worker"], environment, tmp_path / "worker.log")
    try:
        [written] = written_by_runs(1)
        assert written > 0
        workspace.database.execute("MATCH ()-[r:INFERRED]->() DELETE r")
        assert written_by_runs(2) == [written, written]
        trained.load([("Book 1", "written_by", "Author 1000")])
        assert len(written_by_runs(3)) == 3
        worker.terminate()
        assert worker.wait() == 0
    finally:
        worker.kill()
        print(worker.log)
