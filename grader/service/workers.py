"""Starts a process's workers. On SQLite they are threads that take runs from the table."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import structlog

from grader.marking import Engine
from grader.service import runs
from grader.service.core import Service
from grader.service.errors import DiskFull
from grader.service.grading import Bench, give_way_to_uploads

log = structlog.get_logger()


@contextmanager
def working(service: Service, engine: Engine) -> Iterator[None]:
    bench = Bench(service, engine)
    bench.start_warming()
    if service.database.shared:
        from grader.service.cluster import Worker

        with Worker(bench):
            yield
        return
    # The data folder's lock makes these the only workers.
    with service.database.write() as session:
        runs.recover(session)
    for _ in range(engine.jobs):
        threading.Thread(target=_work, args=[bench], daemon=True).start()
    try:
        yield
    finally:
        bench.drain()


def _work(bench: Bench) -> None:
    give_way_to_uploads()
    while not bench.stopping.is_set():
        try:
            if _take_one(bench):
                continue
        except DiskFull:
            log.error("grading waits for room on the disk")
        except Exception:
            log.exception("fault in a worker")
        bench.service.arrivals.acquire(timeout=1)


def _take_one(bench: Bench) -> bool:
    with bench.service.database.read() as session:
        if runs.next_ready(session) is None:
            return False
    with bench.service.database.write() as session:
        run_id = runs.next_ready(session)
        held = None if run_id is None else runs.claim(session, run_id)
        alone = runs.next_ready(session) is None
    if held:
        bench.carry_out(held, spread=alone)
    return held is not None
