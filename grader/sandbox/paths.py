"""Which paths a sandbox may read: system libraries and its Python, but never the grader."""

import os
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

_PROGRAMS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share")
_SYSTEM_FILES = (
    "/etc/R",
    "/etc/alternatives",
    "/etc/fonts",
    "/etc/group",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/matplotlibrc",
    "/etc/mime.types",
    "/etc/nsswitch.conf",
    "/etc/os-release",
    "/etc/passwd",
    "/etc/timezone",
    "/var/cache/fontconfig",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    # Not all of /proc: it shows every process's command line.
    "/proc/cpuinfo",
    "/proc/loadavg",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/uptime",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup/cpu.max",
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
    "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
)


def readable_paths(
    prefixes: Iterable[str] = (), libraries: Iterable[str] = ()
) -> list[tuple[str, str]]:
    """Landlock's rules for this interpreter. sys.path is no guide: it can hold a course."""
    packages = [
        *site.getsitepackages(),
        *[site.getusersitepackages()] * bool(site.ENABLE_USER_SITE),
    ]
    prefixes = ("/", "/usr", "/usr/local", sys.base_prefix, sys.prefix, *prefixes)
    roots = {
        Path(path).resolve()
        for path in (
            *(os.path.join(prefix, part) for prefix in prefixes for part in _PROGRAMS),
            os.path.join(sys.prefix, "pyvenv.cfg"),
            *packages,
            *libraries,
            *_SYSTEM_FILES,
        )
    }
    # The wheel carries the bundled course, and any Python on this machine may have it installed.
    copies = ("python3*/*-packages/grader", "python3*/*-packages/grader-*")
    hidden = {Path(__file__).resolve().parents[1]}
    hidden |= {
        copy for root in roots if "lib" in root.name for c in copies for copy in root.glob(c)
    }
    rules = {(str(path), "read") for root in roots for path in _around(root, hidden)}
    # Importing lists a folder, so one that holds something hidden must still be listed.
    rules |= {(folder, "list") for folder in packages if os.path.isdir(folder)}
    rules |= {(os.path.dirname(os.__file__), "list")}
    return [*sorted(rules), ("/dev/null", "write")]


def _around(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Landlock has no rule that denies, so this allows the siblings of what is hidden."""
    if path in hidden or path.is_symlink():
        return
    inside = {secret for secret in hidden if path in secret.parents}
    if not inside:
        yield path
        return
    for child in path.iterdir():
        yield from _around(child, inside)


def exposed(path: Path, rules: list[tuple[str, str]]) -> str | None:
    """The readable folder that holds this path, if there is one."""
    real = path.resolve()
    readable = {folder for folder, access in rules if access == "read"}
    return next((str(folder) for folder in (real, *real.parents) if str(folder) in readable), None)
