"""What students get, and the checks that it gives nothing away."""

import json
import tempfile
import textwrap
import threading
from pathlib import Path

from cachetools import LRUCache, cached

from grader.authoring.answers import blank_of
from grader.authoring.leaks import leaks
from grader.authoring.out_folder import OutFolder
from grader.authoring.scaffold import notebook_text, write_files
from grader.course import reference_solution, released
from grader.course.native import PUBLIC_CHECKS
from grader.errors import CourseError, UsageError
from grader.marking import Engine
from grader.model import Assignment, CheckResult, Outcome, Result
from grader.submission.files import files_below

# Beside the template. Being hidden, it is neither released nor a part of the version.
_GIVEN = ".given"


def student_files(assignment: Assignment) -> dict[str, bytes]:
    """Raises CourseError if any of them holds a solution or a hidden test."""
    files = {name: _clean_notebook(assignment, name) for name in assignment.notebooks}
    files |= {name: path.read_bytes() for name, path in assignment.data_files.items()}
    if assignment.unreleasable:
        raise CourseError(f"{assignment.name} may give a solution away: {assignment.unreleasable}")
    # An nbgrader course's visible tests are cells, so it needs no checks and no manifest.
    checks = files_below(assignment.template_dir / PUBLIC_CHECKS, links=True)
    for path in () if assignment.masters else checks:
        files[path.relative_to(assignment.template_dir).as_posix()] = path.read_bytes()
    if found := _leaks(assignment, files, _given(assignment)):
        raise CourseError(
            f"The student's copy of {assignment.name} holds a solution or a hidden test."
            f" Take it out of {assignment.template_dir}:\n{_lines(found)}\n"
            "If students are meant to have that cell or file, put its name, as above, on a line of"
            f" {assignment.template_dir / _GIVEN}. The secret can never be given."
        )
    return (
        files
        if assignment.masters
        else files | {released.MANIFEST: released.manifest_of(assignment)}
    )


def _clean_notebook(assignment: Assignment, name: str) -> bytes:
    original = json.loads((assignment.template_dir / name).read_bytes(), strict=False)
    given = original.get("metadata") or {}
    metadata = {key: given[key] for key in ("kernelspec", "language_info") if key in given}
    cells = [cell.model_copy(update={"role": "text"}) for cell in assignment.notebooks[name]]
    return f"{notebook_text(cells, metadata)}\n".encode()


def _given(assignment: Assignment) -> frozenset[str]:
    path = assignment.template_dir / _GIVEN
    text = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
    return frozenset(line.strip() for line in text.splitlines())


@cached(LRUCache(100), key=lambda each, _, given: (each.version, given), lock=threading.Lock())
def _leaks(assignment: Assignment, files: dict[str, bytes], given: frozenset[str]) -> list[str]:
    """Remembered, since the service asks at every download."""
    return list(leaks(assignment, files, given))


def try_as_released(engine: Engine, assignment: Assignment, files: dict[str, bytes]) -> None:
    """Raises CourseError unless the reference passes the public checks as students get them."""
    if assignment.masters or not any(check.public for check in engine.checks(assignment)):
        return
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        write_files(folder, files)
        handout = released.load(folder, assignment.name)
        handout = handout.model_copy(update={"interpreter": assignment.interpreter})
        try:
            reasons = _failures(engine.grade(handout, reference_solution(assignment)), advice=True)
        except CourseError as error:
            reasons = [str(error)]
    if reasons:
        listing = _lines(reasons).replace(str(folder), str(assignment.template_dir))
        raise CourseError(
            "The reference does not pass the public checks in the released folder,"
            f" which has nothing from hidden_tests/:\n{listing}"
        )


def release(engine: Engine, assignment: Assignment, folder: Path) -> tuple[list[str], list[str]]:
    """The files that were written, and the others that the folder holds."""
    if assignment.released:
        raise UsageError("This folder is already a release. Name the course with --course.")
    files = student_files(assignment)
    if assignment.template_dir.parent in (folder.resolve() / "x").parents:
        raise UsageError(f"{folder} is among the course's templates. Choose another folder.")
    out = OutFolder(folder, assignment, files)
    out.refuse_to_overwrite()
    others = out.other_files()
    if reasons := _failures(engine.grade(assignment, reference_solution(assignment), spread=True)):
        raise CourseError(f"The reference does not get full marks:\n{_lines(reasons)}")
    blank = engine.grade(assignment, blank_of(assignment), spread=True)
    earned = [_described(t) for t in _tests(blank) if t.max_score and t.outcome is Outcome.PASSED]
    if earned and not assignment.masters:
        raise CourseError(f"The student's copy holds a solution: it passes\n{_lines(earned)}")
    try_as_released(engine, assignment, files)
    out.write()
    return list(files), others


def _lines(reasons: list[str]) -> str:
    return textwrap.indent("\n".join(reasons), "  ")


def _tests(result: Result) -> list[CheckResult]:
    return [test for question in result.questions for test in question.tests]


def _described(test: CheckResult) -> str:
    return f"{test.id}: {test.message or test.title}"


def _failures(result: Result, advice: bool = False) -> list[str]:
    """`advice` counts the tests that carry no marks too."""
    failed = [
        t for t in _tests(result) if t.outcome is not Outcome.PASSED and (t.max_score or advice)
    ]
    if not failed and result.score is None:
        return [finding.message for finding in result.findings] or ["It could not be graded."]
    return list(map(_described, failed))
