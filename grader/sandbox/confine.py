"""Turns a fork of the warm server into a sandbox. Nothing here can be undone afterwards."""

import ctypes
import os
import resource
import struct
from pathlib import Path
from typing import Any

from grader.sandbox import landlock, libc

MAX_THREADS = 512
_CHOWN, _DAC_OVERRIDE, _DAC_READ_SEARCH, _KILL, _SETGID, _SETUID, _SETPCAP = 0, 1, 2, 5, 6, 7, 8
_SECBIT_NO_SETUID_FIXUP, _AMBIENT_RAISE = 4, 2
_FILTER_MODE, _NEW_LISTENER = 1, 8


def _capabilities() -> set[int]:
    data = ctypes.create_string_buffer(24)
    libc.call("capget", _capability_header(), data)
    effective = struct.unpack("6I", data.raw)[0]
    return {bit for bit in range(32) if effective >> bit & 1}


def _capability_header() -> Any:
    return ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0))


def spare_users() -> tuple[int, int] | None:
    """The first and the number of the user ids that sandboxes may take, if this process may."""
    needed = {_CHOWN, _DAC_OVERRIDE, _KILL, _SETGID, _SETUID, _SETPCAP}
    if os.geteuid() != 0 or not needed <= _capabilities():
        return None
    first, _, count = map(int, Path("/proc/self/uid_map").read_text().split()[-3:])
    if first + count > 2**31:
        return 2**31 - 2**23, 2**22
    # A rootless container has only 65,536 ids.
    return (20_000, 40_000) if first <= 20_000 and first + count >= 60_000 else None


def confine(policy: dict[str, Any], limits: dict[str, Any], box: str, user: int | None) -> int:
    """Returns the descriptor on which to vet its signals, or -1 where Landlock does that."""
    Path("/proc/self/oom_score_adj").write_text("1000")
    _limit_resources(limits, user)
    _drop_privileges(user)
    libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
    landlock.restrict([*policy["paths"], (box, "write"), ("/proc/self", "read")], policy["abi"])
    vetted = policy["abi"] < landlock.SIGNALS
    listener = _load_filter(policy, "vetoes", _NEW_LISTENER if vetted else 0)
    _load_filter(policy, "allowed", 0)
    return listener if vetted else -1


def _limit_resources(limits: dict[str, Any], user: int | None) -> None:
    """Backstops for each process. The supervisor enforces the limits on their sum."""
    data_pages = int(Path("/proc/self/statm").read_text().split()[5])
    tasks = limits["processes"] + 2 * MAX_THREADS
    if user is None:
        # This limit counts all of the user's tasks, in and out of sandboxes.
        tasks = 4 * tasks + int(Path("/proc/loadavg").read_text().split()[3].split("/")[1])
    for name, value in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_DATA, data_pages * resource.getpagesize() + (limits["memory_mb"] << 20)),
        (resource.RLIMIT_FSIZE, limits["disk_mb"] + 1 << 20),
        (resource.RLIMIT_NOFILE, 1024),
        (resource.RLIMIT_NPROC, tasks),
    ):
        ceiling = resource.getrlimit(name)[1]
        value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
        resource.setrlimit(name, (value, value))


def _drop_privileges(user: int | None) -> None:
    kept = None
    if user is not None:
        # Python may live under /root. Landlock still decides what can be opened.
        kept = _DAC_READ_SEARCH if _DAC_READ_SEARCH in _capabilities() else _DAC_OVERRIDE
        libc.prctl(libc.PR_SET_SECUREBITS, _SECBIT_NO_SETUID_FIXUP)
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
    mask = 0 if kept is None else 1 << kept
    libc.call("capset", _capability_header(), struct.pack("6I", mask, mask, mask, 0, 0, 0))
    if kept is not None:
        libc.prctl(libc.PR_CAP_AMBIENT, _AMBIENT_RAISE, kept)
    libc.prctl(libc.PR_SET_DUMPABLE, 1)


def _load_filter(policy: dict[str, Any], name: str, flags: int) -> int:
    program = bytes.fromhex(policy[name])
    buffer = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(buffer))
    return libc.call("syscall", policy["seccomp"], _FILTER_MODE, flags, header)
