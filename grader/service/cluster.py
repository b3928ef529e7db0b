"""What each process does to keep its place among several, on PostgreSQL.

No process is in charge. Every worker looks out for dead ones, and all of them wait out a database
that is away.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Self

import structlog
from procrastinate import App, JobContext, PsycopgConnector
from procrastinate.jobs import Job

from grader.service import grading, jobs, runs
from grader.service.core import Service

log = structlog.get_logger()

# Seconds between heartbeats, and between an idle worker's looks at the queue.
BEAT = 4.0
POLL = 0.25


class Worker:
    def __init__(self, bench: grading.Bench) -> None:
        self._bench = bench
        self._service = bench.service
        engine = self._service.database.engine
        settings = engine.dialect.create_connect_args(engine.url)[1]
        settings = {name: value for name, value in settings.items() if name != "context"}
        self._app = App(
            connector=PsycopgConnector(
                kwargs=settings, min_size=1, max_size=2, timeout=BEAT, reconnect_timeout=BEAT
            )
        )
        self._app.task(name=jobs.TASK, pass_context=True)(self._receive)
        self._hands = ThreadPoolExecutor(bench.engine.jobs, "grade", grading.give_way_to_uploads)
        self._thread = threading.Thread(target=lambda: asyncio.run(self._live()), daemon=True)
        # Procrastinate reads this list at each fetch, so it follows changes to the course.
        self._queues: list[str] = []
        # When to try again each assignment that could not be graded here.
        self._resting: dict[str, float] = {}
        self._lacking: set[tuple[str, str]] = set()
        self._in_hand: dict[int, Job] = {}
        self._ended: set[int] = set()
        self._drained = threading.Event()

    def __enter__(self) -> Self:
        self._choose_queues()
        self._thread.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._bench.drain()
        self._drained.set()
        self._thread.join(BEAT)
        self._hands.shutdown(wait=False)

    async def _live(self) -> None:
        life = asyncio.create_task(_repeat(self._connect))
        while not self._bench.stopping.is_set():
            await asyncio.sleep(POLL)
        life.cancel()
        with suppress(asyncio.CancelledError):
            await life

    async def _connect(self) -> None:
        try:
            await self._app.open_async()
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(_repeat(self._fetch))
                tasks.create_task(_repeat(self._tend))
        finally:
            await self._app.close_async()

    async def _fetch(self) -> None:
        await self._app.run_worker_async(
            queues=self._queues,
            concurrency=self._bench.engine.jobs,
            # No notice comes when a student's next run is set free, so it would have to poll too.
            listen_notify=False,
            fetch_job_polling_interval=POLL,
            update_heartbeat_interval=BEAT,
            stalled_worker_timeout=jobs.SILENCE,
            delete_jobs="always",
            install_signal_handlers=False,
        )

    async def _receive(self, context: JobContext, run: int) -> None:
        job = context.job
        assert job.id
        self._in_hand[job.id] = job
        work = asyncio.get_running_loop().run_in_executor(self._hands, self._take, run)
        try:
            while not work.done():
                await asyncio.wait([work], timeout=POLL)
                if self._drained.is_set():
                    return
            work.result()
        finally:
            del self._in_hand[job.id]
            self._ended.add(job.id)

    def _take(self, run_id: int) -> None:
        taken = self._bench.write(
            lambda session: (runs.claim(session, run_id), runs.next_ready(session) is None)
        )
        held, alone = taken or (None, False)
        if held and not self._bench.carry_out(held, spread=alone):
            self._resting[held.assignment] = time.monotonic() + runs.RETRY_AFTER.total_seconds()
            self._choose_queues()

    async def _tend(self) -> None:
        manager = self._app.job_manager
        # Procrastinate deletes an ended job within a moment, but only if the database is there.
        ended = set(self._ended)
        await asyncio.sleep(POLL)
        # After a lost connection it also stops its heartbeat, while its last jobs are finishing.
        for worker_id in {job.worker_id for job in self._in_hand.values() if job.worker_id}:
            await manager.update_heartbeat(worker_id)
        stalled = await manager.get_stalled_jobs(seconds_since_heartbeat=jobs.SILENCE)
        await asyncio.to_thread(self._mend, ended | {job.id for job in stalled if job.id})
        self._ended -= ended

    def _mend(self, spent: set[int]) -> None:
        own = self._choose_queues()
        with self._service.database.read() as session:
            needed = jobs.need_mending(session, spent)
            lacking = jobs.waiting_versions(session) - own
        if needed:
            with self._service.database.write() as session:
                jobs.mend(session, spent)
        for name, version in lacking - self._lacking:
            log.warning(
                "uploads wait for a version that is not here", assignment=name, want=version
            )
        self._lacking = lacking
        if alive := self._service.config.alive_file:
            alive.touch()

    def _choose_queues(self) -> set[tuple[str, str]]:
        own = {(each.name, each.version) for each in self._service.assignments()}
        self._queues[:] = [
            jobs.queue_of(name, version)
            for name, version in own
            if self._resting.get(name, 0) <= time.monotonic()
        ]
        return own


@contextmanager
def announcing(service: Service) -> Iterator[None]:
    """For a web process: keeps saying which versions of the assignments it takes uploads for."""
    stopping = threading.Event()

    def announce() -> None:
        assignments = service.assignments()
        with service.database.write() as session:
            jobs.announce(session, assignments)

    def keep_announcing() -> None:
        while not stopping.wait(BEAT):
            with _reporting():
                announce()

    announce()
    threading.Thread(target=keep_announcing, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


async def _repeat(step: Callable[[], Awaitable[None]]) -> None:
    task = asyncio.current_task()
    # An error while it is being cancelled takes the place of the cancellation.
    while task and not task.cancelling():
        with _reporting():
            await step()
        await asyncio.sleep(BEAT)


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.error("out of touch with the queue", error=repr(error.__cause__ or error))
