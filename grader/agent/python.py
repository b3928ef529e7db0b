"""Python notebooks run in the kernel's own process, a fork of the warm server."""

import builtins
import getpass
import importlib
import os
import platform
import socket
import sys
from os import _exit, fork, waitpid
from typing import Any

from grader.agent.progress import Progress
from grader.agent.rehearsal import rehearse
from grader.agent.seeds import seed_everything
from grader.agent.servant import serve_test
from grader.agent.shell import Shell, refuse_input
from grader.agent.snapshot import only_this_process, take_snapshot


class Python:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.versions = {"python": platform.python_version()}
        self.prefixes: list[str] = []
        self.libraries: list[str] = []

    def load(self, modules: list[str]) -> dict[str, str]:
        missing = {}
        for name in modules:
            try:
                importlib.import_module(name)
            except Exception as error:
                missing[name] = str(error)
        rehearse()
        self._shell = Shell.instance()
        self.outputs = self._shell.outputs
        if "matplotlib.pyplot" in sys.modules:
            self._shell.figures.watch()
        os.environ.pop("MPLCONFIGDIR", None)
        for name in {name.partition(".")[0] for name in ["numpy", *modules]}:
            version = getattr(sys.modules.get(name), "__version__", None)
            if version and name not in sys.stdlib_module_names:
                self.versions[name] = str(version)
        return missing

    def forbid(self, ban: str) -> None:
        self._shell.bans.install(ban)

    def start(self, request: dict[str, Any], progress: Progress) -> None:
        self._shell.progress = progress
        self._shell.bans.twins.box = request["box"]
        self._shell.names.asked_for = request["functions"]
        self._shell.capture_streams()
        builtins.input = getpass.getpass = refuse_input
        seed_everything(request["seed"])

    async def run_step(self, source: str, label: str, cell: str, go_on: bool) -> dict[str, Any]:
        shell = self._shell
        with only_this_process():
            finished = await shell.run_step(source, label, cell, go_on)
        return {"finished": finished, "errors": shell.errors, "value": shell.last_value}

    def snapshot(self, line: socket.socket, door: socket.socket) -> dict[str, Any]:
        names = self._shell.names
        reused = [name for name in names.asked_for if names.reused(name)]
        self._shell.bans.prepare()
        process = take_snapshot(line, door, self._serve_in_a_fork)
        return {"processes": [process], "reused": reused}

    def _serve_in_a_fork(self, connection: socket.socket, line: socket.socket) -> int:
        process = fork()
        if not process:
            try:
                line.close()
                serve_test(self._shell, connection)
            finally:
                _exit(0)
        connection.close()
        try:
            return os.waitstatus_to_exitcode(waitpid(process, 0)[1])
        except ChildProcessError:
            return 0
