"""The instructor's pages for the roster."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile
from sqlalchemy import select
from sqlalchemy.orm import Session

from grader.lms.table import BadTable
from grader.service import accounts, roster
from grader.service.core import Service
from grader.service.errors import NotAllowed, NotFound
from grader.service.tables import Role, User
from grader.web.access import Instructor, TheService
from grader.web.fields import RowId
from grader.web.pages import address, download, page, redirect

router = APIRouter(prefix="/staff")


def person(session: Session, user_id: int) -> User:
    if user := session.get(User, user_id):
        return user
    raise NotFound("There is no such person on the roster.")


def enrol_from(service: Service, actor: User, file: UploadFile) -> str:
    people = roster.read_roster(file.filename or "The roster", file.file.read())
    with service.database.write() as session:
        return roster.enrol(session, actor, people)


@router.get("/roster")
def show_roster(request: Request, service: TheService, _: Instructor) -> Response:
    return _roster_page(request, service)


@router.post("/roster")
def import_roster(
    request: Request, service: TheService, user: Instructor, file: UploadFile
) -> Response:
    try:
        return redirect(request, "/staff/roster", enrol_from(service, user, file))
    except BadTable as error:
        return _roster_page(request, service, 422, str(error))


@router.post("/roster/links")
def hand_out_links(request: Request, service: TheService, user: Instructor) -> Response:
    with service.database.write() as session:
        links = accounts.issue_missing_links(session, user)
    return download("sign-in-links.csv", roster.links_csv(address(request), links))


@router.get("/people/{user_id}")
def show_person(request: Request, service: TheService, _: Instructor, user_id: RowId) -> Response:
    with service.database.read() as session:
        return page(request, "staff/person.html", person=person(session, user_id), roles=Role)


@router.post("/people/{user_id}")
def change_person(
    request: Request,
    service: TheService,
    user: Instructor,
    user_id: RowId,
    role: Annotated[Role, Form()],
    active: Annotated[bool, Form()] = False,
) -> Response:
    with service.database.write() as session:
        accounts.change(session, user, person(session, user_id), role, active)
    return redirect(request, f"/staff/people/{user_id}", "Saved.")


@router.post("/people/{user_id}/link")
def replace_link(
    request: Request, service: TheService, user: Instructor, user_id: RowId
) -> Response:
    with service.database.write() as session:
        whose = person(session, user_id)
        if not whose.active:
            raise NotAllowed(f"{whose.name} has been removed from the course, so cannot sign in.")
        link = f"{address(request)}/sign-in/{accounts.replace_link(session, user, whose)}"
    return page(request, "staff/person.html", person=whose, roles=Role, link=link)


def _roster_page(
    request: Request, service: Service, status: int = 200, problem: str = ""
) -> Response:
    with service.database.read() as session:
        people = session.scalars(select(User).order_by(User.role, User.name)).all()
        linked = set(session.scalars(accounts.linked()))
        values = {"people": people, "linked": linked, "problem": problem}
        return page(request, "staff/roster.html", status, **values)
