"""Runs a plan to its end, whatever its cells do, and keeps snapshots for the tests to fork.

After a hang, a crash or a broken limit, everything is killed and the notebook is replayed without
the statement that was running. So a mishap costs only what that statement would have done.
"""

import socket
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from grader.errors import Fault
from grader.runtime.box import POLL_SECONDS, Box, Launcher, Mishap
from grader.runtime.cells import Kernel
from grader.runtime.report import CellMishap, CellReport, RunReport
from grader.submission import source
from grader.submission.plan import Plan, Step

END = ""
_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
_MISHAPS_IN_A_CELL = 3
_MISHAPS_IN_A_NOTEBOOK = 12
_MAX_MISHAPS = 40
# All the cells together may take this many cells' allowance before only definitions are run.
_NOTEBOOK_ALLOWANCE = 12
_SECOND_TRIES = 3


@dataclass
class Snapshot:
    box: Box
    line: socket.socket
    processes: list[int]
    # Functions that use a global which a later cell has changed.
    reused: list[str]


class _OutOfTime(Exception):
    pass


class Run:
    def __init__(self, launcher: Launcher, plan: Plan, stops: Iterable[str], seed: int) -> None:
        """`stops` are the template's cells after which tests want the state; END is the end."""
        self.plan = plan
        self.report = RunReport()
        self._launcher = launcher
        self._stops = set(stops)
        self._seed = seed
        self._language = plan.language
        self._steps = list(plan.steps)
        self._snapshots: dict[str, Snapshot] = {}
        self._current = 0
        self._strikes: Counter[int] = Counter()
        self._start()

    def snapshot(self, stop: str) -> Snapshot:
        if self._box.broken:
            self.close()
            self._start()
        return self._snapshots[stop]

    def sweep(self) -> None:
        keep = [process for each in self._snapshots.values() for process in each.processes]
        self._box.ask("sweep", keep=keep)

    def close(self) -> None:
        for snapshot in self._snapshots.values():
            snapshot.line.close()
        self._snapshots = {}
        self._box.close()

    def _start(self) -> None:
        self._spent = 0.0
        while True:
            self._box = Box(self._launcher, self.plan, self._seed)
            kernel = Kernel(self._box)
            try:
                self._run_steps(kernel)
                self.sweep()
                return
            except Mishap as mishap:
                line = self._box.line_to_blame(mishap)
                self._spent += self._box.cpu_seconds + self._box.idle_seconds
                self.close()
                self._avoid(line, mishap)
            except _OutOfTime:
                self.close()
                self._keep_to_definitions()
            except BaseException:
                self.close()
                raise
            finally:
                kernel.close()

    def _run_steps(self, kernel: Kernel) -> None:
        self.report.cells = {}
        limits = self._box.limits
        for index, step in enumerate(self._steps):
            self._snapshot(
                kernel, [s for s in self._stops if self.plan.steps_until.get(s) == index]
            )
            self._execute(kernel, index, step.source)
            errors = self.report.cells[step.label].errors
            if step.go_on and errors and not errors[0].line and errors[0].name in _SYNTAX_ERRORS:
                self._execute(
                    kernel,
                    index,
                    source.only(step.source, lambda s: s.kind != "broken", self._language),
                    again=True,
                )
            spent = self._spent + self._box.cpu_seconds + self._box.idle_seconds
            if (
                step.go_on
                and spent > _NOTEBOOK_ALLOWANCE * limits.cpu_seconds + limits.wait_seconds
            ):
                raise _OutOfTime
            # Where tests are cells there is nothing to fall back on.
            if spent > _MAX_MISHAPS * max(limits.cpu_seconds, limits.wait_seconds):
                raise Fault(f"The notebook had not ended after {spent:.0f} s.")
        for _ in range(_SECOND_TRIES):
            if not self._retry_what_came_too_early(kernel):
                break
        self._snapshot(kernel, self._stops - self._snapshots.keys())

    def _execute(self, kernel: Kernel, index: int, text: str, again: bool = False) -> None:
        self._current, step = index, self._steps[index]
        report = self.report.cells.setdefault(step.label, CellReport())
        if text.strip():
            reply = kernel.execute(
                {"label": step.label, "cell": step.cell, "go_on": step.go_on}, text
            )
            report.errors += [error for error in reply.errors if error.line or not again]
            report.outputs += reply.outputs
            report.finished = reply.content.get("finished") is True
            report.value = value if isinstance(value := reply.content.get("value"), str) else None

    def _retry_what_came_too_early(self, kernel: Kernel) -> bool:
        """Students run cells in any order, so a definition may stand above a name that it needs."""
        progress = False
        for index, step in enumerate(self._steps):
            report = self.report.cells[step.label]
            lines = {error.line for error in report.errors if error.name == "NameError"}
            early = self._early(index, lines) if lines and step.go_on else []
            if early:
                before = len(report.errors)
                retried = {line for statement in early for line in statement.lines}
                report.errors = [error for error in report.errors if error.line not in retried]
                self._execute(
                    kernel,
                    index,
                    source.only(step.source, early.__contains__, self._language),
                    again=True,
                )
                progress |= len(report.errors) < before
        return progress

    def _early(self, index: int, lines: set[int]) -> list[source.Statement]:
        later = set().union(
            *(source.bound_names(step.source, self._language) for step in self._steps[index + 1 :])
        )
        early = []
        for statement in reversed(source.statements(self._steps[index].source, self._language)):
            failed = not lines.isdisjoint(statement.lines)
            if failed and statement.kind != "action" and statement.binds.isdisjoint(later):
                early.append(statement)
            later |= statement.binds
        return early

    def _snapshot(self, kernel: Kernel, stops: Iterable[str]) -> None:
        if not (stops := list(stops)):
            return
        ours, theirs = socket.socketpair()
        ours.settimeout(POLL_SECONDS)
        try:
            with theirs:
                socket.send_fds(self._box.door, [b"!"], [theirs.fileno()])
            reply = kernel.execute({"snapshot": True}).content
            processes = [int(process) for process in reply["processes"][:2]]
            snapshot = Snapshot(self._box, ours, processes, list(reply["reused"]))
        except (OSError, KeyError, TypeError, ValueError) as error:
            ours.close()
            raise self._box.mishap("garbled") from error
        self._snapshots |= dict.fromkeys(stops, snapshot)

    def _avoid(self, line: int, mishap: Mishap) -> None:
        step: Step = self._steps[self._current] if self._steps else Step("", "")
        parts = source.statements(step.source, self._language)
        guilty = [s for s in parts if line in s.lines]
        if len(self.report.mishaps) >= _MAX_MISHAPS or not self._steps:
            raise Fault(f"The notebook could not be run to its end: it {mishap}.")
        # A plain def does no work, so the cause is something that an earlier cell left running.
        innocent = not guilty or guilty[0].kind == "definition"
        if step.go_on and innocent and not self.report.definitions_only:
            label = "something that the notebook started"
            self.report.mishaps.append(CellMishap(label, str(mishap), mishap.outcome))
            self._keep_to_definitions()
            return
        self.report.mishaps.append(
            CellMishap(step.label, str(mishap), mishap.outcome, line if guilty else 0)
        )
        self._strikes[self._current] += 1
        # A cell that does not go on after an error keeps only what came before.
        lost = [s for s in parts if s in guilty or (not step.go_on and s.lines.start > line)]
        text = source.without(step.source, lost) if guilty else ""
        if self._strikes[self._current] >= _MISHAPS_IN_A_CELL:
            text = source.definitions(text, self.plan.functions, self._language)
        self._steps[self._current] = replace(step, source=text)
        too_many = len(self.report.mishaps) >= _MISHAPS_IN_A_NOTEBOOK
        if too_many and step.go_on and not self.report.definitions_only:
            self._keep_to_definitions()

    def _keep_to_definitions(self) -> None:
        if self.report.definitions_only:
            raise Fault("The notebook's imports and definitions alone take too long to run.")
        self.report.definitions_only, self._spent = True, 0
        own = {
            name
            for step in self._steps
            for statement in source.statements(step.source, self._language)
            if statement.kind == "definition"
            for name in statement.binds
        }
        self._steps = [
            replace(s, source=source.definitions(s.source, own, self._language))
            for s in self._steps
        ]
