"""The Celery app. A message only names a job: the registry says whether it is still to be done."""

import logging
import threading
from typing import Any

from celery import Celery, beat, bootsteps, signals
from kombu import Queue
from kombu.exceptions import OperationalError

from kgstore.errors import ReasonerError
from kgstore.registry.jobs import Kind
from reasoner.jobs.helping import Helper
from reasoner.jobs.running import run_job
from reasoner.process import own_process
from reasoner.settings import Settings
from reasoner.workspace import Workspace
from workers.broker import broker_options
from workers.logs import log_to

QUEUES: dict[Kind, str] = {"train": "training", "complete": "completion"}
POLL_SECONDS = 0.5

own_process()
log = logging.getLogger(__name__)
workspace = Workspace(Settings())
stopping = threading.Event()
# A cancelled job may still be winding down, and two trainings in one process would share random state.
one_at_a_time = {kind: threading.Lock() for kind in QUEUES}
helper = Helper(workspace, stopping)

app = Celery("workers")
app.conf.update(
    **broker_options(workspace.settings.broker_url),
    broker_connection_max_retries=None,
    broker_transport_options={"polling_interval": POLL_SECONDS},
    accept_content=["json"],
    task_serializer="json",
    task_ignore_result=True,
    task_queues=[Queue(name, routing_key=name) for name in QUEUES.values()],
    task_default_queue=QUEUES["complete"],
    worker_pool="threads",  # torch and FAISS hang in a forked child, and they release the GIL
    worker_concurrency=len(QUEUES),
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,  # cancelling goes through the registry
    beat_scheduler="workers.celery:Scheduler",
)


@app.task(name="reasoner.run")
def run(kind: Kind, id_: str) -> None:
    with one_at_a_time[kind]:
        run_job(workspace.registry.jobs, workspace.settings, id_, stopping)


@app.task(name="reasoner.help")
def help_with_training() -> None:
    """A worker that is busy drops the message. One that is idle sends another."""
    if one_at_a_time["train"].acquire(blocking=False):
        try:
            helper.help()
        finally:
            one_at_a_time["train"].release()


class Poller(bootsteps.StartStopStep):  # type: ignore[misc]
    """Turns waiting rows into messages, so a worker needs no beat and outlives a broker's memory."""

    def start(self, worker: Any) -> None:
        threading.Thread(target=self._poll, name="poller", daemon=True).start()

    def stop(self, worker: Any) -> None:
        stopping.set()

    def _poll(self) -> None:
        kinds = [kind for kind, queue in QUEUES.items() if queue in app.amqp.queues.consume_from]
        while not stopping.wait(POLL_SECONDS):
            try:
                jobs = workspace.registry.jobs
                for job in jobs.sweep():
                    log.warning("Job %s is now %s. %s", job.id, job.state, job.error)
                for job in jobs.announce(kinds):
                    run.apply_async((job.kind, job.id), queue=QUEUES[job.kind], retry=False)
                if "train" in kinds and not one_at_a_time["train"].locked() and helper.offers():
                    help_with_training.apply_async(queue=QUEUES["train"], retry=False)
            except Exception as error:  # a worker without this thread would never work again
                stopping.wait(_complain(error))


class Scheduler(beat.Scheduler):  # type: ignore[misc]
    """Beat keeps no state of its own: it queues the jobs of the registry's schedules."""

    def tick(self) -> float:
        try:
            for id_ in workspace.registry.schedules.fire():
                log.info("Job %s is queued by its schedule.", id_)
        except Exception as error:
            return _complain(error)
        return POLL_SECONDS


def _complain(error: Exception) -> float:
    """Log a failed poll, and return how long to wait before the next."""
    expected = isinstance(error, ReasonerError | OperationalError)
    log.warning("Polling failed and will be tried again. %s", error, exc_info=not expected)
    return workspace.settings.lease_seconds / 4


app.steps["worker"].add(Poller)


@signals.setup_logging.connect
def _set_up_logging(loglevel: int, logfile: str | None, **_: Any) -> None:
    log_to(logfile, loglevel, workspace.settings)


@signals.worker_shutting_down.connect
def _hand_jobs_back(**_: Any) -> None:
    stopping.set()
