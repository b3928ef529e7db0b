"""The JSON API for staff's scripts."""

from datetime import datetime

from fastapi import APIRouter, Request, UploadFile
from pydantic import BaseModel, Field

from grader.model import Marks
from grader.policy import Penalty, Policy
from grader.service import accounts, standing, terms
from grader.service.errors import NotFound
from grader.web.access import Instructor, Staff, TheService
from grader.web.fields import Line
from grader.web.pages import address
from grader.web.routes.api import problems
from grader.web.routes.people import enrol_from

router = APIRouter(
    prefix="/api", tags=["staff"], responses=problems(400, 401, 403, 404, 413, 422, 503, 507)
)


class StudentMark(BaseModel):
    login: str
    name: str
    status: str = Field(
        description="graded, to_mark, needs_review, waiting, unreadable, refused or missing"
    )
    submission: str | None = Field(description="The id of the attempt that counts.")
    score: Marks | None
    penalties: list[Penalty]
    mark: Marks | None = Field(description="The score after penalties, or the staff's own.")
    stale: bool = Field(description="The tests have changed since it was graded.")
    to_mark: list[str] = Field(description="The questions that the score still leaves out.")


class Release(BaseModel):
    released: bool


class NewExtension(BaseModel):
    student: Line = Field(description="A login or an email address.")
    reason: Line
    due: datetime | None = None
    extra_attempts: int = Field(default=0, ge=0, le=1000)


@router.get("/assignments/{name}/marks")
def marks(service: TheService, _: Staff, name: str) -> list[StudentMark]:
    """A row for every student on the roster."""
    rows = []
    with service.database.read() as session:
        current = terms.terms_of(session, service.assignment(name))
        for student, theirs in standing.Class(session, current).rows:
            counted = theirs.counted
            rows.append(
                StudentMark(
                    login=student.login,
                    name=student.name,
                    status=theirs.status,
                    submission=counted.entry.id if counted else None,
                    score=counted.score if counted else None,
                    penalties=counted.penalties if counted else [],
                    mark=theirs.mark,
                    stale=theirs.is_stale(current),
                    to_mark=counted.to_mark if counted and not theirs.final else [],
                )
            )
    return rows


@router.put("/assignments/{name}/policy", status_code=204)
def set_policy(service: TheService, user: Instructor, name: str, policy: Policy) -> None:
    """Replaces the whole policy."""
    assignment = service.assignment(name)
    with service.database.write() as session:
        terms.set_policy(session, user, assignment, policy)


@router.put("/assignments/{name}/release", status_code=204)
def set_released(service: TheService, user: Instructor, name: str, release: Release) -> None:
    assignment = service.assignment(name)
    with service.database.write() as session:
        terms.set_released(session, user, assignment, release.released)


@router.post("/assignments/{name}/extensions", status_code=204)
def extend(service: TheService, user: Instructor, name: str, new: NewExtension) -> None:
    """Replaces the student's extension. One that grants nothing removes it."""
    assignment = service.assignment(name)
    with service.database.write() as session:
        if (student := accounts.find(session, new.student)) is None:
            raise NotFound(f"{new.student} is not on the roster.")
        terms.extend(session, user, assignment, student, new.due, new.extra_attempts, new.reason)


@router.post("/roster")
def import_roster(service: TheService, user: Instructor, file: UploadFile) -> dict[str, str]:
    """Adds and updates the people in a CSV file."""
    return {"detail": enrol_from(service, user, file)}


@router.post("/roster/links")
def hand_out_links(request: Request, service: TheService, user: Instructor) -> dict[str, str]:
    """A sign-in link, by login, for each person who has none. They cannot be fetched again."""
    with service.database.write() as session:
        links = accounts.issue_missing_links(session, user)
    return {whose.login: f"{address(request)}/sign-in/{secret}" for whose, secret in links}
