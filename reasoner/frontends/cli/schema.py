"""The command that shows how the database is read."""

import typer

from reasoner.frontends.cli.output import (
    Json,
    open_reasoner,
    print_json,
    print_table,
    say,
)


def register(app: typer.Typer) -> None:
    app.command()(schema)


def schema(as_json: Json = False) -> None:
    """Show how the database is read: keys, names, relations, and missing indexes."""
    with open_reasoner() as reasoner:
        schema = reasoner.schema()
    if as_json:
        return print_json(schema.model_dump(mode="json"))
    rows = [
        (k.label, " + ".join(k.keys), " + ".join(k.name), ", ".join(k.aliases), ", ".join(k.properties))
        for k in schema.kinds
    ]
    print_table(("label", "key", "name", "aliases", "properties"), rows)
    say(f"Relationship types: {', '.join(schema.types) or 'none'}")
    for line in schema.notes:
        say(line, "yellow")
    return None
