"""`complete`: check the model's proposals against the live graph, and write those that pass."""

import secrets
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from kgstore.bulk import collector_paused
from kgstore.errors import InputError
from kgstore.neo4j.inferred import inferred_edges
from kgstore.registry.runs import RunRecord
from reasoner.completion import candidates, files
from reasoner.completion.audits import trusted_rules
from reasoner.completion.checks import check_database, obstacles
from reasoner.completion.planning import EVERY_RELATION, Plan, Scope, plan
from reasoner.completion.report import RelationReport, Report, report
from reasoner.completion.writing import carry_out, take_back, unfinished, writing
from reasoner.edges.proposals import SURE
from reasoner.model import Model
from reasoner.progress import SILENT, Progress
from reasoner.workspace import Workspace


@dataclass(frozen=True)
class Run:
    """A dry run has the counts that a real one would have had."""

    id: str
    written: int
    retracted: int
    state: str  # dry, applying, done, undoing or undone
    report: Report

    @classmethod
    def of(cls, record: RunRecord) -> "Run":
        relations = [RelationReport(**relation) for relation in record.report["relations"]]
        stored = replace(Report(**record.report), relations=relations)
        return cls(record.id, record.written, record.retracted, record.state, stored)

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
    runs = workspace.registry.runs

    def prepare() -> tuple[RunRecord, Plan]:
        model_id, model = workspace.model()
        identity, size = workspace.database.identity(), workspace.graph(model.source["mapping"]).counts()
        if not force:
            check_database(workspace, model, identity, *size)
        progress.part(0, 0.4, "Checking proposals")
        if apply:
            changes, account = _replan(workspace, model, runs.get(apply), identity)
        else:
            changes, account = _plan(workspace, model_id, model, threshold, relations, max_edges)
        now = datetime.now(UTC)
        id_, time = f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}", f"{now:%FT%TZ}"
        changes = replace(changes, writes=[e._replace(run=id_, created_at=time) for e in changes.writes])
        counts = len(changes.writes), len(changes.retractions)
        return RunRecord(id_, "dry", identity, *size, *counts, asdict(account)), changes

    if dry_run or export:
        record, changes = prepare()
        runs.add(record, changes.writes, changes.retractions)
        if export:
            files.export(Path(export), (edge._asdict() for edge in changes.writes), files.EDGE_COLUMNS)
        return Run.of(record)

    workspace.model()  # having none is the likeliest mistake, and needs no waiting
    with writing(workspace, force=force) as writer:
        resumed = None
        for cut_off in unfinished(workspace):
            if cut_off.state == "undoing":
                take_back(workspace, writer, cut_off.id)
            else:
                resumed = cut_off.id
                carry_out(workspace, writer, resumed, progress.part(0, 0, "Finishing an earlier run"))
        record, changes = prepare()
        if not changes.writes and not changes.retractions:
            if resumed:
                return Run.of(runs.get(resumed))
            runs.add(replace(record, state="done"), (), ())
        else:
            writer.claim()
            runs.add(replace(record, state="applying"), changes.writes, changes.retractions)
            carry_out(workspace, writer, record.id, progress.part(0.4, 1, "Writing edges"))
        return Run.of(runs.get(record.id))


def history(workspace: Workspace) -> list[Run]:
    """Every run, newest first."""
    return [Run.of(record) for record in workspace.registry.runs.all()]


@collector_paused()
def _plan(
    workspace: Workspace,
    model_id: str,
    model: Model,
    threshold: float,
    relations: Collection[str] | None,
    max_edges: int | None,
) -> tuple[Plan, Report]:
    config = workspace.config.completion
    listed = config.relations if relations is None else relations
    if listed is None:  # someone else's database is written to only when its owner asks
        listed = [EVERY_RELATION] if workspace.private else []
    cap = config.max_edges if max_edges is None else max_edges
    scope = Scope.of(model.snapshot, [listed] if isinstance(listed, str) else listed, config.closed, cap)
    trusted = trusted_rules(workspace, model.snapshot)
    passing = candidates.passing(model_id, model, trusted, threshold)
    existing = inferred_edges(workspace.database, workspace.registry.owner)
    at_stake = {t for t in (*passing, *(edge.triple for edge in existing)) if not scope.bars(t.relation)}
    changes = plan(passing, existing, obstacles(workspace, model, at_stake), scope)
    return changes, report(model_id, model, threshold, trusted, passing, changes)


def _replan(workspace: Workspace, model: Model, dry: RunRecord, identity: str) -> tuple[Plan, Report]:
    """A dry run's own changes, less those that a verdict, the graph or a closed relation has overtaken."""
    if dry.state != "dry":
        raise InputError(f"Run {dry.id} is not a dry run. Make one with `reasoner complete --dry-run`.")
    if dry.database != identity:
        raise InputError(f"Dry run {dry.id} was made for a different database. Make a new one.")
    runs, account = workspace.registry.runs, Run.of(dry).report
    existing = {edge.triple: edge for edge in inferred_edges(workspace.database, workspace.registry.owner)}
    retractions = [edge for edge in runs.retractions(dry.id) if existing.get(edge.triple) == edge]
    wanted = {edge.triple: edge for edge in runs.writes(dry.id) if edge.triple not in existing}
    scope = Scope.of(model.snapshot, [EVERY_RELATION], workspace.config.completion.closed, len(wanted))
    changes = replace(plan(wanted, (), obstacles(workspace, model, wanted), scope), retractions=retractions)
    overtaken = dry.written + dry.retracted - len(changes.writes) - len(retractions)
    note = f"Applies dry run {dry.id}, whose report this is. {overtaken:,} of its changes no longer apply."
    return changes, replace(account, notes=[note, *account.notes])
