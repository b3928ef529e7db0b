"""One sandbox, as a marker holds it: its folder, its supervisor and its clock."""

import errno
import json
import os
import signal
import socket
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from grader.agent.progress import suspect_line
from grader.errors import Fault
from grader.model import Limits, Outcome
from grader.submission.plan import Plan

POLL_SECONDS = 0.1
_START_SECONDS = 300
# However the time is split between computing and waiting, nothing goes on for longer than this.
_BACKSTOP = 20
_UNUSABLE_NAME = (errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG)

T = TypeVar("T")


class Mishap(BaseException):
    """Student code broke a limit or its kernel. A test's `except Exception` must not hide that."""

    def __init__(
        self, kind: str, limits: Limits, ending: int = 0, language: str = "python"
    ) -> None:
        stopped = f"stopped {language.title()} with an exit"
        if ending < 0:
            stopped = (
                f"crashed {language.title()} ({signal.strsignal(min(-ending, signal.NSIG - 1))})"
            )
        self.outcome, text = {
            "cpu": (
                Outcome.TIMED_OUT,
                f"went over the limit of {limits.cpu_seconds:g} s of CPU time",
            ),
            "wait": (
                Outcome.TIMED_OUT,
                f"slept or waited for over the limit of {limits.wait_seconds:g} s",
            ),
            "memory": (
                Outcome.OVER_LIMIT,
                f"went over the limit of {limits.memory_mb} MB of memory",
            ),
            "disk": (Outcome.OVER_LIMIT, f"went over the limit of {limits.disk_mb} MB of disk"),
            "processes": (
                Outcome.OVER_LIMIT,
                f"went over the limit of {limits.processes} processes or 512 threads",
            ),
            "flood": (Outcome.OVER_LIMIT, "sent the test more data than it can take"),
            "garbled": (Outcome.CRASHED, "broke its connection to the grader"),
            "died": (Outcome.CRASHED, stopped),
        }[kind]
        super().__init__(text)


@dataclass(frozen=True)
class Launcher:
    """A marker's line to the warm server."""

    control: socket.socket
    root: str
    limits: Limits

    def send(self, order: bytes, request: dict[str, Any], *descriptors: int) -> "Link":
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self.control, [order], [theirs.fileno(), *descriptors])
        link = Link(ours)
        link.greeting = link.ask(request)
        return link

    def forbid(self, bans: list[str]) -> dict[str, str]:
        """Readies these bans in every later sandbox. Returns those refused, with the reasons."""
        link = self.send(b"f", {"bans": bans})
        link.close()
        return link.greeting["refused"]


class Link:
    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(_START_SECONDS)
        self.greeting: dict[str, Any] = {}
        self._connection = connection
        self._lines = connection.makefile("rb")

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            self._connection.sendall(json.dumps(request).encode() + b"\n")
            return json.loads(self._lines.readline())
        except (OSError, ValueError) as error:
            raise Fault("The sandbox's supervisor stopped answering.") from error

    def close(self) -> None:
        self._lines.close()
        self._connection.close()


class Box:
    def __init__(self, launcher: Launcher, plan: Plan, seed: int) -> None:
        self.limits = launcher.limits
        self.language = plan.language
        self.folder = tempfile.mkdtemp(prefix="", dir=launcher.root)
        self.address = f"{self.folder}/kernel"
        self.broken = False
        self.cpu_seconds = self.idle_seconds = 0.0
        self._waited = self._unsampled = self._idle = 0.0
        self._furnish(plan.files)
        self._progress = tempfile.TemporaryFile(dir=launcher.root)  # noqa: SIM115
        self.door, theirs = socket.socketpair()
        request = {
            "box": self.folder,
            "address": self.address,
            "limits": self.limits.model_dump(),
            "functions": plan.functions,
            "seed": seed,
        }
        with theirs:
            self._link = launcher.send(b"s", request, theirs.fileno(), self._progress.fileno())
        self.door.settimeout(_START_SECONDS)
        if "error" in self._link.greeting or not self.door.recv(1):
            self.close()
            raise Fault(f"The sandbox did not start: {self._link.greeting.get('error', 'it died')}")

    def _furnish(self, files: dict[str, bytes]) -> None:
        for folder in ("home", "tmp"):
            os.mkdir(f"{self.folder}/{folder}")
        # The instructor's files come last in the plan, and must be written first to win a clash.
        for name, data in reversed(files.items()):
            path = Path(self.folder, "home", name)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            except OSError as error:
                if error.errno not in _UNUSABLE_NAME:
                    raise

    def line_to_blame(self, mishap: Mishap) -> int:
        return suspect_line(self._progress.fileno(), mishap.outcome is not Outcome.CRASHED)

    def mishap(self, kind: str, ending: int = 0) -> Mishap:
        self.broken = True
        return Mishap(kind, self.limits, ending, self.language)

    def ask(self, question: str, **details: Any) -> dict[str, Any]:
        try:
            answer = self._link.ask({"ask": question, **details})
        except Fault:
            self.broken = True
            with suppress(OSError):
                os.killpg(self._link.greeting["group"], signal.SIGKILL)
            raise
        self.cpu_seconds = answer["cpu_seconds"]
        if answer["mishap"]:
            raise self.mishap(answer["mishap"], answer["ending"])
        return answer

    def lap(self) -> None:
        """Settles what has been used so far, and starts new allowances."""
        self._waited = self._unsampled = self._idle = 0
        self.ask("lap")

    def waited(self, seconds: float) -> None:
        """Time in which the sandbox wants a core is not counted, so load cannot cost marks."""
        self._waited += seconds
        self._unsampled += seconds
        if self._unsampled < POLL_SECONDS:
            return
        if not self.ask("poll")["busy"]:
            # One sample cannot speak for a long gap, as when the machine was suspended.
            idle = min(self._unsampled, 2 * POLL_SECONDS)
            self._idle += idle
            self.idle_seconds += idle
        self._unsampled = 0
        allowed = self.limits.cpu_seconds + self.limits.wait_seconds
        if self._idle > self.limits.wait_seconds or self._waited > _BACKSTOP * allowed:
            raise self.mishap("wait")

    def patiently(self, attempt: Callable[[], T]) -> T:
        """Repeats an operation on a socket that times out, for as long as the limits allow."""
        while True:
            start = time.monotonic()
            try:
                outcome = attempt()
            except TimeoutError:
                self.waited(time.monotonic() - start)
            else:
                self.waited(time.monotonic() - start)
                return outcome

    def close(self) -> None:
        self.broken = True
        self._link.close()
        self.door.close()
        self._progress.close()
