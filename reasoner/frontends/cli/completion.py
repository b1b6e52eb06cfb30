"""The commands that write inferred edges, show them and take them back."""

import webbrowser
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from kgstore.errors import InputError
from reasoner.frontends.cli.output import (
    Json,
    note,
    open_workspace,
    print_json,
    print_table,
    progress_bar,
    say,
    show,
)

if TYPE_CHECKING:
    from reasoner.completion.runs import Run

ON_SCREEN = 50
RunOption = Annotated[str | None, Option(help="Only this run's edges.")]
EntityOption = Annotated[str | None, Option(help="Only the edges of this entity, by id or name.")]


def register(app: typer.Typer) -> None:
    for command in (complete, inferred, runs, undo, browse):
        app.command()(command)


def complete(
    threshold: Annotated[float, Option(help="The least score that is written.")] = 0.99,
    dry_run: Annotated[bool, Option("--dry-run", help="Report, and change nothing.")] = False,
    relation: Annotated[list[str] | None, Option(help="A relation to write, or '*'. Repeatable.")] = None,
    max_edges: Annotated[int | None, Option(min=0, help="Write only this many, the best first.")] = None,
    export: Annotated[Path | None, Option(help="Save to a .csv, .tsv or .jsonl file instead.")] = None,
    apply: Annotated[str | None, Option(metavar="RUN", help="Carry out this dry run.")] = None,
    force: Annotated[bool, Option("--force", help="Accept a different or shrunk database.")] = False,
    queue: Annotated[bool, Option("--queue", help="Leave it to a worker, and print the job's id.")] = False,
    as_json: Json = False,
) -> None:
    """Write the missing edges that the model is sure of, and retract those that no longer stand."""
    options: dict[str, Any] = {
        "threshold": threshold,
        "dry_run": dry_run,
        "relations": relation or None,
        "max_edges": max_edges,
        "export": export and str(export.resolve()),
        "apply": apply,
        "force": force,
    }
    with open_workspace() as workspace:
        if queue:
            from reasoner.jobs import enqueue

            job = enqueue(workspace, "complete", **options)
            print_json({"job": job}) if as_json else say(f"Queued job {job}. `reasoner jobs` shows it.")
            return
        from reasoner.completion.runs import complete

        with progress_bar() as progress:
            run = complete(workspace, **options, progress=progress)
    show_run(run, as_json)


def inferred(
    run: RunOption = None,
    relation: Annotated[str | None, Option(help="Only this relation's edges.")] = None,
    entity: EntityOption = None,
    min_score: Annotated[float, Option(help="Only edges with at least this score.")] = 0.0,
    limit: Annotated[int | None, Option(min=1, help=f"Only the best; {ON_SCREEN} on screen.")] = None,
    explain: Annotated[bool, Option("--explain", help="Add names, and a question behind each.")] = False,
    export: Annotated[Path | None, Option(help="Save to a .csv, .tsv or .jsonl file.")] = None,
    as_json: Json = False,
) -> None:
    """List the inferred edges, best first."""
    from reasoner.completion import files, listing

    on_screen = not as_json and not export
    with open_workspace() as workspace:
        found = listing.inferred(workspace, run=run, relation=relation, entity=entity, min_score=min_score)
        edges = found[: limit or (ON_SCREEN if on_screen else None)]
        records = listing.explain(workspace, edges) if explain or on_screen else [e._asdict() for e in edges]
    if export:
        files.export(export, records, files.EDGE_COLUMNS + ("head_name", "tail_name", "question") * explain)
        note(f"Saved {len(records):,} edges to {export}.")
    elif explain and on_screen and records:
        for record in records:
            show_explained(record)
    elif on_screen:
        rows = ({**record, "head": record["head_name"], "tail": record["tail_name"]} for record in records)
        show(rows, False, ("head", "relation", "tail", "score", "run"), "There are no such inferred edges.")
    else:
        print_json(*records)
    if on_screen and len(edges) < len(found):
        note(f"These are the best {len(edges):,} of {len(found):,}. --json and --export give them all.")


