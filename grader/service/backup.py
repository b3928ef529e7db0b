"""A copy of the SQLite database, which holds everything, and the way back from one."""

import hashlib
import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from grader.errors import GraderError, UsageError
from grader.service.config import Config
from grader.service.database import make_private_folder


def back_up(config: Config, target: Path) -> int:
    """Safe while the service runs. Returns the number of submissions copied."""
    config.require_data()
    if target.exists():
        raise UsageError(f"{target} exists already. Name a new file.")
    return _copy(config.database_file, target)


def restore(config: Config, source: Path) -> int:
    if not source.is_file():
        raise UsageError(f"{source} is not a file.")
    # A write-ahead log left by another database would be replayed into this one.
    if any(config.data.glob(f"{config.database_file.name}*")):
        raise UsageError(f"{config.data} holds a course's data already. Restore to a new folder.")
    make_private_folder(config.data)
    return _copy(source, config.database_file)


def _copy(source: Path, target: Path) -> int:
    """The target appears whole and checked, or not at all."""
    if not target.parent.is_dir():
        raise UsageError(f"There is no folder {target.parent}.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
        partial = Path(scratch, "copy")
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
