"""The staff's pages for an assignment: the class, its policy, release, extensions and waivers."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import FileResponse
from pydantic import ValidationError
from sqlalchemy.orm import Session

from grader.lms.lateness import Timing, charges_for_lateness
from grader.model import RULE_FINDINGS
from grader.policy import Policy
from grader.reports.overview import Attention, overview
from grader.reports.pages import HTML_DIR
from grader.reports.summary import Concern
from grader.service import audit, class_report, lms_import, queries, standing, terms, viewing
from grader.service.errors import Invalid, NotFound
from grader.service.tables import User
from grader.web import links, problems
from grader.web.access import Instructor, Staff, TheService
from grader.web.fields import Line, RowId
from grader.web.pages import page, redirect
from grader.web.routes.people import person

router = APIRouter(prefix="/staff")

_PLAIN_FIELDS = Policy.model_fields.keys() - {"finding_percent", "refuse_findings"}


async def _policy_form(request: Request) -> dict[str, Any]:
    """The form as Policy's fields. An empty box leaves its field at the default."""
    form = await request.form()
    given = {key: str(value).strip() for key, value in form.items() if str(value).strip()}
    percents = {key.partition(":")[2]: value for key, value in given.items() if ":" in key}
    return {key: given[key] for key in given.keys() & _PLAIN_FIELDS} | {
        "finding_percent": percents,
        "refuse_findings": [str(code) for code in form.getlist("refuse_findings")],
    }


@router.get("/assignments/{name}")
def show_class(request: Request, service: TheService, _: Staff, name: str) -> Response:
    with service.database.read() as session:
        current = terms.terms_of(session, service.assignment(name))
        service.expect(name)
        students = links.assignment(name, "students")

        def link(student: User, theirs: standing.Standing) -> str:
            shown = theirs.shown
            return f"/submissions/{shown.entry.id}" if shown else f"{students}/{student.id}"

        rows = class_report.rows(session, standing.Class(session, current), link)
        others = _for_attention(session, current, rows)
        view = overview(
            *(current.assignment, [row.summary for row in rows], (), others),
            marking_link=partial(links.question, name),
        )
        return page(
            request,
            "staff/class.html",
            200,
            terms=current,
            view=view,
            statuses=Counter(row.summary.status for row in rows),
            stale=sum(row.summary.is_stale(current.assignment) for row in rows),
            obstacle=service.broken.get(name) or viewing.obstacle(session, name),
        )


def _for_attention(
    session: Session, current: terms.Terms, rows: list[class_report.Row]
) -> Iterator[Attention]:
    for each in queries.of_class(session, current):
        if not each.answered:
            address = links.in_submission(each.submission_id, each.question)
            yield Attention(Concern.QUERY, each.student, f"{each.question} {each.text}", address)
    transfer = links.assignment(current.assignment.name, "transfer")
    for event in audit.latest(session, current.assignment.name, 1, action=lms_import.ACTION):
        for name, why in event.detail["left_out"]:
            yield Attention(Concern.UNMATCHED, name, why, transfer)
    counted = [row.standing.counted for row in rows if row.standing.counted]
    untimed = sum(each.timing == Timing() and each.entry.late is None for each in counted)
    if untimed and charges_for_lateness(current.policy):
        text = f"No hand-in time is known for {untimed}, so they count as on time."
        yield Attention(Concern.NOTE, "Lateness", text, transfer)


@router.get("/submissions/{id}/pdfs/{position}")
def show_pdf(service: TheService, user: Staff, id: str, position: int) -> Response:
    """Under no name, which would often be the student's."""
    with service.database.read() as session:
        found = list(viewing.pdfs_of(session, viewing.find(service, session, user, id)).values())
    if not 0 <= position < len(found):
        raise NotFound("The submission has no such PDF.")
    policy = {"Content-Security-Policy": "default-src 'none'; frame-ancestors 'self'"}
    return Response(found[position], media_type="application/pdf", headers=policy)


@router.get("/static/{file}")
async def shared_with_reports(file: Literal["staff.css", "table.js"]) -> Response:
    return FileResponse(HTML_DIR / file, headers={"Cache-Control": "max-age=300"})


