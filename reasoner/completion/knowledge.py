"""What the owner and the reviewers have said, in the form that the edge scorer takes."""

from weakref import WeakKeyDictionary

from reasoner.completion.auditing.certificates import certified
from reasoner.completion.config import Completion
from reasoner.edges.knowledge import Knowledge
from reasoner.workspace import Workspace

_latest: WeakKeyDictionary[Workspace, tuple[tuple[str, Completion], Knowledge]] = WeakKeyDictionary()


def knowledge(workspace: Workspace) -> Knowledge:
    """The same object until the registry or the configuration changes, since every question asks for it."""
    inputs = workspace.registry.verdicts.fingerprint(), workspace.config.completion
    cached = _latest.get(workspace)
    if cached is None or cached[0] != inputs:
        cached = _latest[workspace] = inputs, _read(workspace)
    return cached[1]


def _read(workspace: Workspace) -> Knowledge:
    registry, config = workspace.registry, workspace.config.completion
    # A forced verdict, or one on a user's own candidate, tells nothing of how good the model's guesses are.
    guessed = {edge.triple for edge in registry.verdicts.edges(accepted=True) if edge.model}
    return Knowledge(
        closed=frozenset(config.closed),
        rejected=registry.verdicts.rejected(),
        accepted=frozenset(guessed - registry.candidates.sources().keys() if guessed else ()),
        rules=config.rules,
        certified=certified(registry, registry.verdicts.all()),
        required=config.required,
    )
