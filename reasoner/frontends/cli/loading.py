"""The commands that add files to the graph, and list the loads."""

from dataclasses import asdict, astuple
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from kgstore.errors import InputError
from kgstore.files.summary import Loaded
from reasoner.frontends.cli.output import (
    Json,
    open_workspace,
    print_json,
    print_table,
    progress_bar,
    say,
)

COUNTS = ("entities", "triples", "new_entities", "new_triples", "updated", "id")


def register(app: Typer) -> None:
    app.command()(load)
    app.command()(loads)


def load(
    files: Annotated[
        list[Path],
        Argument(help="Triples, or node and edge tables, as CSV, Excel, Parquet or JSON; GraphML; RDF."),
    ],
    entities: Annotated[Path | None, Option(help="A list of entities, or an id and name table.")] = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="ROLE=NAME", help="The column for head, relation, tail, id, name or label."),
    ] = None,
    relation: Annotated[
        str | None, Option(help="The relation of edges that have no relation column.")
    ] = None,
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether the first row names the columns.")
    ] = None,
    separator: Annotated[str | None, Option(help="The character between columns, or the word tab.")] = None,
    encoding: Annotated[str, Option(help="Of text with no byte-order mark, such as cp1252.")] = "utf-8",
    sheet: Annotated[str | None, Option(help="The one sheet of a workbook to read.")] = None,
    decimal: Annotated[
        str | None, Option(metavar=".|,", help="The decimal mark, where 1.234 is unclear.")
    ] = None,
    date_order: Annotated[str | None, Option(metavar="dmy|mdy", help="Where 01/02/2024 is unclear.")] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show how the files are read, and write nothing.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Load beside nodes that `load` did not write.")] = False,
    as_json: Json = False,
) -> None:
    """Check files, then add what the graph lacks. Running it again is safe, and `undo` takes it back."""
    from reasoner import loading

    if bad := [pair for pair in column or () if "=" not in pair]:
        raise InputError(f"--column {bad[0]}: expected ROLE=NAME, such as head=film.")
    options: dict[str, Any] = {
        "columns": dict(pair.split("=", 1) for pair in column or ()),
        "relation": relation,
        "header": header,
        "separator": "\t" if separator in {"tab", "\\t"} else separator,
        "encoding": encoding,
        "sheet": sheet,
        "decimal": decimal,
        "date_order": date_order,
    }
    with open_workspace() as workspace, progress_bar() as progress:
        loaded = loading.load(
            workspace, *files, entities=entities, dry_run=dry_run, force=force, progress=progress, **options
        )
    if as_json:
        print_json(asdict(loaded) if dry_run else {name: getattr(loaded, name) for name in COUNTS})
    elif dry_run:
        _show_reading(loaded)
        say(f"Would load {_counts(loaded, 'update')}. Nothing was written.")
    else:
        say(f"Loaded {_counts(loaded, 'updated')}.")
        if loaded.id:
            say(f"To take it back: reasoner undo {loaded.id}")


def loads(as_json: Json = False) -> None:
    """List the loads that changed the graph, newest first."""
    from reasoner import loading

    with open_workspace() as workspace:
        records = loading.loads(workspace)
    if as_json:
        print_json(*map(asdict, records))
        return
    for record in records:  # not a table, which would fold an id that is there to be copied
        counts = (
            f"{record.new_entities:,} entities, {record.new_triples:,} triples, {record.updated:,} updated"
        )
        say(f"{record.id}  {record.state}  {counts}  {', '.join(record.sources)}")
    if not records:
        say("There are no loads yet.")


def _show_reading(loaded: Loaded) -> None:
    for table in loaded.tables:
        say(f"{table.source}: {table.rows:,} rows of {table.holds}", "bold")
        print_table(("column", "role", "type", "example"), map(astuple, table.columns))
    if loaded.examples:
        say("Some of the triples", "bold")
        print_table(("head", "relation", "tail"), loaded.examples)


def _counts(loaded: Loaded, update: str) -> str:
    counts = (
        f"{loaded.entities:,} entities ({loaded.new_entities:,} new) "
        f"and {loaded.triples:,} triples ({loaded.new_triples:,} new)"
    )
    return counts + f", and {update} {loaded.updated:,} that were there" * bool(loaded.updated)
