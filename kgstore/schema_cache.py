"""The files in which a home keeps what it has discovered. Each appears whole, and only its owner reads it."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from kgstore.errors import UnavailableError
from kgstore.neo4j.changes import Census
from kgstore.schema import Kind, Overrides, Schema, Strict
from kgstore.value_index import Builder, ValueIndex

T = TypeVar("T", bound=Strict)

FORMAT = 1  # raise it when discovery or the index changes, so that older findings are made again


class Finding(Strict):
    """One discovery. It can be deleted at any time."""

    format: int
    id: str  # also names its value index
    overrides: Overrides
    bookmark: str | None  # of the database, from before it was read
    census: Census
    seconds: float  # that it took
    discovered: Schema


class Memory(Strict):
    """What no discovery can find again."""

    kinds: tuple[Kind, ...] = ()  # how each label's nodes got their ids
    matched: tuple[str, ...] = ()  # the configuration's names that have been in the graph


class SchemaCache:
    def __init__(self, folder: Path) -> None:
        """Where the home is read-only, the files last as long as this object."""
        home = folder.parent
        self._scratch = (
            tempfile.TemporaryDirectory() if home.exists() and not os.access(home, os.W_OK) else None
        )
        self._folder = folder = Path(self._scratch.name) if self._scratch else folder
        self._changed = folder / "changed"  # its time is when the finding was first seen to be behind
        self._read: tuple[tuple[int, int], Finding | None] | None = None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """So that one thread or process reads the database, and the others take its result."""
        with self._writing():
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(mode=0o700, exist_ok=True)
            lock = FileLock(self._folder / "lock", mode=0o600)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def finding(self) -> Finding | None:
        """Parsed again only once the file has been replaced."""
        path = self._folder / "schema.json"
        try:
            stat = path.stat()
        except OSError:
            return None
        read, stamp = self._read, (stat.st_ino, stat.st_mtime_ns)
        if read is None or read[0] != stamp:
            found = _parsed(Finding, path)
            self._read = read = stamp, found if found and found.format == FORMAT else None
        return read[1]

    def memory(self) -> Memory:
        return _parsed(Memory, self._folder / "keys.json") or Memory()

    def save(self, finding: Finding, memory: Memory | None = None) -> None:
        """Under the lock. Other indexes go, since they may hold what is now excluded."""
        if memory:
            with self._replacing("keys.json") as draft:
                draft.write_text(memory.model_dump_json(exclude_defaults=True), encoding="utf-8")
        with self._replacing("schema.json") as draft:
            draft.write_text(finding.model_dump_json(exclude_defaults=True), encoding="utf-8")
        for path in (self._changed, *self._folder.glob("*.sqlite"), *self._folder.glob("*.draft")):
            if path.stem != finding.id:
                with suppress(OSError):
                    path.unlink()

    def seconds_behind(self) -> float:
        """Since this was first asked, for the finding that is stored."""
        with self._writing(), suppress(FileExistsError):
            self._changed.touch(0o600, exist_ok=False)
        with suppress(FileNotFoundError):
            return time.time() - self._changed.stat().st_mtime
        return 0

    def index(self, finding: Finding, fill: Callable[[Builder], None]) -> ValueIndex:
        """The finding's index, which is built if it is missing or damaged."""
        name = f"{finding.id}.sqlite"
        with suppress(sqlite3.DatabaseError):
            return ValueIndex.open(self._folder / name)
        with self.locked():
            with suppress(sqlite3.DatabaseError):
                return ValueIndex.open(self._folder / name)
            with (
                self._replacing(name) as draft,
                closing(sqlite3.connect(draft)) as file,
                Builder(file) as builder,
            ):
                fill(builder)
            return ValueIndex.open(self._folder / name)

    @contextmanager
    def _replacing(self, name: str) -> Iterator[Path]:
        with self._writing():
            handle, draft = tempfile.mkstemp(".draft", dir=self._folder)
            try:
                yield Path(draft)
                os.fsync(handle)
            except BaseException:
                Path(draft).unlink()
                raise
            finally:
                os.close(handle)
            Path(draft).replace(self._folder / name)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            raise UnavailableError(
                f"Cannot write to {self._folder}: {error}. Free some space, or set REASONER_HOME to a folder "
                "that this user may write to."
            ) from None


def _parsed(model: type[T], path: Path) -> T | None:
    with suppress(OSError, ValueError):
        return model.model_validate_json(path.read_bytes())
    return None
