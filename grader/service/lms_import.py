"""Takes an LMS's download as the students' own attempts. Doing it again adds only what is new."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy.orm import Session

from grader.errors import CourseError, Unreadable, UsageError
from grader.lms.download import Download
from grader.lms.gradebook import Enrolled, Sheet, letters
from grader.lms.handin import HandIn, System
from grader.lms.lateness import reported
from grader.lms.sheets import ONE_MEMBER
from grader.model import Assignment
from grader.service import audit, intake
from grader.service.core import HAS_ROSTER, Service
from grader.service.database import add_once
from grader.service.errors import Invalid
from grader.service.lms_people import People, is_student, made_up_login
from grader.service.marking_tables import Origin
from grader.service.tables import Fact, Role, User
from grader.submission.files import plain

ACTION = "import download"


@dataclass
class Report:
    file: str
    system: str
    added_students: int = 0
    added_attempts: int = 0
    already_in: int = 0
    # Each holds a name from the download and a sentence about it.
    left_out: list[tuple[str, str]] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)


class _Match(NamedTuple):
    hand_in: HandIn
    student: User


def take(
    service: Service,
    actor: User,
    assignment: Assignment,
    file_name: str,
    download: Download,
    sheet: Sheet | None,
    add_students: bool,
) -> Report:
    download.narrow(assignment.name, service.course.names)
    if not download.hand_ins:
        raise Invalid(f"{file_name} holds no submissions for {assignment.name}.")
    _check_assignment(service, assignment, download)
    report = Report(_text(file_name), download.system or "")
    strays = {hand_in.name for hand_in in download.hand_ins}
    report.notes += [
        (name, f"{download.system} does not name files so.")
        for name in download.unmatched
        if name not in strays
    ]
    with service.database.write() as session:
        matches = _Matcher(session, assignment, sheet, add_students, report).match(download)
        if report.added_students:
            add_once(session, Fact(name=HAS_ROSTER, value="yes"))
    for hand_in, student in matches:
        report.notes += [(hand_in.name, note) for note in hand_in.notes]
        for attempt in [*hand_in.earlier, hand_in]:
            try:
                work = attempt.read()
            except Unreadable as error:
                report.left_out.append((attempt.name, str(error)))
                continue
            origin = _origin(attempt, sheet)
            if intake.bring_in(service, assignment, student, work, origin):
                report.added_attempts += 1
            else:
                report.already_in += 1
    with service.database.write() as session:
        audit.record(session, actor, ACTION, assignment.name, None, **vars(report))
    return report


def _check_assignment(service: Service, assignment: Assignment, download: Download) -> None:
    """The wrong download would become everyone's last attempt, and no attempt is ever deleted."""
    try:
        likely = service.course.choose(download.readable()).name
    except (CourseError, Unreadable, UsageError):
        return
    if likely != assignment.name:
        raise Invalid(f"That is work for {likely}, and not for {assignment.name}.")


def _origin(attempt: HandIn, sheet: Sheet | None) -> Origin:
    stamp, late = reported(attempt, sheet)
    label, system, lms_id, doubtful = attempt.who
    return Origin(
        label=_text(label),
        system=system,
        lms_id=_text(lms_id),
        doubtful=doubtful,
        name=_text(attempt.name),
        stamp=_text(stamp),
        late=late,
    )


def _text(text: str) -> str:
    return plain(text)[:500]


class _Matcher:
    def __init__(
        self,
        session: Session,
        assignment: Assignment,
        sheet: Sheet | None,
        add_students: bool,
        report: Report,
    ) -> None:
        self._session, self._assignment, self._sheet = session, assignment, sheet
        self._add_students, self._report = add_students, report
        self._people = People(session, assignment)
        self._rows = self._people.on_sheet(sheet) if sheet else {}

    def match(self, download: Download) -> list[_Match]:
        labels = Counter(letters(hand_in.who.label) for hand_in in download.hand_ins)
        if self._sheet and self._add_students:
            # Those who handed in nothing belong to the class too.
            for row in [row for row, users in self._rows.items() if not users]:
                self._rows[row] = {self._add_row(row, self._sheet.system)}
        matches = [
            _Match(hand_in, student)
            for hand_in in download.hand_ins
            for student in self._students(hand_in, labels[letters(hand_in.who.label)] > 1)
        ]
        claims = Counter(match.student for match in matches)
        for hand_in, student in matches:
            if claims[student] > 1:
                self._leave(hand_in, f"Another submission also matches {student.name}.")
        return [match for match in matches if claims[match.student] == 1]

    def _students(self, hand_in: HandIn, has_namesake: bool) -> list[User]:
        who, sheet = hand_in.who, self._sheet
        if sheet and (rows := sheet.find(who)):
            if sheet.may_be_a_group(who, rows):
                self._report.notes.append((hand_in.name, ONE_MEMBER.format(rows[0].name)))
            choices = [(row.name, self._rows[row]) for row in rows]
        elif sheet and who.system:
            return self._leave(hand_in, "No one student on the sheet matches.")
        elif self._people.was_imported(who):
            choices = [(who.label, {user}) for user in self._people.in_download(who, False)]
        else:
            users = self._people.in_download(who, has_namesake)
            if not users and self._add_students and not sheet:
                users = {self._add_file(hand_in, has_namesake)}
            choices = [(who.label, users)]
        return [user for name, users in choices for user in self._one(hand_in, name, users)]

    def _one(self, hand_in: HandIn, name: str, users: set[User]) -> list[User]:
        if not users:
            return self._leave(hand_in, f"Nobody on the roster is certain to be {name}.")
        if len(users) > 1:
            logins = " or ".join(sorted(user.login for user in users))
            return self._leave(hand_in, f"{name} could be {logins}.")
        if not all(map(is_student, users)):
            return self._leave(hand_in, f"{name} is on the staff, or was removed from the course.")
        return list(users)

    def _leave(self, hand_in: HandIn, why: str) -> list[User]:
        self._report.left_out.append((hand_in.name, why))
        return []

    def _add_row(self, row: Enrolled, system: System) -> User:
        login = row.login or row.email or made_up_login(self._assignment, system, row.id)
        return self._add(login, row.name, _text(row.email.lower()) or None, row.number)

    def _add_file(self, hand_in: HandIn, has_namesake: bool) -> User:
        who = hand_in.who
        if who.system not in (System.MOODLE, System.CANVAS):
            return self._add(hand_in.name, hand_in.name, None, "")
        # Moodle's number may be a group's, so the name stays in the login.
        login = made_up_login(self._assignment, who.system, hand_in.name)
        return self._add(login, hand_in.name if has_namesake else who.label, None, "")

    def _add(self, login: str, name: str, email: str | None, number: str) -> User:
        login = stem = re.sub(r"\s+", "-", _text(login).lower())
        taken, copy = self._people.taken, 1
        while login in taken:
            login = f"{stem}-{(copy := copy + 1)}"
        email = None if email in taken else email
        taken |= {login, email or login}
        user = User(login=login, email=email, name=_text(name), number=number, role=Role.STUDENT)
        self._session.add(user)
        self._session.flush()
        self._report.added_students += 1
        return user
