"""What commands share: results on standard output, progress and notes on standard error."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from reasoner.progress import Progress

if TYPE_CHECKING:
    from reasoner.api import Reasoner
    from reasoner.workspace import Workspace

Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Line = tuple[str, str]  # text and style

# Names come from users' data, so nothing printed is read as markup.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def inert(value: object) -> str:
    """A value as text, with no control character for the terminal to obey."""
    if isinstance(value, float):
        value = f"{0.999 if 0.999 < value < 1 else value:.3f}"  # only what is certain may look it
    return "" if value is None else _CONTROL.sub("\ufffd", str(value))


def plain(value: object, style: str = "") -> Text:
    return Text(inert(value), style)


def say(message: str, style: str = "") -> None:
    say_lines((line, style) for line in message.split("\n"))


def say_lines(lines: Iterable[Line]) -> None:
    """Print each as one line, whatever it holds. Rich's layout would take longer than answering does."""
    single = ((inert(text).replace("\n", " "), style) for text, style in lines)
    segments = (Segment(f"{text}\n", Style.parse(style) if style else None) for text, style in single)
    out.print(Segments(segments), crop=False)


def note(message: str, style: str = "") -> None:
    err.print(plain(message, style), soft_wrap=True)


def print_json(*records: Mapping[str, Any]) -> None:
    for record in records:
        print(json.dumps(record, default=str))
    sys.stdout.flush()


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    table = Table(box=box.SIMPLE_HEAD, title=title and plain(title), title_justify="left")
    for column in columns:
        table.add_column(plain(column), overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    out.print(table)


def show(records: Iterable[Mapping[str, Any]], as_json: bool, columns: Sequence[str], empty: str) -> None:
    """Whole records as JSON Lines, or some of their fields as a table, or `empty` if there are none."""
    if as_json:
        for record in records:
            print_json(record)
    elif rows := [[record.get(column) for column in columns] for record in records]:
        print_table(columns, rows)
    else:
        say(empty)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar with a time estimate on a terminal, and otherwise a line for each stage."""
    from rich import progress as bars

    columns = (bars.TextColumn("{task.description}", markup=False), bars.BarColumn())
    times = (bars.TaskProgressColumn(), bars.TimeElapsedColumn(), bars.TextColumn("{task.fields[left]}"))
    bar = bars.Progress(
        *columns, *times, console=err, transient=True, redirect_stdout=False, disable=not err.is_terminal
    )
    task = bar.add_task("", total=1, left="")

    def listen(stage: str, done: float) -> None:
        elapsed, changed = bar.tasks[0].elapsed or 0, stage != bar.tasks[0].description
        left = f"about {_duration(elapsed * (1 - done) / done)} left" if done > 0.05 and elapsed > 2 else ""
        bar.update(task, description=stage, completed=done, left=left)
        if changed and stage and not err.is_terminal:
            note(f"{done:4.0%} {stage}" + f", {left}" * bool(left))

    with bar:
        yield Progress(listen)


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


@contextmanager
def open_workspace() -> Iterator["Workspace"]:
    """The workspace that the `REASONER_*` variables describe."""
    from reasoner.settings import Settings
    from reasoner.workspace import Workspace

    workspace = Workspace(Settings())
    try:
        yield workspace
    finally:
        workspace.close()


def open_reasoner() -> "Reasoner":
    from reasoner.api import Reasoner

    return Reasoner()
