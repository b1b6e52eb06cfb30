"""The installed commands, run as a user would run them."""

import json
import os
import subprocess
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

SCRIPTS = Path(sysconfig.get_path("scripts"))


def _environment(home: Path) -> dict[str, str]:
    return {**os.environ, "REASONER_HOME": str(home)}


def output(home: Path, *arguments: object) -> str:
    """What `reasoner` prints with these arguments."""
    command = [SCRIPTS / "reasoner", *map(str, arguments)]
    done = subprocess.run(command, env=_environment(home), capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def records(home: Path, *arguments: object) -> list[dict[str, Any]]:
    return list(map(json.loads, output(home, *arguments, "--json").splitlines()))


@contextmanager
def worker(home: Path, *arguments: str) -> Iterator[None]:
    """A `reasoner-worker` that is waiting for jobs."""
    log = home / f"worker{''.join(arguments)}.log"
    with log.open("w") as file:
        process = subprocess.Popen(
            [SCRIPTS / "reasoner-worker", *arguments], env=_environment(home), stderr=file
        )
    try:
        while "Waiting for jobs" not in log.read_text():
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
                raise SystemExit(log.read_text())
        yield
    finally:
        process.kill()
