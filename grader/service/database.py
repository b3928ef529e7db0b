"""Connections and transactions. All that is particular to SQLite is here and in backup.py."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import Any

import alembic.command
import alembic.config
import alembic.util
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlalchemy.orm import Session

from grader.errors import SetupError
from grader.service.errors import DiskFull
from grader.service.tables import Table

# A quota shows as the second or the third.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)


class Database:
    def __init__(self, url: URL) -> None:
        # hide_parameters keeps students' files and tokens out of error logs.
        self.engine = create_engine(url, pool_size=10, max_overflow=-1, hide_parameters=True)
        self._writer = self.engine.execution_options(writes=True)
        self._turn_to_write: AbstractContextManager[Any] = nullcontext()
        if url.get_backend_name() == "sqlite":
            event.listen(self.engine, "connect", _configure_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
            # SQLite's own waiting is a sleep and retry, which is slow and unfair in a rush.
            self._turn_to_write = threading.Lock()

    @classmethod
    def in_file(cls, path: Path) -> "Database":
        if not path.exists():
            make_private_folder(path.parent)
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        database = cls(URL.create("sqlite", database=str(path.absolute())))
        try:
            database.migrate()
        except DatabaseError as error:
            raise SetupError(f"{path} cannot be opened: {error.orig}") from None
        return database

    def migrate(self) -> None:
        with self._writer.begin() as connection:
            try:
                alembic.command.upgrade(alembic_config(connection), "head")
            except alembic.util.CommandError as error:
                raise SetupError(f"The data is from a newer grader than this: {error}") from None

    def read(self) -> Session:
        return Session(self.engine)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, which is on the disk when the block ends."""
        try:
            with (
                self._turn_to_write,
                Session(self._writer, expire_on_commit=False) as session,
                session.begin(),
            ):
                yield session
        except OperationalError as error:
            if getattr(error.orig, "sqlite_errorcode", None) in _NO_ROOM:
                raise DiskFull from error
            raise

    def close(self) -> None:
        self.engine.dispose()


def add_once(session: Session, row: Table) -> None:
    """Adds a row unless its key is taken, even by a transaction that is still under way."""
    dialect = import_module(f"sqlalchemy.dialects.{session.get_bind().dialect.name}")
    values = {column.key: getattr(row, column.key) for column in row.__table__.columns}
    session.execute(dialect.insert(type(row)).values(values).on_conflict_do_nothing())


def alembic_config(connection: Connection) -> alembic.config.Config:
    config = alembic.config.Config(attributes={"connection": connection})
    config.set_main_option("script_location", "grader.service:migrations")
    return config


def make_private_folder(folder: Path) -> None:
    if not folder.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The folder is often inside the course's repository.
        (folder / ".gitignore").write_text("*\n")


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The driver would begin a transaction only at its first write, after the reads that decide it.
    connection.isolation_level = None
    for pragma in ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
