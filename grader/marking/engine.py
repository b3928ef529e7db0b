"""Grades submissions, on processes that it keeps warm between them."""

import os
import queue
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from grader.errors import Fault, SetupError, Unreadable
from grader.marking import results
from grader.marking.crew import Crew, MarkerProcess
from grader.marking.outline import counted
from grader.marking.scoring import settle
from grader.marking.sitting import Sitting, sit
from grader.model import Assignment, Check, CheckResult, Outcome, Result, Submission
from grader.runtime.warm import sandbox_policy
from grader.submission.prepare import Prepared, prepare

_MAX_HELPERS = 3


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Engine:
    def __init__(
        self,
        jobs: int | None = None,
        private: Sequence[Path] = (),
        sandbox: bool = True,
        landlock_abi: int | None = None,
    ) -> None:
        """It refuses to grade if student code could read any of the `private` paths."""
        self.jobs = jobs or available_cores()
        self._private = private
        self._policy: dict[str, Any] | None = sandbox_policy(landlock_abi) if sandbox else None
        self._cores = threading.Semaphore(self.jobs)
        self._lock = threading.Lock()
        self._crews: list[Crew] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Grading that is still going on ends with a SetupError."""
        with self._lock:
            self._closed = True
            for crew in self._crews:
                crew.retired = True
                crew.kill()
            self._dismiss()

    def grade(
        self,
        assignment: Assignment,
        submission: Submission,
        public: bool = False,
        spread: bool = False,
    ) -> Result:
        """`public` runs only the public checks. `spread` shares the tests among idle cores."""
        if public and assignment.masters:
            assignment = assignment.model_copy(update={"masters": assignment.notebooks})
        try:
            prepared = prepare(assignment, submission)
        except Unreadable as error:
            result = results.unreadable(assignment, submission.name, str(error))
        except Exception:
            result = results.faulty(assignment, submission.name, traceback.format_exc())
        else:
            public = public or assignment.released
            result = self._try(assignment, submission.name, prepared, public, spread)
            if result.has_fault:
                result = self._try(assignment, submission.name, prepared, public, spread=False)
        return result.model_copy(update={"fingerprint": submission.fingerprint})

    def checks(self, assignment: Assignment) -> list[Check]:
        with self._marker(assignment) as (crew, marker):
            return crew.checks(marker)

    def warm(self, assignment: Assignment) -> None:
        with self._crew(assignment) as crew:
            markers = [crew.take() for _ in range(min(self.jobs, 1 + _MAX_HELPERS))]
            try:
                crew.checks(markers[0])
                for marker in markers:
                    marker.call("close")
            finally:
                for marker in markers:
                    crew.give_back(marker)

    @contextmanager
    def sitting(self, assignment: Assignment, prepared: Prepared) -> Iterator[Sitting]:
        with self._marker(assignment) as (crew, marker):
            yield sit(assignment, crew, marker, prepared)

    def _try(
        self, assignment: Assignment, name: str, prepared: Prepared, public: bool, spread: bool
    ) -> Result:
        try:
            with self._cores, ExitStack() as stack:
                helpers = self._borrow_cores(stack) if spread and not assignment.masters else 0
                sitting, known = self._first_pass(stack, assignment, prepared, public, helpers)
                checks = sitting.counted(public)
                verdicts = settle(
                    checks,
                    lambda check, swap: (
                        (not swap and known.get(check.id)) or sitting.test(check, swap)
                    ),
                    assignment.follow_through and not public,
                )
        except (Fault, OSError) as fault:
            if self._closed:
                raise SetupError("The grader is shutting down.") from fault
            return results.faulty(assignment, name, str(fault), prepared)
        return sitting.result(name, [(check, verdicts[check.id]) for check in checks], public)

    def _borrow_cores(self, stack: ExitStack) -> int:
        borrowed = 0
        while borrowed < _MAX_HELPERS and self._cores.acquire(blocking=False):
            stack.callback(self._cores.release)
            borrowed += 1
        return borrowed

    def _first_pass(
        self,
        stack: ExitStack,
        assignment: Assignment,
        prepared: Prepared,
        public: bool,
        helpers: int,
    ) -> tuple[Sitting, dict[str, CheckResult]]:
        """Each helper runs the cells for itself, then all take tests from one queue."""
        known: dict[str, CheckResult] = {}
        if not helpers:
            return stack.enter_context(self.sitting(assignment, prepared)), known
        crew, marker = stack.enter_context(self._marker(assignment))
        others = [stack.enter_context(self._marker(assignment)) for _ in range(helpers)]
        waiting: queue.SimpleQueue[Check] = queue.SimpleQueue()
        # The slowest go first, so that no core is left to finish alone.
        checks = counted(crew.checks(marker), public)
        for check in sorted(checks, key=lambda check: -crew.seconds.get(check.id, 0)):
            waiting.put(check)

        def work(crew: Crew, marker: MarkerProcess) -> Sitting:
            sitting = sit(assignment, crew, marker, prepared)
            with suppress(queue.Empty):
                # After a timeout, follow-through knows which of the other tests need not wait.
                while all(r.outcome is not Outcome.TIMED_OUT for r in list(known.values())):
                    check, start = waiting.get_nowait(), time.monotonic()
                    known[check.id] = sitting.test(check)
                    crew.seconds[check.id] = time.monotonic() - start
            return sitting

        pool = ThreadPoolExecutor(helpers)
        stack.callback(pool.shutdown, wait=False)
        futures = [pool.submit(work, *other) for other in others]
        sitting = work(crew, marker)
        for future in futures:
            future.result()
        return sitting, known

    @contextmanager
    def _marker(self, assignment: Assignment) -> Iterator[tuple[Crew, MarkerProcess]]:
        with self._crew(assignment) as crew:
            marker = crew.take()
            try:
                yield crew, marker
                marker.call("close")
            except BaseException:
                marker.kill()
                raise
            finally:
                crew.give_back(marker)

    @contextmanager
    def _crew(self, assignment: Assignment) -> Iterator[Crew]:
        with self._lock:
            if self._closed:
                raise SetupError("The grader is shutting down.")
            same = [
                crew for crew in self._crews if crew.assignment.tests_dir == assignment.tests_dir
            ]
            for crew in same:
                crew.retired |= (
                    crew.assignment.version != assignment.version or not crew.server.alive
                )
            self._dismiss()
            if not (current := [crew for crew in same if not crew.retired]):
                current = [Crew(assignment, self._policy, self._private)]
                self._crews += current
            crew = current[0]
            crew.users += 1
        try:
            yield crew
        finally:
            with self._lock:
                crew.users -= 1
                self._dismiss()

    def _dismiss(self) -> None:
        for crew in [crew for crew in self._crews if crew.retired and not crew.users]:
            self._crews.remove(crew)
            crew.close()
