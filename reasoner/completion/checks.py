"""What the live graph has to say against a run, or against one of its edges."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from kgstore.errors import InputError
from kgstore.graph import VALUE_PREFIX, Triple
from kgstore.neo4j.inferred import foreign_keys
from kgstore.neo4j.live import LiveGraph
from kgstore.provenance import triple_key
from kgstore.snapshot import Snapshot
from reasoner.completion.planning import CONTRADICTED, KEYLESS, PROPERTY
from reasoner.completion.writing import current_schema, stored_model
from reasoner.model import Model
from reasoner.scoring import ended
from reasoner.workspace import Workspace

if TYPE_CHECKING:
    from reasoner.edges.explanation import ScoredEdge

SHRUNK = 0.75  # of its nodes or edges; a graph with less left is more likely half loaded than tidied
_SETTLED = {"asserted": "asserted", "rejected": "rejected", "closed": "closed", "gone": "an entity is gone"}


def live_snapshot(workspace: Workspace) -> Snapshot:
    """The whole graph as it is now, under the model's ids."""
    return LiveGraph(workspace.database.leader, current_schema(workspace)).snapshot()


def size_read(snapshot: Snapshot) -> tuple[int, int]:
    """Nodes and relationships. What the schema leaves out, and property values, do not count."""
    is_type = np.array([relation not in snapshot.properties for relation in snapshot.relations], bool)
    nodes = sum(not id_.startswith(VALUE_PREFIX) for id_ in snapshot.ids)
    return nodes, int(is_type[snapshot.triples[:, 1]].sum())


def check_database(workspace: Workspace, model: Model, identity: str, nodes: int, edges: int) -> None:
    """Compare with the last run as well as the model, since a scheduled job retrains before it writes."""
    earlier = {"the model was trained": (model.source["database"], *size_read(model.snapshot))}
    if last := workspace.registry.runs.last_applied():
        size = last.nodes, last.edges
        if not last.nodes and (its_model := stored_model(workspace, last.report["model"])):
            size = size_read(its_model.snapshot)
        earlier[f"run {last.id}"] = (last.database, *size)
    for when, (database, had_nodes, had_edges) in earlier.items():
        if database != identity:
            problem = f"This is a different database from the one in use when {when}"
        elif nodes < SHRUNK * had_nodes or edges < SHRUNK * had_edges:
            problem = (
                f"The graph that is read has shrunk from {had_nodes:,} nodes and {had_edges:,} edges to "
                f"{nodes:,} and {edges:,} since {when}"
            )
        else:
            continue
        raise InputError(
            f"{problem}. Nothing was written. Check REASONER_NEO4J_URI and `reasoner schema`; if the graph "
            "is as you intend, run `reasoner train` and then `reasoner complete --force`."
        )


def obstacles(
    workspace: Workspace, edges: Collection[ScoredEdge], threshold: float = 0.0
) -> dict[Triple, str]:
    """Why each of these must not be an inferred edge, for those that must not."""
    database, schema = workspace.database.leader, current_schema(workspace)
    taken, writable = foreign_keys(database, workspace.registry.owner), cache(schema.writable)
    over = ended(LiveGraph(database, schema), (edge.triple for edge in edges))

    def obstacle(edge: ScoredEdge) -> str | None:
        if edge.basis in _SETTLED:
            return _SETTLED[edge.basis]
        if over and edge.triple in over:
            return _SETTLED["asserted"]
        if edge.crowded and edge.score < threshold:
            return CONTRADICTED
        if edge.relation in schema.properties:
            return PROPERTY
        if not (writable(edge.head) and writable(edge.tail)):
            return KEYLESS
        return "inferred by another home" if taken and triple_key(edge.triple) in taken else None

    return {edge.triple: reason for edge in edges if (reason := obstacle(edge))}
