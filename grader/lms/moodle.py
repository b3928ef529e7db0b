"""Moodle's zip of submissions, its offline grading worksheet and its zip of feedback files."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from grader.lms.entries import Entry
from grader.lms.gradebook import Column, Enrolled, Sheet, position
from grader.lms.handin import HandIn, Recognised, System, Who
from grader.lms.table import BadTable, Table, as_id

Page = TypeVar("Page")

_ENTRY = re.compile(
    r"(?P<label>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?",
    re.DOTALL,
)
_IDENTIFIER = re.compile(r"(\D+?) ?(\d+)")
_MAXIMUM = re.compile(r"\d+[.,]\d+")


def hand_ins(entries: Sequence[Entry]) -> Recognised:
    found: dict[str, HandIn] = {}
    others = []
    for entry in entries:
        if not (match := _ENTRY.fullmatch(entry.name)):
            others.append(entry)
            continue
        who = Who(match["label"], System.MOODLE, match["id"] or "")
        name = f"{who.label}_{who.id}" if who.id else who.label
        hand_in = found.setdefault(name, HandIn(name, who))
        if match["plugin"] == "file":
            hand_in.parts.append((entry, match["file"] or ("" if entry.is_folder else entry.name)))
    return Recognised(list(found.values()), others)


def feedback_files(
    pages: Iterable[tuple[Who, Page]], sheet: Sheet | None, individual: bool = False
) -> list[tuple[str, Page]]:
    """Where two submissions lead to one student, one may be someone else's, so neither goes."""
    placed = [
        (path, page) for who, page in pages for path in feedback_paths(who, sheet, individual)
    ]
    claims = Counter(path.split("_")[1] for path, _ in placed)
    return [(path, page) for path, page in placed if claims[path.split("_")[1]] == 1]


def feedback_paths(who: Who, sheet: Sheet | None, individual: bool = False) -> list[str]:
    """Where this student's page, or each group member's, goes in a zip of feedback files.

    Only the worksheet tells a group's number from a student's, unless there are no groups.
    """
    if sheet and sheet.system == System.MOODLE:
        owners = [(student.name, student.id) for student in sheet.find(who)]
    else:
        owners = (
            [(who.label, who.id)] if individual and who.system == System.MOODLE and who.id else []
        )
    # Moodle splits these names at underscores, and passes over any that start with . or ~.
    return [
        f"{re.sub(r'[^A-Za-z0-9]+', ' ', name).strip()[:80] or 'Participant'}_{number}"
        "_assignsubmission_file_/feedback.html"
        for name, number in owners
    ]


def sheet(table: Table) -> Sheet | None:
    header = table.header(lambda cells: "identifier" in cells and "grade" in cells)
    return _translated(table) if header is None else _english(table, header)


def _english(table: Table, header: int) -> Sheet:
    headings = table.rows[header]

    def cell(row: int, *names: str) -> str:
        return table.cell(row, position(headings, *names))

    if position(headings, "scale") is not None:
        raise BadTable(f"{table.name} is graded on a scale. Set the assignment to use points.")
    students = []
    for row in table.below(header):
        if not (identifier := _IDENTIFIER.fullmatch(cell(row, "identifier"))):
            continue
        status = cell(row, "status").lower().split(" - ")
        locked = cell(row, "grade can be changed").lower() == "no"
        draft = "Moodle has the work as a draft" if status[0].startswith("draft") else ""
        students.append(
            Enrolled(
                row,
                id=identifier[2],
                name=cell(row, "full name") or identifier[0],
                email=cell(row, "email address"),
                login=as_id(cell(row, "username")),
                number=as_id(cell(row, "id number")),
                groups=tuple(filter(None, [cell(row, "group")])),
                blind_name=identifier[1],
                stamp=cell(row, "last modified (submission)").strip("-"),
                late=any(part.endswith(" late") for part in status) if status[0] else None,
                closed="the grade is locked in Moodle" if locked else draft,
            )
        )
    grade = position(headings, "grade") or 0
    maxima = {cell(student.row, "maximum grade") for student in students} - {""}
    if len(maxima) > 1:
        raise BadTable(f"{table.name} has several maximum grades: {'; '.join(sorted(maxima))}.")
    maximum = "".join(maxima)
    return Sheet(table, System.MOODLE, Column(grade, headings[grade], maximum), students)


def _translated(table: Table) -> Sheet | None:
    """In any language, the first column numbers the students and the maximum follows the grade."""
    numbered = {row: _IDENTIFIER.fullmatch(table.cell(row, 0)) for row in table.below(0)}
    identifiers = {row: match for row, match in numbered.items() if match}
    if len({match[1] for match in identifiers.values()}) != 1:
        return None
    first = min(identifiers)
    headings = next((row for row in reversed(table.rows[:first]) if any(row)), [])
    constant = [
        at
        for at in range(2, len(headings))
        if _MAXIMUM.fullmatch(table.cell(first, at))
        and len({table.cell(row, at) for row in identifiers}) == 1
    ]
    # Everyone may have the same grade already. Three columns always follow the maximum.
    if not constant or constant[-1] - constant[0] > 1 or constant[-1] + 3 >= len(headings):
        return None
    grade = constant[-1] - 1
    students = [
        Enrolled(
            row,
            id=match[2],
            name=table.cell(row, 1),
            email=next((cell.strip() for cell in table.rows[row][2:grade] if "@" in cell), ""),
            # Any of these may be the group's name.
            groups=tuple(table.rows[row][2:grade]),
            blind_name=match[1],
            stamp=table.cell(row, grade + 3).strip("-"),
        )
        for row, match in identifiers.items()
    ]
    column = Column(grade, headings[grade], table.cell(first, grade + 1))
    return Sheet(table, System.MOODLE, column, students)
