"""A home's edge scorer."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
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
