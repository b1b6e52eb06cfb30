"""The job table. It is the truth about every job: the broker only wakes workers."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, fields
from secrets import token_hex
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from kgstore.errors import InputError, SupersededError
from kgstore.registry.engine import Now, change, execute
from kgstore.registry.leases import is_dead, this_process
from kgstore.registry.models import make_current
from kgstore.registry.tables import jobs

Kind = Literal["train", "complete"]
State = Literal["queued", "running", "done", "failed", "cancelled"]
ACTIVE = ("queued", "running")
MAX_ATTEMPTS = 5
KEPT_JOBS = 500  # of each schedule, kind and final state, so that idle runs push out no failure


@dataclass(frozen=True)
class Job:
    id: str
    kind: Kind
    state: State
    arguments: dict[str, Any]
    schedule: str | None
    attempts: int
    stage: str
    progress: float
    result: dict[str, Any] | None
    error: str | None
    worker: str | None
    created_at: float
    started_at: float | None
    finished_at: float | None


class Claim(NamedTuple):
    """One attempt at a job. It can change the job only while its token is the job's."""

    job: Job
    token: str


class Outcome(NamedTuple):
    result: dict[str, Any]
    promote: str | None = None  # the model to make current
    then_complete: dict[str, Any] | None = None  # the arguments of a completion to queue


_JOB = [jobs.c[field.name] for field in fields(Job)]
_WAITING = {"state": "queued", "stage": "", "progress": 0, "announced_at": 0, "finished_at": None}
_other = jobs.alias()
_READY = sa.and_(
    jobs.c.state == "queued",
    jobs.c.due_at <= Now(),
    ~sa.exists().where(_other.c.kind == jobs.c.kind, _other.c.state == "running"),
)


