"""The database that a home serves, so that a forgotten or stray variable never points it at another."""

from __future__ import annotations

import json
import secrets
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from kgstore.errors import InputError, ReasonerError
from kgstore.schema import Schema

if TYPE_CHECKING:
    from kgstore.neo4j.connection import Database
    from reasoner.workspace import Workspace

FILE = "database.json"
SAMPLED = 200  # of the model's entities, to tell a copy of its graph from another graph
SWITCH = "To move the home for good, run `reasoner db switch`."


class Served(NamedTuple):
    identity: str
    address: str | None  # None for the private server
    name: str | None

    @classmethod
    def of(cls, database: Database) -> Served:
        place = (None, None) if database.private else (database.address, database.name)
        return cls(database.identity(), *place)

    def __str__(self) -> str:
        if self.address is None:
            return "its private Neo4j"
        return f"Neo4j at {self.address}" + f" (database {self.name})" * bool(self.name)


def recorded(workspace: Workspace) -> Served | None:
    """None for a home that has not connected since homes began to keep this record."""
    try:
        return Served(**json.loads((workspace.settings.home / FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def record(workspace: Workspace, served: Served) -> None:
    draft = workspace.settings.home / f".{FILE}-{secrets.token_hex(4)}"
    with suppress(OSError):  # a home may be mounted read-only
        workspace.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_text(json.dumps(served._asdict()))
        draft.replace(workspace.settings.home / FILE)


def own_server(workspace: Workspace) -> str | None:
    """In words, the server that a home uses if that is not its private one."""
    if served := recorded(workspace):
        return str(served) if served.address else None
    trained_elsewhere = not workspace.has_private_store and workspace.registry.models.current()
    return "a Neo4j of your own" if trained_elsewhere else None


def check_private(workspace: Workspace) -> None:
    """Before the private server starts: it would come up empty, and every entity would seem gone."""
    if server := own_server(workspace):
        raise InputError(
            f"The home {workspace.settings.home} serves {server}, but REASONER_NEO4J_URI is not set. "
            f"Set it, or set REASONER_HOME to another folder. {SWITCH}"
        )


def admit(workspace: Workspace, database: Database) -> None:
    """Follow a database that has a new address, was reloaded in place, or is a copy. Refuse any other."""
    before, now = recorded(workspace), Served.of(database)
    if before and before.identity == now.identity:
        return
    reloaded = before and (before.address, before.name) == (now.address, now.name)
    if not reloaded and not _fits_the_model(workspace, database, now):
        raise InputError(
            f"The home {workspace.settings.home} serves {before or 'another database'}. This is {now}, "
            "which does not hold the graph that its model learned. Check REASONER_NEO4J_URI and "
            f"REASONER_NEO4J_DATABASE, or set REASONER_HOME to another folder. {SWITCH}"
        )
    record(workspace, now)


def _fits_the_model(workspace: Workspace, database: Database, now: Served) -> bool:
    """A home without a model has nothing that another graph could make wrong."""
    from kgstore.neo4j.live import LiveGraph

    if workspace.registry.models.current() is None:
        return True
    try:
        model = workspace.model()[1]
        if model.source["database"] == now.identity:
            return True
        ids = model.snapshot.ids
    except ReasonerError:  # a damaged model must not keep the training out that replaces it
        return True
    sample = ids[:: len(ids) // SAMPLED + 1]
    found = LiveGraph(database, Schema.model_validate(model.source["mapping"])).entities(sample)
    return 2 * len(found) >= len(sample)
