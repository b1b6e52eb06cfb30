"""One attempt at one job: claim it, keep its lease, and record how it ended."""

import logging
import time
from contextlib import closing, suppress
from contextvars import ContextVar
from threading import Event

from kgstore.errors import InputError, QueryStoppedError, ReasonerError, SupersededError, UnavailableError
from kgstore.registry.jobs import Claim, Jobs
from kgstore.registry.leases import heartbeat
from reasoner.jobs.redaction import redact
from reasoner.jobs.work import perform
from reasoner.progress import Listener, Progress
from reasoner.settings import Settings
from reasoner.workspace import Workspace

REPORT_SECONDS = 0.25

current_job = ContextVar("current_job", default="-")
log = logging.getLogger(__name__)


def run_job(jobs: Jobs, settings: Settings, id_: str, stopping: Event) -> None:
    """Run the job if it is waiting, so a repeated message does nothing. `stopping` hands it back."""
    if stopping.is_set() or not (claim := jobs.claim(id_)):
        return
    context = current_job.set(id_)
    try:
        with heartbeat(lambda: jobs.renew(claim), jobs.lease_seconds):
            _attempt(jobs, settings, claim, stopping)
    finally:
        current_job.reset(context)


def _attempt(jobs: Jobs, settings: Settings, claim: Claim, stopping: Event) -> None:
    log.info("Started %s, attempt %d.", claim.job.kind, claim.job.attempts)
    progress = Progress(_listener(jobs, claim, stopping))
    try:
        # A workspace of its own reads the configuration afresh, and lets go of the model afterwards.
        with closing(Workspace(settings)) as workspace:
            outcome = perform(workspace, claim.job, progress, lambda: jobs.renew(claim))
        jobs.finish(claim, outcome)
        log.info("Done. %s", outcome.result["message"])
    except Exception as error:
        if stopping.is_set():
            jobs.release(claim)
            log.info("Handed back, since this worker is stopping.")
            return
        deliberate = isinstance(error, ReasonerError)
        reason = redact(str(error) if deliberate else f"{type(error).__name__}: {error}", settings)
        log.warning("Stopped. %s", reason, exc_info=not deliberate)
        jobs.fail(claim, reason, retry=not isinstance(error, InputError | QueryStoppedError))


def _listener(jobs: Jobs, claim: Claim, stopping: Event) -> Listener:
    """Records progress, and stops the work once the job is no longer this worker's to do."""
    last_stage, last_time = "", 0.0

    def listen(stage: str, done: float) -> None:
        nonlocal last_stage, last_time
        if stopping.is_set():
            raise SupersededError("The worker is stopping.")
        if stage != last_stage:
            log.info("%3.0f%% %s", 100 * done, stage)
        elif time.monotonic() - last_time < min(REPORT_SECONDS, jobs.lease_seconds / 4):
            return
        # Work may go on while the registry is away, since nothing is published without it.
        with suppress(UnavailableError):
            jobs.renew(claim, stage=stage, progress=float(done))
        last_stage, last_time = stage, time.monotonic()

    return listen