@router.get("/assignments/{name}/policy")
def show_policy(request: Request, service: TheService, _: Instructor, name: str) -> Response:
    with service.database.read() as session:
        current = terms.terms_of(session, service.assignment(name))
    return _policy_page(request, current, current.policy.model_dump())


@router.post("/assignments/{name}/policy")
def change_policy(
    request: Request,
    service: TheService,
    user: Instructor,
    name: str,
    fields: Annotated[dict[str, Any], Depends(_policy_form)],
) -> Response:
    assignment = service.assignment(name)
    try:
        policy = Policy.model_validate(fields)
    except ValidationError as error:
        with service.database.read() as session:
            current = terms.terms_of(session, assignment)
        return _policy_page(request, current, fields, 422, problems.in_words(error.errors()))
    with service.database.write() as session:
        terms.set_policy(session, user, assignment, policy)
    return redirect(request, links.assignment(name), "The policy is saved, and marks follow it.")


@router.post("/assignments/{name}/policy/reset")
def reset_policy(request: Request, service: TheService, user: Instructor, name: str) -> Response:
    assignment = service.assignment(name)
    with service.database.write() as session:
        terms.set_policy(session, user, assignment, None)
    return redirect(request, links.assignment(name), "The policy is that of assignment.toml again.")


@router.post("/assignments/{name}/release")
def release(
    request: Request,
    service: TheService,
    user: Instructor,
    name: str,
    released: Annotated[bool, Form()],
) -> Response:
    assignment = service.assignment(name)
    with service.database.write() as session:
        terms.set_released(session, user, assignment, released)
    done = "Marks are released." if released else "Marks are held again."
    return redirect(request, links.assignment(name), done)


@router.get("/assignments/{name}/students/{user_id}")
def show_student(
    request: Request, service: TheService, user: Staff, name: str, user_id: RowId
) -> Response:
    with service.database.read() as session:
        current = terms.terms_of(session, service.assignment(name))
        student = person(session, user_id)
        theirs = standing.of_user(session, current, user_id, for_staff=True)
        history = viewing.history(session, current, theirs, user)
        values = {"terms": current, "student": student, "standing": theirs, "history": history}
        return page(request, "staff/student.html", 200, **values)


@router.post("/assignments/{name}/students/{user_id}/extension")
def extend(
    request: Request,
    service: TheService,
    user: Instructor,
    name: str,
    user_id: RowId,
    reason: Annotated[Line, Form()],
    due: Annotated[datetime | None, Form()] = None,
    extra_attempts: Annotated[int, Form(ge=0, le=1000)] = 0,
) -> Response:
    assignment = service.assignment(name)
    with service.database.write() as session:
        student = person(session, user_id)
        terms.extend(session, user, assignment, student, due, extra_attempts, reason)
    done = "The extension is saved." if due or extra_attempts else "There is now no extension."
    return redirect(request, links.assignment(name, f"students/{user_id}"), done)


@router.post("/submissions/{id}/waivers")
def waive(
    request: Request,
    service: TheService,
    user: Instructor,
    id: str,
    code: Annotated[Line, Form()],
    reason: Annotated[Line, Form()],
) -> Response:
    with service.database.write() as session:
        seen = viewing.view(service, session, user, id)
        codes = [penalty.code for penalty in seen.attempt.penalties]
        if code not in codes and not (code == standing.REFUSAL and seen.attempt.refused):
            raise Invalid("This submission has no such penalty.")
        terms.waive(session, user, seen.submission, code, reason)
    return redirect(request, f"/submissions/{id}", "Waived.")


@router.post("/submissions/{id}/waivers/withdraw")
def withdraw_waiver(
    request: Request, service: TheService, user: Instructor, id: str, code: Annotated[Line, Form()]
) -> Response:
    with service.database.write() as session:
        terms.unwaive(session, user, viewing.find(service, session, user, id), code)
    return redirect(request, f"/submissions/{id}", "The waiver is withdrawn.")


def _policy_page(
    request: Request,
    current: terms.Terms,
    fields: dict[str, Any],
    status: int = 200,
    problem: str = "",
) -> Response:
    named = [*current.policy.finding_percent, *current.policy.refuse_findings]
    findings = RULE_FINDINGS | {code: code for code in named if code not in RULE_FINDINGS}
    values = {"terms": current, "fields": fields, "findings": findings, "problem": problem}
    return page(request, "staff/policy.html", status, **values)
