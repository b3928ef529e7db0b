"""The staff's pages for an assignment: the class, its policy, release, extensions and waivers."""

from datetime import datetime
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import ValidationError
from sqlalchemy import select

from grader.model import RULE_FINDINGS
from grader.policy import Policy
from grader.service import runs, standing, terms, viewing
from grader.service.errors import Invalid
from grader.service.tables import Run
from grader.web import problems
from grader.web.access import Instructor, Staff, TheService
from grader.web.fields import Line, RowId
from grader.web.pages import page, redirect
from grader.web.routes.people import person

router = APIRouter(prefix="/staff")

_PLAIN_FIELDS = Policy.model_fields.keys() - {"finding_percent", "refuse_findings"}


def _class_page(name: str) -> str:
    return f"/staff/assignments/{quote(name)}"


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
        blocked = select(Run.obstacle).where(runs.UNFINISHED, Run.obstacle != "")
        obstacle = service.broken.get(name) or session.scalar(
            blocked.filter_by(assignment=name).limit(1)
        )
        rows = standing.of_class(session, current)
        return page(request, "staff/class.html", terms=current, rows=rows, obstacle=obstacle)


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
    return redirect(request, _class_page(name), "The policy is saved, and marks follow it.")


@router.post("/assignments/{name}/policy/reset")
def reset_policy(request: Request, service: TheService, user: Instructor, name: str) -> Response:
    assignment = service.assignment(name)
    with service.database.write() as session:
        terms.set_policy(session, user, assignment, None)
    return redirect(request, _class_page(name), "The policy is that of assignment.toml again.")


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
    return redirect(request, _class_page(name), done)


@router.get("/assignments/{name}/students/{user_id}")
def show_student(
    request: Request, service: TheService, user: Staff, name: str, user_id: RowId
) -> Response:
    with service.database.read() as session:
        current = terms.terms_of(session, service.assignment(name))
        student = person(session, user_id)
        theirs = standing.of_user(session, current, user_id)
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
    return redirect(request, f"{_class_page(name)}/students/{user_id}", done)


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
