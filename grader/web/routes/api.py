"""The JSON API that anyone who may upload can use."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Form, UploadFile
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from grader.model import Finding, Marks, Result
from grader.policy import Penalty, Policy
from grader.service import intake, standing, viewing
from grader.service.tables import State, Submission
from grader.service.terms import terms_of
from grader.web.access import Arrival, SignedIn, TheService, Uploader


class Problem(BaseModel):
    detail: str


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    schema = {"application/json": {"schema": Problem.model_json_schema()}}
    return {status: {"content": schema} for status in statuses}


router = APIRouter(prefix="/api", tags=["submissions"], responses=problems(401, 403, 404, 422, 503))


class AssignmentInfo(BaseModel):
    name: str
    title: str
    max_score: Marks
    policy: Policy = Field(description="With the caller's own extension.")


class Receipt(BaseModel):
    id: str
    assignment: str
    received_at: datetime
    sha256: str = Field(description="Of the file; for several, of their sorted hashes joined.")
    dry_run: bool
    functions: dict[str, bool] = Field(description="The template's functions: is each answered?")
    findings: list[Finding]


class Remarked(BaseModel):
    rubric: list[tuple[str, float]] = Field(description="The items chosen, with their marks.")
    comment: str
    override: str | None = Field(description="Why staff set this mark outright.")


class Progress(Receipt):
    state: State
    place: int | None = Field(description="In the queue, from 1.")
    message: str
    held: bool = Field(description="The student gets no result until marks are released.")
    refused: bool
    counts: bool | None
    result: dict[str, Any] | None = Field(description="As from grade-one --json.")
    penalties: list[Penalty]
    mark: Marks | None = Field(description="The result's score after penalties, or the staff's.")
    remarks: dict[str, Remarked] = Field(description="The staff's marking, by question.")


@router.get("/assignments")
def list_assignments(service: TheService, user: Uploader) -> list[AssignmentInfo]:
    listed = []
    with service.database.read() as session:
        for each in service.assignments():
            terms = terms_of(session, each)
            policy = standing.of_user(session, terms, user.id).policy if user else terms.policy
            about = each.model_dump(include={"name", "title"})
            listed.append(AssignmentInfo(**about, max_score=each.max_score, policy=policy))
    return listed


@router.post(
    "/assignments/{name}/submissions",
    status_code=202,
    response_model=Receipt,
    responses=problems(400, 413, 429, 507),
)
def upload(
    arrival: Arrival,
    service: TheService,
    user: Uploader,
    name: str,
    file: list[UploadFile],
    dry_run: Annotated[bool, Form()] = False,
) -> Receipt | JSONResponse:
    """Answers once the files are durably stored. A dry run has the public checks only."""
    assignment = service.assignment(name)
    work = intake.gather((each.filename or "", each.file.read()) for each in file)
    submission = intake.accept(service, assignment, user, work, dry_run, arrival)
    if submission.refusal and not dry_run:
        return JSONResponse({"detail": f"Refused. {submission.refusal}", "id": submission.id}, 422)
    return Receipt(**_receipt(submission))


@router.get("/assignments/{name}/submissions")
def own_submissions(service: TheService, user: SignedIn, name: str) -> list[Progress]:
    """The caller's own, newest first."""
    with service.database.read() as session:
        terms = terms_of(session, service.assignment(name))
        own = standing.of_user(session, terms, user.id, user.is_staff)
        return [_progress(session, seen) for seen in viewing.history(session, terms, own, user)]


@router.get("/submissions/{id}")
def submission(service: TheService, user: Uploader, id: str) -> Progress:
    with service.database.read() as session:
        return _progress(session, viewing.view(service, session, user, id))


def _receipt(submission: Submission) -> dict[str, Any]:
    stored = {name: getattr(submission, name) for name in Receipt.model_fields.keys() - {"sha256"}}
    return stored | {"sha256": submission.upload.checksum}


def _progress(session: Session, seen: viewing.View) -> Progress:
    submission, shown = seen.submission, seen.shows_result
    place, message = viewing.progress(session, seen)
    owner = {"submission": submission.user.login if submission.user else submission.id}
    return Progress(
        **_receipt(submission),
        state=submission.run.state,
        place=place,
        message=message,
        held=seen.held,
        refused=seen.attempt.refused,
        counts=seen.counts,
        result=_result(seen) | owner if shown else None,
        penalties=seen.attempt.penalties if shown else [],
        mark=seen.mark if shown else None,
        remarks=_remarks(session, seen) if shown else {},
    )


def _result(seen: viewing.View) -> dict[str, Any]:
    own = Result.model_validate(seen.submission.run.summary)
    return viewing.with_staff_marks(own, seen).for_student()


def _remarks(session: Session, seen: viewing.View) -> dict[str, Remarked]:
    return {
        id: Remarked(
            rubric=each.items,
            comment=each.comment,
            override=each.override.reason if each.override else None,
        )
        for id, each in viewing.remarks(session, seen).questions.items()
    }
