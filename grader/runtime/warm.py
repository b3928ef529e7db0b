"""Starts and stops a warm server, from the grader's side."""

import json
import os
import shutil
import site
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import grader
from grader.agent.interpreter import INSTALL_R
from grader.errors import SetupError
from grader.model import Assignment
from grader.sandbox import folders
from grader.sandbox.paths import exposed
from grader.submission.source import statements

# The interpreter need not have this package installed, and its folder must stay off sys.path.
_BOOTSTRAP = """
import sys, types
if sys.version_info < (3, 10):
    sys.exit("It is Python %d.%d, and the grader needs 3.10 or later." % sys.version_info[:2])
sys.path[:] = filter(None, sys.path)
from importlib.util import find_spec
lacking = " ".join(name for name in ("ipykernel", "numpy") if not find_spec(name))
if lacking:
    sys.exit("It lacks what every kernel needs. Add it with: pip install " + lacking)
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
# R is asked where its packages are, as the person who installed them would ask it.
_FOR_R = ("HOME", "R_LIBS", "R_LIBS_SITE", "R_LIBS_USER")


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
        for statement in statements(cell.source, assignment.language)
        for module in statement.modules
    )
    foreign = {*given, "google", "__future__"}
    return [module for module in dict.fromkeys(modules) if module.partition(".")[0] not in foreign]


def _find_interpreter(assignment: Assignment) -> str:
    """Links are not followed: a virtual environment's python is one."""
    is_r = assignment.language == "r"
    wanted = assignment.interpreter or ("R" if is_r else sys.executable)
    if found := shutil.which(wanted.removesuffix("script") if is_r else wanted):
        return os.path.abspath(found)
    advice = INSTALL_R if is_r else "Correct `interpreter` in assignment.toml, or install it."
    raise SetupError(f"{assignment.name} runs on {wanted}, and there is no such program. {advice}")


def _environment(interpreter: str, root: str) -> dict[str, str]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **ONE_THREAD,
        "PATH": f"{os.path.dirname(interpreter)}:/usr/local/bin:/usr/bin:/bin",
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
        self._interpreter = _find_interpreter(assignment)
        self.root, lock = folders.make_root()
        self.control, theirs = socket.socketpair()
        self._hello, hello = os.pipe()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        settings = {
            "root": self.root,
            "control": theirs.fileno(),
            "hello": hello,
            "policy": policy,
            "language": assignment.language,
            "interpreter": self._interpreter,
            "r_environment": {name: os.environ[name] for name in _FOR_R if name in os.environ},
            "modules": _template_modules(assignment),
        }
        self._process: subprocess.Popen[bytes] | None = None
        python = self._interpreter if assignment.language == "python" else sys.executable
        try:
            self._process = subprocess.Popen(
                [python, "-c", _BOOTSTRAP, os.path.dirname(grader.__file__)],
                env=_environment(self._interpreter, self.root),
                cwd=self.root,
                stdin=subprocess.PIPE,
                stdout=self._log,
                stderr=self._log,
                pass_fds=(theirs.fileno(), hello, lock),
                process_group=0,
            )
        except OSError as error:
            self.close()
            raise self._unusable(error.strerror or "") from error
        finally:
            theirs.close()
            os.close(hello)
            os.close(lock)
        assert self._process.stdin
        with suppress(BrokenPipeError), self._process.stdin as pipe:
            pipe.write(json.dumps(settings).encode())

    def _unusable(self, reason: str) -> SetupError:
        start = f"{self._assignment.name} runs on {self._interpreter}, which did not start"
        return SetupError(f"{start}. {reason}".strip())

    @cached_property
    def _greeting(self) -> dict[str, Any]:
        with open(self._hello, "rb", closefd=False) as pipe:
            return json.loads(pipe.read() or "{}")

    @property
    def packages(self) -> dict[str, str]:
        return self._greeting["packages"]

    @property
    def alive(self) -> bool:
        return bool(self._process and self._process.poll() is None)

    def wait_until_ready(self, private: Iterable[Path]) -> None:
        if not self._greeting:
            self._log.seek(0)
            last_line = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise self._unusable(last_line)
        for module, reason in self._greeting["missing"].items():
            raise SetupError(
                f"{self._assignment.name} needs {module}, which cannot be imported here: {reason}"
                f" (in {self._interpreter})"
            )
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
        if self._process:
            self._process.wait()
        self._log.close()
        if os.path.exists(self.root):
            folders.remove(self.root)
