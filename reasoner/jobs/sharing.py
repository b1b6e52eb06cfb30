"""Sharing a job's separable work with idle workers, through a folder beside the models.

The job's own worker offers the work and starts on it. A helper asks for the inputs, then each takes the
parts that nobody has claimed. The owner does any part whose result is late, so a helper may die at any time.
"""

import json
import logging
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from kgstore.errors import UnavailableError
from reasoner.model import DRAFT
from reasoner.parts import Arrays, Separable, in_turn
from reasoner.progress import Progress

PREFIX = f"{DRAFT}parts-"  # so that `models prune` deletes what a killed job leaves
OFFER, WANTED, WORK = "offer.json", "wanted", "work"
FEWEST_PARTS = 3  # the owner has begun the second before a helper has its inputs
POLL_SECONDS = 0.05

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Shared:
    """The files of one piece of work. Each appears whole, by a rename."""

    folder: Path

    @property
    def job(self) -> str:
        return self.folder.name.removeprefix(PREFIX).partition("-")[0]

    @property
    def offer(self) -> dict[str, Any]:
        return json.loads((self.folder / OFFER).read_bytes())

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def read(self, name: str) -> Arrays:
        return load_file(self.folder / name)

    def write(self, name: str, arrays: Arrays) -> None:
        draft = self.folder / f"{name}.draft"
        save_file({key: np.asarray(array, order="C") for key, array in arrays.items()}, draft)
        draft.replace(self.folder / name)

    def claim(self, number: int) -> bool:
        try:
            (self.folder / f"claim-{number}").touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    @property
    def open(self) -> bool:
        """Whether a part is left to claim."""
        try:
            return len(list(self.folder.glob("claim-*"))) < self.offer["parts"]
        except (OSError, ValueError):  # not offered yet, or over
            return False


def shared_work(models: Path, job: str = "*") -> Iterator[Shared]:
    return map(Shared, models.glob(f"{PREFIX}{job}-*"))


def withdraw(models: Path, job: str) -> None:
    """Delete what an earlier attempt at this job has left."""
    for shared in shared_work(models, job):
        shutil.rmtree(shared.folder, ignore_errors=True)


def share(
    models: Path, job: str, work: Separable, parts: Sequence[Arrays], progress: Progress
) -> list[Arrays]:
    """As `in_turn`, with the same results."""
    if len(parts) < FEWEST_PARTS:
        return in_turn(work, parts, progress)
    try:
        with tempfile.TemporaryDirectory("", f"{PREFIX}{job}-", models, ignore_cleanup_errors=True) as folder:
            offer = {"work": type(work).__name__, "parts": len(parts), **_conditions(work.device)}
            Path(folder, OFFER).write_text(json.dumps(offer))
            return _do_and_gather(Shared(Path(folder)), work, parts, progress)
    except (OSError, SafetensorError) as error:
        raise UnavailableError(f"Cannot share work in {models}: {error}.") from None


def _do_and_gather(
    shared: Shared, work: Separable, parts: Sequence[Arrays], progress: Progress
) -> list[Arrays]:
    results: dict[int, Arrays] = {}
    slowest = 0.0
    for number, part in enumerate(parts):
        if shared.has(WANTED) and not shared.has(WORK):
            for later in range(number, len(parts)):
                shared.write(f"part-{later}", parts[later])
            shared.write(WORK, work.pack())
        if shared.claim(number):
            started = time.monotonic()
            results[number] = work(part)
            slowest = max(slowest, time.monotonic() - started)
        progress(number / len(parts))
    # Waiting longer than a part takes would be slower than doing it again.
    deadline, helped = time.monotonic() + slowest, 0
    for number in sorted(set(range(len(parts))) - results.keys()):
        while not shared.has(f"result-{number}") and time.monotonic() < deadline:
            progress(1)
            time.sleep(POLL_SECONDS)
        try:
            results[number] = shared.read(f"result-{number}")
            helped += 1
        except (OSError, SafetensorError):
            results[number] = work(parts[number])
    if helped:
        log.info("Other workers did %d of %d parts.", helped, len(parts))
    return [results[number] for number in range(len(parts))]


def help_with(shared: Shared, device: str, wanted: Callable[[], bool]) -> None:
    """Do parts of another worker's job for as long as that is `wanted`."""
    with suppress(FileNotFoundError, SafetensorError):  # the owner has finished, and deleted the folder
        offer = shared.offer
        if any(offer[name] != value for name, value in _conditions(device).items()):
            log.info("Not helping, since the job's worker has another release or device.")
            return
        kind = Separable.kinds[offer["work"]]
        (shared.folder / WANTED).touch()
        while not shared.has(WORK):
            if not (shared.open and wanted()):
                return
            time.sleep(POLL_SECONDS)
        work = kind.unpack(shared.read(WORK), device)
        log.info("Helping with %s.", kind.__name__)
        for number in reversed(range(offer["parts"])):  # far from the owner, so that each builds few indexes
            if shared.claim(number):
                shared.write(f"result-{number}", work(shared.read(f"part-{number}")))
                if not wanted():
                    return


def _conditions(device: str) -> dict[str, str]:
    """What two workers must have in common to compute the same."""
    return {"release": version("kg-reasoner"), "device": device}
