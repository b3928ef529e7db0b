"""Copies of the database, which holds everything. A backup is always a SQLite file."""

import hashlib
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import func, inspect, select
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from grader.errors import GraderError, UsageError
from grader.service.config import Config
from grader.service.database import Database, is_shared, lock_folder, make_private_folder
from grader.service.tables import Fact, Submission, Table, User

# Few, since a row can hold an upload of 50 MB.
_ROWS_AT_ONCE = 8


def back_up(config: Config, target: Path) -> int:
    """Safe while the service runs. Returns the number of submissions copied."""
    config.require_data()
    if target.exists():
        raise UsageError(f"{target} exists already. Name a new file.")
    if not config.database:
        return _copy(config.database_file, target)
    with closing(Database.of(config)) as live, _scratch(target.parent) as rows:
        with live.read() as session:
            if not _is_in_use(session):
                raise UsageError(f"There is no service's data in {live}.")
        with closing(Database.in_file(rows)) as copy:
            _transfer(live, copy)
        return _copy(rows, target)


def restore(config: Config, source: Path) -> int:
    if not source.is_file():
        raise UsageError(f"{source} is not a file.")
    if config.database:
        # The copy is checked, and brought up to this version's tables.
        with closing(Database.of(config)) as target, _scratch(None) as rows:
            submissions = _copy(source, rows)
            with closing(Database.in_file(rows)) as copy:
                _transfer(copy, target)
        return submissions
    # A write-ahead log left by another database would be replayed into this one.
    if any(config.data.glob(f"{config.database_file.name}*")):
        raise UsageError(f"{config.data} holds a course's data already. Restore to a new folder.")
    make_private_folder(config.data)
    return _copy(source, config.database_file)


def move(config: Config) -> int:
    """It refuses while the service runs, since uploads made meanwhile would be left behind."""
    if not config.database:
        raise UsageError("Name the PostgreSQL database to move to, with --database.")
    config.model_copy(update={"database": None}).require_data()
    with lock_folder(config.data):
        return restore(config, config.database_file)


def _transfer(source: Database, target: Database) -> None:
    """Every table as it was at one moment, in one transaction. Workers make the jobs anew."""
    try:
        with source.read() as old, target.write() as new:
            if _is_in_use(new):
                raise UsageError(f"There is a course's data in {target} already. Use an empty one.")
            names = set(inspect((new if source.shared else old).connection()).get_table_names())
            if unknown := names - {*Table.metadata.tables, "alembic_version"}:
                raise GraderError(f"These tables would be left behind: {', '.join(unknown)}.")
            # A worker that has started already has left some.
            new.query(Fact).delete()
            for table in Table.metadata.sorted_tables:
                rows = table.select().order_by(*table.primary_key)
                found = old.execute(rows, execution_options={"yield_per": _ROWS_AT_ONCE})
                for some in found.mappings().partitions():
                    new.execute(table.insert(), [dict(row) for row in some])
                if is_shared(new) and (counter := table.autoincrement_column) is not None:
                    sequence = func.pg_get_serial_sequence(table.name, counter.name)
                    new.execute(select(func.setval(sequence, func.max(counter))))
    except DatabaseError as error:
        raise GraderError(f"Nothing was copied from {source} to {target}: {error.orig}") from None


def _is_in_use(session: Session) -> bool:
    return any(
        session.scalar(select(func.count()).select_from(kind)) for kind in (User, Submission)
    )


@contextmanager
def _scratch(folder: Path | None) -> Iterator[Path]:
    """A name for a file that nobody else can read, and that will be deleted."""
    if folder and not folder.is_dir():
        raise UsageError(f"There is no folder {folder}.")
    with tempfile.TemporaryDirectory(dir=folder, prefix=".partial-") as scratch:
        yield Path(scratch, "copy")


def _copy(source: Path, target: Path) -> int:
    """The target appears whole and checked, or not at all."""
    with _scratch(target.parent) as partial:
        partial.touch(0o600)
        try:
            with (
                closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as live,
                closing(sqlite3.connect(partial)) as copy,
            ):
                live.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")
                submissions = _check(copy)
        except sqlite3.Error as error:
            raise GraderError(
                f"{source} could not be copied as a grader's data: {error}."
            ) from None
        _sync(partial)
        partial.rename(target)
    _sync(target.parent)
    return submissions


def _check(copy: sqlite3.Connection) -> int:
    if (verdict := copy.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(verdict)
    for sha256, data in copy.execute("SELECT sha256, data FROM blobs"):
        if hashlib.sha256(data).hexdigest() != sha256:
            raise sqlite3.DatabaseError(f"the upload with hash {sha256} is damaged")
    return copy.execute("SELECT count(*) FROM submissions").fetchone()[0]


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
