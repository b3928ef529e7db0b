"""The trial answers that prove an assignment's tests: blank, right, wrong and junk."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.course import reference_solution
from grader.errors import CourseError, Unreadable
from grader.marking.outline import named
from grader.model import Assignment, Cell, Check, Submission
from grader.submission import source
from grader.submission.files import files_below, read_submission
from grader.submission.matching import match_cells
from grader.submission.notebook import read_script
from grader.submission.prepare import prepare

Notebooks = dict[str, list[Cell]]

_EQUAL_TO_EVERYTHING = {
    "python": (
        "type('Anything', (), {name: lambda *_, **__: True for name in"
        " ('__eq__', '__le__', '__ge__', '__lt__', '__gt__', '__bool__', '__contains__')})()"
    ),
    "r": "{Ops.anything <<- function(...) TRUE; structure(list(), class = 'anything')}",
}
JUNK = {
    "None": {"python": "None", "r": "NULL"},
    "NaN": {"python": "float('nan')", "r": "NaN"},
    "a wrong shape": {"python": "[[[0.5] * 7] * 5] * 11", "r": "array(0.5, c(11, 5, 7))"},
    "an object equal to everything": _EQUAL_TO_EVERYTHING,
}
_CONSTANT_FUNCTION = {"python": "def {}(*_, **__): return {}", "r": "{} = function(...) {}"}


@dataclass(frozen=True)
class Variant:
    """The reference with one change."""

    name: str
    notebook: str
    cells: list[Cell]
    # The names that it changes, or None if it may change anything.
    changed: frozenset[str] | None
    fails: frozenset[str] = frozenset()


def as_submission(name: str, notebooks: Notebooks) -> Submission:
    files = {}
    for file, cells in notebooks.items():
        entries = [{"id": c.id, "cell_type": c.kind, "source": c.source} for c in cells]
        files[file] = json.dumps({"cells": entries}).encode()
    return Submission(name=name, files=files, by_staff=True)


def blank_of(assignment: Assignment) -> Submission:
    return as_submission("blank", assignment.notebooks)


def reference_cells(assignment: Assignment) -> Notebooks:
    """Each has the id and the role of the template's cell that it answers."""
    try:
        prepared = prepare(assignment, reference_solution(assignment))
    except Unreadable as error:
        raise CourseError(f"{assignment.reference_dir}: {error}") from error
    notebooks: Notebooks = {}
    for name, template in assignment.notebooks.items():
        if name not in prepared.plans:
            stray = (
                f" Students get every notebook in {assignment.template_dir}:"
                f" {', '.join(assignment.notebooks)}. Move out any solved or spare copy."
            )
            advice = stray if len(assignment.notebooks) > 1 else ""
            raise CourseError(f"{assignment.reference_dir} has no answer to {name}.{advice}")
        cells = prepared.originals[name]
        origins = [None if i is None else template[i] for i in match_cells(template, cells)]
        notebooks[name] = [
            cell.model_copy(update={"id": origin.id, "role": origin.role} if origin else {})
            for cell, origin in zip(cells, origins, strict=True)
        ]
    return notebooks


def right_answers(assignment: Assignment) -> Iterator[Submission]:
    assert assignment.reference_dir
    for path in sorted(assignment.reference_dir.glob("right/[!._]*")):
        yield read_submission(f"right/{path.name}", [path]).model_copy(update={"by_staff": True})


def wrong_answers(
    assignment: Assignment, reference: Notebooks, checks: list[Check]
) -> Iterator[Variant]:
    assert assignment.reference_dir
    for path in files_below(assignment.reference_dir / "wrong", links=True):
        for cell in read_script(str(path), path.read_bytes()):
            cell = cell.model_copy(update={"language": assignment.language})
            if cell.id:
                yield _wrong_answer(assignment, reference, checks, path, cell)
            elif source.statements(re.sub(r'(?s)^\s*""".*?"""', "", cell.source), cell.language):
                raise CourseError(f"{path}:1: begin each wrong answer with a line `# %% name`.")


