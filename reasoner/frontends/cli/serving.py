"""Commands for applications and agents: serve, mcp, and the questions that were declined."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from reasoner.frontends.cli.output import Json, note, open_reasoner, open_workspace, print_json, say, show

if TYPE_CHECKING:
    from reasoner.frontends.service import Service

SECONDS = 30  # less than the minute after which most clients and proxies give up
CONCURRENCY = 8  # most of a call is Python, so more threads only share one core

Timeout = Annotated[float, typer.Option(min=0.1, max=60, help="Seconds that a request may take.")]


def register(app: typer.Typer) -> None:
    for command in (serve, mcp, declined):
        app.command()(command)


def serve(
    host: Annotated[str, typer.Option(help="Any but loopback needs REASONER_SERVE_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    timeout: Timeout = SECONDS,
    concurrency: Annotated[int, typer.Option(min=1, max=64, help="Requests run at once.")] = CONCURRENCY,
) -> None:
    """Answer over HTTP, for applications and for agents. It only reads."""
    from reasoner.frontends.guard import check_access
    from reasoner.frontends.http import http_server, listen

    with _open_service(timeout, concurrency) as service:
        token = service.reasoner.workspace.settings.serve_token
        check_access(host, token)
        with listen(host, port) as listener:
            service.reasoner.warm_up()
            server = http_server(service, token)
            url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
            note(f"Serving at {url}, with docs at /docs and MCP at /mcp. Ctrl-C stops it.")
            server.run([listener])


def mcp(timeout: Timeout = SECONDS) -> None:
    """Answer an agent over MCP, on standard input and output. It only reads."""
    from reasoner.frontends.mcp import serve_stdio

    with _open_service(timeout, CONCURRENCY) as service:
        serve_stdio(service)


@contextmanager
def _open_service(seconds: float, concurrency: int) -> Iterator["Service"]:
    from reasoner.frontends.service import Service

    with (
        open_reasoner() as reasoner,
        closing(Service(reasoner, seconds=seconds, concurrency=concurrency)) as service,
    ):

        class Redacting(logging.Formatter):
            def format(self, record: logging.LogRecord) -> str:
                return service.redacted(super().format(record))

        handler = logging.StreamHandler()
        handler.setFormatter(Redacting("%(asctime)s %(levelname)s %(message)s"))
        logging.basicConfig(handlers=[handler])  # for the libraries
        yield service


def declined(
    limit: Annotated[int, typer.Option(min=1, help="How many to list.")] = 20,
    clear: Annotated[bool, typer.Option("--clear", help="Empty the log.")] = False,
    as_json: Json = False,
) -> None:
    """List the questions that were declined most, to `teach` them."""
    from reasoner.declined import most_declined

    with open_workspace() as workspace:
        if clear:
            count = workspace.registry.declined.clear()
            return print_json({"removed": count}) if as_json else say(f"Removed {count:,} questions.")
        questions, kept = most_declined(workspace, limit=limit), workspace.settings.question_log
    empty = "The log is empty." + " Set REASONER_QUESTION_LOG=true wherever questions are asked." * (not kept)
    show(map(asdict, questions), as_json, ("times", "question", "status", "message"), empty)
    if questions and not as_json:
        note("`reasoner teach QUESTION ANSWER...` teaches one.", "dim")
    return None
