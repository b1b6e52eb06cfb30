"""What a home holds, and how far the graph has moved from what the model learned."""

from typing import Any

from kgstore.inferred import count_inferred
from kgstore.mapping import Mapping
from kgstore.snapshot import Snapshot
from reasoner.model import Model
from reasoner.workspace import Workspace

COMPARED = 500_000  # nodes and edges; a larger graph is compared by its counts alone


def status(workspace: Workspace) -> dict[str, Any]:
    """The graph's size, the current model, and what has changed since it was trained."""
    database, registry = workspace.database, workspace.registry
    nodes, edges = workspace.graph(Mapping(kinds=(), types=())).counts()
    report = {
        "home": str(workspace.settings.home),
        "server": database.uri,
        "private": workspace.private,
        "nodes": nodes,
        "edges": edges,
        "inferred": count_inferred(database, registry.owner),
        "questions": registry.questions.count(),
        "model": None,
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
        now, then = _contents(workspace.graph(workspace.discover()).snapshot()), _contents(model.snapshot)
        moved = {what: (len(now[what] - then[what]), len(then[what] - now[what])) for what in now}
    return {
        f"{what}_{how}": count
        for what, counts in moved.items()
        for how, count in zip(("added", "removed"), counts, strict=True)
    }


def _contents(snapshot: Snapshot) -> dict[str, set[Any]]:
    return {
        "entities": set(snapshot.ids),
        "triples": set(map(snapshot.named_triple, snapshot.triples.tolist())),
    }
