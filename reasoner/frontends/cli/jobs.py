"""`reasoner jobs`, `schedule` and `models`."""

from __future__ import annotations

import time
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Annotated, Any
from zoneinfo import ZoneInfo

import typer

from reasoner.frontends.cli.output import Json, open_workspace, print_json, progress_bar, say, show

if TYPE_CHECKING:
    from kgstore.registry.jobs import Job
    from kgstore.registry.models import StoredModel
    from kgstore.registry.schedules import Schedule

Id = Annotated[str, typer.Argument(metavar="ID")]

jobs = typer.Typer(help="List, follow, cancel and retry jobs.")
schedule = typer.Typer(help="Complete the graph, or retrain and complete, at set times.")
models = typer.Typer(help="List, switch and prune trained models.")


def register(app: typer.Typer) -> None:
    for name, group in {"jobs": jobs, "schedule": schedule, "models": models}.items():
        app.add_typer(group, name=name, invoke_without_command=True)


@jobs.callback()
def list_jobs(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, help="List this many of the newest.")] = 50,
    as_json: Json = False,
) -> None:
    if not context.invoked_subcommand:
        with open_workspace() as workspace:
            _show_jobs(workspace.registry.jobs.all(limit), as_json)


@jobs.command("follow")
def follow_job(id_: Id, as_json: Json = False) -> None:
    """Show a job's progress until it ends. The exit status is 1 unless it ends done."""
    from reasoner.jobs import follow

    with open_workspace() as workspace, progress_bar() as progress:
        job = follow(workspace, id_, progress)
    _show_jobs([job], as_json)
    raise typer.Exit(int(job.state != "done"))


@jobs.command()
def cancel(id_: Id, as_json: Json = False) -> None:
    """Cancel a queued or running job."""
    with open_workspace() as workspace:
        _show_jobs([workspace.registry.jobs.cancel(id_)], as_json)


@jobs.command()
def retry(id_: Id, as_json: Json = False) -> None:
    """Queue a failed or cancelled job again."""
    with open_workspace() as workspace:
        _show_jobs([workspace.registry.jobs.retry(id_)], as_json)


@schedule.callback()
@schedule.command("list", help="List the schedules.")
def list_schedules(context: typer.Context, as_json: Json = False) -> None:
    if not context.invoked_subcommand:
        with open_workspace() as workspace:
            _show_schedules(workspace.registry.schedules.all(), as_json)


@schedule.command()
def add(
    cron: Annotated[str, typer.Argument(help="Minute, hour, day, month and weekday, as in '30 2 * * *'.")],
    timezone: Annotated[str, typer.Option(help="A name such as Europe/Paris.")] = "UTC",
    retrain: Annotated[bool, typer.Option("--retrain", help="Train a model before completing.")] = False,
    seed: Annotated[int, typer.Option(help="The seed of each training.")] = 0,
    threshold: Annotated[float, typer.Option(help="The lowest score to write.")] = 0.99,
    as_json: Json = False,
) -> None:
    """Add a schedule. It fires while `reasoner-worker` or a beat is running."""
    from reasoner.jobs import add_schedule

    with open_workspace() as workspace:
        new = add_schedule(
            workspace, cron, timezone=timezone, retrain=retrain, seed=seed, threshold=threshold
        )
    _show_schedules([new], as_json)


@schedule.command()
def remove(id_: Id, as_json: Json = False) -> None:
    """Remove a schedule. Jobs that it has queued still run."""
    with open_workspace() as workspace:
        workspace.registry.schedules.remove(id_)
    _report({"removed": id_}, f"Removed schedule {id_}.", as_json)


@models.callback()
def list_models(context: typer.Context, as_json: Json = False) -> None:
    if not context.invoked_subcommand:
        with open_workspace() as workspace:
            records = [_model(model, as_json) for model in workspace.registry.models.all()]
        columns = ("id", "current", "created_at", "edges", "questions", "stages kept", "dev hits@1")
        show(records, as_json, columns, "There are no models. `reasoner train` makes one.")


@models.command()
def use(id_: Id, as_json: Json = False) -> None:
    """Make a model current."""
    from reasoner.jobs import use_model

    with open_workspace() as workspace:
        use_model(workspace, id_)
    _report({"current": id_}, f"Model {id_} is now current.", as_json)


@models.command()
def prune(
    keep: Annotated[int, typer.Option(min=0, help="Keep this many of the newest.")] = 3, as_json: Json = False
) -> None:
    """Delete old models. The current one always stays."""
    from reasoner.jobs import prune_models

    with open_workspace() as workspace:
        deleted = prune_models(workspace, keep)
    _report({"deleted": deleted}, f"Deleted: {', '.join(deleted) or 'nothing'}.", as_json)


def _show_jobs(found: list[Job], as_json: bool) -> None:
    columns = ("id", "kind", "state", "progress", "created_at", "seconds")
    records = [_job(job, as_json) for job in found]
    show(records, as_json, columns, "There are no jobs. `--queue` or a schedule makes one.")
    for job in found:
        if not as_json and (message := job.error or (job.result or {}).get("message")):
            say(f"{job.id}: " + f"attempt {job.attempts}. " * (job.attempts > 1) + message)


def _job(job: Job, as_json: bool) -> dict[str, Any]:
    started = job.started_at if job.state != "queued" else None
    times = {name: _time(value) for name, value in vars(job).items() if name.endswith("_at") and value}
    record = {**vars(job), **times, "seconds": started and round((job.finished_at or time.time()) - started)}
    return record if as_json else record | {"progress": f"{job.progress:.0%} {job.stage}"}


def _show_schedules(found: list[Schedule], as_json: bool) -> None:
    does = {"train": "retrain, then complete", "complete": "complete"}
    records = [
        {**vars(each), "does": does[each.kind], "next_at": _time(each.next_at, ZoneInfo(each.timezone))}
        for each in found
    ]
    columns = ("id", "cron", "timezone", "does", "next_at")
    show(records, as_json, columns, "There are no schedules. `reasoner schedule add` makes one.")


def _model(model: StoredModel, as_json: bool) -> dict[str, Any]:
    record = {
        "id": model.id,
        "current": model.current,
        "created_at": _time(model.created_at),
        **model.summary,
    }
    readable = {
        "current": "yes" * model.current,
        "stages kept": ", ".join(stage for stage, kept in record["stages"].items() if kept) or "none",
        "dev hits@1": (record["dev"] or {}).get("hits_at_1"),
    }
    return record if as_json else record | readable


def _time(seconds: float, zone: tzinfo | None = None) -> str:
    return datetime.fromtimestamp(seconds, zone).astimezone(zone).isoformat(timespec="seconds")


def _report(record: dict[str, Any], sentence: str, as_json: bool) -> None:
    if as_json:
        print_json(record)
    else:
        say(sentence)
