"""What a job does: the functions that the CLI calls, with promotion and the skipping of idle runs."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import Any

from kgstore.neo4j.inferred import count_inferred
from kgstore.registry.jobs import Job, Outcome
from reasoner.completion.planning import CAPPED
from reasoner.completion.runs import complete
from reasoner.jobs.promotion import compare, withhold
from reasoner.jobs.sharing import share, withdraw
from reasoner.learning import train_model
from reasoner.progress import Progress
from reasoner.workspace import Workspace

SKIPPED = "Skipped: the graph, questions, verdicts, configuration and model are as the last run left them."


def perform(workspace: Workspace, job: Job, progress: Progress, check_lease: Callable[[], None]) -> Outcome:
    registry, then_complete = workspace.registry, job.arguments.get("then_complete")
    # Taken before the work, so that a change made during it counts for the next run.
    inputs = {"data": _fingerprint(workspace), "model": registry.models.current()} if job.schedule else {}
    last = registry.jobs.last_done(job.schedule, job.kind) if job.schedule else None
    if last and last.result and last.result.get("inputs") == inputs | _written(workspace, job):
        return Outcome(
            {"message": SKIPPED, "skipped": True, "inputs": last.result["inputs"]}, None, then_complete
        )

    if job.kind == "train":
        result = _train(workspace, job, progress, check_lease)
    else:
        result = _complete(workspace, job.arguments, progress)
    promote = result["model"] if result.get("promoted") else None
    if job.schedule and not result.get("capped"):  # a capped run leaves work for the next
        result["inputs"] = inputs | _written(workspace, job) | ({"model": promote} if promote else {})
    return Outcome(result, promote, then_complete)


def _train(workspace: Workspace, job: Job, progress: Progress, check: Callable[[], None]) -> dict[str, Any]:
    withdraw(workspace.settings.models, job.id)
    model = train_model(
        workspace,
        seed=job.arguments["seed"],
        progress=progress.part(0, 0.95),
        hold_out=withhold(workspace),
        before_publish=check,
        map_parts=partial(share, workspace.settings.models, job.id),
    )
    decision = compare(workspace, model, progress.part(0.95, 1, "Comparing with the current model"))
    return {
        "message": decision.reason,
        "model": model,
        "promoted": decision.promote,
        "comparisons": [comparison._asdict() for comparison in decision.comparisons],
    }


def _complete(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    run = complete(workspace, **arguments, progress=progress)
    verb = "would write" if arguments["dry_run"] else "wrote"
    message = f"Run {run.id} {verb} {run.written:,} edges, with {run.retracted:,} retracted."
    return {
        "message": " ".join([message, *run.report.notes]),
        "run": run.id,
        "written": run.written,
        "retracted": run.retracted,
        "capped": any(CAPPED in relation.held_back for relation in run.report.relations),
    }


def _fingerprint(workspace: Workspace) -> str:
    """Counts would miss an edge that was swapped for another, so this reads the whole graph."""
    parts = (
        workspace.database.identity(),
        workspace.graph(workspace.discover()).snapshot().fingerprint(),
        workspace.registry.questions.fingerprint(),
        workspace.registry.verdicts.fingerprint(),
        workspace.config.model_dump_json(),
    )
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _written(workspace: Workspace, job: Job) -> dict[str, int]:
    """Completion also has work to do when inferred edges have gone, as they do in a reload."""
    if job.kind == "train":
        return {}
    return {"inferred": count_inferred(workspace.database, workspace.registry.owner)}
