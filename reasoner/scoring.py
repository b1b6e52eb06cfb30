"""A home's edge scorer, and the edges that it cannot see."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from kgstore.neo4j.inferred import presence

if TYPE_CHECKING:
    from kgstore.graph import Triple
    from kgstore.neo4j.live import LiveGraph
    from reasoner.edges.scorer import EdgeScorer
    from reasoner.workspace import Workspace

_latest: WeakKeyDictionary[Workspace, EdgeScorer] = WeakKeyDictionary()


def scorer(workspace: Workspace) -> EdgeScorer:
    """For the current model, verdicts and configuration. It is built again only when one of them changes.

    Threads that race here each get a right scorer, and the last one is kept.
    """
    from reasoner.completion.knowledge import knowledge
    from reasoner.edges.scorer import EdgeScorer

    model, known, last = workspace.model()[1], knowledge(workspace), _latest.get(workspace)
    if last is None or last.model is not model:
        last = _latest[workspace] = EdgeScorer(model, known, workspace.settings.device)
    elif last.knowledge is not known:
        last = _latest[workspace] = last.knowing(known)
    return last


def ended(graph: LiveGraph, absent: Iterable[Triple]) -> set[Triple]:
    """Of triples that the current graph lacks, those that it once had. The scorer takes them for missing."""
    may_end = {name for name, relation in graph.schema.relations.items() if relation.ended_by}
    held = presence(graph.database, graph.schema, (t for t in absent if t.relation in may_end))
    return {triple for triple, is_held in held.items() if is_held}