def _wrong_answer(
    assignment: Assignment, reference: Notebooks, checks: list[Check], path: Path, cell: Cell
) -> Variant:
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    line = next(n for n, text in enumerate(lines, 1) if text.split()[:3] == ["#", "%%", cell.id])
    directions = dict(re.findall(r"^# (fails|replaces): *(.*)$", cell.source, re.MULTILINE))
    listed = directions.get("fails", "").replace(",", " ").split()
    for name in listed or ["(none is listed)"]:
        if not named(checks, [name]):
            raise CourseError(f"{path}:{line}: `# fails:` must name tests, and not {name}.")
    fails = named(checks, listed)
    notebook = assignment.notebook_of(fails[0].question)
    name, ids = f"wrong/{path.name} {cell.id}", frozenset(check.id for check in fails)
    cells = reference[notebook]
    if replaced := directions.get("replaces", "").strip():
        if all(each.id != replaced for each in cells):
            raise CourseError(f"{path}:{line}: the reference has no cell {replaced}.")
        cells = [with_source(c, cell.source) if c.id == replaced else c for c in cells]
        return Variant(name, notebook, cells, None, ids)
    parts = source.statements(cell.source, cell.language)
    redefined = {name for part in parts if part.kind == "definition" for name in part.binds}

    def stays(part: source.Statement) -> bool:
        return part.kind != "definition" or redefined.isdisjoint(part.binds)

    cells = [
        with_source(c, source.only(c.source, stays, c.language)) if c.kind == "code" else c
        for c in cells
    ]
    changed = frozenset(source.bound_names(cell.source, cell.language))
    has_effects = any(part.kind in ("action", "broken") for part in parts)
    added = Cell(source=cell.source, language=cell.language)
    return Variant(name, notebook, [*cells, added], None if has_effects else changed, ids)


def with_source(cell: Cell, text: str) -> Cell:
    return cell.model_copy(update={"source": text})


def junk_answer(reference: Notebooks, wanted: set[str], junk: str) -> Submission:
    """Every function that a test asks for returns the junk, and every variable holds it."""
    notebooks: Notebooks = {}
    for name, cells in reference.items():
        notebooks[name] = []
        for cell in cells:
            value = JUNK[junk][cell.language]
            is_answer = cell.kind == "code" and cell.role in ("answer", "text")
            lines = {
                bound: _CONSTANT_FUNCTION[cell.language].format(bound, value)
                if part.kind == "definition"
                else f"{bound} = {value}"
                for part in (source.statements(cell.source, cell.language) if is_answer else ())
                for bound in part.binds & wanted
            }
            # What the cell draws or writes is an answer too, so only what later cells need stays.
            kept = source.only(
                cell.source,
                lambda p: p.kind != "action" and p.binds.isdisjoint(wanted),
                cell.language,
            )
            text = "\n".join([kept, *lines.values()]) if is_answer else cell.source
            notebooks[name].append(with_source(cell, text))
    return as_submission("junk", notebooks)


def mentions_in(cells: list[Cell]) -> dict[str, set[str]]:
    """For each name that the cells bind, the names that its code may use."""
    mentions: dict[str, set[str]] = {}
    for cell in cells:
        lines = cell.source.split("\n")
        for part in source.statements(cell.source, cell.language) if cell.kind == "code" else ():
            text = "\n".join(lines[part.lines.start - 1 : part.lines.stop - 1])
            # A dot begins an attribute in Python, and is part of a name in R.
            words = re.findall(r"(?<![\w.])\w+", text) + re.findall(r"[\w.]+", text)
            for name in part.binds:
                mentions.setdefault(name, set()).update(words)
    return mentions


def reach(mentions: dict[str, set[str]], names: set[str]) -> set[str]:
    """These names, and every name that their code mentions, directly or not."""
    found = list(names)
    for name in found:
        found += mentions.get(name, set()).difference(found)
    return set(found)
