"""Switching between trained models, and deleting old ones."""

from __future__ import annotations

import shutil
from typing import TYPE_CHECKING

from kgstore.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from reasoner.workspace import Workspace


def use_model(workspace: Workspace, id_: str) -> None:
    """Make a model current. Running clients change to it at their next question."""
    from reasoner.model import Model

    models = workspace.registry.models
    if any(model.id == id_ for model in models.all()):
        Model.open(workspace.settings.models / id_)  # one that cannot be read would stop every client
    models.promote(id_)


def prune_models(workspace: Workspace, keep: int = 3) -> list[str]:
    """Delete every model but the current one and the `keep` newest. Returns the ids of the deleted."""
    if keep < 0:
        raise InputError(f"Cannot keep {keep} models. Give 0 or more.")
    models, deleted = workspace.registry.models, []
    for model in models.all()[keep:]:
        if not models.remove(model.id):
            continue
        deleted.append(model.id)
        folder = workspace.settings.models / model.id
        try:
            if folder.exists():
                shutil.rmtree(folder)
        except OSError as error:
            raise UnavailableError(f"Cannot delete {folder}: {error.strerror}. Delete it by hand.") from None
    return deleted
