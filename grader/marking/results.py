"""Puts a Result together from the tests' verdicts and from what happened in the cells."""

from collections.abc import Iterator

from grader.model import (
    Assignment,
    Check,
    CheckResult,
    Finding,
    Outcome,
    QuestionResult,
    Result,
    Status,
)
from grader.runtime.report import RunReport
from grader.submission.files import plain
from grader.submission.prepare import Prepared
from grader.submission.rules import sentence

FAULT_MESSAGE = "The grader had a fault of its own, so there is no mark yet. Staff will look at it."
NO_FOLLOW_THROUGH = (
    "This builds on an answer that failed, for which a correct one could not fully stand in."
)
_FAULT = Finding(code="grader-fault", message=FAULT_MESSAGE)
_MAX_CELL_FINDINGS = 20


def result_of(check: Check, outcome: Outcome, message: str = "", detail: str = "") -> CheckResult:
    score = {Outcome.PASSED: check.marks, Outcome.GRADER_FAULT: None}.get(outcome, 0)
    return CheckResult(
        id=check.id,
        title=check.title,
        outcome=outcome,
        score=score,
        max_score=check.marks,
        message=message,
        detail=plain(detail)[-8000:],
    )


def _unmarked(assignment: Assignment | None, name: str, status: Status, finding: Finding) -> Result:
    return Result(
        assignment=assignment.name if assignment else "",
        submission=name,
        status=status,
        score=None,
        max_score=assignment.max_score if assignment else 0,
        findings=[finding],
        assignment_version=assignment.version if assignment else "",
    )


def unreadable(assignment: Assignment | None, name: str, message: str) -> Result:
    return _unmarked(
        assignment, name, Status.UNREADABLE, Finding(code="unreadable", message=message)
    )


def faulty(
    assignment: Assignment | None, name: str, detail: str, prepared: Prepared | None = None
) -> Result:
    prepared = prepared or Prepared()
    result = _unmarked(assignment, name, Status.NEEDS_REVIEW, _FAULT)
    findings = [_FAULT, *prepared.findings]
    return result.model_copy(
        update={"detail": plain(detail), "cells": prepared.cells, "findings": findings}
    )


def assemble(
    assignment: Assignment,
    name: str,
    prepared: Prepared,
    reports: dict[str, RunReport],
    verdicts: list[tuple[Check, CheckResult]],
    public: bool,
) -> Result:
    questions = list(_questions(assignment, prepared, verdicts, public))
    outcomes = {verdict.outcome for _, verdict in verdicts}
    findings = [*prepared.findings, *_cell_findings(assignment, reports)]
    doubtful = prepared.doubtful
    if outcomes - {Outcome.PASSED}:
        doubts = list(_doubts(reports, verdicts))
        findings, doubtful = findings + doubts, doubtful or bool(doubts)
    has_fault = Outcome.GRADER_FAULT in outcomes
    if has_fault:
        findings.insert(0, _FAULT)
    markable = bool(reports) or prepared.report_only
    max_score = sum(question.max_score for question in questions)
    ran = {label: cell for report in reports.values() for label, cell in report.cells.items()}
    return Result(
        assignment=assignment.name,
        submission=name,
        status=Status.NEEDS_REVIEW if doubtful or has_fault else Status.GRADED,
        score=None if has_fault or not markable else sum(q.score or 0 for q in questions),
        max_score=max_score,
        questions=questions if markable else [],
        findings=findings,
        hidden_marks=max(assignment.max_score - max_score, 0),
        cells=[
            cell.model_copy(update={"outputs": ran[cell.label].outputs})
            if cell.label in ran
            else cell
            for cell in prepared.cells
        ],
        assignment_version=assignment.version,
    )


def _questions(
    assignment: Assignment,
    prepared: Prepared,
    verdicts: list[tuple[Check, CheckResult]],
    public: bool,
) -> Iterator[QuestionResult]:
    for question in assignment.questions:
        tests = [verdict for check, verdict in verdicts if check.question == question.id]
        if public and not tests:
            continue
        notebook = assignment.notebook_of(question.id)
        # nbgrader gives 0 to a written answer that is still as it was released.
        untouched = all((notebook, cell) in prepared.untouched for cell in question.cells)
        by_hand = question.manual and not (assignment.masters and untouched)
        unmarked = by_hand or any(test.score is None for test in tests)
        labels = [prepared.labels.get((notebook, cell), []) for cell in question.cells]
        yield QuestionResult(
            id=question.id,
            title=question.title,
            score=None if unmarked else sum(test.score or 0 for test in tests),
            max_score=sum(test.max_score for test in tests) if public else question.marks,
            manual=question.manual,
            tests=tests,
            cells=list(dict.fromkeys(label for group in labels for label in group)),
        )


def _at(label: str, line: int) -> str:
    return sentence(f"{label}, line {line}," if line else label)


def _cell_findings(assignment: Assignment, reports: dict[str, RunReport]) -> list[Finding]:
    mishaps, errors = [], []
    for report in reports.values():
        for stop in dict.fromkeys(report.mishaps):
            where = _at(stop.label, stop.line)
            message = f"{where} {stop.what}. The notebook was run again without it."
            mishaps.append(Finding(code="cell-stopped", message=message))
        for label, cell in report.cells.items():
            for error in cell.errors[:1]:
                limit = f" (the limit is {assignment.limits.memory_mb} MB of memory)"
                text = error.text + limit * (error.name == "MemoryError")
                message = f"{_at(label, error.line)} raised {error.name}: {text}"
                errors.append(Finding(code="cell-error", message=message.removesuffix(": ")))
    return [*mishaps, *errors[:_MAX_CELL_FINDINGS]]


def _doubts(
    reports: dict[str, RunReport], verdicts: list[tuple[Check, CheckResult]]
) -> Iterator[Finding]:
    """Reasons why the marks that were lost may not be the student's doing."""
    if any(report.definitions_only for report in reports.values()):
        message = "The notebook could not be run in full, so only its imports and definitions were."
        yield Finding(code="definitions-only", message=message)
    for check, verdict in verdicts:
        if verdict.message.endswith(NO_FOLLOW_THROUGH):
            message = f"Staff will decide whether {check.id} earns its marks by follow-through."
            yield Finding(code="no-follow-through", message=message)
    errors = [e for report in reports.values() for c in report.cells.values() for e in c.errors]
    unimported = any(e.name == "ModuleNotFoundError" and "'google" not in e.text for e in errors)
    messages = " ".join(verdict.message for _, verdict in verdicts)
    if "raised ModuleNotFoundError" in messages or (unimported and "raised NameError" in messages):
        message = "An answer seems to need a library that the grader does not have."
        yield Finding(code="missing-library", message=message)
