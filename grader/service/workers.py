"""The built-in workers: threads of the web process that take runs straight from the database."""

import os
import queue
import threading
import time
from typing import Self

import structlog
from sqlalchemy import select

from grader.marking import Engine
from grader.service import grading, runs
from grader.service.core import Service
from grader.service.errors import DiskFull
from grader.service.tables import Run

log = structlog.get_logger()

DRAIN_SECONDS = 8


def _give_way_to_uploads() -> None:
    """On Linux this touches only the calling thread, and the processes that it starts."""
    os.nice(10)


class Workers:
    """They must be the database's only workers, for they take back every run that was under way."""

    def __init__(self, service: Service, engine: Engine) -> None:
        self._service = service
        self._engine = engine
        self.stopping = threading.Event()
        self._expected: set[str] = set()
        self._to_warm: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._threads = [
            threading.Thread(target=self._work, daemon=True) for _ in range(engine.jobs)
        ]

    def __enter__(self) -> Self:
        with self._service.database.write() as session:
            runs.recover(session)
            latest = session.scalar(select(Run.assignment).order_by(Run.id.desc()).limit(1))
        self._service.expect = self._expect
        for name in [latest] if latest else self._service.course.names[:1]:
            self._expect(name)
        threading.Thread(target=self._warm, daemon=True).start()
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self.stopping.set()
        self._to_warm.put("")
        self._service.arrivals.release(len(self._threads))
        deadline = time.monotonic() + DRAIN_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _expect(self, name: str) -> None:
        if name not in self._expected:
            self._expected.add(name)
            self._to_warm.put(name)

    def _warm(self) -> None:
        _give_way_to_uploads()
        while (name := self._to_warm.get()) and not self.stopping.is_set():
            try:
                self._engine.warm(self._service.course.assignment(name))
            except Exception as error:
                if not self.stopping.is_set():
                    log.error("cannot grade", assignment=name, error=str(error))

    def _work(self) -> None:
        _give_way_to_uploads()
        while not self.stopping.is_set():
            try:
                if self._take_one():
                    continue
            except DiskFull:
                log.error("grading waits for room on the disk")
            except Exception:
                log.exception("fault in a worker")
            self._service.arrivals.acquire(timeout=1)

    def _take_one(self) -> bool:
        with self._service.database.read() as session:
            if runs.next_ready(session) is None:
                return False
        with self._service.database.write() as session:
            run_id = runs.next_ready(session)
            held = None if run_id is None else runs.claim(session, run_id)
            alone = runs.next_ready(session) is None
        if held:
            grading.carry_out(self._service, self._engine, held, self.stopping, spread=alone)
        return held is not None
