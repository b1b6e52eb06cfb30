"""One Neo4j database: reads and writes routed as such, each with a timeout, and errors in plain words."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from threading import Lock
from typing import Any, TypeVar

from neo4j import (
    READ_ACCESS,
    WRITE_ACCESS,
    Driver,
    GraphDatabase,
    ManagedTransaction,
    Query,
    Record,
    Session,
    unit_of_work,
)
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError

from kgstore.errors import InputError, ReasonerError, UnavailableError
from kgstore.local.server import LocalServer

T = TypeVar("T")

OLDEST = (5, 26)  # the first in which a relationship's type can be a parameter
READ_SECONDS = 60
WRITE_SECONDS = 600
SCAN_SECONDS = 3600  # for a query that reads the whole graph
RETRY_SECONDS = 60  # how long a query waits for a server that is restarting
METADATA = {"app": "kg-reasoner"}  # shown by SHOW TRANSACTIONS and in the query log


class QueryTimeoutError(UnavailableError):
    """The server ended a query at its time limit."""


class Database:
    """Safe to share between threads. A driver that the caller brought stays the caller's to close."""

    def __init__(self, driver: Driver, name: str | None = None, *, uri: str | None = None) -> None:
        self.driver, self.name = driver, name
        self.uri = uri  # None for the caller's driver
        self.server: LocalServer | None = None
        self._reviving = Lock()
        with self._translated():
            agent = driver.get_server_info().agent  # fails at once, where a query would retry
        if tuple(map(int, re.findall(r"\b\d+", agent)[:2])) < OLDEST:
            raise InputError(f"The server is {agent}. Upgrade it to Neo4j 5.26 or later.")

    @classmethod
    def connect(cls, uri: str, user: str, password: str | None, name: str | None = None) -> "Database":
        driver = _driver(uri, user, password)
        try:
            return cls(driver, name, uri=uri)
        except ReasonerError:
            driver.close()
            raise

    @classmethod
    def local(cls, server: LocalServer) -> "Database":
        """The private server's database. The server is started now, and again whenever it has died."""
        info = server.start()
        database = cls.connect(info.uri, info.user, info.password, "neo4j")
        database.server = server
        return database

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
        return self._run(READ_ACCESS, Query(query, METADATA, seconds), parameters, consume)

    def execute(self, query: str, /, **parameters: Any) -> list[Record]:
        """Write with one query that is safe to repeat.

        The server commits it unasked, so a client that stalls holds no lock.
        """
        return self._run(WRITE_ACCESS, Query(query, METADATA, WRITE_SECONDS), parameters, list)

    def write(self, work: Callable[[ManagedTransaction], T]) -> T:
        """Run `work` in one transaction. The driver runs it again only if it surely did not commit."""

        @unit_of_work(metadata=METADATA, timeout=WRITE_SECONDS)
        def labelled(transaction: ManagedTransaction) -> T:
            return work(transaction)

        self._revive()
        with self._translated(), self._session(WRITE_ACCESS) as session:
            return session.execute_write(labelled)

    def identity(self) -> str:
        """The id that Neo4j gave this database when it was created."""
        return self.read("CALL db.info() YIELD id RETURN id")[0]["id"]

    def close(self) -> None:
        if self.uri:
            self.driver.close()

    def _run(
        self, mode: str, query: Query, parameters: Mapping[str, Any], consume: Callable[[Iterable[Record]], T]
    ) -> T:
        """An auto-commit query, which is one round trip where a managed transaction is three."""
        deadline = time.monotonic() + RETRY_SECONDS
        with self._translated():
            while True:
                try:
                    with self._session(mode) as session:
                        return consume(session.run(query, dict(parameters)))
                except (Neo4jError, DriverError) as error:
                    if not _passing(error) or time.monotonic() > deadline:
                        raise
                self._revive()
                time.sleep(0.5)

    def _session(self, mode: str) -> Session:
        return self.driver.session(
            database=self.name,
            default_access_mode=mode,
            # So that a cluster reads our own writes.
            bookmark_manager=None if self.server else self.driver.execute_query_bookmark_manager,
            fetch_size=20_000,
            notifications_min_severity="OFF",
        )

    def _revive(self) -> None:
        if self.server:
            with self._reviving:
                info = self.server.start()
                if info.uri != self.uri:
                    self.driver.close()
                    self.driver, self.uri = _driver(info.uri, info.user, info.password), info.uri

    @contextmanager
    def _translated(self) -> Iterator[None]:
        where = f"Neo4j at {self.uri}" if self.uri else "Neo4j"
        try:
            yield
        except AuthError:
            raise InputError(
                f"{where} refused the user or password. "
                "Check REASONER_NEO4J_USER and REASONER_NEO4J_PASSWORD."
            ) from None
        except Neo4jError as error:
            code, said = error.code or "", (error.message or "").strip().rstrip(".")
            if "TransactionTimedOut" in code:
                raise QueryTimeoutError(
                    f"{where} timed out. `reasoner schema` lists missing indexes."
                ) from None
            if code.endswith("DatabaseNotFound"):
                raise InputError(f"{where}: {said}. Check REASONER_NEO4J_DATABASE.") from None
            if ".Security." in code or "ReadOnly" in code:
                raise InputError(f"{where} does not allow this: {said}. Ask its owner for rights.") from None
            raise (UnavailableError if _passing(error) else ReasonerError)(f"{where}: {said}.") from error
        except DriverError as error:
            raise UnavailableError(
                f"Cannot reach {where} ({str(error).splitlines()[0]}). "
                "Check that it is running, and REASONER_NEO4J_URI."
            ) from None


def _passing(error: Neo4jError | DriverError) -> bool:
    """Whether the same query may succeed in a moment. A server that shuts down terminates its queries."""
    return error.is_retryable() or str(getattr(error, "code", "")).endswith("Transaction.Terminated")


def _driver(uri: str, user: str, password: str | None) -> Driver:
    try:
        auth = None if password is None else (user, password)
        return GraphDatabase.driver(uri, auth=auth, user_agent="kg-reasoner", connection_timeout=10)
    except (ConfigurationError, ValueError):
        # The text is not repeated, since it may hold a password.
        raise InputError(
            "REASONER_NEO4J_URI must look like neo4j://host:7687 or bolt+s://host, with no user or password."
        ) from None
