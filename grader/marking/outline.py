"""How an assignment's tests relate to its questions and to each other."""

import math
from graphlib import CycleError, TopologicalSorter

from grader.errors import CourseError
from grader.model import Assignment, Check
from grader.submission.source import bound_names


def counted(checks: list[Check], public: bool) -> list[Check]:
    """A public check that carries no marks is advice, and is left out of real marking."""
    return [c for c in checks if (c.public if public else not c.public or c.marks)]


def named(checks: list[Check], names: list[str]) -> list[Check]:
    return [check for check in checks if check.id in names or check.question in names]


def foundations(checks: list[Check], check: Check) -> list[Check]:
    """Every test that this one builds on, directly or not."""
    found = [other for other in named(checks, check.builds_on) if other is not check]
    for base in found:
        found += [c for c in named(checks, base.builds_on) if c not in found and c is not check]
    return found


def in_working_order(checks: list[Check]) -> list[Check]:
    by_id = {check.id: check for check in checks}
    needs = {
        check.id: [c.id for c in named(checks, check.builds_on + check.requires) if c is not check]
        for check in checks
    }
    try:
        return [by_id[check_id] for check_id in TopologicalSorter(needs).static_order()]
    except CycleError as error:
        circle = error.args[1]
        where = by_id[circle[0]].location
        raise CourseError(f"{where}: these build on each other: {' -> '.join(circle)}.") from error


def check_outline(assignment: Assignment, checks: list[Check]) -> list[Check]:
    """Raises CourseError at the first test or question that does not fit the rest."""
    for number, check in enumerate(checks):
        if problem := _problem(assignment, checks, number):
            raise CourseError(f"{check.location}: {problem}.")
    in_working_order(checks)
    for question in [] if assignment.released else assignment.questions:
        own = counted([check for check in checks if check.question == question.id], public=False)
        total = sum(check.marks for check in own)
        if not question.manual and (not own or not math.isclose(total, question.marks)):
            where = own[0].location if own else assignment.tests_dir / "assignment.toml"
            raise CourseError(
                f"{where}: assignment.toml gives {question.id} {question.marks} marks,"
                f" but its {len(own)} tests carry {total:g}."
            )
    return checks


def _problem(assignment: Assignment, checks: list[Check], number: int) -> str | None:
    check = checks[number]
    questions = {question.id: question for question in assignment.questions}
    if check.question not in questions:
        return f"assignment.toml has no question {check.question}"
    if questions[check.question].manual:
        return f"{check.question} is marked by hand, so it can have no test"
    if any(other.id == check.id for other in checks[:number]):
        return f"another test has the id {check.id}; give each its own part="
    for name in check.builds_on + check.requires:
        if name not in questions and not named(checks, [name]) and not assignment.released:
            return f"there is no question or test {name}"
    cells = assignment.notebooks[assignment.notebook_of(check.question)]
    if check.after and all(cell.id != check.after for cell in cells):
        return f"the template has no cell {check.after}"
    code = [cell.source for cell in cells if cell.kind == "code"]
    defined = {name for text in code for name in bound_names(text, assignment.language)}
    for name in set(check.functions) - defined:
        return f"the template does not define {name}"
    return None
