"""Starts and stops a warm server, from the grader's side."""

import json
import os
import site
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import grader
from grader.errors import SetupError
from grader.model import Assignment
from grader.sandbox import folders
from grader.sandbox.paths import exposed
from grader.submission.source import statements

# The interpreter need not have this package installed, and its folder must stay off sys.path.
_BOOTSTRAP = """
import sys, types
sys.path[:] = filter(None, sys.path)
sys.modules["grader"] = types.ModuleType("grader")
sys.modules["grader"].__path__ = [sys.argv.pop()]
from grader.runtime.server import main
main()
"""
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS"), "1"
)
# These say how the interpreter and its numerical libraries must run on this machine.
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONPYCACHEPREFIX")


def sandbox_policy(abi: int | None = None) -> dict[str, Any]:
    """`abi` lowers Landlock's version, to run as on an older kernel."""
    from grader.sandbox import confine, landlock, syscalls

    ways_on = (
        "Grade in the container, or on Linux 5.13 or later. For a notebook of your own,"
        " grade-one --no-sandbox runs it unconfined."
    )
    available = landlock.abi_version() if sys.platform == "linux" else 0
    if not available:
        raise SetupError(f"This system has no Landlock to confine student code. {ways_on}")
    abi, users = min(abi or available, available), confine.spare_users()
    try:
        return {"abi": abi, "users": users, **syscalls.compile_filters(abi, users is not None)}
    except (ImportError, RuntimeError, OSError) as error:
        raise SetupError(f"libseccomp is needed to confine student code: {error}") from error


def _template_modules(assignment: Assignment) -> list[str]:
    given = {name.partition("/")[0].removesuffix(".py") for name in assignment.data_files}
    modules = (
        module
        for cells in assignment.notebooks.values()
        for cell in cells
        if cell.kind == "code"
        for statement in statements(cell.source)
        for module in statement.modules
    )
    foreign = {*given, "google", "__future__"}
    return [module for module in dict.fromkeys(modules) if module.partition(".")[0] not in foreign]


def _environment(python: str, root: str) -> dict[str, str]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **ONE_THREAD,
        "PATH": f"{os.path.dirname(python)}:/usr/local/bin:/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "HOME": root,
        "PYTHONHASHSEED": "0",
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLBACKEND": "agg",
        # Listing the fonts takes seconds, so the list is kept.
        "MPLCONFIGDIR": str(cache / "grader" / "matplotlib"),
        # joblib then uses threads. Its worker processes would spend the CPU limit on imports.
        "JOBLIB_MULTIPROCESSING": "0",
        # `!pip install` fails at once, without waiting for a network.
        "PIP_NO_INDEX": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }


class WarmServer:
    def __init__(self, assignment: Assignment, policy: dict[str, Any] | None) -> None:
        self._assignment = assignment
        self.root, lock = folders.make_root()
        self.control, theirs = socket.socketpair()
        self._hello, hello = os.pipe()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        python = sys.executable
        self._process = subprocess.Popen(
            [python, "-c", _BOOTSTRAP, os.path.dirname(grader.__file__)],
            env=_environment(python, self.root),
            cwd=self.root,
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=self._log,
            pass_fds=(theirs.fileno(), hello, lock),
            start_new_session=True,
        )
        settings = {
            "root": self.root,
            "control": theirs.fileno(),
            "hello": hello,
            "policy": policy,
            "modules": _template_modules(assignment),
        }
        theirs.close()
        os.close(hello)
        os.close(lock)
        assert self._process.stdin
        with self._process.stdin as pipe:
            pipe.write(json.dumps(settings).encode())

    @cached_property
    def _greeting(self) -> dict[str, Any]:
        with open(self._hello, "rb", closefd=False) as pipe:
            return json.loads(pipe.read() or "{}")

    @property
    def packages(self) -> dict[str, str]:
        return self._greeting["packages"]

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def wait_until_ready(self, private: Iterable[Path]) -> None:
        name = self._assignment.name
        if not self._greeting:
            self._log.seek(0)
            last_line = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise SetupError(f"The Python that runs {name} did not start: {last_line}")
        for module, reason in self._greeting["missing"].items():
            raise SetupError(f"{name} needs {module}, which cannot be imported here: {reason}")
        for path in (*private, Path(self.root)):
            if folder := exposed(path, self._greeting["paths"]):
                raise SetupError(
                    f"Student code could read {path}, because it lies in {folder}, which holds"
                    " programs and libraries. Move it elsewhere."
                )

    def close(self) -> None:
        """Call this after its markers have ended. It returns once nothing is left behind."""
        self.control.close()
        os.close(self._hello)
        self._process.wait()
        self._log.close()
        if os.path.exists(self.root):
            folders.remove(self.root)
