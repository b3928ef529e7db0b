"""Whether the template says what the settings and the reference do."""

import ast
import math
import re
from collections.abc import Iterator

from grader.authoring.answers import Notebooks
from grader.model import Assignment, Cell
from grader.submission import source
from grader.submission.plan import answered, asked_for

HEADING = re.compile(
    r"\b(?:Question +|Q)(\d+[a-z]?)\b[^\n\[(]*[\[(] *(?:marks? +([\d.]+)|([\d.]+) +marks?) *[\])]",
    re.IGNORECASE,
)


def disagreements(assignment: Assignment, reference: Notebooks) -> Iterator[str]:
    for name, template in assignment.notebooks.items():
        yield from _marks(assignment, name, template)
        stated, solved = _signatures(template), _signatures(reference[name])
        done = answered(reference[name])
        for function in asked_for(template):
            if function not in done:
                yield f"The reference does not define {function}."
        for function in stated.keys() & solved.keys():
            if stated[function] != solved[function]:
                yield (
                    f"The template has {function}({stated[function]}),"
                    f" but the reference has {function}({solved[function]})."
                )


def _marks(assignment: Assignment, name: str, template: list[Cell]) -> Iterator[str]:
    if not any(re.match(r"Q\d", question.id) for question in assignment.questions):
        return
    for cell in template:
        for number, before, after in HEADING.findall(cell.source) if cell.kind != "code" else ():
            own = [q for q in assignment.questions if re.match(rf"Q{number}(?!\d)", q.id)]
            stated, given = float(before or after), sum(question.marks for question in own)
            if not math.isclose(stated, given):
                yield (
                    f"Cell {cell.id} of {name} gives Question {number} {stated:g} marks,"
                    f" but assignment.toml gives it {given:g}."
                )


def _signatures(cells: list[Cell]) -> dict[str, str]:
    if cells[0].language == "r":
        code = [cell.source for cell in cells if cell.kind == "code"]
        parts = [part for text in code for part in source.statements(text, "r") if part.body]
        return {name: part.parameters for part in parts for name in part.binds}
    found = {}
    nodes = [node for cell in cells if cell.kind == "code" for node in source.parse(cell.source)[0]]
    for node in nodes:
        prefix = f"{node.name}." if isinstance(node, ast.ClassDef) else ""
        for function in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(function, ast.FunctionDef):
                for argument in ast.walk(function.args):
                    if isinstance(argument, ast.arg):
                        argument.annotation = None
                found[prefix + function.name] = ast.unparse(function.args)
    return found
