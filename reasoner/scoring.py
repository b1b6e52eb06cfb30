"""A home's edge scorer."""

from __future__ import annotations

from threading import Lock
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from reasoner.edges.knowledge import Knowledge
    from reasoner.edges.scorer import EdgeScorer
    from reasoner.workspace import Workspace


class _Current(NamedTuple):
    verdicts: str  # their fingerprint
    scorer: EdgeScorer


_current: WeakKeyDictionary[Workspace, _Current] = WeakKeyDictionary()
_lock = Lock()


def scorer(workspace: Workspace) -> EdgeScorer:
    """For the current model, verdicts and configuration. It is built again only when one of them changes."""
    from reasoner.edges.scorer import EdgeScorer

    model, verdicts = workspace.model()[1], workspace.registry.verdicts.fingerprint()
    with _lock:
        last = _current.get(workspace)
    if last and last.scorer.model is model:
        if last.verdicts == verdicts:
            return last.scorer
        current = last.scorer.knowing(_knowledge(workspace))
    else:
        current = EdgeScorer(model, _knowledge(workspace), workspace.settings.device)
    with _lock:
        _current[workspace] = _Current(verdicts, current)
    return current


def _knowledge(workspace: Workspace) -> Knowledge:
    from reasoner.completion.knowledge import knowledge

    return knowledge(workspace)
