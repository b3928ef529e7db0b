"""R notebooks run in a child of the kernel's process, inside the same sandbox.

    marker ─ Jupyter's sockets ─ kernel (Python) ── FIFOs ── R, with IRkernel's executor
           ─ line ────────────── its snapshot ───── FIFOs ── R's snapshot
           ─ a test's socket ───      "       ───── FIFOs ── R's fork for that test

R can neither take a socket from another process nor fork safely once ZeroMQ has threads in it, so
Python keeps the sockets. Every pair of FIFOs carries the frames of grader.agent.channel, and those
of a test pass through unread. Only processes in the sandbox ever open a FIFO.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from grader.agent.channel import Channel
from grader.agent.interpreter import INSTALL_R, Unenforceable, Unusable
from grader.agent.outputs import Outputs
from grader.agent.progress import Progress
from grader.agent.r.fifos import Fifos
from grader.agent.servant import work_in_a_copy
from grader.agent.snapshot import take_snapshot

_OPTIONS = ("--no-echo", "--no-save", "--no-restore", "--no-init-file")
_HERE = Path(__file__).parent


class R:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.outputs = Outputs()
        self._command = [settings["interpreter"], *_OPTIONS]
        self._owners_environment = settings["r_environment"]
        # A sandbox cannot read this package.
        parts = ("wire.R", "names.R", "servant.R", "cells.R")
        self._program = "\n".join((_HERE / name).read_text() for name in parts)
        self._snapshots = 0
        self._bans: set[str] = set()

    def _survey(self, *names: str) -> dict[str, Any]:
        done = subprocess.run(
            [*self._command, "-f", _HERE / "survey.R", "--args", *names],
            env={**os.environ, **self._owners_environment},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        with suppress(ValueError):
            return json.loads(done.stdout.rpartition("\n")[2])
        reason = " ".join(done.stderr.replace("Execution halted", "").split())[-300:]
        raise Unusable(f"It cannot load IRkernel ({reason}). {INSTALL_R}")

    def load(self, modules: list[str]) -> dict[str, str]:
        found = self._survey(*modules)
        self.versions: dict[str, str] = found["versions"]
        self.prefixes: list[str] = found["prefixes"]
        self.libraries: list[str] = found["folders"]
        os.environ["R_LIBS"] = os.pathsep.join(found["libraries"])
        return dict(found["missing"])

    def forbid(self, ban: str) -> None:
        if ban not in self._bans and ("::" not in ban or self._survey(ban)["missing"]):
            raise Unenforceable(
                f"there is no module or function {ban} that can be banned. Name one function that"
                " is written in R and is not a primitive, as in stats::lm"
            )
        self._bans.add(ban)

    def start(self, request: dict[str, Any], progress: Progress) -> None:
        self._box, self._progress = request["box"], progress
        program = Path(self._box, "agent.R")
        program.write_text(f"local({{\n{self._program}\n}}, new.env(parent = baseenv()))\n")
        fifos = Fifos(f"{self._box}/cells")
        process = subprocess.Popen(
            [*self._command, "-f", program, "--args", fifos.path],
            # A student's own .Renviron must not decide how R starts.
            env={**os.environ, "R_ENVIRON_USER": os.devnull},
        )
        self._cells = _Cells(fifos, process, self.outputs, progress)
        self._cells.request("start", request["functions"], request["seed"])

    async def run_step(self, source: str, label: str, cell: str, go_on: bool) -> dict[str, Any]:
        self._progress.new_cell()
        self._progress.move_to(0)
        self._cells.errors = []
        finished = self._cells.request("cell", source, label, go_on)
        self._progress.move_to(0)
        return {"finished": finished, "errors": self._cells.errors, "value": None}

    def snapshot(self, line: socket.socket, door: socket.socket) -> dict[str, Any]:
        self._snapshots += 1
        fifos = Fifos(f"{self._box}/snapshot-{self._snapshots}")
        theirs, reused = self._cells.request("snapshot", fifos.path)
        ours = take_snapshot(line, door, partial(self._serve_test, Channel(fifos), os.getcwd()))
        fifos.close()
        return {"processes": [ours, theirs], "reused": reused}

    def _serve_test(self, snapshot: Channel, home: str, connection: socket.socket, _: Any) -> int:
        shutil.rmtree(f"{self._box}/test", ignore_errors=True)
        os.chdir(home)
        work_in_a_copy(self._box)
        fifos = Fifos(f"{self._box}/test/fork")
        with connection:
            snapshot.request("fork", fifos.path)
            fifos.pump(connection)
        fifos.close()
        # R does not tell how a fork ended. It cannot have quit, as that is only an error here.
        return -signal.SIGKILL


class _Cells(Channel):
    """While a cell runs, R reports each statement that it begins and each output."""

    connection: Fifos

    def __init__(
        self, fifos: Fifos, process: "subprocess.Popen[bytes]", outputs: Outputs, progress: Progress
    ) -> None:
        super().__init__(fifos)
        self.errors: list[dict[str, Any]] = []
        self._process, self._outputs, self._progress = process, outputs, progress

    def serve(self, operation: str, arguments: Any) -> None:
        match operation, arguments:
            case "line", [line]:
                self._progress.move_to(int(line))
            case "stream", [{"name": name, "text": text}]:
                self._outputs.write(name, text)
            case "display_data", [{"data": data}]:
                self._outputs.display(data)
            case "error", [name, text, where]:
                self.errors.append({"name": name, "text": text, "line": self._progress.line})
                lines = [*where, f"{name}: {text}"]
                self._outputs.error({"ename": name, "evalue": text, "traceback": lines})

    def describe(self, error: BaseException) -> str:
        return str(error)

    def rebuild(self, description: Any) -> BaseException:
        """R's own half has failed, so no later cell can be trusted to run."""
        os._exit(1)

    def transfer(self, action: Any, view: memoryview) -> int:
        # Something that R started may keep the FIFO open after R has gone.
        while not view.readonly and not self.connection.is_readable(0.1):
            if self._process.poll() is not None:
                self._end_as_r_did()
        return action(view) or self._end_as_r_did()

    def _end_as_r_did(self) -> int:
        """The supervisor watches this process, not R."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        ending = self._process.returncode or 0
        if ending < 0:
            with suppress(OSError):
                signal.signal(-ending, signal.SIG_DFL)
            os.kill(os.getpid(), -ending)
        os._exit(abs(ending))