def runs(
    run: Annotated[str | None, Argument(help="Show this run's report.")] = None, as_json: Json = False
) -> None:
    """List the completion runs, newest first."""
    from reasoner.completion.runs import Run, history

    with open_workspace() as workspace:
        if run:
            show_run(Run.of(workspace.registry.runs.get(run)), as_json)
        else:
            records = (run.to_dict() for run in history(workspace))
            show(records, as_json, ("run", "state", "written", "retracted"), "There are no runs yet.")


def undo(
    run: Annotated[str | None, Argument(help="The latest run that is not yet undone, or a load.")] = None,
    all_: Annotated[bool, Option("--all", help="Remove every inferred edge that this home wrote.")] = False,
    as_json: Json = False,
) -> None:
    """Take back a run or a load. Accepted edges stay."""
    from reasoner.completion import writing

    if all_ == bool(run):
        raise InputError("Give either a run or --all. `reasoner runs` lists the runs.")
    with open_workspace() as workspace:
        undone = writing.undo(workspace, run) if run else writing.undo_all(workspace)
    if as_json:
        print_json(asdict(undone))
    elif isinstance(undone, writing.Undone):
        say(f"Removed {undone.removed:,} inferred edges and restored {undone.restored:,}.")
    else:
        removed = f"{undone.entities:,} entities and {undone.triples:,} triples"
        say(f"Removed {removed}, and restored {undone.restored:,} that the load had replaced.")


def browse(
    edge: Annotated[
        list[str] | None, Argument(metavar="[HEAD RELATION TAIL]", help="Draw this edge with its support.")
    ] = None,
    run: RunOption = None,
    entity: EntityOption = None,
    as_json: Json = False,
) -> None:
    """Open Neo4j Browser on a sample of the latest run's edges. With --json, only print the link."""
    from reasoner.completion.browse import browse

    if edge and len(edge) != 3:
        raise InputError(
            "An edge is HEAD RELATION TAIL: quote a name that has spaces. For one entity, use --entity."
        )
    with open_workspace() as workspace:
        link = browse(workspace, run=run, entity=entity, edge=edge or None)
    if as_json:
        print_json(asdict(link))
        return
    say(link.shows, "bold")
    say(f"Neo4j Browser: {link.url}")
    say(f"Log in as {link.user}, with the password in {link.password_in}. Then run the query in the editor:")
    say(f"  {link.query}")
    say(f"To show names and make inferred edges stand out, drag this file onto the page: {link.style_sheet}")
    say("It replaces any styles of your own. To keep them, first export them with :style.")
    if link.url:
        webbrowser.open(link.url)


def show_run(run: "Run", as_json: bool) -> None:
    if as_json:
        print_json(run.to_dict())
        return
    if relations := run.report.relations:
        columns = ("relation", "proposals", "passing", "written", "retracted", "precision")
        rows = (
            (r.relation, r.proposals, r.passing, r.written, sum(r.retracted.values()), r.precision)
            for r in relations
        )
        print_table(columns, rows)
    for relation in (r for r in relations if r.passing or r.retracted):
        say(f"{relation.relation}: {relation.basis}", "bold")
        for verb, counts in (("retracted", relation.retracted), ("held back", relation.held_back)):
            for reason, count in counts.items():
                say(f"  {count:,} {verb}: {reason}")
        for example in relation.examples:
            head, tail = (example.get(f"{end}_name", example[end]) for end in ("head", "tail"))
            say(f"  {head} → {tail}  {example['score']:.4f}  {example['evidence']}")
    for text in run.report.notes:
        say(text, "yellow")
    counts_text = f"{run.written:,} edges written and {run.retracted:,} retracted"
    if run.state == "dry":
        say(f"Dry run {run.id} changed nothing. It would have {counts_text}.")
        say(f"To carry it out: reasoner complete --apply {run.id}")
    else:
        say(f"Run {run.id} is {run.state}: {counts_text}.")


def show_explained(record: Mapping[str, Any]) -> None:
    say("{head_name} –{relation}→ {tail_name}  {score:.4f}".format_map(record), "bold")
    if (record["head"], record["tail"]) != (record["head_name"], record["tail_name"]):
        say("  ids: {head}, {tail}".format_map(record))
    say(f"  {record['evidence']}")
    if record["question"]:
        say(f"  for example: {record['question']}")
    if record["run"]:
        say("  run {run}, model {model}, {created_at}".format_map(record), "dim")
