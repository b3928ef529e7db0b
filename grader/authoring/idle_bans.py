"""Finds bans that can never fire, because their test runs none of the student's code."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from grader.authoring.answers import Notebooks
from grader.model import Assignment, Check
from grader.submission.plan import asked_for
from grader.submission.source import statements

_CLASS = re.compile(r"^class +(\w+)", re.MULTILINE)


def idle_bans(assignment: Assignment, reference: Notebooks, checks: list[Check]) -> Iterator[str]:
    # To watch the cell instead would charge a student who checks it against the library.
    for check in checks:
        if check.forbid and (variables := _only_variables(assignment, reference, check)):
            yield (
                f"{check.location}: forbid: a ban holds while a test runs the student's code, but"
                f" this test only reads {', '.join(sorted(variables))}, which a cell has already"
                " worked out. Ask for a function, or remove forbid."
            )


def _only_variables(assignment: Assignment, reference: Notebooks, check: Check) -> set[str]:
    """The names that the test marks, if in the template and the reference all are plain values."""
    notebook = assignment.notebook_of(check.question)
    template = assignment.notebooks[notebook]
    if asked_for(template).keys() & check.functions:
        return set()
    read, called = _names_taken(check)
    if called or asked_for(template).keys() & (read or ()):
        return set()
    cells = [(cell.id, cell.source) for cell in template if cell.role == "answer"]
    cells += [(cell.id, cell.source) for cell in reference[notebook] if cell.kind == "code"]
    own = next(each.cells for each in assignment.questions if each.id == check.question)
    classes = {name for _, text in cells for name in _CLASS.findall(text)}
    marked, code = {*check.functions, *(read or ())}, set[str]()
    for cell, text in cells:
        lines = text.split("\n")
        for part in statements(text, assignment.language):
            if read is None and cell in own and part.kind != "import":
                marked |= part.binds
            has_lambda = any("lambda " in lines[number - 1] for number in part.lines)
            if part.kind == "definition" or part.uses & classes or has_lambda:
                code |= part.binds
    return set() if marked & code else marked


def _names_taken(check: Check) -> tuple[set[str] | None, bool]:
    """What the test takes from `student`, or None if a helper does that, and if it calls any."""
    file, _, line = check.location.rpartition(":")
    nodes = [
        node
        for test in ast.walk(ast.parse(Path(file).read_bytes()))
        if isinstance(test, ast.FunctionDef)
        and int(line) in (test.lineno, *(each.lineno for each in test.decorator_list))
        for node in ast.walk(test)
    ]
    taken = {node: name for node in nodes if (name := _name_taken(node))}
    uses = sum(isinstance(node, ast.Name) and node.id == "student" for node in nodes)
    called = any(isinstance(node, ast.Call) and node.func in taken for node in nodes)
    return set(taken.values()) if 0 < uses == len(taken) else None, called


def _name_taken(node: ast.AST) -> str | None:
    match node:
        case ast.Attribute(ast.Name("student"), name):
            return name
        case ast.Subscript(ast.Name("student"), ast.Constant(str(name))):
            return name
    return None
