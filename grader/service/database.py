"""Connections and transactions, which behave alike on SQLite and PostgreSQL.

Writers take turns, across every process and machine, so what a transaction has read still holds
when it writes. Readers never wait, and each sees the database as it was at one moment.
"""

import fcntl
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import alembic.command
import alembic.config
import alembic.util
from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DatabaseError, InternalError, OperationalError
from sqlalchemy.orm import Session

from grader.errors import SetupError, UsageError
from grader.service.config import Config
from grader.service.errors import DiskFull
from grader.service.tables import Table

# A quota shows as the second or the third.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
_NO_ROOM_IN_POSTGRES = "53100"

# Without these, a connection to a machine that has vanished hangs for hours.
_POSTGRES_DEFAULTS = {
    "connect_timeout": "10",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "tcp_user_timeout": "30000",
    "client_encoding": "utf8",
}
# A writer that freezes or vanishes loses its turn, so it cannot hold up the others for long.
_TAKE_TURN = (
    "SELECT set_config('idle_in_transaction_session_timeout', '20s', true),"
    " pg_advisory_xact_lock(hashtext('grader'))"
)


class Database:
    def __init__(self, url: URL) -> None:
        self.shared = url.get_backend_name() == "postgresql"
        # hide_parameters keeps students' files and tokens out of error logs.
        self.engine = create_engine(
            url, pool_size=10, max_overflow=-1, hide_parameters=True, pool_pre_ping=self.shared
        )
        self._writer = self.engine.execution_options(writes=True)
        # SQLite's own waiting is a sleep and retry, and PostgreSQL's takes up a connection.
        self._turn_to_write = threading.Lock()
        if self.shared:
            event.listen(self.engine, "begin", _begin_postgres)
            event.listen(self.engine, "before_cursor_execute", _without_nul, retval=True)
            event.listen(self.engine, "handle_error", _as_outage)
        else:
            event.listen(self.engine, "connect", _configure_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)

    def __str__(self) -> str:
        """Where it is, without the password."""
        url = self.engine.url
        host = url.host or url.query.get("host", "this machine")
        return f"the database {url.database} on {host}" if self.shared else str(url.database)

    @classmethod
    def of(cls, config: Config) -> "Database":
        if not config.database:
            return cls.in_file(config.database_file)
        try:
            return cls(_postgres_url(config.database.get_secret_value()))._migrated()
        except ImportError as error:
            raise SetupError(
                f"PostgreSQL needs the postgres extra ({error}). In grader's folder, run: "
                "pip install '.[postgres]'"
            ) from None

    @classmethod
    def in_file(cls, path: Path) -> "Database":
        if not path.exists():
            make_private_folder(path.parent)
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        return cls(URL.create("sqlite", database=str(path.absolute())))._migrated()

    def _migrated(self) -> "Database":
        try:
            with self._writer.begin() as connection:
                alembic.command.upgrade(alembic_config(connection), "head")
                if self.shared:
                    from grader.service import jobs

                    if connection.exec_driver_sql("SHOW server_encoding").scalar() != "UTF8":
                        raise SetupError(f"Create {self} again, with the encoding UTF8.")
                    jobs.create_tables(connection)
        except alembic.util.CommandError as error:
            raise SetupError(f"The data is from a newer grader than this: {error}") from None
        except DatabaseError as error:
            raise SetupError(f"Cannot open {self}: {error.orig}") from None
        return self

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
            if (
                getattr(error.orig, "sqlite_errorcode", None) in _NO_ROOM
                or getattr(error.orig, "sqlstate", None) == _NO_ROOM_IN_POSTGRES
            ):
                raise DiskFull from error
            raise

    def close(self) -> None:
        self.engine.dispose()


def is_shared(session: Session) -> bool:
    return session.get_bind().dialect.name == "postgresql"


def add_once(session: Session, row: Table) -> None:
    """Adds a row unless its key is taken."""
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


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """Held by whoever may take uploads into a data folder, or needs to know that nobody does."""
    make_private_folder(folder)
    with (folder / "serve.lock").open("a") as lock:
        try:
            # Unlike flock, this is not inherited, so no child of a killed service can keep it.
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise SetupError(f"A grader serve is already using {folder}.") from None
        yield


def _postgres_url(text: str) -> URL:
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        url = URL.create("unreadable")
    # An @ in the password would put the rest of it in the host's name, and so in messages.
    if url.get_backend_name() not in ("postgresql", "postgres") or "@" in (url.host or ""):
        raise UsageError(
            "The database must be named as postgresql://USER:PASSWORD@HOST/NAME, with any @ in "
            "the password written %40. For SQLite, name a folder with --data instead."
        )
    return url.set(drivername="postgresql+psycopg", query={**_POSTGRES_DEFAULTS, **url.query})


def _begin_postgres(connection: Connection) -> None:
    # A writer must see what was committed while it waited for its turn.
    writes = connection.get_execution_options().get("writes")
    level = "READ COMMITTED" if writes else "REPEATABLE READ READ ONLY"
    connection.exec_driver_sql(f"SET TRANSACTION ISOLATION LEVEL {level}")
    if writes:
        connection.exec_driver_sql(_TAKE_TURN)


def _as_outage(context: ExceptionContext) -> OperationalError | None:
    """However a connection is lost, it is worth another try, and is no fault of the work."""
    if context.is_disconnect and isinstance(context.sqlalchemy_exception, InternalError):
        return OperationalError(None, None, context.original_exception)
    return None


def _without_nul(*call: Any) -> tuple[str, Any]:
    """PostgreSQL refuses a whole statement if any of its text holds a NUL."""

    def clean(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: clean(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return [clean(each) for each in value]
        return value.replace("\0", "\ufffd") if isinstance(value, str) else value

    statement, parameters = call[2:4]
    return statement, clean(parameters)


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The driver would begin a transaction only at its first write, after the reads that decide it.
    connection.isolation_level = None
    for pragma in ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
