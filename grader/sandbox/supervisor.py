"""Watches one sandbox from outside, and clears it away when the grader hangs up or dies.

The grader asks, one JSON line at a time, and every answer says whether a limit has been broken:

    lap     a cell or a test begins, with a new allowance of CPU time
    poll    is anything still computing?
    sweep   a test has ended: kill all but these snapshots, and delete its files
"""

import json
import os
import select
import shutil
import signal
import socket
from contextlib import suppress
from typing import Any

from grader.sandbox import folders, usage
from grader.sandbox.confine import MAX_THREADS
from grader.sandbox.signals import vet_signal

_WORKING_TICK, _RESTING_TICK = 0.05, 0.5


class Supervisor:
    def __init__(self, kernel: int, box: str, limits: dict[str, Any]) -> None:
        self._group = kernel
        self._box = box
        self._limits = limits
        self._given_bytes = usage.folder_bytes(box, 1 << 62)
        self._copied_bytes = 0
        self._cpu_at_lap = 0.0
        self._kernel_needed = True
        self._tick = _WORKING_TICK
        self._mishap: str | None = None
        self._ending = 0

    def watch(self, link: socket.socket, listener: int) -> None:
        sources = select.poll()
        for source in (link.fileno(), *[listener] * (listener >= 0)):
            sources.register(source, select.POLLIN)
        requests = link.makefile("rb")
        while True:
            events = dict(sources.poll(self._tick * 1000))
            if events.get(listener, 0) & select.POLLIN:
                vet_signal(listener, self._group)
            elif listener in events:
                sources.unregister(listener)
            if link.fileno() not in events:
                self._check()
            elif line := requests.readline():
                link.sendall(json.dumps(self._answer(**json.loads(line))).encode() + b"\n")
            else:
                return

    def _answer(self, ask: str, keep: list[int] | None = None) -> dict[str, Any]:
        used = self._check()
        if ask == "lap":
            self._cpu_at_lap, self._tick = used.cpu_seconds, _WORKING_TICK
        elif ask == "sweep" and not self._mishap:
            self._sweep(set(keep or ()), used)
        busy = ask == "poll" and used.is_busy()
        state = {"mishap": self._mishap, "ending": self._ending}
        return {**state, "busy": busy, "cpu_seconds": used.cpu_seconds}

    def _check(self) -> usage.Usage:
        self._reap()
        used = usage.measure(self._group)
        self._mishap = self._mishap or self._broken_limit(used)
        if self._mishap and used.processes:
            self._signal_all(signal.SIGKILL)
        return used

    def _broken_limit(self, used: usage.Usage) -> str | None:
        limits = self._limits
        if len(used.processes) > limits["processes"] or used.threads > MAX_THREADS:
            return "processes"
        allowed = self._cpu_at_lap + limits["cpu_seconds"]
        # A child that ends in the middle of a measurement is counted again in its parent.
        if used.cpu_seconds > allowed and usage.measure(self._group).cpu_seconds > allowed:
            return "cpu"
        if used.memory_exceeds(limits["memory_mb"] << 20):
            return "memory"
        room = (limits["disk_mb"] << 20) + self._given_bytes + self._copied_bytes
        if usage.folder_bytes(self._box, room) + used.deleted_bytes() >= room:
            return "disk"
        return None

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self._group and self._kernel_needed and not self._mishap:
                    self._mishap, self._ending = "died", os.waitstatus_to_exitcode(ended[1])

    def _sweep(self, keep: set[int], used: usage.Usage) -> None:
        if self._kernel_needed:
            # Each test works in a copy of what the cells left, which is not that test's doing.
            self._copied_bytes = usage.folder_bytes(f"{self._box}/home", 1 << 62)
        self._kernel_needed, self._tick = False, _RESTING_TICK
        if any(process.pid not in keep for process in used.processes):
            self._signal_all(signal.SIGSTOP)
            for process in set(usage.members(self._group)) - keep:
                with suppress(OSError):
                    os.kill(process, signal.SIGKILL)
            self._signal_all(signal.SIGCONT)
        with suppress(RecursionError):
            shutil.rmtree(f"{self._box}/test", ignore_errors=True)

    def _signal_all(self, number: int) -> None:
        with suppress(OSError):
            os.killpg(self._group, number)

    def clear_away(self) -> None:
        self._signal_all(signal.SIGKILL)
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-self._group, 0)
        folders.remove(self._box)
