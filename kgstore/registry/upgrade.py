"""Bringing the registry's tables up to date, in a database that other applications may use too."""

from contextlib import nullcontext
from importlib.resources import files
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from kgstore.errors import InputError

MIGRATIONS = Path(str(files("kgstore.migrations")))
VERSION_TABLE = "reasoner_version"  # Alembic's default name is every application's
SHARED_VERSION_TABLE = "alembic_version"


def upgrade(engine: sa.Engine) -> None:
    head = max(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
    with engine.connect() as connection:
        revision = _revision(connection, VERSION_TABLE)
    if revision == head:  # the usual case, which spares every command the import of Alembic
        return
    if revision > head:
        raise InputError(f"A newer kg-reasoner wrote this registry (revision {revision}). Upgrade this one.")
    try:
        _migrate(engine)
    except sa.exc.ProgrammingError as error:
        reason = str(error.orig).partition("\n")[0]
        raise InputError(
            f"Cannot create the registry's tables in {engine.url.set(query={})}: {reason}. Nothing was "
            "changed. Set REASONER_REGISTRY_URL to a database of its own, in which it may create tables."
        ) from None


def _migrate(engine: sa.Engine) -> None:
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
        settings = config.Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        if not _revision(connection, VERSION_TABLE) and (earlier := _leave_shared_table(connection)):
            command.stamp(settings, earlier)
        command.upgrade(settings, "head")


def _leave_shared_table(connection: sa.Connection) -> str | None:
    """The revision of a registry from 0.1.0, which recorded it in Alembic's default table.

    Another application may have written there since, so the registry's own tables tell the revision.
    """
    tables = sa.inspect(connection)
    columns = tables.get_columns("registry") if tables.has_table("registry") else []
    if [column["name"] for column in columns] != ["owner", "model"]:
        return None
    revision = "0002" if tables.has_table("verdicts") else "0001"
    if _revision(connection, SHARED_VERSION_TABLE) == revision:
        sa.Table(SHARED_VERSION_TABLE, sa.MetaData()).drop(connection)
    return revision


def _revision(connection: sa.Connection, table: str) -> str:
    """Several revisions, which only another application has, are joined."""
    if not sa.inspect(connection).has_table(table):
        return ""
    return " ".join(connection.scalars(sa.select(sa.column("version_num")).select_from(sa.table(table))))
