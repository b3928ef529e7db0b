"""The folders in which sandboxes work, and removing them whatever a student left there."""

import fcntl
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

_PREFIX = "grader-boxes-"
# The address of a Unix socket, which lives two levels down, can take about 100 bytes.
_LONGEST_PARENT = 50


def make_root() -> tuple[str, int]:
    """A new folder for boxes, and a descriptor that marks it as in use while any copy is open."""
    parent = tempfile.gettempdir()
    parent = parent if len(os.fsencode(parent)) <= _LONGEST_PARENT else "/tmp"
    for old in Path(parent).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            _remove_if_abandoned(old)
    root = os.path.realpath(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    lock = os.open(root, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_SH)
    return root, lock


def _remove_if_abandoned(root: Path) -> None:
    """Only a power cut, or a kill of every process at once, leaves one behind."""
    lock = os.open(root, os.O_RDONLY | os.O_NOFOLLOW | os.O_DIRECTORY)
    try:
        status = os.fstat(lock)
        if status.st_uid == os.geteuid() and time.time() - status.st_mtime > 60:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            remove(str(root))
    finally:
        os.close(lock)


def remove(folder: str) -> None:
    """Call this only once the sandbox's processes are dead."""
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # These two cope with unreadable folders and any depth, and follow no link that they meet.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True, check=False)


def hand_over(folder: str, user: int) -> None:
    for parent, _, files in os.walk(folder):
        for path in (parent, *(os.path.join(parent, name) for name in files)):
            os.chown(path, user, user)
