"""In from an LMS, and out to one or to a spreadsheet."""

import base64
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile
from sqlalchemy import func, select

from grader.errors import Unreadable, UsageError
from grader.lms import canvas
from grader.lms.download import open_download
from grader.lms.gradebook import Sheet
from grader.lms.handin import System
from grader.lms.sheets import read_sheet
from grader.lms.table import MAX_TABLE_BYTES, BadTable
from grader.model import Assignment
from grader.reports.exports import file_stems, stream_zip
from grader.service import audit, class_report, intake, lms_export, lms_import
from grader.service.core import Service
from grader.service.errors import Invalid
from grader.service.marking_tables import Origin
from grader.service.standing import Class
from grader.service.tables import Role, User
from grader.service.terms import in_zone, terms_of
from grader.web import links
from grader.web.access import Instructor, Staff, TheService
from grader.web.fields import RowId, Words
from grader.web.middleware import MAY_IMPORT
from grader.web.pages import download, page, redirect
from grader.web.routes.people import person

router = APIRouter(prefix="/staff/assignments/{name}")


class _SheetFields:
    def __init__(
        self,
        sheet: UploadFile | None = None,
        groups: UploadFile | None = None,
        column: Annotated[Words, Form()] = "",
    ) -> None:
        self._sheet, self._groups, self._column = sheet, groups, column

    def read(self, assignment: Assignment) -> Sheet | None:
        if not (self._sheet and self._sheet.filename):
            return None
        try:
            sheet = read_sheet(*_table(self._sheet), assignment, self._column)
        except BadTable as error:
            raise BadTable(str(error).replace(" (--column)", "")) from None
        if self._groups and self._groups.filename:
            return canvas.with_groups(sheet, *_table(self._groups))
        return sheet


def _table(file: UploadFile) -> tuple[str, bytes]:
    return file.filename or "", file.file.read(MAX_TABLE_BYTES + 1)


SheetFields = Annotated[_SheetFields, Depends()]


@router.get("/transfer")
def show_transfer(request: Request, service: TheService, user: Staff, name: str) -> Response:
    request.session[MAY_IMPORT] = user.role == Role.INSTRUCTOR
    return _transfer_page(request, service, service.assignment(name))


@router.post("/import")
def import_download(
    request: Request,
    service: TheService,
    user: Instructor,
    name: str,
    file: UploadFile,
    fields: SheetFields,
    add_students: Annotated[bool, Form()] = False,
) -> Response:
    assignment, file_name = service.assignment(name), file.filename or ""
    try:
        sheet = fields.read(assignment)
        with open_download(file.file, file_name) as found:
            report = lms_import.take(
                service, user, assignment, file_name, found, sheet, add_students
            )
    except (BadTable, Invalid, Unreadable, UsageError) as error:
        return _transfer_page(request, service, assignment, 422, problem=str(error))
    done = f"New attempts: {report.added_attempts}. Left out: {len(report.left_out)}."
    return redirect(request, links.assignment(name, "transfer"), done)


@router.post("/students/{user_id}/submissions")
def hand_in_for(
    request: Request,
    service: TheService,
    user: Instructor,
    name: str,
    user_id: RowId,
    file: list[UploadFile],
    handed_in: Annotated[datetime, Form()],
) -> Response:
    assignment = service.assignment(name)
    work = intake.gather((each.filename or "", each.file.read()) for each in file)
    with service.database.read() as session:
        moment = in_zone(terms_of(session, assignment).policy, handed_in)
        student = person(session, user_id)
    new = intake.bring_in(service, assignment, student, work, Origin(stated=moment), user)
    done = "It is handed in." if new else "That work was already in."
    return redirect(request, links.assignment(name, f"students/{user_id}"), done)


@router.post("/sheet")
def fill_sheet(
    request: Request,
    service: TheService,
    user: Instructor,
    name: str,
    fields: SheetFields,
    feedback: Annotated[bool, Form()] = False,
) -> Response:
    assignment = service.assignment(name)
    try:
        if not (sheet := fields.read(assignment)):
            raise BadTable("Choose the grade sheet that the LMS exported.")
        if feedback and sheet.system != System.MOODLE:
            raise BadTable(f"{sheet.system} takes no zip of feedback. Download the plain one.")
    except BadTable as error:
        return _transfer_page(request, service, assignment, 422, problem=str(error))
    with service.database.read() as session:
        terms = terms_of(session, assignment)
        class_report.require_released(terms)
        rows = class_report.rows(session, Class(session, terms))
        if feedback:
            pages = lms_export.moodle_pages(session, terms, rows, sheet)
            files = class_report.feedback_files(service, user, pages)
            return download("moodle-feedback.zip", stream_zip(files))
        filled = lms_export.fill_sheet(session, terms, rows, sheet)
    values = {"terms": terms, "sheet": sheet, "filled": filled}
    # The page carries the file, so that what is downloaded is what was listed.
    data = base64.b64encode(filled.data).decode()
    return page(request, "staff/sheet.html", 200, **values, data=data)


@router.get("/marks.csv")
def export_marks(service: TheService, _: Staff, name: str) -> Response:
    with service.database.read() as session:
        whole = Class(session, terms_of(session, service.assignment(name)))
        data = class_report.as_csv(whole.terms, class_report.rows(session, whole))
    return download(f"{name}-marks{'-held' * whole.terms.staff_marks_held}.csv", data)


@router.get("/feedback.zip")
def export_feedback(service: TheService, user: Staff, name: str) -> Response:
    with service.database.read() as session:
        terms = terms_of(session, service.assignment(name))
        class_report.require_released(terms)
        rows = class_report.rows(session, Class(session, terms))
    stems = file_stems(row.student.login for row in rows)
    pages = [(f"{stems[row.student.login]}.html", row) for row in rows]
    files = class_report.feedback_files(service, user, pages)
    return download(f"{name}-feedback.zip", stream_zip(files))


def _transfer_page(
    request: Request, service: Service, assignment: Assignment, status: int = 200, **values: Any
) -> Response:
    with service.database.read() as session:
        terms = terms_of(session, assignment)
        last = audit.latest(session, assignment.name, 1, action=lms_import.ACTION)
        students = session.scalar(select(func.count(User.id)).filter_by(role=Role.STUDENT))
        values |= {"terms": terms, "last": next(iter(last), None), "students": students}
        return page(request, "staff/transfer.html", status, **values)
