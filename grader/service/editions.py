"""Each version of an assignment that is used is kept, so that its results can be replayed."""

import json
import shlex
from collections.abc import Iterator

import structlog
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from grader.course import Course
from grader.errors import GraderError
from grader.model import Assignment
from grader.service import runs, uploads
from grader.service.core import Service
from grader.service.database import add_once
from grader.service.errors import NotFound
from grader.service.marking_tables import Edition
from grader.service.tables import State, Submission
from grader.submission.files import MB

log = structlog.get_logger()

MAX_BYTES = 200 * MB

_READ_ME = """\
For staff only: this holds the hidden tests and the solution.

course/ is the assignment at version {version}, submission/ is what was handed in, and result.json
is what the service recorded, with the versions of the packages. To grade it again:

    grader grade-one submission --course course -a {name} --json --detail
"""


def keep(service: Service, assignment: Assignment) -> None:
    """It raises nothing that could be foreseen, since no upload may depend on it."""
    key = {"assignment": assignment.name, "version": assignment.version}
    try:
        with service.database.read() as session:
            if session.get(Edition, key):
                return
        if files := _files(service.course, assignment):
            stored = uploads.describe(files)
            service.check_room(stored.size)
            with service.database.write() as session:
                uploads.store(session, stored, files)
                add_once(session, Edition(**key, fingerprint=stored.fingerprint))
    except (GraderError, OSError, SQLAlchemyError, ValueError) as error:
        log.warning("version not kept", **key, error=str(error))


def _files(course: Course, assignment: Assignment) -> dict[str, bytes]:
    paths = course.files(assignment.name)
    if sum(path.stat().st_size for path in paths) > MAX_BYTES:
        return {}
    files = {path.relative_to(course.root).as_posix(): path.read_bytes() for path in paths}
    return files if course.assignment(assignment.name).version == assignment.version else {}


def replay_files(session: Session, submission: Submission) -> Iterator[tuple[str, bytes]]:
    run = submission.run
    edition = session.get(Edition, (run.assignment, run.version))
    if run.state != State.DONE or run.public or edition is None:
        raise NotFound("There is no result of the hidden tests with a copy of its version kept.")
    result = runs.result_of(session, run)
    read_me = _READ_ME.format(version=run.version, name=shlex.quote(run.assignment))
    yield "README.txt", read_me.encode()
    yield "result.json", json.dumps(result.model_dump(exclude={"cells"}), indent=2).encode()
    for folder, work in (("course", edition), ("submission", submission)):
        for name, data in uploads.read_all(session, work.fingerprint).items():
            yield f"{folder}/{name}", data
