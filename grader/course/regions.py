"""Regions of a solved notebook that students must not get, such as a marked solution."""

import difflib
import re
from collections.abc import Sequence

from grader.errors import CourseError

SOLUTION = ("BEGIN SOLUTION", "END SOLUTION")
HIDDEN_TESTS = ("BEGIN HIDDEN TESTS", "END HIDDEN TESTS")
CODE_STUB = ("# YOUR CODE HERE", "raise NotImplementedError()")
TEXT_STUB = ("YOUR ANSWER HERE",)


def replace_regions(source: str, markers: tuple[str, str], stub: Sequence[str], where: str) -> str:
    begin, end = markers
    lines, inside = [], False
    for line in source.split("\n"):
        if begin in line or end in line:
            if inside == (begin in line):
                raise CourseError(f"{where}: {line.strip()} does not pair up with another marker.")
            inside = begin in line
            indent = line[: len(line) - len(line.lstrip())]
            lines += [indent + text for text in stub] if inside else []
        elif not inside:
            lines.append(line)
    if inside:
        raise CourseError(f"{where}: {begin} has no {end}.")
    return "\n".join(lines)


def stray_marker(source: str) -> str | None:
    """A line that is, or was meant to be, a marker. What it encloses would reach students."""
    for line in source.split("\n"):
        words = re.sub(r"[\W_]+", " ", line).strip().upper() if len(line) < 80 else ""
        opens_right = words.startswith(("BE", "BG", "EN", "START"))
        meant = words.replace("START", "BEGIN")
        if opens_right and difflib.get_close_matches(meant, SOLUTION + HIDDEN_TESTS, cutoff=0.85):
            return line.strip()
    return None
