"""`reasoner-worker`: a Celery worker and a beat in one process."""

import logging
import os
import socket
from enum import StrEnum
from typing import Annotated

import typer

from kgstore.errors import InputError, ReasonerError


class QueueName(StrEnum):
    training = "training"
    completion = "completion"


def work(
    queue: Annotated[QueueName | None, typer.Option(help="Take jobs from this queue only.")] = None,
    beat: Annotated[bool, typer.Option(help="Also fire the schedules.")] = True,
) -> None:
    """Run queued and scheduled jobs until stopped. No broker needs to be set up."""
    try:
        _start(queue, beat)
    except ReasonerError as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None


def _start(queue: str | None, beat: bool) -> None:
    from celery.beat import EmbeddedService

    from workers.celery import Scheduler, app, workspace

    registry = workspace.registry  # a bad setting stops the command now, and not each job later
    try:
        app.connection_for_write().transport  # noqa: B018
    except (KeyError, ValueError, ImportError):
        raise InputError("REASONER_BROKER_URL must look like redis://:PASSWORD@HOST:6379/0.") from None
    worker = app.Worker(
        hostname=f"{os.getpid()}@{socket.gethostname()}",
        queues=queue and [str(queue)],
        loglevel=logging.WARNING,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    logging.getLogger(__name__).info("Waiting for jobs in %s.", registry.engine.url)
    if beat:
        EmbeddedService(app, thread=True, scheduler_cls=Scheduler).start()
    worker.start()
    raise typer.Exit(worker.exitcode or 0)


def main() -> None:
    command = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    command.command()(work)
    command()
