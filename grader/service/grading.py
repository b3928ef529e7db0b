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
from grader.service import runs, uploads
from grader.service.core import Service
from grader.service.errors import DiskFull

log = structlog.get_logger()

FAULT = model.Finding(
    code="grader-fault",
    message="The grader failed on this upload, through no fault of yours. Staff will look at it.",
)


def carry_out(
    service: Service, engine: Engine, held: runs.Claim, stopping: threading.Event, spread: bool
) -> None:
    started = time.monotonic()
    try:
        result = _grade(service, engine, held, spread)
    except (CourseError, SetupError, UsageError) as error:
        obstacle = str(error)
        log.error("cannot grade", assignment=held.assignment, error=obstacle)
        _persist(service, stopping, lambda session: runs.postpone(session, held, obstacle))
        return
    if stopping.is_set() and result.score is None:
        # The stop itself may be the fault. The next start takes the run up again.
        return
    _persist(service, stopping, lambda session: runs.record(session, held, result))
    seconds = round(time.monotonic() - started, 3)
    log.info("graded", run=held.run_id, status=result.status.value, seconds=seconds)


def _grade(service: Service, engine: Engine, held: runs.Claim, spread: bool) -> model.Result:
    assignment = service.course.assignment(held.assignment)
    try:
        with service.database.read() as session:
            files = uploads.read_all(session, held.fingerprint)
        work = model.Submission(name="upload", files=files)
        return engine.grade(assignment, work, public=held.public, spread=spread)
    except (CourseError, SetupError):
        raise
    except Exception:
        log.exception("fault while grading", run=held.run_id)
        return model.Result(
            assignment=assignment.name,
            submission="upload",
            status=model.Status.NEEDS_REVIEW,
            score=None,
            max_score=assignment.max_score,
            findings=[FAULT],
            detail=traceback.format_exc(),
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
