"""Commands that answer, and the one that corrects them: ask, query, predict and teach."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from kgstore.errors import InputError
from reasoner.frontends.cli.display import answer_lines, show_result
from reasoner.frontends.cli.output import Json, err, note, open_reasoner, print_json, say, say_lines
from reasoner.results import Result

if TYPE_CHECKING:
    from reasoner.api import Reasoner

KnownOnly = Annotated[bool, Option("--known-only", help="Use asserted edges alone.")]
Topic = Annotated[str | None, Option(help="The id or name of the entity asked about.")]


def register(app: typer.Typer) -> None:
    for command in (ask, query, predict, teach):
        app.command()(command)


def ask(
    question: Annotated[str | None, Argument(help="[Brackets] around a name are optional.")] = None,
    file: Annotated[Path | None, Option(help="A file of questions. Its answers are ignored.")] = None,
    topic: Topic = None,
    known_only: KnownOnly = False,
    as_json: Json = False,
) -> None:
    """Answer a question or a file of them. With neither, prompt for questions. It needs no training."""
    from kgstore.files.questions import Question, read_questions

    if file and (question is not None or topic):
        raise InputError("Give a question or --file, not both. In a file, topics go in a `topic` column.")
    with open_reasoner() as reasoner:
        if file:
            asked = [Question(q.text, topic=q.topic) for q in read_questions(file, labelled=False)]
            results = reasoner.ask_each(asked, known_only=known_only)
        elif question is None:
            results = _prompted(reasoner, topic, known_only)
        else:
            results = iter([reasoner.ask(question, topic=topic, known_only=known_only)])
        for result in results:
            _show(reasoner, result, as_json, titled=bool(file))


def _prompted(reasoner: "Reasoner", topic: str | None, known_only: bool) -> Iterator[Result]:
    """After a choice of readings, a number picks one, and the choice is remembered."""
    interactive = sys.stdin.isatty()
    last: Result | None = None
    if interactive:
        note("Type a question. Ctrl-D or `exit` ends.", "dim")
    with suppress(EOFError):
        while (line := err.input("? " * interactive).strip()) not in {"exit", "quit"}:
            choices = {str(number): each for number, each in enumerate(last.readings if last else (), 1)}
            if last and line in choices:
                reasoner.teach(last.question, query=choices[line].query, topic=topic)
                line = last.question
            if line:
                yield (last := reasoner.ask(line, topic=topic, known_only=known_only))
                if last.readings and interactive:
                    note("Type a number to pick that reading from now on.", "dim")


def query(
    text: Annotated[
        str | None, Argument(metavar="[JSON]", help="A query, such as a result's `query`.")
    ] = None,
    file: Annotated[Path | None, Option(help="A file with one query on each line.")] = None,
    known_only: KnownOnly = False,
    schema: Annotated[bool, Option("--schema", help="Print the JSON Schema of a query.")] = False,
    as_json: Json = False,
) -> None:
    """Answer a typed query, with no reading of words."""
    from kgstore.files.streams import filled_lines
    from kgstore.query.json_schema import json_schema

    if sum(given is not None for given in (text, file, schema or None)) != 1:
        raise InputError("Give one of a query as JSON, --file and --schema.")
    if schema:
        return print_json(json_schema())
    lines = (
        [(f"{file}, line {number}: ", line) for number, line in filled_lines(file)]
        if file
        else [("", str(text))]
    )
    with open_reasoner() as reasoner:
        for where, line in lines:
            try:
                result = reasoner.query(line, known_only=known_only)
            except InputError as error:
                raise InputError(f"{where}{error}") from None
            _show(reasoner, result, as_json)
    return None


def predict(
    head: Annotated[str, Argument(help="An entity's id or name.")],
    relation: Annotated[str, Argument(help="~RELATION asks for heads.")],
    limit: Annotated[int, Option(min=1, help="How many to list.")] = 10,
    as_json: Json = False,
) -> None:
    """List the likeliest tails of a relation, asserted or missing."""
    with open_reasoner() as reasoner:
        answers = reasoner.predict(head, relation, limit=limit)
        if as_json:
            print_json(*(answer.to_dict() for answer in answers))
        elif answers:
            say_lines(answer_lines(answers, reasoner.workspace.catalog.current().graph))
        else:
            say("Nothing is known or predicted.")


def teach(
    question: str,
    answers: Annotated[list[str] | None, Argument(help="Every right answer, by id or name.")] = None,
    topic: Topic = None,
    path: Annotated[list[str] | None, Option(help="A step of its path; ~ reverses. Repeatable.")] = None,
    query: Annotated[str | None, Option(metavar="JSON", help="The query that the question means.")] = None,
    as_json: Json = False,
) -> None:
    """Give the right answer to a question, or its query."""
    with open_reasoner() as reasoner:
        taught = reasoner.teach(question, answers or (), topic=topic, path=path or (), query=query)
        reading = taught.query and reasoner.query(taught.query, known_only=True).reading
    if as_json:
        print_json({"question": taught.text, "answers": taught.answers, "reading": reading})
    elif reading:
        say(f"From now on this is read as: {reading}")
    else:
        say("No reading gives just these answers today. They are stored for the next `reasoner train`.")


def _show(reasoner: "Reasoner", result: Result, as_json: bool, *, titled: bool = False) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        show_result(result, reasoner.workspace.catalog.current().graph, titled=titled)
