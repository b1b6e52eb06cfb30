"""The `reasoner` command. Commands import the rest of the product when they run, so help is instant."""

import atexit
import gc
import io
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from kgstore.errors import ReasonerError
from reasoner.frontends.cli import asking, graph, jobs, loading, review, schema, scoring, serving, training
from reasoner.frontends.cli.output import note
from reasoner.process import own_process

app = typer.Typer(
    help="Ask a Neo4j knowledge graph questions in plain language, and fill in its missing edges.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they can show local variables, passwords among them
    rich_markup_mode=None,
)
for module in (loading, schema, graph, training, asking, serving, review, scoring, jobs):
    module.register(app)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage(), "dim")


def _skip_last_collection() -> None:
    """It takes most of a second. Triton, which training imports, would report a leak without it."""
    if "triton" not in sys.modules:
        gc.freeze()


@contextmanager
def _without_optional_libraries() -> Iterator[None]:
    """The driver and LightGBM import these if they are installed, which takes a second and serves nothing."""
    hidden = {"matplotlib", "pandas", "pyarrow", "sklearn"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


@_without_optional_libraries()
def main() -> None:
    own_process()
    atexit.register(_skip_last_collection)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot show is no reason to stop
    for package in ("kgstore", "reasoner"):
        logger = logging.getLogger(package)
        logger.setLevel(logging.INFO)
        logger.handlers, logger.propagate = [_Notes()], False
    try:
        app(prog_name="reasoner")
    except ReasonerError as error:
        note(f"Error: {error}", "red")
        sys.exit(1)
    except UnicodeError:
        # Python hands such bytes on as surrogates, which are right in a file's name and nowhere else.
        if not (damaged := [each for each in sys.argv if re.search("[\ud800-\udfff]", each)]):
            raise
        note(f"Error: {damaged[0]!a} is not valid UTF-8. Check your terminal's encoding.", "red")
        sys.exit(1)
