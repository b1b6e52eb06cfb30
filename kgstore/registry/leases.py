"""Leases: the right to do some work, which passes on when its holder dies or falls silent."""

import os
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zlib import crc32

import psutil
import sqlalchemy as sa

from kgstore.errors import SupersededError, UnavailableError
from kgstore.registry.engine import Now, change, execute
from kgstore.registry.tables import leases


@cache
def _machine() -> str:
    """Where this process's id means something. Machines and containers may share a host name."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_bytes()
        space = crc32(boot, Path("/proc/self/ns/pid").stat().st_ino)
    except OSError:  # not Linux
        space = uuid.getnode()
    return f"{socket.gethostname()}/{space:x}"


def this_process() -> str:
    return f"{os.getpid()}@{_machine()}"


def is_dead(process: str) -> bool:
    """Whether a holder is known to have ended, which only its own machine can tell."""
    pid, _, host = process.partition("@")
    try:
        return host == _machine() and psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)


@contextmanager
def heartbeat(renew: Callable[[], None], lease_seconds: float) -> Iterator[None]:
    """Renew a lease from a thread until the block ends or the lease is lost."""
    stop = threading.Event()

    def beat() -> None:
        with suppress(SupersededError):
            while not stop.wait(lease_seconds / 4):
                with suppress(UnavailableError):
                    renew()

    thread = threading.Thread(target=beat, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@dataclass(frozen=True)
class Lease:
    engine: sa.Engine
    seconds: float
    name: str
    fence: int  # greater than that of every earlier holder

    def check(self) -> None:
        """Renew the lease, or raise if it has passed to another process."""
        if not self.expire_in(self.seconds):
            raise SupersededError(f"This process stalled, and another has taken over the {self.name} lease.")

    def expire_in(self, seconds: float) -> bool:
        mine = leases.update().where(leases.c.name == self.name, leases.c.fence == self.fence)
        return bool(change(self.engine, mine.values(expires_at=Now() + seconds)))


@dataclass(frozen=True)
class Leases:
    engine: sa.Engine
    seconds: float

    @contextmanager
    def hold(self, name: str, *, wait: bool) -> Iterator[Lease]:
        while not (lease := self._take(name)):
            if not wait:
                raise UnavailableError(f"Another process holds the {name} lease. Try again when it is done.")
            time.sleep(0.2)
        try:
            with heartbeat(lease.check, self.seconds):
                yield lease
        finally:
            with suppress(UnavailableError):  # then it runs out by itself
                lease.expire_in(-1)

    def _take(self, name: str) -> Lease | None:
        rows = execute(self.engine, sa.select(leases, Now().label("now")).where(leases.c.name == name))
        if not rows:
            with suppress(sa.exc.IntegrityError):
                execute(self.engine, leases.insert().values(name=name, fence=0, holder="", expires_at=0))
            return self._take(name)
        last = rows[0]
        free = sa.true() if is_dead(last.holder) else leases.c.expires_at < Now()
        # Following the clock keeps fences rising even after the registry is restored from a backup.
        fence = max(last.fence + 1, int(last.now * 1000))
        take = leases.update().where(leases.c.name == name, leases.c.fence == last.fence, free)
        take = take.values(fence=fence, holder=this_process(), expires_at=Now() + self.seconds)
        return Lease(self.engine, self.seconds, name, fence) if change(self.engine, take) else None
