"""Derives a template, a reference and first tests from a solved notebook.

If the notebook has BEGIN SOLUTION markers or cells tagged `answer`, they say what students write.
Otherwise they write every function and class whose name does not start with an underscore.
"""

import ast
import builtins
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.authoring.agreement import HEADING
from grader.authoring.answers import reach, with_source
from grader.authoring.scaffold import Draft, notebook_text
from grader.course import regions
from grader.errors import CourseError
from grader.model import Cell, Question
from grader.submission import source
from grader.submission.notebook import read_notebook
from grader.submission.plan import answered


@dataclass
class _Task:
    """A function to write, or the variables that a cell must set."""

    cell: str
    names: list[str]
    is_function: bool
    question: str
    part: str = ""
    marks: float = 1


def derive(path: Path) -> Draft:
    cells = read_notebook(str(path), path.read_bytes(), _tagged)
    ids = [cell.id for cell in cells]
    if len(set(ids)) < len(ids) or not all(re.fullmatch(r"[\w-]{1,64}", each) for each in ids):
        cells = [cell.model_copy(update={"id": f"cell-{n}"}) for n, cell in enumerate(cells, 1)]
    marked = any(c.role == "answer" or regions.SOLUTION[0] in c.source for c in cells)
    template = [_blanked(cell, marked, f"{path}, cell {n}") for n, cell in enumerate(cells, 1)]
    tasks = list(_tasks(cells, template))
    if not tasks:
        raise CourseError(f"{path} defines no function, and no cell has a BEGIN SOLUTION marker.")
    template = _with_roles(template, tasks)
    questions = []
    for question in dict.fromkeys(task.question for task in tasks):
        own = [task for task in tasks if task.question == question]
        answer_cells = list(dict.fromkeys(task.cell for task in own))
        marks = sum(task.marks for task in own)
        questions.append(Question(id=question, marks=marks, cells=answer_cells))
    # The reference keeps the check-points' variables, which are the first tests' inputs.
    answers = [name for task in tasks for name in task.names]
    solved = [
        with_source(cell, source.definitions(cell.source, answers))
        if blank.role == "checkpoint"
        else cell
        for cell, blank in zip(cells, template, strict=True)
    ]
    tests = [_test(task, tasks, cells, answered(solved)) for task in tasks]
    header = "from grader.testing import assert_close, marks"
    header = "import pytest\n\n" * any("pytest.fail" in test for test in tests) + header
    files = {
        "reference/NAME/NAME.ipynb": notebook_text(solved),
        "hidden_tests/NAME/test_answers.py": "\n\n\n".join([header, *tests]),
    }
    return Draft(template, questions, files)


def _tagged(entry: dict[str, Any], cell: Cell) -> Cell:
    tags = (entry.get("metadata") or {}).get("tags") or []
    role = "answer" if "answer" in tags or "solution" in tags else "text"
    return cell.model_copy(
        update={"role": role, "extras": {"attachments": entry.get("attachments")}}
    )


def _blanked(cell: Cell, marked: bool, where: str) -> Cell:
    stub = regions.CODE_STUB if cell.kind == "code" else regions.TEXT_STUB
    text = regions.replace_regions(cell.source, regions.HIDDEN_TESTS, (), where)
    blank = regions.replace_regions(text, regions.SOLUTION, stub, where)
    if marker := regions.stray_marker(blank):
        raise CourseError(f"{where}: {marker!r} looks like a misspelt marker.")
    if blank == text and cell.role == "answer":
        blank = _without_bodies(text, everything=True) if cell.kind == "code" else ""
        blank = blank if source.has_stub(blank) else "\n".join([blank, *stub]).strip()
    elif not marked and cell.kind == "code":
        blank = _without_bodies(text, everything=False)
    role = "answer" if blank != text else "setup" if cell.kind == "code" else "text"
    return cell.model_copy(update={"source": blank, "role": role})


def _without_bodies(text: str, everything: bool) -> str:
    """Keeps each def line and docstring. `everything` drops the other statements too."""
    lines = text.split("\n")
    for node in reversed(source.parse(text)[0]):
        is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
        private = is_definition and getattr(node, "name", "").startswith("_")
        if is_definition and not private:
            for function in reversed(node.body if isinstance(node, ast.ClassDef) else [node]):
                if isinstance(function, ast.FunctionDef):
                    _stub_out(lines, function)
        elif private or (everything and not isinstance(node, ast.Import | ast.ImportFrom)):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            del lines[first - 1 : node.end_lineno]
    kept = [line for line in lines if not everything or not line.startswith("#")]
    return text if kept == text.split("\n") else "\n".join(kept).strip("\n")


