"""What a home holds, and how far the graph has moved from what the model learned."""

from typing import Any

from kgstore.bulk import collector_paused
from kgstore.neo4j.changes import counts
from kgstore.neo4j.inferred import count_inferred
from kgstore.snapshot import Snapshot, rows_among
from reasoner.model import Model
from reasoner.stored_models import withheld_in_models
from reasoner.workspace import Workspace

COMPARED = 500_000  # nodes and edges; a larger graph is compared by its counts alone


def status(workspace: Workspace) -> dict[str, Any]:
    """The graph's size, the current model, and what has changed since it was trained."""
    database, registry = workspace.database, workspace.registry
    nodes, edges = counts(database)
    report = {
        "home": str(workspace.settings.home),
        "server": database.address,
        "private": workspace.private,
        "nodes": nodes,
        "edges": edges,
        "inferred": count_inferred(database, registry.owner),
        "questions": registry.questions.count(),
        "model": None,
        "withheld": withheld_in_models(workspace),
    }
    if registry.models.current() is None:
        return report
    id_, model = workspace.model()
    same_database = database.identity() == model.source["database"]
    changes = _changes(workspace, model, nodes, edges)
    return report | {
        "model": id_,
        "index": model.summary["index"],
        "device": model.summary["device"],
        "stale": any(changes.values()) or not same_database,
        "same_database": same_database,
        "changes": changes,
        "summary": model.summary,
    }


def _changes(workspace: Workspace, model: Model, nodes: int, edges: int) -> dict[str, int]:
    if nodes + edges > COMPARED:
        gains = {"entities": nodes - model.source["nodes"], "triples": edges - model.source["edges"]}
        moved = {what: (max(gain, 0), max(-gain, 0)) for what, gain in gains.items()}
    else:
        moved = _compared(workspace.graph(workspace.discover()).snapshot(), model.snapshot)
    return {
        f"{what}_{how}": count
        for what, both in moved.items()
        for how, count in zip(("added", "removed"), both, strict=True)
    }


@collector_paused()
def _compared(now: Snapshot, then: Snapshot) -> dict[str, tuple[int, int]]:
    """How many of each were added, and how many removed."""
    entities = len(then.index.keys() & now.ids)
    renumbered = then.numbered(map(now.named_triple, now.triples.tolist()))
    triples = int(rows_among(renumbered, then.triples).sum())
    return {
        "entities": (len(now.nodes) - entities, len(then.nodes) - entities),
        "triples": (len(now.triples) - triples, len(then.triples) - triples),
    }
