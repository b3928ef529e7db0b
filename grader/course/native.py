"""A course with templates/, reference/ and hidden_tests/."""

import json
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grader.course.settings import SettingsFile
from grader.errors import CourseError, Unreadable
from grader.model import Assignment, Cell, Submission, fingerprint
from grader.submission.files import files_below
from grader.submission.notebook import read_notebook
from grader.submission.source import has_stub

FOLDERS = ("templates", "reference", "hidden_tests")
PUBLIC_CHECKS = "checks"
_ROLES = ("setup", "answer", "checkpoint")


def holds(root: Path) -> bool:
    return all((root / folder).is_dir() for folder in FOLDERS)


def names(root: Path) -> list[str]:
    return sorted(path.parent.name for path in root.glob("hidden_tests/*/assignment.toml"))


def watched(root: Path, name: str) -> list[Path]:
    return [path for folder in FOLDERS for path in _contents(root / folder / name).values()]


def load(root: Path, name: str) -> Assignment:
    template_dir, reference_dir, tests_dir = (root / folder / name for folder in FOLDERS)
    file = SettingsFile(tests_dir / "assignment.toml")
    given = _contents(template_dir)
    notebooks = {path: _template(given[path]) for path in given if path.endswith(".ipynb")}
    if not notebooks:
        raise CourseError(f"{template_dir} has no notebook.")
    for number, question in enumerate(file.settings.questions):
        if [other.id for other in file.settings.questions[:number]].count(question.id):
            raise file.error(("questions", number, "id"), f"{question.id} is used twice")
        cells = notebooks.get(question.notebook or next(iter(notebooks)))
        if cells is None:
            raise file.error(("questions", number, "notebook"), "the template has no such notebook")
        for missing in set(question.cells) - {cell.id for cell in cells}:
            raise file.error(("questions", number, "cells"), f"the template has no cell {missing}")
    sources = {
        "template": given,
        "tests": _contents(tests_dir),
        "reference": {path.name: path for path in _solution_files(reference_dir)},
    }
    contents = {
        f"{part}/{key}": path.read_bytes()
        for part, files in sources.items()
        for key, path in files.items()
    }
    # Dates, penalties, rubrics and comments decide no test, so changing them leaves marks current.
    contents["tests/assignment.toml"] = file.settings.model_dump_json(
        exclude={"policy": True, "questions": {"__all__": {"rubric"}}}, exclude_defaults=True
    ).encode()
    interpreter = os.path.expanduser(file.settings.interpreter)
    return Assignment(
        **{key: value for key, value in file.settings if key != "interpreter"},
        interpreter=str(root / interpreter) if os.sep in interpreter else interpreter,
        name=name,
        template_dir=template_dir,
        tests_dir=tests_dir,
        reference_dir=reference_dir,
        notebooks=notebooks,
        data_files={
            key: path
            for key, path in given.items()
            if key not in notebooks and not key.startswith(f"{PUBLIC_CHECKS}/")
        },
        version=fingerprint(contents)[:16],
    )


def _contents(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in files_below(folder, links=True)}


def _solution_files(reference_dir: Path) -> list[Path]:
    return [path for key, path in _contents(reference_dir).items() if "/" not in key]


def reference_solution(assignment: Assignment) -> Submission:
    if assignment.masters:
        files = {
            name: json.dumps(
                {"cells": [{"cell_type": c.kind, **c.model_dump()} for c in cells]}
            ).encode()
            for name, cells in assignment.masters.items()
        }
        return Submission(name="reference", files=files, by_staff=True)
    paths = _solution_files(assignment.reference_dir) if assignment.reference_dir else []
    if not paths:
        raise CourseError(f"{assignment.reference_dir} has no solution.py or solved notebook.")
    files = {path.name: path.read_bytes() for path in paths}
    return Submission(name="reference", files=files, by_staff=True)


def read_template(path: Path, annotate: Callable[[dict[str, Any], Cell], Cell]) -> list[Cell]:
    try:
        return read_notebook(str(path), path.read_bytes(), annotate)
    except Unreadable as error:
        raise CourseError(str(error)) from error


def _template(path: Path) -> list[Cell]:
    cells = read_template(path, _annotated)
    if not cells:
        raise CourseError(f"{path} has no cells.")
    cells = [
        cell.model_copy(update={"id": cell.id or f"cell-{n}"}) for n, cell in enumerate(cells, 1)
    ]
    for cell_id, count in Counter(cell.id for cell in cells).items():
        if count > 1:
            raise CourseError(f"{path} has {count} cells with the id {cell_id}.")
    return cells


def _annotated(entry: dict[str, Any], cell: Cell) -> Cell:
    extras = {"attachments": entry.get("attachments") or {}}
    return cell.model_copy(update={"role": _role(entry, cell), "extras": extras})


def _role(entry: dict[str, Any], cell: Cell) -> str:
    tags = (entry.get("metadata") or {}).get("tags") or []
    if cell.kind != "code":
        return "answer" if "answer" in tags else "text"
    untagged = "answer" if has_stub(cell.source) else "setup"
    return next((role for role in _ROLES if role in tags), untagged)
