"""Switching between trained models, and deleting old ones."""

from __future__ import annotations

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from kgstore.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from reasoner.workspace import Workspace

ABANDONED_SECONDS = 24 * 3600


@contextmanager
def unregistered(workspace: Workspace, id_: str) -> Iterator[Path]:
    """A new model's folder. Until the block has ended well, a mark lets `prune_models` delete it."""
    from reasoner.model import DRAFT

    mark = workspace.settings.models / f"{DRAFT}{id_}"
    with suppress(OSError):  # saving the model says what is wrong with the folder
        mark.mkdir()
    yield workspace.settings.models / id_
    shutil.rmtree(mark, ignore_errors=True)


def use_model(workspace: Workspace, id_: str) -> None:
    """Make a model current. Running clients change to it at their next question."""
    from reasoner.model import Model

    models = workspace.registry.models
    if any(model.id == id_ for model in models.all()):
        Model.open(workspace.settings.models / id_).verify()  # a damaged one would stop every client
    models.promote(id_)


def prune_models(workspace: Workspace, keep: int = 3) -> list[str]:
    """Delete every model but the current one and the `keep` newest. Returns the ids of the deleted.

    What a killed training left half saved, or saved and not registered, goes too.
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
    registered = {model.id for model in models.all()}
    for draft in workspace.settings.models.glob(f"{DRAFT}*"):
        with suppress(FileNotFoundError):  # its training has just ended
            if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                if (id_ := draft.name.removeprefix(DRAFT)).strip(".") and id_ not in registered:
                    shutil.rmtree(workspace.settings.models / id_, ignore_errors=True)
                shutil.rmtree(draft, ignore_errors=True)
    return deleted
