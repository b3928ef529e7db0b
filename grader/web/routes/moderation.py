"""Overrides, reviews, students' queries, and the history of who changed what."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy import select

from grader.service import audit, overrides, queries, viewing
from grader.service.errors import Invalid, NotAllowed
from grader.service.tables import Role, User
from grader.service.terms import terms_of
from grader.web import links
from grader.web.access import Instructor, SignedIn, Staff, TheService
from grader.web.fields import Count, Line, Number, Paragraphs, RowId, Words
from grader.web.pages import page, redirect
from grader.web.routes.people import person

router = APIRouter()

EVENTS_SHOWN = 100


@router.post("/staff/assignments/{name}/students/{user_id}/mark")
def set_final_mark(
    request: Request,
    service: TheService,
    user: Instructor,
    name: str,
    user_id: RowId,
    reason: Annotated[Line, Form()],
    mark: Annotated[Number, Form()] = None,
) -> Response:
    assignment = service.assignment(name)
    with service.database.write() as session:
        terms = terms_of(session, assignment)
        overrides.set_final(session, user, terms, person(session, user_id), mark, reason)
    return redirect(request, links.assignment(name, f"students/{user_id}"), _overridden(mark))


@router.post("/staff/submissions/{id}/override")
def override_question(
    request: Request,
    service: TheService,
    user: Instructor,
    id: str,
    question: Annotated[Line, Form()],
    reason: Annotated[Line, Form()],
    mark: Annotated[Number, Form()] = None,
) -> Response:
    with service.database.write() as session:
        seen = viewing.view(service, session, user, id)
        overrides.set_question(session, user, seen, question, mark, reason)
    return redirect(request, links.in_submission(id, question), _overridden(mark))


def _overridden(mark: float | None) -> str:
    return "There is now no override." if mark is None else "The override is saved."


@router.post("/staff/submissions/{id}/accept")
def accept_mark(request: Request, service: TheService, user: Instructor, id: str) -> Response:
    with service.database.write() as session:
        overrides.accept(session, user, viewing.view(service, session, user, id))
    return redirect(request, links.in_submission(id), "The mark is accepted.")


@router.post("/staff/submissions/{id}/set-aside")
def set_aside(
    request: Request,
    service: TheService,
    user: Instructor,
    id: str,
    reason: Annotated[Line, Form()],
) -> Response:
    with service.database.write() as session:
        overrides.set_aside(session, user, viewing.view(service, session, user, id), reason)
    return redirect(request, links.in_submission(id), "It no longer counts.")


@router.post("/staff/submissions/{id}/time")
def state_time(
    request: Request,
    service: TheService,
    user: Instructor,
    id: str,
    handed_in: Annotated[datetime, Form()],
    reason: Annotated[Line, Form()],
) -> Response:
    with service.database.write() as session:
        seen = viewing.view(service, session, user, id)
        overrides.state_time(session, user, seen, handed_in, reason)
    return redirect(request, links.in_submission(id), "The hand-in time is saved.")


@router.post("/submissions/{id}/queries")
def ask(
    request: Request,
    service: TheService,
    user: SignedIn,
    id: str,
    text: Annotated[Paragraphs, Form()],
    question: Annotated[Words, Form()] = "",
) -> Response:
    with service.database.write() as session:
        queries.ask(session, user, viewing.view(service, session, user, id), question, _said(text))
    return redirect(request, links.in_submission(id, question), "Your query is with the staff.")


@router.post("/staff/submissions/{id}/answers")
def answer(
    request: Request,
    service: TheService,
    user: Staff,
    id: str,
    text: Annotated[Paragraphs, Form()],
    question: Annotated[Words, Form()] = "",
    mark: Annotated[Number, Form()] = None,
) -> Response:
    if mark is not None and user.role != Role.INSTRUCTOR:
        raise NotAllowed("Only an instructor can override a mark.")
    with service.database.write() as session:
        seen = viewing.view(service, session, user, id)
        queries.answer(session, user, seen, question, _said(text))
        if mark is not None:
            overrides.set_question(session, user, seen, question, mark, "Changed after a query.")
    return redirect(request, links.in_submission(id, question), "Your answer is sent.")


def _said(text: str) -> str:
    if not text:
        raise Invalid("The message is empty.")
    return text


@router.get("/staff/assignments/{name}/queries")
def show_queries(request: Request, service: TheService, _: Staff, name: str) -> Response:
    with service.database.read() as session:
        terms = terms_of(session, service.assignment(name))
        threads, closed = queries.of_class(session, terms), queries.are_closed(session, terms)
    return page(request, "staff/queries.html", terms=terms, threads=threads, closed=closed)


@router.post("/staff/assignments/{name}/queries")
def close_queries(
    request: Request,
    service: TheService,
    user: Instructor,
    name: str,
    closed: Annotated[bool, Form()],
) -> Response:
    assignment = service.assignment(name)
    with service.database.write() as session:
        queries.set_closed(session, user, terms_of(session, assignment), closed)
    done = "Students can send no more queries." if closed else "Queries are open again."
    return redirect(request, links.assignment(name, "queries"), done)


@router.get("/staff/assignments/{name}/history")
def show_history(
    request: Request,
    service: TheService,
    _: Instructor,
    name: str,
    action: Words = "",
    student: Count = 0,
    before: Count = 0,
) -> Response:
    asked = {"action": action, "subject_id": student}
    with service.database.read() as session:
        terms = terms_of(session, service.assignment(name))
        equal = {column: value for column, value in asked.items() if value}
        events = audit.latest(session, name, EVENTS_SHOWN + 1, before, **equal)
        ids = {student, *(id for each in events for id in (each.actor_id, each.subject_id) if id)}
        names = dict(session.execute(select(User.id, User.name).where(User.id.in_(ids))).all())
        return page(
            request,
            "staff/history.html",
            200,
            terms=terms,
            events=events[:EVENTS_SHOWN],
            more=len(events) > EVENTS_SHOWN,
            names=names,
            actions=audit.actions(session),
            action=action,
            student=student,
        )
