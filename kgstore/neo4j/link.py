"""The driver behind a `Database`. It is replaced in a forked process, and when the private server moves."""

import ctypes
import os
from collections.abc import Callable
from threading import Lock
from weakref import WeakSet

from neo4j import Driver, GraphDatabase
from neo4j.exceptions import ConfigurationError

from kgstore.errors import InputError

CONNECT_SECONDS = 10


class Link:
    """`uri` is None for a driver that the caller brought, which stays the caller's to close."""

    def __init__(self, driver: Driver, uri: str | None, reopen: Callable[[str], Driver]) -> None:
        self.uri, self._driver, self._reopen = uri, driver, reopen
        self._process, self._lock = os.getpid(), Lock()
        _links.add(self)

    @classmethod
    def to(cls, uri: str, user: str, password: str | None) -> "Link":
        return cls(_open(uri, user, password), uri, lambda uri: _open(uri, user, password))

    @classmethod
    def borrowing(cls, driver: Driver) -> "Link":
        return cls(driver, None, _refuse_after_fork)

    @property
    def driver(self) -> Driver:
        """Processes that shared a socket would get each other's rows."""
        if self._process != os.getpid():
            self._disown()
            self._driver, self._process = self._reopen(self.uri or ""), os.getpid()
        return self._driver

    def move(self, uri: str) -> None:
        with self._lock:
            if uri != self.uri:
                self.close()
                self._driver, self.uri, self._process = self._reopen(uri), uri, os.getpid()

    def close(self) -> None:
        if self.uri and self._process == os.getpid():
            self._driver.close()

    def _disown(self) -> None:
        """Keep the parent's driver from being collected, even at exit, as it would then hang up for both."""
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._driver))
        self._lock = Lock()


def _open(uri: str, user: str, password: str | None) -> Driver:
    try:
        auth = None if password is None else (user, password)
        return GraphDatabase.driver(
            uri, auth=auth, user_agent="kg-reasoner", connection_timeout=CONNECT_SECONDS
        )
    except (ConfigurationError, ValueError):
        # The text is not repeated, since it may hold a password.
        raise InputError(
            "REASONER_NEO4J_URI must look like neo4j://host:7687 or bolt+s://host, with no user or password."
        ) from None


def _refuse_after_fork(_: str) -> Driver:
    raise InputError(
        "This Neo4j driver was in use before the process forked, so other processes share its sockets. "
        "Make the driver and the Reasoner in each process, or give neo4j_uri in place of a driver."
    )


def _disown_all() -> None:
    for link in _links:
        link._disown()


_links: WeakSet[Link] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
