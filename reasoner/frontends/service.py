"""Running tools for clients: in threads, within limits, counted, and with errors that are safe to send."""

import asyncio
import logging
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from secrets import token_hex
from threading import BoundedSemaphore
from typing import Any, TypeVar

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from kgstore.errors import InputError, ReasonerError, UnavailableError
from kgstore.neo4j.connection import QueryTimeoutError
from kgstore.neo4j.runner import deadline
from reasoner.api import Reasoner
from reasoner.frontends.tools import A, Record, Tool
from reasoner.jobs.redaction import redact

T = TypeVar("T")

WAITING_PER_THREAD = 16
HEALTH_SECONDS = 5
GRACE_SECONDS = 1  # Neo4j gives up this much later than the service, so that the service explains it
BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
STATUS_CODES = {"invalid": 400, "failed": 500, "busy": 503, "unavailable": 503, "timeout": 504}

log = logging.getLogger(__name__)


class CallError(Exception):
    """What a client is told. `kind` is a key of `STATUS_CODES`."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Pool:
    """Threads behind a bounded queue. Work that overruns keeps its place until it really ends."""

    def __init__(self, threads: int, seconds: float) -> None:
        self.seconds = seconds
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix="reasoner")
        self._places = BoundedSemaphore(threads * (1 + WAITING_PER_THREAD))

    async def run(self, work: Callable[[], T]) -> T:
        if not self._places.acquire(blocking=False):
            raise CallError("busy", "Too many requests are waiting. Try again in a second.")
        future = self._executor.submit(work)
        future.add_done_callback(lambda _: self._places.release())
        async with asyncio.timeout(self.seconds):
            return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


class Service:
    """One `Reasoner`, shared by every client of a process."""

    def __init__(self, reasoner: Reasoner, *, seconds: float, concurrency: int) -> None:
        self.reasoner, self.seconds = reasoner, seconds
        self._pool = Pool(concurrency, seconds)
        self._health_pool = Pool(1, min(seconds, HEALTH_SECONDS))  # a busy server is still healthy
        self.metrics = CollectorRegistry()
        ProcessCollector(registry=self.metrics)
        self._calls = Counter(
            "reasoner_calls", "Calls, by status or kind of error.", ["tool", "outcome"], registry=self.metrics
        )
        self._durations = Histogram(
            "reasoner_call_seconds", "Time to reply.", ["tool"], buckets=BUCKETS, registry=self.metrics
        )
        self._open = Gauge("reasoner_open_calls", "Calls that run or wait.", registry=self.metrics)

    async def call(self, tool: Tool[A], arguments: A, present: Callable[[Record], T]) -> T:
        """`present` runs in the tool's thread too, since a large result takes a while."""
        start = time.monotonic()

        def work() -> tuple[str, T]:
            deadline.set(start + self.seconds + GRACE_SECONDS)
            self._check_settings()
            record = tool.run(self.reasoner, arguments)
            return record.get("status", "answered"), present(record)

        outcome = "abandoned"
        try:
            with self._open.track_inprogress():
                outcome, reply = await self._explained(self._pool, work)
            return reply
        except CallError as error:
            outcome = error.kind
            raise
        finally:
            self._calls.labels(tool.name, outcome).inc()
            self._durations.labels(tool.name).observe(time.monotonic() - start)

    async def health(self) -> dict[str, Any]:
        """Raises unless both Neo4j and the registry answer."""

        def probe() -> dict[str, Any]:
            self._check_settings()
            self.reasoner.workspace.database.identity()
            return {"status": "ok", "model": self.reasoner.workspace.registry.models.current()}

        return await self._explained(self._health_pool, probe)

    def redacted(self, text: str) -> str:
        return redact(text, self.reasoner.workspace.settings)

    def close(self) -> None:
        self._pool.close()
        self._health_pool.close()

    def _check_settings(self) -> None:
        """A wrong password or a broken configuration file is no mistake of the client's."""
        try:
            _ = self.reasoner.workspace.catalog
        except InputError as error:
            raise UnavailableError(str(error)) from None

    async def _explained(self, pool: Pool, work: Callable[[], T]) -> T:
        try:
            return await pool.run(work)
        except CallError:
            raise
        except (TimeoutError, QueryTimeoutError):
            raise CallError(
                "timeout",
                f"There was no answer within {pool.seconds:g} s. Narrow the query, or try again if the "
                "database is starting or the server is busy.",
            ) from None
        except InputError as error:
            # It repeats the client's words, so blanking a secret in it would confirm a guess.
            raise CallError("invalid", str(error)) from None
        except ReasonerError as error:
            log.warning("%s", message := self.redacted(str(error)))
            raise CallError(
                "unavailable" if isinstance(error, UnavailableError) else "failed", message
            ) from None
        except Exception:
            log.error("Fault %s: %s", fault := token_hex(4), self.redacted(traceback.format_exc()))
            raise CallError("failed", f"The server failed. Its log has the cause, under {fault}.") from None
