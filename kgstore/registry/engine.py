"""Opening the SQL database, and the little that differs between SQLite and PostgreSQL."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from kgstore.errors import InputError, UnavailableError
from kgstore.registry.upgrade import upgrade

URL_FORMS = "Set REASONER_REGISTRY_URL to sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE."


class Now(FunctionElement[float]):
    """The database's clock, so that leases hold between machines whose own clocks differ."""

    type = sa.Double()
    inherit_cache = True


@compiles(Now)
def _now(element: Now, compiler: Any, **_: Any) -> str:
    if compiler.dialect.name == "sqlite":
        return "((julianday('now') - 2440587.5) * 86400)"
    return "CAST(EXTRACT(EPOCH FROM clock_timestamp()) AS DOUBLE PRECISION)"


def execute(engine: sa.Engine, statement: sa.Executable) -> Sequence[Any]:
    """The rows of one statement. It commits by itself, so a process that is paused keeps no lock."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        result = connection.execute(statement)
        return result.all() if result.returns_rows else []


def change(engine: sa.Engine, statement: sa.Executable) -> int:
    """As `execute`, but returns how many rows changed. `RETURNING` would need SQLite 3.35."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        return connection.execute(statement).rowcount


def insert_rows(
    connection: sa.Connection, table: sa.Table, names: Sequence[str], rows: list[tuple[Any, ...]]
) -> None:
    """In a third of the time of `table.insert()`. The driver gets the values as they are, so JSON is text."""
    quote = connection.dialect.identifier_preparer.quote
    mark = "?" if connection.dialect.name == "sqlite" else "%s"
    columns, marks = ", ".join(map(quote, names)), ", ".join([mark] * len(names))
    if rows:
        connection.exec_driver_sql(f"INSERT INTO {quote(table.name)} ({columns}) VALUES ({marks})", rows)


def prepared(engine: sa.Engine, statement: sa.Select[Any]) -> Callable[[], Sequence[Any]]:
    """What reads the one row of a statement with no parameters, in a fifth of the time of `execute`."""
    text = str(statement.compile(engine))

    def read() -> Sequence[Any]:
        with suppress(engine.dialect.loaded_dbapi.Error), closing(engine.raw_connection()) as connection:
            (cursor := connection.cursor()).execute(text)
            return cursor.fetchall()[0]
        return execute(engine, statement)[0]  # which explains the error

    return read


def open_engine(text: str) -> sa.Engine:
    """An engine on a database whose tables are up to date."""
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(f"The registry's URL is malformed. {URL_FORMS}") from None
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        engine = _sqlite(url)
    elif url.get_backend_name() in ("postgres", "postgresql"):
        engine = _postgresql(url)
    else:
        raise InputError(f"The registry must be an SQLite file or PostgreSQL. {URL_FORMS}")
    sa.event.listen(engine, "handle_error", _translate)
    sa.event.listen(engine, "checkout", _only_in_its_own_process, insert=True)
    _engines.add(engine)
    upgrade(engine)
    return engine


def _sqlite(url: sa.URL) -> sa.Engine:
    path = Path(str(url.database))
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():  # closing a descriptor of an open database would drop this process's locks
            path.touch(mode=0o600)  # SQLite gives its side files the same mode
    except OSError as error:
        raise UnavailableError(f"Cannot create the registry {path}: {error.strerror}. {URL_FORMS}") from None
    return sa.create_engine(url, connect_args={"timeout": 60}, hide_parameters=True)


def _postgresql(url: sa.URL) -> sa.Engine:
    if "@" in (url.host or ""):
        raise InputError("The registry's URL has more than one @. In a password, write it as %40.")
    try:
        engine = sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": 10},
            hide_parameters=True,
        )
    except ImportError:
        raise InputError("A PostgreSQL registry needs: pip install 'kg-reasoner[postgres]'") from None

    @sa.event.listens_for(engine, "connect")
    def free_the_locks_of_frozen_clients(connection: Any, _: Any) -> None:
        connection.execute("SET idle_in_transaction_session_timeout = '60s'")
        connection.commit()

    @sa.event.listens_for(engine, "checkout")
    def replace_if_broken(connection: Any, *_: Any) -> None:
        """`pool_pre_ping` would use the connection before the check of whose it is."""
        try:
            engine.dialect.do_ping(connection)
        except engine.dialect.loaded_dbapi.Error:
            raise sa.exc.DisconnectionError from None

    return engine


def _only_in_its_own_process(_: Any, record: Any, proxy: Any) -> None:
    """Drop a parent's connection unclosed. Servers such as uWSGI fork without calling Python's hooks."""
    if record.info.setdefault("process", os.getpid()) != os.getpid():
        record.dbapi_connection = proxy.dbapi_connection = None
        raise sa.exc.DisconnectionError


def _close_idle_connections() -> None:
    """SQLite in a child would count on the file locks of an inherited connection, which it does not hold."""
    for engine in _engines:
        engine.dispose()


_engines: WeakSet[sa.Engine] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_idle_connections)


def _translate(context: sa.engine.ExceptionContext) -> Exception | None:
    error = context.sqlalchemy_exception
    # A bare DatabaseError is how SQLite reports a damaged file.
    broken = isinstance(error, sa.exc.OperationalError) or type(error) is sa.exc.DatabaseError
    interrupted = not isinstance(context.original_exception, Exception)  # which counts as a disconnect
    if interrupted or not context.engine or not (broken or context.is_disconnect):
        return None
    reason = str(context.original_exception).partition("\n")[0]
    return UnavailableError(
        f"Cannot use the registry at {context.engine.url.set(query={})}: {reason}. "
        "Check the database and REASONER_REGISTRY_URL."
    )
