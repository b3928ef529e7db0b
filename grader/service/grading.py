"""What a process does with the runs that it has claimed, however it heard of them."""

import os
import queue
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import structlog
from sqlalchemy import select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from grader import model
from grader.errors import CourseError, SetupError, UsageError
from grader.marking import Engine, faulty
from grader.service import runs, uploads
from grader.service.core import Service
from grader.service.errors import DiskFull
from grader.service.tables import Run

log = structlog.get_logger()
T = TypeVar("T")

DRAIN_SECONDS = 8
# From then on a run has the process to itself, so that it takes no other run down with it.
ALONE_AFTER_TRIES = 2


def give_way_to_uploads() -> None:
    """On Linux this touches only the calling thread, and the processes that it starts."""
    os.nice(10)


class Bench:
    def __init__(self, service: Service, engine: Engine) -> None:
        self.service = service
        self.engine = engine
        self.stopping = threading.Event()
        self._in_hand: set[runs.Claim] = set()
        self._places = threading.Semaphore(engine.jobs)
        self._turnstile = threading.Lock()
        self._expected: set[str] = set()
        self._to_warm: queue.SimpleQueue[str] = queue.SimpleQueue()

    def start_warming(self) -> None:
        with self.service.database.read() as session:
            latest = session.scalar(select(Run.assignment).order_by(Run.id.desc()).limit(1))
        self.service.expect = self._expect
        for name in [latest] if latest else self.service.course.names[:1]:
            self._expect(name)
        threading.Thread(target=self._warm, daemon=True).start()

    def drain(self) -> None:
        """Gives the runs in hand a while to finish, and then gives them back."""
        self.stopping.set()
        self._to_warm.put("")
        deadline = time.monotonic() + DRAIN_SECONDS
        while self._in_hand and time.monotonic() < deadline:
            time.sleep(0.05)
        for held in list(self._in_hand):
            self.write(partial(runs.release, held=held))

    def carry_out(self, held: runs.Claim, spread: bool) -> bool:
        """The run never stays claimed. False if its assignment cannot be graded here just now."""
        started = time.monotonic()

        def settle(result: model.Result | None) -> None:
            # The stop itself may be the fault.
            if result is None or (self.stopping.is_set() and result.has_fault):
                self.write(partial(runs.release, held=held))
            elif self.write(partial(runs.record, held=held, result=result)):
                seconds = round(time.monotonic() - started, 3)
                log.info("graded", run=held.run_id, status=result.status.value, seconds=seconds)

        self._in_hand.add(held)
        try:
            settle(self._grade(held, spread))
        except (CourseError, SetupError, UsageError, OSError, OperationalError) as error:
            if self.stopping.is_set() or isinstance(error, OperationalError):
                settle(None)
                return True
            log.error("cannot grade", assignment=held.assignment, error=str(error))
            self.write(partial(runs.postpone, held=held, obstacle=str(error)))
            return False
        except Exception:
            log.exception("fault while grading", run=held.run_id)
            settle(_fault(held, traceback.format_exc()))
        finally:
            self._in_hand.remove(held)
        return True

    def write(self, change: Callable[[Session], T]) -> T | None:
        """Waits out a full disk or an absent database, unless the process is stopping."""
        while True:
            try:
                with self.service.database.write() as session:
                    return change(session)
            except (DiskFull, OperationalError) as error:
                log.error("cannot write to the database", error=str(error))
                if self.stopping.wait(2):
                    return None

    def _grade(self, held: runs.Claim, spread: bool) -> model.Result | None:
        if held.tries >= runs.MAX_TRIES:
            return _fault(held, f"The grader died while grading this, {held.tries} times.")
        assignment = self.service.course.assignment(held.assignment)
        # On one machine there is one copy of the course, and the newest version is the right one.
        if self.service.database.shared and assignment.version != held.version:
            return None
        if held.tries:
            # A death during the slow start would be none of its doing.
            self.engine.warm(assignment)
        with self._room(alone=held.tries >= ALONE_AFTER_TRIES):
            if self.stopping.is_set() or not self.write(partial(runs.begin, held=held)):
                return None
            with self.service.database.read() as session:
                files = uploads.read_all(session, held.fingerprint)
            work = model.Submission(name="upload", files=files)
            return self.engine.grade(assignment, work, public=held.public, spread=spread)

    @contextmanager
    def _room(self, alone: bool) -> Iterator[None]:
        places = self.engine.jobs if alone else 1
        with self._turnstile:
            for _ in range(places):
                self._places.acquire()
        try:
            yield
        finally:
            self._places.release(places)

    def _expect(self, name: str) -> None:
        if name not in self._expected:
            self._expected.add(name)
            self._to_warm.put(name)

    def _warm(self) -> None:
        give_way_to_uploads()
        while (name := self._to_warm.get()) and not self.stopping.is_set():
            try:
                self.engine.warm(self.service.course.assignment(name))
            except Exception as error:
                if not self.stopping.is_set():
                    log.error("cannot grade", assignment=name, error=str(error))


def _fault(held: runs.Claim, detail: str) -> model.Result:
    """The assignment itself may be what cannot be loaded."""
    known = {"assignment": held.assignment, "max_score": held.max_score}
    return faulty(None, "upload", detail).model_copy(update=known)
