"""The processes that serve one version of one assignment: its warm server and its markers."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from grader.errors import Fault
from grader.model import Assignment, Check
from grader.runtime.warm import ONE_THREAD, WarmServer

# A marker enforces the limits itself. This is for when it is the marker that hangs.
_PATIENCE = 150


class MarkerProcess:
    def __init__(self, assignment: Assignment, server: WarmServer) -> None:
        self._timeout = _PATIENCE * (assignment.limits.cpu_seconds + assignment.limits.wait_seconds)
        self._connection, theirs = Pipe()
        descriptors = (theirs.fileno(), server.control.fileno())
        with theirs:
            self._process = subprocess.Popen(
                # -P keeps the current folder, which may be a student's, off sys.path.
                [sys.executable, "-P", "-m", "grader.marking.marker", *map(str, descriptors)],
                env={**os.environ, **ONE_THREAD},
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=descriptors,
                process_group=0,
            )
        self._introduction: Any = assignment, server.root

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, method: str, *arguments: Any) -> Any:
        try:
            if self._introduction:
                self._connection.send(self._introduction)
                self._introduction = None
            self._connection.send((method, arguments))
            if not self._connection.poll(self._timeout):
                raise TimeoutError("it stopped answering")
            kind, value = self._connection.recv()
        except (OSError, EOFError) as error:
            self.kill()
            raise Fault(f"The marking process ended unexpectedly: {error!r}") from error
        if kind == "error":
            raise value
        return value

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self._connection.close()
        assert self._process.stdin
        self._process.stdin.close()


class Crew:
    def __init__(
        self, assignment: Assignment, policy: dict[str, Any] | None, private: Sequence[Path]
    ) -> None:
        self.assignment = assignment
        self.server = WarmServer(assignment, policy)
        self.users = 0
        self.retired = False
        # How long each test took when it last ran.
        self.seconds: dict[str, float] = {}
        self._private = [*private, assignment.tests_dir, *filter(None, [assignment.reference_dir])]
        self._lock, self._starting = threading.Lock(), threading.Lock()
        self._everyone: list[MarkerProcess] = []
        self._idle: list[MarkerProcess] = []
        self._checks: list[Check] | None = None

    def checks(self, marker: MarkerProcess) -> list[Check]:
        with self._starting:
            if self._checks is None:
                self._checks = marker.call("checks_collected")
                try:
                    self.server.wait_until_ready(self._private)
                    marker.call("install_bans")
                except BaseException:
                    self._checks = None
                    raise
            assert self._checks is not None
            return self._checks

    def take(self) -> MarkerProcess:
        with self._lock:
            if self._idle:
                return self._idle.pop()
            self._everyone.append(MarkerProcess(self.assignment, self.server))
            return self._everyone[-1]

    def give_back(self, marker: MarkerProcess) -> None:
        with self._lock:
            if marker.alive:
                self._idle.append(marker)
            else:
                self._everyone.remove(marker)
                marker.close()

    def kill(self) -> None:
        with self._lock:
            for marker in self._everyone:
                marker.kill()

    def close(self) -> None:
        for marker in self._everyone:
            marker.close()
        self.server.close()
