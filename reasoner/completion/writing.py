"""The right to write, and carrying out a recorded run in either direction.

A run's changes are recorded, then applied, then marked done. Every step can be repeated, so
whoever holds the lease next can finish or undo a run that was cut off at any point.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from kgstore.errors import InputError
from kgstore.neo4j.inferred import count_inferred, inferred_triples, presence
from kgstore.neo4j.writer import Writer
from kgstore.provenance import InferredEdge
from kgstore.registry.runs import RunRecord
from kgstore.schema import Schema
from reasoner.progress import SILENT, Progress
from reasoner.workspace import Workspace

LEASE = "write-back"


@dataclass(frozen=True)
class Undone:
    removed: int
    restored: int


@contextmanager
def writing(workspace: Workspace, *, force: bool = False) -> Iterator[Writer]:
    """Wait for any other writer to end."""
    registry = workspace.registry
    with registry.leases.hold(LEASE, wait=True) as lease:
        writer = Writer(workspace.database, registry.owner, lease.fence, lease.check)
        if force or unfinished(workspace):  # whoever left a run unfinished may only be paused
            writer.claim(force=force)
        yield writer


def unfinished(workspace: Workspace) -> list[RunRecord]:
    runs = workspace.registry.runs.in_force(workspace.database.identity())
    return [run for run in runs if run.state != "done"]


def current_schema(workspace: Workspace) -> Schema:
    """The model's schema, which gave the ids. Verdicts can also be given before there is a model."""
    if workspace.registry.models.current() is None:
        return workspace.discover()
    return Schema.model_validate(workspace.model()[1].source["mapping"])


def carry_out(workspace: Workspace, writer: Writer, run: str, progress: Progress = SILENT) -> None:
    registry = workspace.registry
    writer.remove(edge.triple for edge in registry.runs.retractions(run))
    _add(workspace, writer, registry.runs.writes(run), progress)
    written = count_inferred(workspace.database, registry.owner, run)
    writer.check()
    registry.runs.mark(run, "done", written=written)


def take_back(workspace: Workspace, writer: Writer, run: str) -> Undone:
    registry = workspace.registry
    written = inferred_triples(workspace.database, registry.owner, run)
    writer.claim()
    registry.runs.mark(run, "undoing")
    writer.remove(written)
    restored = _add(workspace, writer, registry.runs.retractions(run), SILENT)
    writer.check()
    registry.runs.mark(run, "undone")
    return Undone(len(written), restored)


def undo(workspace: Workspace, run: str) -> Undone:
    """Take back the latest run: remove its edges, and restore those it retracted. Verdicts stand."""
    runs = workspace.registry.runs
    with writing(workspace) as writer:
        record = runs.get(run)
        if record.state == "dry":
            raise InputError(f"Run {run} was a dry run, so there is nothing to undo.")
        if record.state == "undone":
            raise InputError(f"Run {run} is already undone.")
        if record.database != workspace.database.identity():
            raise InputError(
                f"Run {run} wrote to a different database. Check REASONER_NEO4J_URI. In a restored copy, "
                "`reasoner undo --all` removes every inferred edge."
            )
        if not record.written + record.retracted:
            runs.mark(run, "undone")
            return Undone(0, 0)
        if (latest := runs.in_force(record.database)[0]).id != run:
            raise InputError(f"Run {latest.id} came after {run}. Undo it first, or use `undo --all`.")
        return take_back(workspace, writer, run)


def undo_all(workspace: Workspace) -> Undone:
    """Remove every inferred edge that this home wrote, and the state node. Accepted edges stay."""
    registry = workspace.registry
    with writing(workspace) as writer:
        written = inferred_triples(workspace.database, registry.owner)
        runs = registry.runs.in_force(workspace.database.identity())
        if written or runs:
            writer.remove(written)
            writer.release()
        for run in runs:
            registry.runs.mark(run.id, "undone")
        return Undone(len(written), 0)


def _add(workspace: Workspace, writer: Writer, edges: Iterable[InferredEdge], progress: Progress) -> int:
    """Write recorded edges, except those that have had a verdict since they were recorded."""
    verdicts, schema = workspace.registry.verdicts, current_schema(workspace)
    recorded, rejected = {edge.triple: edge for edge in edges}, verdicts.rejected()
    asserted = presence(workspace.database, schema, verdicts.accepted() & recorded.keys())
    wanted = [
        edge for triple, edge in recorded.items() if triple not in rejected and not asserted.get(triple)
    ]
    done = 0
    for count in writer.add(schema, wanted):
        done += count
        progress(done / len(wanted))
    return done
