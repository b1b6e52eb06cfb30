"""One home and what it opens: the configuration, Neo4j, the registry and the current model."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar

from kgstore.errors import InputError, UnavailableError
from kgstore.local.server import LocalServer
from kgstore.schema import Schema
from reasoner import served
from reasoner.config import Config
from reasoner.process import release_threads_before_forks
from reasoner.settings import Settings
from reasoner.stored_models import model_schema

if TYPE_CHECKING:
    from neo4j import Driver

    from kgstore.neo4j.connection import Database
    from kgstore.neo4j.live import LiveGraph
    from kgstore.registry import Registry
    from reasoner.catalog import Catalog
    from reasoner.model import Model

T = TypeVar("T")


class Workspace:
    """Each part is imported and opened on first use, once, whichever thread asks."""

    def __init__(self, settings: Settings, driver: Driver | None = None) -> None:
        release_threads_before_forks()
        self.settings = settings
        self.private = driver is None and settings.neo4j_uri is None
        self._driver = driver
        self._server = LocalServer(settings.home / "neo4j")
        self._config_file = settings.config or settings.home / "reasoner.toml"
        self._config: tuple[object, Config] | None = None  # with the state of the file that it came from
        self._catalog: tuple[object, Catalog] | None = None  # with the settings that it was made by
        self._parts: dict[str, Any] = {}
        self._model: tuple[str, Model] | None = None
        self._lock = RLock()

    @property
    def config(self) -> Config:
        """As the file has it now, so that an exclusion holds at once in a process that runs for long."""
        path, stamp = self._config_file, None
        with suppress(OSError):
            stat = path.stat()
            stamp = (stat.st_mtime_ns, stat.st_size, stat.st_ino) if stat.st_size else None
        known = self._config
        # A file that is being saved is gone or empty for a moment, which must not lift its exclusions.
        if known is None or stamp not in (None, known[0]):
            config = Config.read(path) if self.settings.config or stamp else Config()
            self._config = known = stamp, config
        return known[1]

    @property
    def server(self) -> LocalServer:
        """The private server, which is used when no other is given."""
        if self.private:
            served.check_private(self)
        return self._server

    @property
    def has_private_store(self) -> bool:
        return self._server.store.exists()

    @property
    def database(self) -> Database:
        return self._once("database", self._open_database)

    @property
    def registry(self) -> Registry:
        return self._once("registry", self._open_registry)

    @property
    def catalog(self) -> Catalog:
        from reasoner.catalog import Catalog

        config = self.config
        basis = config.graph, config.completion.rules
        if (known := self._catalog) is None or known[0] != basis:
            with self._lock:
                if (known := self._catalog) is None or known[0] != basis:
                    home, rules = self.settings.home, config.completion.rules
                    catalog = Catalog(self.database, config.graph, home, rules, partial(model_schema, self))
                    self._catalog = known = basis, catalog
        return known[1]

    def discover(self) -> Schema:
        """How the database is read now."""
        return self.catalog.schema()

    def graph(self, schema: Schema | dict[str, Any]) -> LiveGraph:
        return self.catalog.graph(schema)

    def model(self) -> tuple[str, Model]:
        """The current model and its id. Every call checks which one is current."""
        from reasoner.model import Model

        id_ = self.registry.models.current()
        if id_ is None:
            raise InputError(f"There is no model in {self.settings.home} yet. Run `reasoner train` first.")
        with self._lock:
            if self._model is None or self._model[0] != id_:
                self._model = id_, Model.open(self.settings.models / id_)
            return self._model

    def switch_database(self) -> served.Served:
        """From now on, serve the database that the settings name. Questions, verdicts and models stay."""
        with closing(self._connect()) as database:
            served.record(self, now := served.Served.of(database))
        return now

    def stop_server(self) -> bool:
        """Stop the private server. Returns whether it was running."""
        return self._server.stop()

    def close(self) -> None:
        """Close the connections. The private server keeps running for the next command."""
        with self._lock:
            self._catalog = None
            for name in ("database", "registry"):
                if name in self._parts:
                    self._parts.pop(name).close()

    def _once(self, name: str, make: Callable[[], T]) -> T:
        if name not in self._parts:
            with self._lock:
                if name not in self._parts:
                    self._parts[name] = make()
        return self._parts[name]

    def _open_database(self) -> Database:
        if self.private:
            served.check_private(self)
        database = self._connect()
        try:
            served.admit(self, database)
        except BaseException:
            database.close()
            raise
        return database

    def _connect(self) -> Database:
        from kgstore.neo4j.connection import Database

        given = self.settings
        if self._driver is not None:
            return Database(self._driver, given.neo4j_database)
        if given.neo4j_uri:
            return Database.connect(
                given.neo4j_uri, given.neo4j_user, given.neo4j_password, given.neo4j_database
            )
        self._make_home()
        return Database.local(self._server)

    def _open_registry(self) -> Registry:
        from kgstore.registry import Registry

        self._make_home()
        return Registry(self.settings.registry_url, self.settings.lease_seconds)

    def _make_home(self) -> None:
        try:
            self.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds graph data
        except OSError as error:
            raise UnavailableError(
                f"Cannot create {self.settings.home}: {error.strerror}. Set REASONER_HOME to another folder."
            ) from None
