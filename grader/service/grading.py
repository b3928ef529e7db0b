"""What a worker does with a run that it has claimed, however it heard of it."""

import threading
import time
import traceback
from collections.abc import Callable

import structlog
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from grader import model
from grader.errors import CourseError, SetupError, UsageError
from grader.marking import Engine
from grader.marking.results import FAULT_MESSAGE
from grader.service import runs, uploads
from grader.service.core import Service
from grader.service.errors import DiskFull
from grader.submission.files import plain

log = structlog.get_logger()


def carry_out(
    service: Service, engine: Engine, held: runs.Claim, stopping: threading.Event, spread: bool
) -> None:
    """Whatever goes wrong, the run does not stay claimed, unless the worker is stopping."""
    started = time.monotonic()

    def record(result: model.Result) -> None:
        # The stop itself may be the fault. The next start takes such a run up again.
        if result.score is not None or not stopping.is_set():
            _persist(service, stopping, lambda session: runs.record(session, held, result))
            seconds = round(time.monotonic() - started, 3)
            log.info("graded", run=held.run_id, status=result.status.value, seconds=seconds)

    try:
        assignment = service.course.assignment(held.assignment)
        with service.database.read() as session:
            work = model.Submission(
                name="upload", files=uploads.read_all(session, held.fingerprint)
            )
        record(engine.grade(assignment, work, public=held.public, spread=spread))
    except (CourseError, SetupError, UsageError, OSError, OperationalError) as error:
        obstacle = str(error)
        log.error("cannot grade", assignment=held.assignment, error=obstacle)
        _persist(service, stopping, lambda session: runs.postpone(session, held, obstacle))
    except Exception:
        log.exception("fault while grading", run=held.run_id)
        record(_fault(held, traceback.format_exc()))


def _fault(held: runs.Claim, detail: str) -> model.Result:
    return model.Result(
        assignment=held.assignment,
        submission="upload",
        status=model.Status.NEEDS_REVIEW,
        score=None,
        max_score=held.max_score,
        findings=[model.Finding(code="grader-fault", message=FAULT_MESSAGE)],
        detail=plain(detail),
    )


def _persist(
    service: Service, stopping: threading.Event, change: Callable[[Session], object]
) -> None:
    """Waits out a full disk or an absent database."""
    while True:
        try:
            with service.database.write() as session:
                change(session)
            return
        except (DiskFull, OperationalError) as error:
            log.error("cannot write to the database", error=str(error))
            if stopping.wait(2):
                return
