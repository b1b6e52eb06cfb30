"""`complete`: check the model's proposals against the live graph, and write those that pass."""

import secrets
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from kgstore.bulk import collector_paused
from kgstore.errors import InputError
from kgstore.registry.runs import RunRecord
from reasoner.completion import files
from reasoner.completion.checks import check_database, live_snapshot, size_read
from reasoner.completion.planning import Plan
from reasoner.completion.report import Report
from reasoner.completion.writing import (
    carry_out,
    keep_mapping,
    take_back,
    unfinished,
    writing,
)
from reasoner.edges.proposals import SURE
from reasoner.progress import SILENT, Progress
from reasoner.workspace import Workspace


@dataclass(frozen=True)
class Run:
    """A dry run has the counts that a real one would have had."""

    id: str
    written: int
    retracted: int
    state: str  # dry, applying, done, undoing, partly undone or undone
    report: Report

    @classmethod
    def of(cls, record: RunRecord) -> "Run":
        return cls(record.id, record.written, record.retracted, record.state, Report.of(record.report))

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(self)
        return {"run": fields.pop("id"), **fields}


def complete(
    workspace: Workspace,
    *,
    threshold: float = SURE,
    dry_run: bool = False,
    relations: Collection[str] | None = None,
    max_edges: int | None = None,
    export: Path | str | None = None,
    apply: str | None = None,
    force: bool = False,
    progress: Progress = SILENT,
) -> Run:
    """Write the edges that reach `threshold`, and retract earlier ones that no longer stand.

    `relations` and `max_edges` replace the configured ones. `export` makes a dry run and saves its edges.
    `apply` carries out a dry run. `force` accepts a different, shrunk or otherwise owned database.
    """
    if not 0 < threshold <= 1:
        raise InputError(f"The threshold must be above 0 and at most 1, not {threshold}.")
    if apply and (dry_run or export or relations or max_edges is not None or threshold != SURE):
        raise InputError("A dry run is applied as it was made. Leave out the options that shape a run.")
    if export:
        files.check_format(Path(export))
    from reasoner.completion.deciding import decide, decide_again  # they bring numba, which takes a second

    runs = workspace.registry.runs

    def prepare() -> tuple[RunRecord, Plan]:
        model = workspace.model()[1]
        progress.part(0, 0.2, "Reading the graph")
        identity, live = workspace.database.identity(), live_snapshot(workspace)
        size = size_read(live)
        if not force:
            check_database(workspace, model, identity, *size)
        progress.part(0.2, 0.4, "Checking proposals")
        if apply:
            changes, account = decide_again(workspace, live, runs.get(apply), identity)
        else:
            changes, account = decide(workspace, live, threshold, relations, max_edges)
        keep_mapping(workspace)
        now = datetime.now(UTC)
        id_, time = f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}", f"{now:%FT%TZ}"
        changes = replace(changes, writes=[edge.taken_up(id_, time) for edge in changes.writes])
        counts = len(changes.writes), len(changes.retractions)
        return RunRecord(id_, "dry", identity, *size, *counts, asdict(account)), changes

    if dry_run or export:
        record, changes = prepare()
        runs.add(record, changes.writes, changes.retractions)
        if export:
            files.export(Path(export), (edge._asdict() for edge in changes.writes), files.EDGE_COLUMNS)
        return Run.of(record)

    workspace.model()  # having none is the likeliest mistake, and needs no waiting
    with writing(workspace, force=force) as writer, collector_paused():
        resumed = None
        for cut_off in unfinished(workspace):
            if cut_off.state == "undoing":
                take_back(workspace, writer, cut_off.id)
            else:
                resumed = cut_off.id
                carry_out(workspace, writer, resumed, None, progress.part(0, 0, "Finishing an earlier run"))
        record, changes = prepare()
        if not changes.writes and not changes.retractions:
            if resumed:
                return Run.of(runs.get(resumed))
            runs.add(replace(record, state="done"), (), ())
        else:
            writer.claim()
            runs.add(replace(record, state="applying"), changes.writes, changes.retractions)
            carry_out(workspace, writer, record.id, changes, progress.part(0.4, 1, "Writing edges"))
        return Run.of(runs.get(record.id))


def history(workspace: Workspace) -> list[Run]:
    """Every run, newest first."""
    return [Run.of(record) for record in workspace.registry.runs.all()]
