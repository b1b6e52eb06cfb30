"""Switching between trained models, and deleting old ones."""

from __future__ import annotations

import shutil
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from kgstore.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from reasoner.workspace import Workspace

ABANDONED_SECONDS = 24 * 3600


def use_model(workspace: Workspace, id_: str) -> None:
    """Make a model current. Running clients change to it at their next question."""
    from reasoner.model import Model

    models = workspace.registry.models
    if any(model.id == id_ for model in models.all()):
        Model.open(workspace.settings.models / id_)  # one that cannot be read would stop every client
    models.promote(id_)


def prune_models(workspace: Workspace, keep: int = 3) -> list[str]:
    """Delete every model but the current one and the `keep` newest. Returns the ids of the deleted.

    What a killed training left half saved goes too.
    """
    from reasoner.model import DRAFT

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
    for draft in workspace.settings.models.glob(f"{DRAFT}*"):
        with suppress(FileNotFoundError):  # its training has just ended
            if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(draft, ignore_errors=True)
    return deleted