@dataclass(frozen=True)
class Jobs:
    engine: sa.Engine
    lease_seconds: float

    def add(self, kind: Kind, arguments: dict[str, Any]) -> str:
        with self.engine.begin() as connection:
            return insert_job(connection, kind, arguments, None)

    def get(self, id_: str) -> Job:
        if found := self._newest(1, jobs.c.id == id_):
            return found[0]
        raise InputError(f"There is no job {id_!r}. `reasoner jobs` lists them.")

    def all(self, limit: int | None = None) -> list[Job]:
        """Newest first."""
        return self._newest(limit)

    def last_done(self, schedule: str, kind: Kind) -> Job | None:
        done = self._newest(1, jobs.c.schedule == schedule, jobs.c.kind == kind, jobs.c.state == "done")
        return done[0] if done else None

    def cancel(self, id_: str) -> Job:
        """A running job stops at its next progress report, and can publish nothing meanwhile."""
        return self._move(id_, ACTIVE, state="cancelled", finished_at=Now())

    def retry(self, id_: str) -> Job:
        return self._move(id_, ("failed", "cancelled"), **_WAITING, attempts=0, error=None, due_at=Now())

    def announce(self, kinds: Collection[Kind]) -> list[Job]:
        """The next job of each kind that could start, unless a message about it may be on its way."""
        first = sa.select(jobs.c.id, jobs.c.announced_at, Now()).where(_READY).order_by(jobs.c.created_at)
        rows = [row for kind in kinds for row in execute(self.engine, first.filter_by(kind=kind).limit(1))]
        silent = [id_ for id_, announced_at, now in rows if now - announced_at > self.lease_seconds / 2]
        return [self.get(id_) for id_ in silent if self._update(jobs.c.id == id_, announced_at=Now())]

    def claim(self, id_: str) -> Claim | None:
        """Start a job, unless it is not waiting or another of its kind is running."""
        token = token_hex(8)
        start = {"state": "running", "token": token, "worker": this_process(), "started_at": Now()}
        with suppress(sa.exc.IntegrityError):  # another of its kind started at the same moment
            if self._update(
                (jobs.c.id == id_) & _READY,
                **start,
                attempts=jobs.c.attempts + 1,
                due_at=Now() + self.lease_seconds,
            ):
                return Claim(self.get(id_), token)
        return None

    def renew(self, claim: Claim, **progress: str | float) -> None:
        """Extend the lease and record any `stage` and `progress`, or raise if the lease is lost."""
        if not self._update(_held(claim), **progress, due_at=Now() + self.lease_seconds):
            raise _superseded(claim)

    def finish(self, claim: Claim, outcome: Outcome) -> None:
        """End the job, publish its model and queue what follows: all of it, or none if the lease is lost."""
        done = {"state": "done", "stage": "", "progress": 1, "error": None, "finished_at": Now()}
        with self.engine.begin() as connection:
            statement = jobs.update().where(_held(claim)).values(**done, result=outcome.result)
            if not connection.execute(statement).rowcount:
                raise _superseded(claim)
            if outcome.promote:
                make_current(connection, outcome.promote)
            if outcome.then_complete is not None:
                insert_job(connection, "complete", outcome.then_complete, claim.job.schedule)

    def fail(self, claim: Claim, error: str, *, retry: bool) -> None:
        """With `retry`, the job is queued again after a pause that doubles, while attempts remain."""
        pause = self.lease_seconds / 4 * 2 ** (claim.job.attempts - 1) if retry else None
        self._give_up(_held(claim), claim.job, error, pause)

    def release(self, claim: Claim) -> None:
        """Hand the job back, as if this attempt had not been made."""
        self._update(_held(claim), **_WAITING, attempts=claim.job.attempts - 1, due_at=Now())

    def sweep(self) -> list[Job]:
        """Take back the jobs whose workers have died or fallen silent."""
        swept = []
        running = sa.select(jobs.c.token, jobs.c.due_at < Now(), *_JOB).where(jobs.c.state == "running")
        for token, expired, *row in execute(self.engine, running):
            job = Job(*row)
            dead = is_dead(str(job.worker))
            if dead or expired:
                lost = _held(Claim(job, token)) & (sa.true() if dead else jobs.c.due_at < Now())
                error = f"Worker {job.worker} died or stalled. If it recurs, check that machine's memory."
                if self._give_up(lost, job, error, pause=0):
                    swept.append(self.get(job.id))
        return swept

    def _give_up(self, which: sa.ColumnElement[bool], job: Job, error: str, pause: float | None) -> bool:
        if pause is None or job.attempts >= MAX_ATTEMPTS:
            return self._update(which, state="failed", error=error, finished_at=Now())
        return self._update(which, **_WAITING, error=error, due_at=Now() + pause)

    def _move(self, id_: str, states: Collection[str], **values: Any) -> Job:
        if self._update((jobs.c.id == id_) & jobs.c.state.in_(states), **values):
            return self.get(id_)
        raise InputError(f"Job {id_} is {self.get(id_).state}. This needs one that is {' or '.join(states)}.")

    def _update(self, which: sa.ColumnElement[bool], **values: Any) -> bool:
        return bool(change(self.engine, jobs.update().where(which).values(**values)))

    def _newest(self, limit: int | None, *conditions: sa.ColumnElement[bool]) -> list[Job]:
        query = sa.select(*_JOB).where(*conditions).order_by(jobs.c.created_at.desc()).limit(limit)
        return [Job(*row) for row in execute(self.engine, query)]


def insert_job(connection: sa.Connection, kind: Kind, arguments: dict[str, Any], schedule: str | None) -> str:
    id_ = token_hex(5)
    row = {"id": id_, "kind": kind, "arguments": arguments, "schedule": schedule, "attempts": 0}
    connection.execute(jobs.insert().values(**row, **_WAITING, created_at=Now(), due_at=Now()))
    _prune(connection)
    return id_


def _prune(connection: sa.Connection) -> None:
    alike = (jobs.c.schedule, jobs.c.kind, jobs.c.state)
    age = sa.func.row_number().over(partition_by=alike, order_by=jobs.c.finished_at.desc()).label("age")
    finished = sa.select(jobs.c.id, age).where(jobs.c.state.not_in(ACTIVE)).subquery()
    old = sa.select(finished.c.id).where(finished.c.age > KEPT_JOBS)
    connection.execute(jobs.delete().where(jobs.c.id.in_(old), jobs.c.state.not_in(ACTIVE)))


def _held(claim: Claim) -> sa.ColumnElement[bool]:
    return sa.and_(jobs.c.id == claim.job.id, jobs.c.state == "running", jobs.c.token == claim.token)


def _superseded(claim: Claim) -> SupersededError:
    return SupersededError(f"Job {claim.job.id} was cancelled, or its lease has passed to another worker.")
