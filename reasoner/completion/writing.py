"""The right to write, and carrying out a recorded run in either direction.

A run's changes are recorded, then applied, then marked done. Every step can be repeated, so
whoever holds the lease next can finish or undo a run that was cut off at any point.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from kgstore.errors import InputError
from kgstore.files.summary import Unloaded
from kgstore.graph import Triple
from kgstore.neo4j.inferred import count_inferred, inferred_triples, presence
from kgstore.neo4j.writer import Writer
from kgstore.provenance import InferredEdge
from kgstore.registry.runs import RunRecord
from kgstore.schema import Schema
from reasoner import loading
from reasoner.completion.planning import Plan
from reasoner.model import Model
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
    return workspace.graph(workspace.model()[1].source["mapping"]).schema


def stored_model(workspace: Workspace, id_: str) -> Model | None:
    """An earlier model, unless it has been pruned."""
    folder = workspace.settings.models / id_
    return Model.open(folder) if id_ and folder.is_dir() else None


def by_schema(
    workspace: Workspace, edges: Iterable[InferredEdge]
) -> Iterator[tuple[Schema, list[InferredEdge]]]:
    """Edges with the schema that gave their ids, which a later model may not share."""
    groups = defaultdict(list)
    for edge in edges:
        groups[edge.model].append(edge)
    for model, group in groups.items():
        mapping = workspace.registry.runs.mapping(model)
        if mapping is None and (stored := stored_model(workspace, model)):
            mapping = stored.source["mapping"]  # version 0.1 kept it only there
        yield Schema.model_validate(mapping) if mapping else current_schema(workspace), group


def model_schema(workspace: Workspace) -> Schema:
    """As the current model was trained. It finds nodes by their ids, with no look at the database."""
    return Schema.model_validate(workspace.model()[1].source["mapping"])


def keep_mapping(workspace: Workspace) -> None:
    """Of the current model, and only what finds nodes and edges. The rest quotes the graph's values."""
    runs, id_ = workspace.registry.runs, workspace.registry.models.current()
    if id_ and runs.mapping(id_) is None:
        unneeded: Any = {"labels": True, "relations": {"__all__": {"fields"}}, "guesses": True, "notes": True}
        runs.keep_mapping(id_, model_schema(workspace).model_dump(mode="json", exclude=unneeded))


def carry_out(
    workspace: Workspace, writer: Writer, run: str, changes: Plan | None = None, progress: Progress = SILENT
) -> None:
    """`changes` spares reading back those of a run that has just been recorded."""
    runs = workspace.registry.runs
    changes = changes or Plan(runs.writes(run), runs.retractions(run), {})
    with workspace.catalog.writing_back():
        writer.remove(edge.triple for edge in changes.retractions)
        _add(workspace, writer, changes.writes, progress)
    written = count_inferred(workspace.database.leader, workspace.registry.owner, run)
    writer.check()
    runs.mark(run, "done", written=written)


def take_back(workspace: Workspace, writer: Writer, run: str) -> tuple[Undone, list[Triple]]:
    """Also returns the edges that could not be restored, for want of one node at each end."""
    runs, database, owner = workspace.registry.runs, workspace.database.leader, workspace.registry.owner
    writer.claim()
    runs.mark(run, "undoing")
    undone = {record.id for record in runs.all() if record.state in ("undone", "partly undone")}
    with workspace.catalog.writing_back():
        removed = writer.remove_all(run)
        wanted = _add(workspace, writer, [e for e in runs.retractions(run) if e.run not in undone], SILENT)
    unrestored = sorted(wanted - set(inferred_triples(database, owner))) if wanted else []
    writer.check()
    runs.mark(run, "partly undone" if unrestored else "undone")
    return Undone(removed, len(wanted) - len(unrestored)), unrestored


def undo(workspace: Workspace, run: str) -> Undone | Unloaded:
    """Take back the latest run: remove its edges, and restore those it retracted. Verdicts stand.

    Given the id of a load, it takes back that load.
    """
    if loading.is_load(run):
        return loading.undo_load(workspace, run)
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
        if later := runs.in_force(record.database, after=run):
            raise InputError(f"Run {later[0].id} came after {run}. Undo it first, or use `undo --all`.")
        undone, unrestored = take_back(workspace, writer, run)
    if unrestored:
        raise InputError(
            f"Run {run} is only partly undone. {undone.removed:,} edges were removed and {undone.restored:,} "
            f"restored, but not {len(unrestored):,} more, such as ({', '.join(unrestored[0])}): an end is "
            "gone, has another key, or shares its key with another node. Mend those nodes and undo it again. "
            "Until then it is in the way of no other run."
        )
    return undone


def undo_all(workspace: Workspace) -> Undone:
    """Remove every inferred edge that this home wrote, and the state node. Accepted edges stay."""
    runs, database = workspace.registry.runs, workspace.database
    with writing(workspace) as writer, workspace.catalog.writing_back():
        removed = writer.remove_all()
        writer.release()
        for run in runs.in_force(database.identity()):
            runs.mark(run.id, "undone")
        return Undone(removed, 0)


def _add(
    workspace: Workspace, writer: Writer, edges: Sequence[InferredEdge], progress: Progress
) -> set[Triple]:
    """Write recorded edges, except those that have had a verdict since. Returns the triples of the others."""
    verdicts, wanted, done = workspace.registry.verdicts, set[Triple](), 0
    accepted, rejected = verdicts.accepted(), verdicts.rejected()
    for schema, group in by_schema(workspace, edges):
        recorded = {edge.triple: edge for edge in group}
        asserted = presence(workspace.database.leader, schema, accepted & recorded.keys())
        for triple in (*rejected, *(triple for triple, there in asserted.items() if there)):
            recorded.pop(triple, None)
        wanted.update(recorded)
        for count in writer.add(schema, list(recorded.values())):
            done += count
            progress(done / len(edges))
    return wanted
