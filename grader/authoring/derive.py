"""Derives a template, a reference, questions and first tests from a solved notebook."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from grader.authoring.agreement import HEADING
from grader.authoring.answers import with_source
from grader.authoring.blanking import read_solved, template_of, without_marking
from grader.authoring.first_tests import Task, first_tests, is_object
from grader.authoring.notebook_data import data_of
from grader.authoring.scaffold import Draft, notebook_text
from grader.authoring.unmarked import HOW_TO_MARK, nodes_of
from grader.errors import CourseError
from grader.model import Cell, Question
from grader.submission import source
from grader.submission.plan import answered
from grader.submission.python_syntax import DEFINITIONS


def derive(path: Path) -> Draft:
    cells = read_solved(path)
    template = template_of(path, cells)
    bare = [with_source(c, without_marking(c)) if c.kind == "code" else c for c in cells]
    data = data_of(path.parent, bare, template)
    private = sorted(data_of(path.parent, cells, cells).named() - data.named())
    # The reference could not run a hidden test without its files.
    cells = bare if private else cells
    tasks = _tasks(path, cells, template)
    if not any(task.names for task in tasks):
        raise CourseError(
            f"{path} has no function or variable for students to write. {HOW_TO_MARK}"
        )
    _refuse_redefinitions(path, cells, tasks)
    template = _with_roles(template, tasks)
    questions = []
    for question in dict.fromkeys(task.question for task in tasks):
        own = [task for task in tasks if task.question == question]
        answer_cells = list(dict.fromkeys(task.cell for task in own))
        marks = round(sum(task.marks for task in own), 6)
        questions.append(
            Question(id=question, marks=marks, cells=answer_cells, manual=not own[0].names)
        )
    # The reference keeps the check-points' variables, which are the first tests' inputs.
    answers = [name for task in tasks for name in task.names]
    solved = [
        with_source(cell, source.definitions(cell.source, answers))
        if blank.role == "checkpoint"
        else cell
        for cell, blank in zip(cells, template, strict=True)
    ]
    files = {
        "reference/NAME/NAME.ipynb": notebook_text(solved),
        "hidden_tests/NAME/test_answers.py": first_tests(tasks, cells, answered(solved)),
    }
    given = [
        node.name
        for c in template
        if c.role != "answer"
        for node in nodes_of(c)
        if isinstance(node, DEFINITIONS)
    ]
    notes = {
        "Students get these functions and classes whole": given,
        "Code that might be an answer is left out. To give it to students, tag `setup` cells": [
            str(number) for number, cell in enumerate(template, 1) if cell.extras.get("cut")
        ],
        "These have nothing to compare, so are marked by hand": [
            q.id for q in questions if q.manual
        ],
        "The notebook names these, which were not copied beside the template": data.others,
        "The notebook writes these, so they may hold answers, and were not copied": data.written,
        "Only solutions, hidden tests or mark schemes use these, so they were not copied": private,
    }
    said = [f"{note}: {', '.join(names)}." for note, names in notes.items() if names]
    template = [cell for cell in template if cell.source.strip()]
    return Draft(template, questions, files, data.copied, said)


def _tasks(path: Path, solved: list[Cell], template: list[Cell]) -> list[Task]:
    sections: dict[str, list[Task]] = {"": []}
    marks, number, given = {}, "", {}
    mentioned = set(re.findall(r"\w+", " ".join(cell.source for cell in template)))
    for cell, blank in zip(solved, template, strict=True):
        headings = HEADING.findall(cell.source) if cell.kind != "code" else []
        # A cell that lists several questions' marks is not the start of the first.
        if headings and (len(headings) == 1 or blank.role == "answer" or "#" in cell.source):
            number, before, after = headings[0]
            marks[number] = float(before or after)
            sections.setdefault(number, [])
        if blank.role == "answer":
            sections[number] += _cell_tasks(cell, blank, mentioned)
        elif cell.role in ("setup", "checkpoint"):
            given[number] = cell.id
    for number, tasks in sections.items():
        has_parts = any(re.fullmatch(rf"{number}[a-z]", other) for other in sections)
        if number and marks[number] and not tasks and not has_parts:
            if number not in given:
                raise CourseError(
                    f"{path}: nothing under Question {number} is marked as its answer, so students"
                    f" would get all of it. {HOW_TO_MARK}"
                )
            # Its code is handed out on purpose, so there is nothing to compare.
            tasks.append(Task(given[number], [], number))
        if number:
            _share(f"Q{number}", marks[number], tasks)
    for place, task in enumerate(unheaded := sections[""]):
        if any(other.question == task.question for other in unheaded[:place]):
            task.question += f"-{place + 1}"
    return [task for tasks in sections.values() for task in tasks]


def _share(question: str, marks: float, tasks: list[Task]) -> None:
    tested = [task for task in tasks if task.names]
    for task in tasks:
        task.question = question if task.names or not tested else f"{question}-by-hand"
        task.marks = round(marks / len(tasks), 6)
    for number, task in enumerate(tested if len(tested) > 1 else [], 1):
        task.part = f"-{number}"
    for last in tasks[-1:]:
        last.marks = round(marks - last.marks * (len(tasks) - 1), 6)


def _cell_tasks(cell: Cell, blank: Cell, mentioned: set[str]) -> list[Task]:
    given = {ast.dump(node) for node in nodes_of(blank)}
    hidden = [node for node in nodes_of(cell) if ast.dump(node) not in given]
    stubs = source.bound_names(blank.source)
    defined = [node for node in hidden if isinstance(node, DEFINITIONS)]
    stubbed = [node for node in defined if node.name in stubs]
    # A region may hold a whole function, heading and all, which the text then names.
    functions = stubbed or [node for node in defined if node.name in mentioned]
    only_helpers = hidden and hidden == [node for node in defined if node.name.startswith("_")]
    if functions or only_helpers:
        return [Task(cell.id, [n.name], n.name, n, has_stub=bool(stubbed)) for n in functions]
    variables = list(dict.fromkeys(name for node in hidden for name in _variables(node)))
    # Students cannot know the names of the solution's working.
    if names := [name for name in variables if name in mentioned] or variables[-1:]:
        return [Task(cell.id, names, names[-1])]
    points = str(cell.extras["points"])
    marks = float(points) if re.fullmatch(r"\d{1,6}(\.\d+)?", points) else 1
    return [Task(cell.id, [], re.sub(r"^\W|[^\w-]", "_", cell.grade_id or cell.id), marks=marks)]


def _variables(node: ast.AST) -> Iterator[str]:
    """Those that it sets to something that a test can compare."""
    if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        for part in () if is_object(node.value) else (p for t in targets for p in ast.walk(t)):
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store) and part.id[0] != "_":
                yield part.id
    elif not isinstance(node, DEFINITIONS):
        for child in ast.iter_child_nodes(node):
            yield from _variables(child)


def _refuse_redefinitions(path: Path, solved: list[Cell], tasks: list[Task]) -> None:
    for name in (task.names[0] for task in tasks if task.function):
        places = [
            str(number)
            for number, cell in enumerate(solved, 1)
            for node in nodes_of(cell)
            if isinstance(node, DEFINITIONS) and node.name == name
        ]
        if len(places) > 1:
            raise CourseError(
                f"{path} defines {name} more than once, in cells {' and '.join(places)}."
                " Delete the draft, or give each its own name."
            )


def _with_roles(template: list[Cell], tasks: list[Task]) -> list[Cell]:
    """A given cell that tries out the answers is a check-point, unless a later answer needs it."""
    answers = {name for task in tasks for name in task.names}
    cells = []
    for number, cell in enumerate(template):
        later = {each.id for each in template[number:]}
        needed = any(task.names and not task.function and task.cell in later for task in tasks)
        uses = set().union(*(part.uses for part in source.statements(cell.source)))
        if cell.role == "setup" and not needed and not uses.isdisjoint(answers):
            answers |= source.bound_names(cell.source)
            cell = cell.model_copy(update={"role": "checkpoint"})
        cells.append(cell)
    return cells
