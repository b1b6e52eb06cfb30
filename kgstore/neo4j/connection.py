"""One Neo4j database: reads and writes routed as such, each with a timeout, and errors in plain words."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from typing import Any, TypeVar

from neo4j import (
    READ_ACCESS,
    WRITE_ACCESS,
    Bookmarks,
    Driver,
    ManagedTransaction,
    Query,
    Record,
    Result,
    Session,
    unit_of_work,
)
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable

from kgstore.errors import InputError, QueryStoppedError, ReasonerError, UnavailableError
from kgstore.local.server import LocalServer
from kgstore.neo4j.link import Link

T = TypeVar("T")

OLDEST = (5, 26)  # the first in which a relationship's type can be a parameter
READ_SECONDS = 60
WRITE_SECONDS = 600
SCAN_SECONDS = 3600  # for a query that reads the whole graph
RETRY_SECONDS = 60  # how long a query waits for a server that is restarting, from its first failure
PAUSE_SECONDS = 0.5  # between tries
METADATA = {"app": "kg-reasoner"}  # shown by SHOW TRANSACTIONS and in the query log

bookmarks: ContextVar[list[str | None] | None] = ContextVar("bookmarks", default=None)
"""While this holds a list, each query adds the token of the last transaction that had changed anything."""


class QueryTimeoutError(UnavailableError):
    """The server ended a query at its time limit."""


class Database:
    """Safe to share between threads, and across a fork. A driver that the caller brought is left open."""

    def __init__(self, driver: Driver | Link, name: str | None = None) -> None:
        self._link = driver if isinstance(driver, Link) else Link.borrowing(driver)
        self.name = name
        self.server: LocalServer | None = None
        self._reads = READ_ACCESS
        self._after: Bookmarks | None = None
        with self._translated():
            info = self.driver.get_server_info()  # fails at once, where a query would retry
        self.address = self.uri or str(info.address)
        if tuple(map(int, re.findall(r"\b\d+", info.agent)[:2])) < OLDEST:
            raise InputError(f"The server is {info.agent}. Upgrade it to Neo4j 5.26 or later.")

    @classmethod
    def connect(cls, uri: str, user: str, password: str | None, name: str | None = None) -> "Database":
        link = Link.to(uri, user, password)
        try:
            return cls(link, name)
        except ReasonerError:
            link.close()
            raise

    @classmethod
    def local(cls, server: LocalServer) -> "Database":
        """The private server's database. The server is started now, and again whenever it has died."""
        info = server.start()
        database = cls.connect(info.uri, info.user, info.password, "neo4j")
        database.server = server
        return database

    @property
    def driver(self) -> Driver:
        return self._link.driver

    @property
    def uri(self) -> str | None:
        """None for the caller's driver."""
        return self._link.uri

    @property
    def leader(self) -> "Database":
        """This database with its reads sent to a cluster's leader, for reads that decide what is written.

        Bookmarks last one process, so another member may not have what an earlier command wrote.
        """
        view = copy(self)
        view._reads = WRITE_ACCESS
        return view

    def after(self, bookmark: str) -> "Database":
        """This database with queries that wait until the bookmark's transaction can be read."""
        view = copy(self)
        view._after = Bookmarks.from_raw_values([bookmark])
        return view

    @property
    def private(self) -> bool:
        return self.server is not None

    def read(self, query: str, /, **parameters: Any) -> list[Record]:
        return self.scan(query, parameters, list, READ_SECONDS)

    def scan(
        self,
        query: str,
        parameters: Mapping[str, Any],
        consume: Callable[[Iterable[Record]], T],
        seconds: float = SCAN_SECONDS,
    ) -> T:
        """Stream rows into `consume`, which starts afresh if the connection breaks."""
        return self._run(self._reads, Query(query, METADATA, seconds), parameters, consume)

    def execute(self, query: str, /, **parameters: Any) -> list[Record]:
        """Write with one query that is safe to repeat.

        The server commits it unasked, so a client that stalls holds no lock.
        """
        return self._run(WRITE_ACCESS, Query(query, METADATA, WRITE_SECONDS), parameters, list)

    def write(self, work: Callable[[ManagedTransaction], T]) -> T:
        """Run `work` in one transaction. The driver runs it again only if it surely did not commit."""

        @unit_of_work(metadata=METADATA, timeout=WRITE_SECONDS)
        def labelled(transaction: ManagedTransaction) -> T:
            try:
                return work(transaction)
            except Neo4jError as error:
                if _out_of_memory(error):  # which the driver would take for a passing error
                    raise self._explain(error) from None
                raise

        self._revive()
        with self._translated(), self._session(WRITE_ACCESS) as session:
            return session.execute_write(labelled)

    def identity(self) -> str:
        """The id that Neo4j gave this database when it was created."""
        return self.read("CALL db.info() YIELD id RETURN id")[0]["id"]

    def close(self) -> None:
        self._link.close()

    def _run(
        self, mode: str, query: Query, parameters: Mapping[str, Any], consume: Callable[[Iterable[Record]], T]
    ) -> T:
        """An auto-commit query, which is one round trip where a managed transaction is three."""
        deadline = None
        with self._translated():
            while True:
                try:
                    with self._session(mode) as session:
                        return _whole(session.run(query, dict(parameters)), consume)
                except (Neo4jError, DriverError) as error:
                    deadline = deadline or time.monotonic() + RETRY_SECONDS
                    passing = _passing(error) or (_terminated(error) and self._shutting_down())
                    if not passing or time.monotonic() > deadline:
                        raise
                self._revive()
                time.sleep(PAUSE_SECONDS)

    def _shutting_down(self) -> bool:
        """A server that shuts down terminates its queries with the same error as an administrator does."""
        time.sleep(PAUSE_SECONDS)
        try:
            with self._session(READ_ACCESS) as session:
                session.run("RETURN 1").consume()
        except (Neo4jError, DriverError):
            return True
        return False

    def _session(self, mode: str) -> Session:
        return self.driver.session(
            database=self.name,
            default_access_mode=mode,
            bookmarks=self._after,
            # So that a cluster reads our own writes.
            bookmark_manager=None if self.server else self.driver.execute_query_bookmark_manager,
            fetch_size=20_000,
            notifications_min_severity="OFF",
        )

    def _revive(self) -> None:
        if self.server:
            self._link.move(self.server.start().uri)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (Neo4jError, DriverError) as error:
            raise self._explain(error) from None

    def _explain(self, error: Neo4jError | DriverError) -> ReasonerError:
        where = f"Neo4j at {self.uri}" if self.uri else "Neo4j"
        if isinstance(error, DriverError):
            return UnavailableError(
                f"Cannot reach {where} ({str(error).splitlines()[0]}). "
                "Check that it is running, and REASONER_NEO4J_URI."
            )
        if isinstance(error, AuthError):
            return InputError(
                f"{where} refused the user or password. "
                "Check REASONER_NEO4J_USER and REASONER_NEO4J_PASSWORD."
            )
        code, said = error.code or "", (error.message or "").strip().rstrip(".")
        if "TransactionTimedOut" in code:
            return QueryTimeoutError(f"{where} timed out. `reasoner schema` lists missing indexes.")
        if _terminated(error):
            return QueryStoppedError(f"A query was terminated on {where}. Ask its administrator why.")
        if _out_of_memory(error):
            return QueryStoppedError(
                f"{where} has too little memory for a query: {said}. Raise its heap or that limit."
            )
        if code.endswith("DatabaseNotFound"):
            return InputError(f"{where}: {said}. Check REASONER_NEO4J_DATABASE.")
        if ".Security." in code or "ReadOnly" in code:
            return InputError(f"{where} does not allow this: {said}. Ask its owner for rights.")
        return (UnavailableError if _passing(error) else ReasonerError)(f"{where}: {said}.")


def _whole(result: Result, consume: Callable[[Iterable[Record]], T]) -> T:
    """A server that shuts down between two batches of rows reports success, but with no summary."""
    value = consume(result)
    summary = result.consume().metadata
    if not summary.keys() & {"type", "t_last"}:
        raise ServiceUnavailable("it stopped before the last row")
    if (seen := bookmarks.get()) is not None:
        seen.append(summary.get("bookmark"))
    return value


def _passing(error: Neo4jError | DriverError) -> bool:
    """Whether the same query may succeed in a moment."""
    return error.is_retryable() and not _out_of_memory(error)


def _terminated(error: Neo4jError | DriverError) -> bool:
    return str(getattr(error, "code", "")).endswith(("Transaction.Terminated", "LockClientStopped"))


def _out_of_memory(error: Neo4jError | DriverError) -> bool:
    return "Memory" in str(getattr(error, "code", ""))
