"""The command that adds files to the graph."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kgstore.errors import InputError
from reasoner.frontends.cli.output import (
    Json,
    open_reasoner,
    print_json,
    progress_bar,
    say,
)


def register(app: typer.Typer) -> None:
    app.command()(load)


def load(
    files: Annotated[list[Path], typer.Argument(help="Triples, node or edge tables, N-Triples or Turtle.")],
    entities: Annotated[
        Path | None, typer.Option(help="A list of entities, or an id and name table.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="ROLE=NAME", help="The column for head, relation, tail, id, name or label."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check files, then add what the graph lacks. Running it again is safe."""
    if bad := [pair for pair in column or () if "=" not in pair]:
        raise InputError(f"--column {bad[0]}: expected ROLE=NAME, such as head=film.")
    columns = dict(pair.split("=", 1) for pair in column or ())
    with open_reasoner() as reasoner, progress_bar() as progress:
        loaded = reasoner.load(*files, entities=entities, columns=columns, progress=progress)
    if as_json:
        print_json(asdict(loaded))
    else:
        say(
            f"Loaded {loaded.entities:,} entities ({loaded.new_entities:,} new) "
            f"and {loaded.triples:,} triples ({loaded.new_triples:,} new)."
        )
