"""The commands that weigh given edges: score and check."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from reasoner.frontends.cli.output import Json, inert, note, open_workspace, print_json, say, say_lines


def register(app: typer.Typer) -> None:
    for command in (score, check):
        app.command()(command)


def score(
    file: Annotated[Path, Argument(help="Triples, in any format that `load` reads.")],
    propose: Annotated[bool, Option("--propose", help="Make them candidates for review and audit.")] = False,
    as_json: Json = False,
) -> None:
    """Give your own triples a probability and evidence."""
    from reasoner import checking
    from reasoner.completion import candidates

    with open_workspace() as workspace:
        edges = checking.score(workspace, file)
        _show(checking.as_records(workspace.graph(workspace.model()[1].source["mapping"]), edges), as_json)
        if unknown := sum(edge.basis == "unknown" for edge in edges):
            note(
                f"{unknown:,} of {len(edges):,} triples name something unknown, and were not scored.",
                "yellow",
            )
        if propose:
            new = candidates.propose(workspace, [e.triple for e in edges if e.basis != "unknown"], file.name)
            note(f"{new:,} new candidates wait in `reasoner review` and `reasoner audit`.")


def check(
    limit: Annotated[int, Option(min=1, help="How many to list.")] = 50,
    as_json: Json = False,
) -> None:
    """List the asserted edges that are likeliest to be wrong. Nothing is changed."""
    from reasoner import checking

    with open_workspace() as workspace:
        suspects = checking.check(workspace, limit=limit)
        _show(checking.as_records(workspace.graph(workspace.discover()), suspects), as_json)
        if not suspects and not as_json:
            say("The graph speaks against none of its edges.")


def _show(records: Sequence[Mapping[str, Any]], as_json: bool) -> None:
    if as_json:
        print_json(*records)
        return
    lines = []
    for record in records:
        edge = f"{record['head_name']} –{record['relation']}→ {record['tail_name']}"
        lines += [(f"{inert(record['score'])}  {edge}", ""), (f"       {record['evidence']}", "dim")]
    say_lines(lines)
