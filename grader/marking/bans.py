"""Readies an assignment's bans, and refuses any that could not be enforced."""

from grader.errors import CourseError
from grader.model import Assignment, Check
from grader.runtime.box import Launcher


def install_bans(assignment: Assignment, launcher: Launcher, checks: list[Check]) -> None:
    if unknown := launcher.forbid([ban for check in checks for ban in check.forbid]):
        location = next(check.location for check in checks if unknown in check.forbid)
        raise CourseError(f"{location}: forbid: there is no module or function {unknown}.")
