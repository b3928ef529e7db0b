"""Landlock: which files a process, and all that it starts, may open."""

import os
import stat
import struct
from collections.abc import Iterable

from grader.sandbox import libc

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES = 1 << 6 | 1 << 11
_TRUNCATE = 1 << 14
_FOR_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
ACCESS = {
    "list": _READ_DIR,
    "read": _EXECUTE | _READ_FILE | _READ_DIR,
    "write": ~_MAKE_DEVICES,
}

# The first version of Landlock's ABI that covers each of these.
TRUNCATION, SIGNALS, UNIX_SOCKETS = 3, 6, 9
_RIGHTS_SINCE = {1: 13, 2: 14, TRUNCATION: 15, 5: 16, UNIX_SOCKETS: 17}


def abi_version() -> int:
    try:
        return libc.call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def restrict(rules: Iterable[tuple[str, str]], abi: int) -> None:
    """Allows each (path, access) and nothing else. A path that is not there is passed over."""
    handled = (1 << max(count for since, count in _RIGHTS_SINCE.items() if since <= abi)) - 1
    abstract_sockets_and_signals = 0b11 if abi >= SIGNALS else 0
    attributes = struct.pack("QQQ", handled, 0, abstract_sockets_and_signals)
    ruleset = libc.call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for path, access in rules:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            continue
        rights = ACCESS[access] & handled
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= _FOR_FILES
        libc.call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
        os.close(descriptor)
    libc.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
