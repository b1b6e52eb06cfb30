"""Commands that answer: ask and predict."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from kgstore.errors import InputError
from kgstore.files.questions import Question, read_questions
from reasoner.frontends.cli.display import answer_lines, show_result
from reasoner.frontends.cli.output import Json, err, note, open_reasoner, print_json, say, say_lines


def register(app: typer.Typer) -> None:
    for command in (ask, predict):
        app.command()(command)


def ask(
    question: Annotated[str | None, typer.Argument(help="[Brackets] around the topic are optional.")] = None,
    file: Annotated[Path | None, typer.Option(help="A file of questions. Its answers are ignored.")] = None,
    topic: Annotated[str | None, typer.Option(help="The id or name of the entity asked about.")] = None,
    known_only: Annotated[bool, typer.Option("--known-only", help="Use asserted edges alone.")] = False,
    as_json: Json = False,
) -> None:
    """Answer a question or a file of them. With neither, prompt for questions."""
    if file and (question is not None or topic):
        raise InputError("Give a question or --file, not both. In a file, topics go in a `topic` column.")
    with open_reasoner() as reasoner:
        if file:
            asked = [Question(q.text, topic=q.topic) for q in read_questions(file, labelled=False)]
            results = reasoner.ask_each(asked, known_only=known_only)
        else:
            reasoner.workspace.model()  # so that nobody types a question with no model to answer it
            texts = _prompt() if question is None else [question]
            results = (reasoner.ask(text, topic=topic, known_only=known_only) for text in texts)
        for result in results:
            if as_json:
                print_json(result.to_dict())
            else:
                show_result(result, reasoner.workspace.model()[1].snapshot, titled=bool(file))


def _prompt() -> Iterator[str]:
    interactive = sys.stdin.isatty()
    if interactive:
        note("Type a question. Ctrl-D or `exit` ends.", "dim")
    with suppress(EOFError):
        while (line := err.input("? " * interactive).strip()) not in {"exit", "quit"}:
            if line:
                yield line


def predict(
    head: Annotated[str, typer.Argument(help="An entity's id or name.")],
    relation: Annotated[str, typer.Argument(help="~RELATION asks for heads.")],
    limit: Annotated[int, typer.Option(min=1, help="How many to list.")] = 10,
    as_json: Json = False,
) -> None:
    """List the likeliest tails of a relation, asserted or missing."""
    with open_reasoner() as reasoner:
        answers = reasoner.predict(head, relation, limit=limit)
        if as_json:
            print_json(*(answer.to_dict() for answer in answers))
        elif answers:
            say_lines(answer_lines(answers, reasoner.workspace.model()[1].snapshot))
        else:
            say("Nothing is known or predicted.")
