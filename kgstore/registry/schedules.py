"""Cron schedules, and the firing of their slots."""

from dataclasses import asdict, dataclass
from datetime import datetime
from secrets import token_hex
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import sqlalchemy as sa

from kgstore.errors import InputError
from kgstore.registry.engine import Now, change, execute
from kgstore.registry.jobs import ACTIVE, Kind, insert_job
from kgstore.registry.tables import jobs, schedules


@dataclass(frozen=True)
class Schedule:
    id: str
    cron: str
    timezone: str
    kind: Kind  # of the first job of each run
    arguments: dict[str, Any]
    next_at: int


@dataclass(frozen=True)
class Schedules:
    engine: sa.Engine

    def add(self, cron: str, timezone: str, kind: Kind, arguments: dict[str, Any]) -> Schedule:
        now = execute(self.engine, sa.select(Now()))[0][0]
        schedule = Schedule(token_hex(4), cron, timezone, kind, arguments, next_slot(cron, timezone, now))
        execute(self.engine, schedules.insert().values(asdict(schedule)))
        return schedule

    def all(self) -> list[Schedule]:
        """The next to fire comes first."""
        rows = execute(self.engine, schedules.select().order_by(schedules.c.next_at))
        return [Schedule(**row._mapping) for row in rows]

    def remove(self, id_: str) -> None:
        if not change(self.engine, schedules.delete().filter_by(id=id_)):
            raise InputError(f"There is no schedule {id_!r}. `reasoner schedule list` shows them.")

    def fire(self) -> list[str]:
        """Queue a job for each schedule that is due and whose last run has ended. Returns the jobs' ids."""
        idle = ~sa.exists().where(jobs.c.schedule == schedules.c.id, jobs.c.state.in_(ACTIVE))
        due = sa.select(schedules, Now().label("now")).where(schedules.c.next_at <= Now(), idle)
        queued = []
        for row in execute(self.engine, due):
            # Counting from now collapses missed slots. Of several beats, only one finds the slot unmoved.
            slot = schedules.update().filter_by(id=row.id, next_at=row.next_at)
            move = slot.values(next_at=next_slot(row.cron, row.timezone, row.now))
            with self.engine.begin() as connection:
                if connection.execute(move).rowcount:
                    queued.append(insert_job(connection, row.kind, row.arguments, row.id))
        return queued


def next_slot(cron: str, timezone: str, after: float) -> int:
    from croniter import croniter

    try:
        zone = ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"{timezone!r} is not a time zone. Use a name like UTC or Europe/Paris.") from None
    try:
        slots = croniter(cron, datetime.fromtimestamp(after, zone))
        # When the clocks go back an hour repeats. A slot that names that hour fires the first time only.
        while datetime.fromtimestamp(slot := slots.get_next(float), zone).fold and slots.expanded[1] != ["*"]:
            continue
        return int(slot)
    except ValueError:
        raise InputError(
            f"{cron!r} is not a cron expression with a time to come. "
            "Give minute, hour, day, month and weekday, as in '30 2 * * *'."
        ) from None
