"""What students get, and the checks that it gives nothing away."""

import json
from collections.abc import Iterator
from pathlib import Path

from grader.authoring.answers import blank_of
from grader.authoring.leaks import answer_lines, squeezed
from grader.authoring.scaffold import notebook_text
from grader.course import reference_solution
from grader.course.native import PUBLIC_CHECKS
from grader.course.regions import stray_marker
from grader.course.released import MANIFEST, manifest_of
from grader.errors import CourseError, Unreadable, UsageError
from grader.marking import Engine
from grader.model import Assignment, Outcome, Result
from grader.submission.files import files_below
from grader.submission.notebook import read_notebook
from grader.submission.plan import answered, asked_for

# The share of an answer's lines that the student's copy must hold to count as giving it away.
_GIVEN_AWAY = 0.8


def student_files(assignment: Assignment) -> dict[str, bytes]:
    """Raises CourseError if any of them holds a solution."""
    files = {name: _clean_notebook(assignment, name) for name in assignment.notebooks}
    files |= {name: path.read_bytes() for name, path in assignment.data_files.items()}
    if assignment.unreleasable:
        raise CourseError(f"{assignment.name} may give a solution away: {assignment.unreleasable}")
    if assignment.masters:
        # Its solutions have been cut out by their markers, and its visible tests are cells.
        return files
    for path in files_below(assignment.template_dir / PUBLIC_CHECKS, links=True):
        files[path.relative_to(assignment.template_dir).as_posix()] = path.read_bytes()
    for leak in leaks(assignment, files):
        raise CourseError(f"The student's copy of {assignment.name} holds a solution: {leak}")
    return files | {MANIFEST: manifest_of(assignment)}


def _clean_notebook(assignment: Assignment, name: str) -> bytes:
    original = json.loads((assignment.template_dir / name).read_bytes(), strict=False)
    given = original.get("metadata") or {}
    metadata = {key: given[key] for key in ("kernelspec", "language_info") if key in given}
    cells = [cell.model_copy(update={"role": "text"}) for cell in assignment.notebooks[name]]
    return f"{notebook_text(cells, metadata)}\n".encode()


def leaks(assignment: Assignment, files: dict[str, bytes]) -> Iterator[str]:
    texts = {
        name: data.decode(errors="replace")
        for name, data in files.items()
        if name.lower().endswith((".py", ".r", ".md", ".txt"))
    }
    for name, cells in assignment.notebooks.items():
        texts[name] = "\n".join(cell.source for cell in cells)
        for cell in cells:
            if marker := stray_marker(cell.source):
                yield f"cell {cell.id} of {name} has the marker {marker!r}."
    if assignment.released:
        return
    answers = list(answer_lines(assignment))
    for name, text in texts.items():
        bare = squeezed(text)
        for function, lines in answers:
            if sum(line in bare for line in lines) >= _GIVEN_AWAY * len(lines):
                yield f"{name} has the reference's code for {function}."


def release(engine: Engine, assignment: Assignment, folder: Path) -> list[str]:
    if assignment.released:
        raise UsageError("This folder is already a release. Name the course with --course.")
    files = student_files(assignment)
    if assignment.template_dir.parent in (folder.resolve() / "x").parents:
        raise UsageError(f"{folder} is among the course's templates. Choose another folder.")
    _refuse_to_overwrite_work(assignment, folder)
    reference = engine.grade(assignment, reference_solution(assignment), spread=True)
    reasons = _tests(reference, passed=False)
    if reasons or reference.score is None:
        reasons = reasons or [finding.message for finding in reference.findings]
        raise CourseError(f"The reference does not get full marks:\n{_lines(reasons)}")
    blank = engine.grade(assignment, blank_of(assignment), spread=True)
    if (earned := _tests(blank, passed=True)) and not assignment.masters:
        raise CourseError(f"The student's copy holds a solution: it passes\n{_lines(earned)}")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return list(files)


def _lines(reasons: list[str]) -> str:
    return "\n".join(f"  {reason}" for reason in reasons)


def _tests(result: Result, passed: bool) -> list[str]:
    return [
        f"{test.id}: {test.message or test.title}"
        for question in result.questions
        for test in question.tests
        if test.max_score and (test.outcome is Outcome.PASSED) == passed
    ]


def _refuse_to_overwrite_work(assignment: Assignment, folder: Path) -> None:
    for name, template in assignment.notebooks.items():
        if (path := folder / name).exists():
            try:
                has_work = answered(read_notebook(name, path.read_bytes())) & {*asked_for(template)}
            except Unreadable:
                continue
            if has_work:
                raise UsageError(f"{path} has answers in it. Move it, or choose another folder.")
