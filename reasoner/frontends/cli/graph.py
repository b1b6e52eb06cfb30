"""Commands about the database: load, schema, status and db."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kgstore.errors import InputError
from reasoner.frontends.cli.output import (
    Json,
    open_reasoner,
    open_workspace,
    print_json,
    print_table,
    progress_bar,
    say,
)


def register(app: typer.Typer) -> None:
    for command in (load, schema, status):
        app.command()(command)
    db = typer.Typer(help="Start or stop the private Neo4j.", no_args_is_help=True)
    db.command()(start)
    db.command()(stop)
    app.add_typer(db, name="db")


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


def schema(as_json: Json = False) -> None:
    """Show how the database is read: keys, names, relations, and missing indexes."""
    with open_reasoner() as reasoner:
        schema = reasoner.schema()
    if as_json:
        return print_json(schema.model_dump(mode="json"))
    rows = [
        (k.label, k.key, " + ".join(k.name), ", ".join(k.aliases), ", ".join(k.properties))
        for k in schema.kinds
    ]
    print_table(("label", "key", "name", "aliases", "properties"), rows)
    say(f"Relationship types: {', '.join(schema.types) or 'none'}")
    for line in schema.notes:
        say(line, "yellow")
    return None


def status(as_json: Json = False) -> None:
    """Show the graph's size, the current model, and how stale it is."""
    with open_reasoner() as reasoner:
        report = reasoner.status()
    if as_json:
        return print_json(report)
    say(f"Home:      {report['home']}")
    say(f"Neo4j:     {report['server']}" + " (private)" * report["private"])
    say("Graph:     {nodes:,} nodes, {edges:,} asserted edges, {inferred:,} inferred".format(**report))
    say(f"Questions: {report['questions']:,} stored")
    if report["model"] is None:
        return say("Model:     none yet. Run `reasoner train`.")
    say(f"Model:     {report['model']}, FAISS index {report['index']}, trained on {report['device']}")
    changes = [f"{count:,} {what.replace('_', ' ')}" for what, count in report["changes"].items() if count]
    changes += ["this is another database"] * (not report["same_database"])
    if changes:
        return say(f"Stale:     {', '.join(changes)} since training. Run `reasoner train`.", "yellow")
    return say("Stale:     no")


def start(as_json: Json = False) -> None:
    """Start it, and leave it running. Any command that needs it does the same."""
    with open_workspace() as workspace:
        if not workspace.private:
            raise InputError(
                "REASONER_NEO4J_URI is set, so no private server is used. Unset it to start one."
            )
        info, credentials = workspace.server.start(), workspace.server.credentials
    if as_json:
        print_json({"uri": info.uri, "http": info.http_url, "user": info.user, "credentials": credentials})
    else:
        say(f"Neo4j is at {info.uri}, and Browser at {info.http_url}/browser/")
        say(f"The user is {info.user}, and the password is in {credentials}")


def stop(as_json: Json = False) -> None:
    """Stop it. The data stays."""
    with open_workspace() as workspace:
        stopped = workspace.server.stop()
    if as_json:
        print_json({"stopped": stopped})
    else:
        say("Stopped Neo4j." if stopped else "The private Neo4j was not running.")
