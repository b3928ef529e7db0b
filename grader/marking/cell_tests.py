"""Scores nbgrader's test cells from what the kernel said of them.

They run among the student's cells, in the student's kernel. So a determined student can read or
subvert them, and once one has run, any text that the kernel produces may quote it.
"""

import builtins
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from grader.marking.results import result_of
from grader.model import Assignment, Cell, Check, CheckResult, Finding, Outcome
from grader.runtime.report import CellReport, RunReport
from grader.submission.master_plan import test_label
from grader.submission.prepare import Prepared
from grader.submission.rules import listed

GUARANTEE = Finding(
    code="tests-in-kernel",
    message="These are nbgrader test cells. They run in the same sandboxed kernel as the answers,"
    " which is a weaker guarantee than tests that run outside it.",
)


def _test_cells(assignment: Assignment) -> Iterator[tuple[str, str, Cell, Cell]]:
    """Each question's id and notebook, with its test cell as staff and as students have it."""
    for question in assignment.questions:
        pairs = zip(
            assignment.masters[question.notebook],
            assignment.notebooks[question.notebook],
            strict=True,
        )
        for master, released in pairs:
            if master.role == "test" and master.grade_id == question.id.rpartition("/")[2]:
                yield question.id, question.notebook, master, released


def cell_checks(assignment: Assignment, public: bool = False) -> list[Check]:
    """With `public`, the cells' visible parts, for no marks."""
    marks = {question.id: 0 if public else question.marks for question in assignment.questions}
    return [
        Check(
            id=key,
            question=key,
            marks=marks[key],
            title=f"The test cell {master.grade_id} passes.",
            public=public,
        )
        for key, _, master, released in _test_cells(assignment)
        if not public or re.search(r"^\s*[^#\s]", released.source, re.MULTILINE)
    ]


def words(assignment: Assignment, check: Check) -> list[str]:
    master = next(cell for key, _, cell, _ in _test_cells(assignment) if key == check.id)
    return re.findall(r"\w+", master.source)


@dataclass(frozen=True)
class Scored:
    result: CheckResult
    # Where nbgrader would have decided otherwise, and whether a person should look.
    difference: str = ""
    doubtful: bool = False


def score(assignment: Assignment, check: Check, reports: dict[str, RunReport]) -> Scored:
    _, notebook, master, released = next(t for t in _test_cells(assignment) if t[0] == check.id)
    label = test_label(master)
    for mishap in reports[notebook].mishaps:
        if mishap.label == label:
            return Scored(result_of(check, mishap.outcome, f"The test {mishap.what}."))
    cell = reports[notebook].cells.get(label, CellReport())
    detail = "\n".join(_text(output) for output in cell.outputs).strip()
    if cell.errors:
        return Scored(_failure(check, cell, master, released, detail))
    if not cell.finished and master.source.strip():
        failed = result_of(check, Outcome.FAILED, "The test did not run to its end.", detail)
        return Scored(failed, "its test stopped without showing an error, which earns nothing")
    warned = any(output.get("name") == "stderr" for output in cell.outputs)
    passed = Scored(result_of(check, Outcome.PASSED), "a warning did not fail its test" * warned)
    return passed if check.public or cell.value is None else _by_value(check, cell.value, passed)


def _text(output: dict[str, Any]) -> str:
    return output.get("text") or "\n".join(output.get("traceback", []))


def _builtin(name: str) -> str:
    kind = getattr(builtins, name, None)
    return name if isinstance(kind, type) and issubclass(kind, BaseException) else "an error"


def _failure(
    check: Check, cell: CellReport, master: Cell, released: Cell, detail: str
) -> CheckResult:
    error, lines = cell.errors[0], master.source.split("\n")
    if error.name == "NotImplementedError":
        return result_of(check, Outcome.NOT_ANSWERED, "NotImplementedError was raised.", detail)
    line = lines[error.line - 1] if 0 < error.line <= len(lines) else ""
    is_visible = line.strip() and line in released.source.split("\n")
    test = f"The test `{line.strip()[:200]}`" if is_visible else "A hidden test"
    if check.public:
        return result_of(check, Outcome.FAILED, f"The test raised {error.name}.\n{detail}")
    if error.name == "AssertionError":
        return result_of(check, Outcome.FAILED, f"{test} failed.", detail)
    return result_of(check, Outcome.ERROR, f"{test} raised {_builtin(error.name)}.", detail)


def _by_value(check: Check, printed: str, passed: Scored) -> Scored:
    """A test cell that ends in a number gives that many marks."""
    text = re.sub(r"^(?:np\.\w+|array|tensor)\(([^,\[]*)\)$", r"\1", printed)
    text = {"False": "0", "np.False_": "0"}.get(text, text)
    try:
        marks = float(text)
    except ValueError:
        return passed
    detail = f"The test cell's value was {printed}."
    if math.isnan(marks) or not 0 <= marks <= check.marks:
        message = "The test gave a score that cannot be read, so staff will look at it."
        result = result_of(check, Outcome.FAILED, message, detail)
        return Scored(result, f"its test's value is not a mark from 0 to {check.marks}", True)
    if marks == check.marks:
        return passed
    result = result_of(check, Outcome.FAILED, f"The test gave {marks:g} of {check.marks}.", detail)
    difference = "its test's value was read as a mark" if text != printed else passed.difference
    return Scored(CheckResult.model_validate(dict(result) | {"score": marks}), difference)


def add_findings(prepared: Prepared, scores: list[Scored]) -> None:
    for difference in dict.fromkeys(filter(None, (each.difference for each in scores))):
        questions = listed([each.result.id for each in scores if each.difference == difference])
        message = f"Unlike in nbgrader, for {questions} {difference}."
        prepared.findings.append(Finding(code="differs-from-nbgrader", message=message))
    prepared.findings.append(GUARANTEE)
    prepared.doubtful |= any(each.doubtful for each in scores)


def without_tests(assignment: Assignment, notebook: str, report: RunReport) -> RunReport:
    """The student's own cells. Past the first test, an error's text moves where only staff look."""
    tests = {test_label(cell) for cell in assignment.masters[notebook] if cell.role == "test"}
    cells, tested = {}, False
    for label, cell in report.cells.items():
        tested |= label in tests
        if label not in tests:
            errors = [replace(e, name=_builtin(e.name), text="", line=0) for e in cell.errors]
            outputs = [
                {"output_type": "stream", "name": "stderr", "text": _text(output)}
                if output["output_type"] == "error"
                else output
                for output in cell.outputs
            ]
            cells[label] = replace(cell, errors=errors, outputs=outputs) if tested else cell
    return replace(report, cells=cells, mishaps=[replace(m, line=0) for m in report.mishaps])
