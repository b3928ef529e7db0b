"""The part of a marker that runs pytest tests against the snapshots of a submission."""

import signal
from collections.abc import Sequence
from typing import Any, NoReturn
from weakref import WeakSet

from grader.course import reference_solution
from grader.errors import CourseError, Fault, Unreadable
from grader.marking.attempt import Attempt, derive_seed
from grader.marking.outline import check_outline
from grader.marking.results import NO_FOLLOW_THROUGH
from grader.marking.runner import Runner
from grader.marking.suite import Suite
from grader.marking.verdicts import is_foreseen, judge
from grader.model import Assignment, Check, CheckResult, Outcome
from grader.runtime.box import Launcher, Mishap
from grader.runtime.remote import OwnFault
from grader.runtime.run import END, Run
from grader.submission.plan import Plan
from grader.submission.prepare import prepare

# A test's own code may use this many times the CPU time that it allows the student.
_TEST_ALLOWANCE = 6
# A call across sandboxes costs about a millisecond.
_MANY_CALLS = 1000


class _TestTooSlow(BaseException):
    pass


def _interrupt_test(*_: Any) -> NoReturn:
    raise _TestTooSlow("the test's own code used too much CPU time")


class Examiner(Runner):
    def __init__(self, assignment: Assignment, launcher: Launcher, suite: Suite) -> None:
        super().__init__(assignment, launcher)
        signal.signal(signal.SIGPROF, _interrupt_test)
        self._suite = suite
        self._checks = {check.id: check for check in suite.checks}
        self._references: dict[str, Run] = {}
        self._saw_hidden: WeakSet[Run] = WeakSet()
        self._fetched: list[str] = []
        self._sound: dict[tuple[Any, ...], CheckResult] = {}

    def checks_collected(self) -> list[Check]:
        return check_outline(self._assignment, self._suite.checks)

    def install_bans(self) -> None:
        checks = self._suite.checks
        refused = self._launcher.forbid([ban for check in checks for ban in check.forbid])
        for check in checks:
            for ban in filter(refused.__contains__, check.forbid):
                raise CourseError(f"{check.location}: forbid: {refused[ban]}.")

    def test(self, check_id: str, swap: Sequence[str], seed: int) -> CheckResult:
        check = self._checks[check_id]
        run = self._runs[self._assignment.notebook_of(check.question)]
        if check.public and run in self._saw_hidden:
            # A public check shows whatever is raised, which could be a hidden input kept till now.
            run.close()
            self._saw_hidden.discard(run)
        elif not check.public:
            self._saw_hidden.add(run)
        attempt, error = self._attempt(check, run, seed, swap)
        result, self._fetched = judge(attempt, error), attempt.fetched
        rewind = [name for name in attempt.fetched if name in attempt.reused]
        if rewind and result.outcome is not Outcome.PASSED:
            second, second_error = self._attempt(check, run, seed, swap, rewind)
            if (retried := judge(second, second_error)).outcome is Outcome.PASSED:
                attempt, error, result = second, None, retried
        if error is not None and not is_foreseen(error, attempt):
            self._prove_sound(check, seed)
        if result.outcome is Outcome.PASSED:
            return result.model_copy(update={"follow_through": sorted(attempt.stood_in)})
        slowed = result.outcome is Outcome.TIMED_OUT and attempt.stood_in.total() > _MANY_CALLS
        if attempt.stood_in and self._on_reference(check, seed, swap).outcome is not Outcome.PASSED:
            return result.model_copy(update={"message": NO_FOLLOW_THROUGH})
        if not attempt.breach and (slowed or attempt.inexact):
            return result.model_copy(update={"message": f"{result.message} {NO_FOLLOW_THROUGH}"})
        return result

    def fetched(self) -> list[str]:
        return self._fetched

    def _start(self, plan: Plan, notebook: str) -> Run:
        own = [
            c for c in self._suite.checks if self._assignment.notebook_of(c.question) == notebook
        ]
        stops = {check.after or END for check in own}
        return Run(self._launcher, plan, stops, derive_seed(self._assignment.secret, "cells"))

    def _reference(self, notebook: str) -> Run:
        if notebook not in self._references:
            try:
                plans = prepare(self._assignment, reference_solution(self._assignment)).plans
                self._references[notebook] = self._start(plans[notebook], notebook)
            except (Unreadable, CourseError, KeyError) as error:
                raise Fault(f"The reference solution cannot be used: {error}") from error
        return self._references[notebook]

    def _attempt(
        self,
        check: Check,
        run: Run,
        seed: int,
        swap: Sequence[str] = (),
        rewind: Sequence[str] = (),
    ) -> tuple[Attempt, BaseException | None]:
        notebook = self._assignment.notebook_of(check.question)
        secret = f"{self._assignment.secret} {seed}"
        attempt = Attempt(check, secret, run, lambda: self._reference(notebook), swap, rewind)
        signal.setitimer(signal.ITIMER_PROF, _TEST_ALLOWANCE * self._assignment.limits.cpu_seconds)
        try:
            error = self._suite.run(check.id, attempt)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        try:
            attempt.end_case()
        except Mishap as mishap:
            error = error or mishap
        if isinstance(error, OwnFault):
            raise Fault(str(error))
        return attempt, error

    def _prove_sound(self, check: Check, seed: int) -> None:
        """The test ended in a way that its author did not foresee. Is that the student's doing?"""
        if self._assignment.released:
            return
        result = self._on_reference(check, seed)
        if result.outcome is not Outcome.PASSED:
            raise Fault(f"The reference fails {check.id} too.\n{result.message}\n{result.detail}")

    def _on_reference(self, check: Check, seed: int, swap: Sequence[str] = ()) -> CheckResult:
        """How the reference fares in the student's place."""
        key = check.id, seed, *swap
        if key not in self._sound:
            notebook = self._assignment.notebook_of(check.question)
            run = self._start(self._reference(notebook).plan, notebook)
            try:
                self._sound[key] = judge(*self._attempt(check, run, seed, swap))
            finally:
                run.close()
        return self._sound[key]
