"""Fills in the teacher's own exported grade sheet, so that it uploads unedited."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from grader.lms import blackboard, canvas, moodle
from grader.lms.gradebook import NUMBER, Enrolled, Sheet
from grader.lms.handin import Who
from grader.lms.table import BadTable, read_table
from grader.model import Assignment
from grader.reports.summary import Summary

ONE_MEMBER = (
    "This looks like a group's work, and only {} is known to be in it. To reach the other members,"
    " give Canvas's list of groups too (--groups)."
)


@dataclass
class Filled:
    data: bytes = b""
    written: int = 0
    # Says so, where the sheet's maximum is not the assignment's.
    scaling: str = ""
    # Students on the sheet for whom no submission was found.
    missing: list[str] = field(default_factory=list)
    # Each holds a submission's name and a sentence about it.
    left_out: list[tuple[str, str]] = field(default_factory=list)
    replaced: list[tuple[str, str]] = field(default_factory=list)
    groups: list[tuple[str, str]] = field(default_factory=list)


def read_sheet(name: str, data: bytes, assignment: Assignment, column: str = "") -> Sheet:
    """Raises BadTable. `column` is a column's title, for a gradebook that has several."""
    table = read_table(name, data)
    titles = assignment.name, assignment.title
    sheet = (
        canvas.sheet(table, titles, column)
        or blackboard.sheet(table, titles, column)
        or moodle.sheet(table)
    )
    if sheet is None:
        raise BadTable(
            f"{name} is not a grade sheet from Moodle (which has the columns Identifier and Grade),"
            " Canvas (Student and ID) or Blackboard (Username)."
        )
    if not sheet.students:
        raise BadTable(f"{name} lists no students.")
    if sheet.column.maximum and not NUMBER.fullmatch(sheet.column.maximum):
        raise BadTable(f'The maximum in {name}, "{sheet.column.maximum}", is not a plain number.')
    return sheet


def fill(sheet: Sheet, marks: Iterable[tuple[Who, Summary]]) -> Filled:
    """Writes each mark that is final and certainly this student's. No other cell changes."""
    filled = Filled()
    claims: dict[Enrolled, list[Summary]] = defaultdict(list)
    for who, summary in marks:
        students = sheet.find(who)
        for student in students:
            claims[student].append(summary)
        if sheet.may_be_a_group(who, students):
            filled.groups.append((summary.name, ONE_MEMBER.format(students[0].name)))
        if not students:
            filled.left_out.append((summary.name, "No one student on the sheet matches."))
    filled.missing = [student.name for student in sheet.students if student not in claims]

    changes = {}
    for student, (summary, *rivals) in claims.items():
        clash = f"{', '.join(each.name for each in rivals)} also matches" if rivals else ""
        why_not = clash or summary.why_not_final or sheet.why_closed(student)
        if why_not or summary.score is None:
            filled.left_out.append((summary.name, f"No mark for {student.name}: {why_not}."))
            continue
        mark = summary.score
        if not sheet.maximum:
            filled.scaling = f"It gives no maximum, so marks are out of {summary.max_score:g}."
        elif summary.max_score not in (0, sheet.maximum):
            mark *= sheet.maximum / summary.max_score
            filled.scaling = (
                f"Marks out of {summary.max_score:g} were scaled to the sheet's {sheet.maximum:g}."
            )
        old, new = sheet.entry(student), sheet.spell(mark)
        if NUMBER.fullmatch(old) and _digits(old) != _digits(new):
            filled.replaced.append((summary.name, f"The sheet's {old} became {new}."))
        changes[student.row, sheet.column.position] = new
    filled.data, filled.written = sheet.table.to_bytes(changes), len(changes)
    return filled


def _digits(number: str) -> tuple[str, str]:
    whole, _, fraction = number.replace(",", ".").partition(".")
    return whole, fraction.rstrip("0")
