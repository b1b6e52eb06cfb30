"""One home and what it opens: the configuration, Neo4j, the registry and the current model."""

from __future__ import annotations

from collections.abc import Callable
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar

from kgstore.errors import InputError, UnavailableError
from kgstore.local.server import LocalServer
from kgstore.schema import Schema
from reasoner.config import Config
from reasoner.settings import Settings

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
        self.settings = settings
        self.server = LocalServer(settings.home / "neo4j")  # used when no other server is given
        self.private = driver is None and settings.neo4j_uri is None
        self._driver = driver
        self._parts: dict[str, Any] = {}
        self._model: tuple[str, Model] | None = None
        self._lock = RLock()

    @property
    def config(self) -> Config:
        return self._once("config", self._read_config)

    @property
    def database(self) -> Database:
        return self._once("database", self._connect)

    @property
    def registry(self) -> Registry:
        return self._once("registry", self._open_registry)

    @property
    def catalog(self) -> Catalog:
        return self._once("catalog", self._open_catalog)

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

    def close(self) -> None:
        """Close the connections. The private server keeps running for the next command."""
        with self._lock:
            self._parts.pop("catalog", None)
            for name in ("database", "registry"):
                if name in self._parts:
                    self._parts.pop(name).close()

    def _once(self, name: str, make: Callable[[], T]) -> T:
        if name not in self._parts:
            with self._lock:
                if name not in self._parts:
                    self._parts[name] = make()
        return self._parts[name]

    def _read_config(self) -> Config:
        path = self.settings.config or self.settings.home / "reasoner.toml"
        return Config.read(path) if self.settings.config or path.exists() else Config()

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
        return Database.local(self.server)

    def _open_catalog(self) -> Catalog:
        from reasoner.catalog import Catalog

        overrides = self.config.graph
        return Catalog(self.database, overrides, self.settings.home)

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
