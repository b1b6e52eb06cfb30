"""What the schema needs to know of a home's models, and what they hold that is now left out."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from kgstore.errors import ReasonerError

if TYPE_CHECKING:
    from reasoner.workspace import Workspace

REMEDY = "Nothing shows it. To delete it too, run `reasoner train` and then `reasoner models prune --keep 0`."


def model_schema(workspace: Workspace) -> dict[str, Any] | None:
    """The current model's schema, if it can be read: a damaged model must not stop the next training."""
    if workspace.registry.models.current() is not None:
        with suppress(ReasonerError):
            return workspace.model()[1].source.get("mapping")
    return None


def withheld_in_models(workspace: Workspace) -> dict[str, list[str]]:
    """For each model that has any, the secret or excluded labels, types and properties in its files."""
    from reasoner.model import Model

    found = {}
    for stored in workspace.registry.models.all():
        known = workspace.catalog.current()
        with suppress(ReasonerError):  # its folder is on another machine, or is damaged
            model = Model.open(workspace.settings.models / stored.id)
            if names := known.restriction(model.source["mapping"]).held(partial(getattr, model, "snapshot")):
                found[stored.id] = names
    return found