def _stub_out(lines: list[str], function: ast.FunctionDef) -> None:
    shell = copy.copy(function)
    shell.decorator_list, shell.body = [], [ast.Pass()]
    indent = " " * function.col_offset
    made = [indent + ast.unparse(shell).split("\n")[0]]
    docstring = function.body[0]
    if ast.get_docstring(function) and docstring.lineno > function.lineno:
        made += lines[docstring.lineno - 1 : docstring.end_lineno]
    made += [f"{indent}    {line}" for line in regions.CODE_STUB]
    # Comments after the last statement belong to the solution too.
    end = function.end_lineno or function.lineno
    while end < len(lines) and lines[end].startswith(f"{indent} ") and "#" in lines[end]:
        end += 1
    lines[function.lineno - 1 : end] = made


def _tasks(solved: list[Cell], template: list[Cell]) -> Iterator[_Task]:
    sections: list[tuple[re.Match[str] | None, list[_Task]]] = [(None, [])]
    for cell, blank in zip(solved, template, strict=True):
        if cell.kind != "code" and (heading := HEADING.search(cell.source)):
            sections.append((heading, []))
        if blank.kind == "code" and blank.role == "answer":
            sections[-1][1].extend(_cell_tasks(cell, blank))
    for heading, tasks in sections:
        for number, task in enumerate(tasks):
            if heading:
                task.question = f"Q{heading[1]}"
                task.part = f"-{number + 1}" if len(tasks) > 1 else ""
                task.marks = round(float(heading[2] or heading[3]) / len(tasks), 6)
            yield task


def _cell_tasks(cell: Cell, blank: Cell) -> Iterator[_Task]:
    given = {ast.dump(node) for node in source.parse(blank.source)[0]}
    hidden = [node for node in source.parse(cell.source)[0] if ast.dump(node) not in given]
    variables: list[str] = []
    for node in hidden:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            if node.name in source.bound_names(blank.source):
                yield _Task(cell.id, [node.name], True, node.name)
        elif isinstance(node, ast.Assign):
            variables += sorted(source.bound_names(ast.unparse(node)).difference(variables))
    if variables and not any(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in hidden):
        yield _Task(cell.id, variables, False, variables[-1])


def _with_roles(template: list[Cell], tasks: list[_Task]) -> list[Cell]:
    """A given cell that tries out the answers is a check-point, unless a later answer needs it."""
    answers = {name for task in tasks for name in task.names}
    cells = []
    for number, cell in enumerate(template):
        later = {each.id for each in template[number:]}
        needed = any(not task.is_function and task.cell in later for task in tasks)
        uses = set().union(*(part.uses for part in source.statements(cell.source)))
        if cell.role == "setup" and not needed and not uses.isdisjoint(answers):
            answers |= source.bound_names(cell.source)
            cell = cell.model_copy(update={"role": "checkpoint"})
        cells.append(cell)
    return cells


def _test(task: _Task, tasks: list[_Task], solved: list[Cell], known: set[str]) -> str:
    name = task.names[-1]
    options = [f'"{task.question}"', f"{task.marks:g}", *[f'part="{task.part}"'] * bool(task.part)]
    if task.is_function:
        used = reach(solved, {name}) - {name}
        bases = [t.question + t.part for t in tasks[: tasks.index(task)] if t.names[0] in used]
        options += [
            f'functions=["{name}"]',
            *[f"builds_on={bases}".replace("'", '"')] * bool(bases),
        ]
        body = [
            f"assert_close(student.{name}({arguments}), reference.{name}({arguments}))"
            for arguments in dict.fromkeys(_example_arguments(name, solved))
            if known.issuperset(re.findall(r"reference\.(\w+)", arguments))
        ]
        advice = "# Students can read these inputs in the notebook. Add some of your own, from rng."
        unwritten = f'pytest.fail("This test has not been written: call student.{name} here.")'
        body = [advice, *body] if body else [unwritten]
    else:
        options.append(f'after="{task.cell}"')
        body = [f"assert_close(student.{each}, reference.{each})" for each in task.names]
    lines = [f'"""{name} agrees with the reference."""', *body]
    header = f"@marks({', '.join(options)})\ndef test_{name}(student, reference, rng):\n"
    return header + "\n".join(f"    {line}" for line in lines)


class _FromReference(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        known = hasattr(builtins, node.id)
        return node if known else ast.Attribute(ast.Name("reference"), node.id)


def _example_arguments(name: str, solved: list[Cell]) -> Iterator[str]:
    """From the notebook's own calls, where the arguments are the same each time they are read."""
    nodes = [
        node for cell in solved if cell.kind == "code" for node in source.parse(cell.source)[0]
    ]
    for node in nodes:
        is_plain = isinstance(node, ast.Expr | ast.Assign | ast.Assert)
        for call in ast.walk(node) if is_plain else ():
            if isinstance(call, ast.Call) and ast.unparse(call.func) == name:
                parts = [*call.args, *call.keywords]
                text = ", ".join(
                    ast.unparse(_FromReference().visit(copy.deepcopy(p))) for p in parts
                )
                if not re.search(r"random|rng|lambda| for ", text):
                    yield text
