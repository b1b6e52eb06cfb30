"""Opening the SQL database, and the little that differs between SQLite and PostgreSQL."""

from collections.abc import Sequence
from contextlib import nullcontext
from importlib.resources import files
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from kgstore.errors import InputError, UnavailableError

MIGRATIONS = Path(str(files("kgstore.migrations")))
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
    _upgrade(engine)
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
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise InputError("A PostgreSQL registry needs: pip install 'kg-reasoner[postgres]'") from None

    @sa.event.listens_for(engine, "connect")
    def free_the_locks_of_frozen_clients(connection: Any, _: Any) -> None:
        connection.execute("SET idle_in_transaction_session_timeout = '60s'")
        connection.commit()

    return engine


def _translate(context: sa.engine.ExceptionContext) -> Exception | None:
    error = context.sqlalchemy_exception
    # A bare DatabaseError is how SQLite reports a damaged file.
    broken = isinstance(error, sa.exc.OperationalError) or type(error) is sa.exc.DatabaseError
    if context.is_pre_ping or not context.engine or not (broken or context.is_disconnect):
        return None
    reason = str(context.original_exception).partition("\n")[0]
    return UnavailableError(
        f"Cannot use the registry at {context.engine.url.set(query={})}: {reason}. "
        "Check the database and REASONER_REGISTRY_URL."
    )


def _upgrade(engine: sa.Engine) -> None:
    head = max(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
    revision = _revision(engine)
    if revision == head:  # the usual case, which spares every command the import of Alembic
        return
    if revision > head:
        raise InputError(f"A newer kg-reasoner wrote this registry (revision {revision}). Upgrade this one.")
    from alembic import command, config

    sqlite = engine.dialect.name == "sqlite"
    # SQLite refuses a second switch to WAL rather than wait for the first, hence the file lock.
    lock = FileLock(f"{engine.url.database}.lock", mode=0o600) if sqlite else nullcontext()
    with lock, engine.begin() as connection:
        if sqlite:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver opens no transaction for DDL
        else:
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('kg-reasoner'))")
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(settings, "head")


def _revision(engine: sa.Engine) -> str:
    with engine.connect() as connection:
        if not sa.inspect(connection).has_table("alembic_version"):
            return ""
        return connection.scalar(sa.text("SELECT version_num FROM alembic_version")) or ""
