"""Commands about the database: status and db."""

import typer

from kgstore.errors import InputError
from reasoner.frontends.cli.output import (
    Json,
    open_reasoner,
    open_workspace,
    print_json,
    say,
)
from reasoner.stored_models import REMEDY


def register(app: typer.Typer) -> None:
    app.command()(status)
    db = typer.Typer(help="Start or stop the private Neo4j, or switch databases.", no_args_is_help=True)
    db.command()(start)
    db.command()(stop)
    db.command()(switch)
    app.add_typer(db, name="db")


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
    for id_, names in report["withheld"].items():
        say(f"Withheld:  model {id_} still holds {', '.join(names)}, which is secret or excluded.", "yellow")
    if report["withheld"]:
        say(f"           {REMEDY}", "yellow")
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
        stopped = workspace.stop_server()
    if as_json:
        print_json({"stopped": stopped})
    else:
        say("Stopped Neo4j." if stopped else "The private Neo4j was not running.")


def switch(as_json: Json = False) -> None:
    """Make this home serve the database that the variables name now, or with none its private one."""
    with open_workspace() as workspace:
        served = workspace.switch_database()
    if as_json:
        print_json(served._asdict())
    else:
        say(f"The home {workspace.settings.home} now serves {served}. Its questions and models stay.")
