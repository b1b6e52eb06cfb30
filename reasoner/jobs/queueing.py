"""Asking for work: now, or on a schedule."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

from reasoner.jobs.arguments import checked
from reasoner.progress import SILENT, Progress

if TYPE_CHECKING:
    from kgstore.registry.jobs import Job, Kind
    from kgstore.registry.schedules import Schedule
    from reasoner.workspace import Workspace


def enqueue(workspace: Workspace, kind: Kind, **arguments: Any) -> str:
    """Queue a job and return its id at once."""
    return workspace.registry.jobs.add(kind, checked(kind, arguments))


def follow(workspace: Workspace, id_: str, progress: Progress = SILENT) -> Job:
    """Wait until a job is done, failed or cancelled."""
    while (job := workspace.registry.jobs.get(id_)).finished_at is None:
        waiting = f"Queued again after: {job.error}" if job.error else "Waiting for a worker"
        progress.part(job.progress, 1, waiting if job.state == "queued" else job.stage or "Starting")
        time.sleep(0.25)
    return job


def add_schedule(
    workspace: Workspace,
    cron: str,
    *,
    timezone: str = "UTC",
    retrain: bool = False,
    seed: int = 0,
    threshold: float = 0.99,
) -> Schedule:
    """Complete the graph at each slot of `cron`. With `retrain`, train a model first."""
    completion = {"threshold": threshold}
    kind: Kind = "train" if retrain else "complete"
    arguments = {"seed": seed, "then_complete": completion} if retrain else completion
    return workspace.registry.schedules.add(cron, timezone, kind, checked(kind, arguments))
