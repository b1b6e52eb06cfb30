"""`load`: from files to the graph, and back. The table library is imported when a load needs it."""

from __future__ import annotations

import logging
import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import takewhile
from os import PathLike, fsencode
from typing import TYPE_CHECKING

from kgstore.bulk import collector_paused
from kgstore.errors import InputError
from kgstore.files.graphs import Source, read_graph
from kgstore.files.options import DateOrder, DecimalMark, FileOptions
from kgstore.files.summary import Loaded, Unloaded
from kgstore.registry.loads import LoadRecord
from reasoner.progress import SILENT, Progress
from reasoner.workspace import Workspace

if TYPE_CHECKING:
    from kgstore.files.dataset import Dataset
    from kgstore.neo4j.difference import Changes

LEASE = "load"
PREFIX = "load-"

log = logging.getLogger(__name__)


@collector_paused()
def load(
    workspace: Workspace,
    *sources: Source,
    entities: Source | None = None,
    columns: Mapping[str, str] | None = None,
    relation: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
    date_order: DateOrder | None = None,
    dry_run: bool = False,
    force: bool = False,
    progress: Progress = SILENT,
) -> Loaded:
    """Check files, frames or iterables of triples, then add what the graph lacks.

    `dry_run` only reports. `force` allows new entities in a database that holds someone else's nodes.
    """
    progress.part(0, 0.15, "Reading")
    options = FileOptions(columns or {}, relation, header, separator, encoding, sheet, decimal, date_order)
    dataset = read_graph(*sources, entities=entities, options=options)
    if dry_run:
        changes, id_ = _preview(workspace, dataset, force), None
    else:
        names = [_name(source) for source in (*sources, entities) if source is not None]
        changes, id_ = _write(workspace, dataset, names, force, progress.part(0.15, 1, "Writing"))
    if len(renamed := changes.renamed()):  # two tables that each count from 1 would look just like this
        log.warning("This load renames %d entities, such as %s from %r to %r.", len(renamed), *renamed.row(0))
    counts = len(dataset.ids), len(dataset.edges), changes.new_nodes, changes.new_edges, changes.updated
    return Loaded(*counts, id_, dataset.tables, dataset.examples())


def loads(workspace: Workspace) -> list[LoadRecord]:
    """The loads that changed the graph, newest first."""
    return workspace.registry.loads.all()


def is_load(id_: str) -> bool:
    return id_.startswith(PREFIX)


@collector_paused()
def undo_load(workspace: Workspace, id_: str) -> Unloaded:
    """Delete what a load added, and put back what it replaced. It is refused while later work rests on it."""
    from kgstore.neo4j.difference import Changes
    from kgstore.neo4j.unloader import reversal_of, unload

    registry = workspace.registry
    with registry.leases.hold(LEASE, wait=True):
        record = registry.loads.get(id_)
        if record.state == "undone":
            raise InputError(f"{id_} is already undone.")
        if record.database != workspace.database.identity():
            raise InputError(f"{id_} wrote to a different database. Check REASONER_NEO4J_URI.")
        _claim_unfinished(workspace)
        changes = Changes.restore(*registry.loads.changes(id_))
        _check_nothing_rests_on(workspace, record, changes)
        reversal = reversal_of(workspace.database, changes, whole=record.state == "done")
        registry.loads.mark(id_, "undoing")
        unloaded = unload(workspace.database, reversal)
        registry.loads.mark(id_, "undone")
    if registry.models.current():
        log.warning("A model that was trained since this load still knows its facts. Run `reasoner train`.")
    return unloaded


def _preview(workspace: Workspace, dataset: Dataset, force: bool) -> Changes:
    from kgstore.neo4j import loader
    from kgstore.neo4j.difference import all_new

    if workspace.private and not workspace.server.store.exists():
        return all_new(dataset)
    _claim_unfinished(workspace)
    changes = loader.plan(workspace.database, dataset, force=True)
    if changes.new_nodes and not force and (foreign := loader.foreign_nodes(workspace.database)):
        log.warning("This database has %d nodes that `load` did not write, so it will need --force.", foreign)
    return changes


def _write(
    workspace: Workspace, dataset: Dataset, sources: list[str], force: bool, progress: Progress
) -> tuple[Changes, str | None]:
    from kgstore.local.importer import import_graph
    from kgstore.neo4j import loader

    registry, now = workspace.registry, datetime.now(UTC)
    id_ = f"{PREFIX}{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"

    def record(changes: Changes) -> None:
        if changes:
            database = workspace.database.identity()
            counts = changes.new_nodes, changes.new_edges, changes.updated
            runs = [run.id for run in registry.runs.in_force(database)]
            entry = LoadRecord(id_, "writing", f"{now:%FT%TZ}", sources, *counts, database, runs)
            registry.loads.add(entry, *changes.dump())

    with registry.leases.hold(LEASE, wait=True):
        if not (imported := workspace.private and import_graph(workspace.server, dataset)):
            _claim_unfinished(workspace)
        changes = loader.load(
            workspace.database, dataset, progress, imported=imported, force=force, record=record
        )
        registry.loads.mark(id_, "done")
    return changes, id_ if changes else None


def _claim_unfinished(workspace: Workspace) -> None:
    """A large first load makes its constraint after its nodes. Until then, its record vouches for them."""
    from kgstore.neo4j import loader

    for latest in workspace.registry.loads.all()[:1]:
        if latest.state == "writing" and latest.database == workspace.database.identity():
            loader.claim(workspace.database)


def _check_nothing_rests_on(workspace: Workspace, record: LoadRecord, changes: Changes) -> None:
    """A later run may have drawn on any edge. A later load relies on what it found, and so did not write."""
    from kgstore.neo4j.difference import Changes

    registry = workspace.registry
    for run in registry.runs.in_force(record.database):
        if run.id not in record.earlier_runs:
            raise InputError(f"Run {run.id} came after {record.id}. Undo it first, or use `undo --all`.")
    for later in takewhile(lambda load: load.id != record.id, registry.loads.all()):
        in_force = later.state != "undone" and later.database == record.database
        if in_force and (shared := Changes.restore(*registry.loads.changes(later.id)).relies_on(changes)):
            raise InputError(f"{later.id} came after {record.id}, and also holds {shared!r}. Undo it first.")


def _name(source: Source) -> str:
    is_file = isinstance(source, str | PathLike)
    return fsencode(source).decode(errors="replace") if is_file else type(source).__name__  # type: ignore[arg-type]
