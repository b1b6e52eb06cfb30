"""Commands about the model: train, evaluate and demo."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from kgstore.errors import InputError
from reasoner.frontends.cli.display import show_result
from reasoner.frontends.cli.output import (
    Json,
    open_reasoner,
    print_json,
    print_table,
    progress_bar,
    say,
    say_lines,
)


def register(app: typer.Typer) -> None:
    for command in (train, evaluate, demo):
        app.command()(command)


def train(
    questions: Annotated[list[Path] | None, typer.Option(help="Questions with their answers.")] = None,
    dev: Annotated[list[Path] | None, typer.Option(help="Questions to choose the model by.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The random seed.")] = 0,
    forget: Annotated[bool, typer.Option("--forget", help="Drop the questions stored earlier.")] = False,
    queue: Annotated[bool, typer.Option("--queue", help="Leave the work to a worker.")] = False,
    as_json: Json = False,
) -> None:
    """Train a model on the graph and on all stored questions. It needs no questions."""
    options: dict[str, Any] = {"dev": dev or (), "seed": seed, "forget": forget}
    with open_reasoner() as reasoner:
        if queue:
            job = reasoner.queue_train(questions or (), **options)
            return print_json({"job": job}) if as_json else say(f"Queued job {job}.")
        with progress_bar() as progress:
            id_ = reasoner.train(questions or (), **options, progress=progress)
        summary = reasoner.workspace.model()[1].summary
    return print_json({"model": id_, **summary}) if as_json else _show_model(id_, summary)


def _show_model(id_: str, summary: dict[str, Any]) -> None:
    say(
        f"Trained model {id_} on {summary['entities']:,} entities, {summary['edges']:,} edges "
        f"and {summary['questions']:,} questions in {sum(summary['seconds'].values()):.0f} s."
    )
    if summary["skipped_questions"]:
        say(f"Skipped {summary['skipped_questions']:,} questions whose topic or answers the graph lacks.")
    if dev := summary["dev"]:
        say(f"On dev questions: Hits@1 {dev['hits_at_1']:.1%}, exact set {dev['exact_set']:.1%}.")
    if summary["caution"]:
        say(summary["caution"], "yellow")


def evaluate(
    questions: Annotated[list[Path] | None, typer.Option(help="Questions with their answers.")] = None,
    triples: Annotated[Path | None, typer.Option(help="True triples to rank.")] = None,
    filters: Annotated[
        list[Path] | None, typer.Option("--filter", help="More true triples to leave out of rankings.")
    ] = None,
    tails_only: Annotated[bool, typer.Option("--tails-only", help="Rank tails, and not heads.")] = False,
    known_only: Annotated[bool, typer.Option("--known-only", help="Answer by asserted edges alone.")] = False,
    as_json: Json = False,
) -> None:
    """Measure answers on labelled questions, or the model on held-out triples."""
    with open_reasoner() as reasoner:
        if questions and not (triples or filters or tails_only):
            metrics = asdict(reasoner.evaluate(questions, known_only=known_only))
        elif triples and not (questions or known_only):
            metrics = asdict(reasoner.evaluate_triples(triples, filters=filters or (), tails_only=tails_only))
        else:
            raise InputError(
                "Give --questions FILE [--known-only], or --triples FILE [--filter FILE] [--tails-only]."
            )
    mistakes = metrics.pop("mistakes", None)
    if as_json:
        return print_json(
            metrics if mistakes is None else metrics | {"mistakes": [m._asdict() for m in mistakes]}
        )
    for mistake in mistakes or ():
        say_lines([(f"Wrong: {mistake.question}", "bold"), (f"  read as:  {mistake.reading}", "")])
        say_lines([(f"  expected: {mistake.expected}", ""), (f"  got:      {mistake.got}", "")])
    return print_table(list(metrics), [list(metrics.values())])


def demo(
    home: Annotated[Path | None, typer.Option(help="The demo's own home. Default: demo, in yours.")] = None,
) -> None:
    """Load a small graph of countries, train, ask, and fill in the facts left out."""
    from reasoner import demo as countries

    with countries.open_home(home) as reasoner:
        countries.check_home(reasoner)
        asserted, missing = countries.split()
        reasoner.load(asserted, entities=countries.entities())
        say(f"Loaded {len(asserted):,} facts about countries, and left out {len(missing):,}.", "bold")
        with progress_bar() as progress:
            id_ = reasoner.train(countries.questions(), forget=True, progress=progress)
        model = reasoner.workspace.model()[1]
        _show_model(id_, model.summary)
        for result in reasoner.ask_many(countries.SHOWN):
            show_result(result, reasoner.workspace.catalog.current().graph, titled=True)
        run = reasoner.complete()
        written = [(edge.head, edge.relation, edge.tail, edge.score) for edge in reasoner.inferred()]
        true = sum(edge[:3] in missing for edge in written)
        say(f"\nRun {run.id} wrote {run.written:,} edges.", "bold")
        say(f"Of the graph's {len(written):,} inferred edges, {true:,} are facts that were left out.")
        print_table(("head", "relation", "tail", "score"), written[:: len(written) // 5 + 1])
        say(f"To go on, set REASONER_HOME={reasoner.workspace.settings.home} and run `reasoner ask`")
        say("or `reasoner browse`. Neo4j keeps running until `reasoner db stop`.")
