"""A stand-in for /proc/self in the kernel's forks.

Landlock's rules are fixed before those processes exist, and all of /proc would show every command
line on the machine. Yet scikit-learn looks up its libraries there, and psutil its memory. So where
a process is refused its own entry, it reads the warm server's, of which it is a copy.
"""

import builtins
import functools
import io
import os
from pathlib import Path
from typing import Any


def serve_inherited_entries() -> None:
    names = ("maps", "stat", "statm", "status")
    entries = {name: Path("/proc/self", name).read_bytes() for name in names}
    real_open = builtins.open

    @functools.wraps(real_open)
    def open_or_inherit(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        try:
            return real_open(file, mode, *arguments, **keywords)
        except PermissionError:
            folder, _, name = str(file).rpartition("/")
            if folder not in ("/proc/self", f"/proc/{os.getpid()}") or name not in entries:
                raise
            return io.BytesIO(entries[name]) if "b" in mode else io.StringIO(entries[name].decode())

    builtins.open = io.open = open_or_inherit
