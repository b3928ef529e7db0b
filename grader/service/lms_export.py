"""The class's marks and feedback, in the forms that an LMS takes back."""

from sqlalchemy.orm import Session

from grader.lms import moodle
from grader.lms.gradebook import Sheet
from grader.lms.handin import Who
from grader.lms.sheets import Filled, fill
from grader.reports.summary import Summary
from grader.service.class_report import Row, has_feedback
from grader.service.lms_people import People
from grader.service.terms import Terms

_NOBODY = Who("")


def fill_sheet(session: Session, terms: Terms, rows: list[Row], sheet: Sheet) -> Filled:
    def summary(row: Row) -> Summary:
        stale = row.summary.is_stale(terms.assignment)
        return row.summary.model_copy(update={"status": "stale"}) if stale else row.summary

    with_work = [row for row in rows if row.summary.status != "missing"]
    return fill(sheet, ((who, summary(row)) for who, row in _on(session, terms, with_work, sheet)))


def moodle_pages(
    session: Session, terms: Terms, rows: list[Row], sheet: Sheet
) -> list[tuple[str, Row]]:
    return moodle.feedback_files(
        _on(session, terms, list(filter(has_feedback, rows)), sheet), sheet
    )


def _on(session: Session, terms: Terms, rows: list[Row], sheet: Sheet) -> list[tuple[Who, Row]]:
    """Each student as the sheet knows them."""
    people = People(session, terms.assignment)
    own: dict[int, set[Who]] = {}
    for enrolled, users in people.on_sheet(sheet).items():
        if len(users) == 1:
            who = Who(enrolled.name, sheet.system, enrolled.id)
            own.setdefault(next(iter(users)).id, set()).add(who)

    def identify(row: Row) -> Who:
        if found := own.get(row.student.id):
            return next(iter(found)) if len(found) == 1 else _NOBODY
        # A group that was imported without a sheet is on the roster under its own name.
        known = people.known_as.get(row.student.id)
        fits = known and known.system == sheet.system and people.is_one_student(known)
        return known if known and fits else _NOBODY

    return [(identify(row), row) for row in rows]
