"""The pages for handing work in and seeing what became of it."""

import io
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile
from sqlalchemy.orm import Session

from grader.authoring.release import student_files
from grader.errors import GraderError
from grader.reports.exports import write_zip
from grader.service import intake, queries, standing, uploads, viewing
from grader.service.core import Service
from grader.service.errors import NotFound
from grader.service.standing import Standing
from grader.service.tables import User, now
from grader.service.terms import Terms, terms_of
from grader.web import problems
from grader.web.access import Anyone, Arrival, TheService, Uploader
from grader.web.pages import download, page, redirect

router = APIRouter()

# In practice mode the cookie is all that links a browser to its uploads.
_REMEMBERED = 20


@router.get("/")
def home(request: Request, service: TheService, user: Anyone) -> Response:
    if user is None and not request.state.practice:
        return page(request, "sign_in.html", oidc=bool(service.config.oidc_issuer))
    return _home(request, service, user)


@router.get("/assignments/{name}")
def assignment(request: Request, service: TheService, user: Uploader, name: str) -> Response:
    with service.database.read() as session:
        terms = terms_of(session, service.assignment(name))
        service.expect(name)
        own = _standing(session, terms, user)
        if user:
            history = viewing.history(session, terms, own, user)
        else:
            remembered = _remembered(request, service, session)
            history = [seen for seen in remembered if seen.submission.assignment == name]
        return page(request, "assignment.html", terms=terms, standing=own, history=history)


@router.get("/assignments/{name}/download")
def handout(service: TheService, user: Uploader, name: str) -> Response:
    with service.database.read() as session:
        terms = terms_of(session, service.assignment(name))
    if not (user and user.is_staff):
        intake.require_open(terms, now())
    files = student_files(terms.assignment)
    if len(files) == 1:
        return download(*next(iter(files.items())))
    packed = io.BytesIO()
    write_zip(packed, ((f"{name}/{path}", data) for path, data in files.items()))
    return download(f"{name}.zip", packed.getvalue())


@router.post("/submissions")
def hand_in(
    arrival: Arrival,
    request: Request,
    service: TheService,
    user: Uploader,
    file: list[UploadFile],
    assignment: Annotated[str, Form()] = "",
    dry_run: Annotated[bool, Form()] = False,
) -> Response:
    try:
        work = intake.gather((each.filename or "", each.file.read()) for each in file)
        chosen = service.assignment(assignment) if assignment else intake.choose(service, work)
        submission = intake.accept(service, chosen, user, work, dry_run, arrival)
    except GraderError as error:
        status, problem = problems.explain(error)
        return _home(request, service, user, status, problem, assignment)
    if user is None:
        earlier = request.session.get("uploads", [])
        request.session["uploads"] = [submission.id, *earlier][:_REMEMBERED]
    return redirect(request, f"/submissions/{submission.id}")


@router.get("/submissions/{id}")
def submission(
    request: Request, service: TheService, user: Uploader, id: str, question: str = ""
) -> Response:
    with service.database.read() as session:
        seen = viewing.view(service, session, user, id)
        result, remarks = (
            viewing.marked_result(session, seen) if seen.shows_result else (None, None)
        )
        return page(
            request,
            "receipt.html",
            200,
            seen=seen,
            result=result,
            remarks=remarks,
            progress=viewing.progress(session, seen)[1],
            pdfs=viewing.pdfs_of(session, seen.submission) if seen.staff else {},
            threads=queries.of_submission(session, seen),
            may_query=not seen.staff and not queries.why_not(session, seen),
            here=question,
        )


@router.get("/submissions/{id}/files/{position}")
def original(service: TheService, user: Uploader, id: str, position: int) -> Response:
    with service.database.read() as session:
        files = viewing.find(service, session, user, id).upload.files
        if not 0 <= position < len(files):
            raise NotFound("The submission has no such file.")
        return download(files[position]["name"], uploads.read(session, files[position]))


def _home(
    request: Request,
    service: Service,
    user: User | None,
    status: int = 200,
    problem: str = "",
    chosen: str = "",
) -> Response:
    with service.database.read() as session:
        rows = []
        for each in service.assignments():
            terms = terms_of(session, each)
            rows.append((terms, _standing(session, terms, user)))
        values = {"rows": rows, "problem": problem, "chosen": chosen, "broken": service.broken}
        return page(request, "home.html", status, **values)


def _standing(session: Session, terms: Terms, user: User | None) -> Standing:
    if user is None:
        return Standing(terms.policy, None, [])
    return standing.of_user(session, terms, user.id, user.is_staff)


def _remembered(request: Request, service: Service, session: Session) -> list[viewing.View]:
    views = []
    for id in request.session.get("uploads", []):
        with suppress(GraderError):
            views.append(viewing.view(service, session, None, id))
    return views
