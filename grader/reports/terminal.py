"""One result as a table for a terminal."""

import re

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.model import CheckResult, Outcome, QuestionResult, Result, Status

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def safe_text(text: str, style: str = "") -> Text:
    """Students' text can hold neither markup nor escape sequences."""
    return Text(_CONTROL.sub("\ufffd", text), style)


def print_result(result: Result, console: Console, detail: bool = False) -> None:
    console.print(safe_text(f"{result.assignment}: {result.submission}".strip(": "), "bold"))
    if result.questions:
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        table.add_column("Question", no_wrap=True)
        table.add_column("Marks", justify="right", no_wrap=True)
        table.add_column("Result", overflow="fold")
        for question in result.questions:
            table.add_row(
                safe_text(question.id, "bold"), _marks(question), _notes(question, detail)
            )
        console.print(table, "")
    for finding in result.findings:
        colour = "red" if result.score is None else "yellow"
        console.print(safe_text(f"{finding.code}: ", colour) + safe_text(finding.message))
    if result.detail:
        console.print(safe_text(result.detail, "dim"))
    console.print(safe_text(_total(result), "bold"))


def _marks(question: QuestionResult) -> Text:
    if not question.max_score:
        return Text("")
    if question.score is None:
        return Text(f"-/{question.max_score}", "dim")
    colour = (
        "green" if question.score == question.max_score else "yellow" if question.score else "red"
    )
    return Text(f"{question.score}/{question.max_score}", colour)


def _notes(question: QuestionResult, detail: bool) -> Text:
    if question.manual:
        return Text("marked by staff", "dim")
    noted = [test for test in question.tests if test.message or test.outcome is not Outcome.PASSED]
    notes = [_note(test, len(question.tests) > 1, detail) for test in noted]
    return Text("\n").join(notes) if notes else Text("passed", "green")


def _note(test: CheckResult, named: bool, detail: bool) -> Text:
    colour = "green" if test.outcome is Outcome.PASSED else "red"
    label = f"{test.id} " * named + test.outcome.replace("_", " ")
    note = safe_text(f"{label}: ", colour) + safe_text(test.message)
    return note + safe_text(f"\n{test.detail}", "dim") if detail and test.detail else note


def _total(result: Result) -> str:
    if result.score is None:
        return "No mark."
    tests = [test for question in result.questions for test in question.tests]
    if result.hidden_marks:
        passed = sum(test.outcome is Outcome.PASSED for test in tests)
        earned = f", worth {result.score}/{result.max_score}" if result.max_score else ""
        return (
            f"{passed} of {len(tests)} public checks passed{earned}. This is not your mark:"
            f" {result.hidden_marks} marks are left to hidden tests or to staff."
        )
    share = f" ({result.score / result.max_score:.0%})" if result.max_score else ""
    waiting = sum(q.max_score for q in result.questions if q.manual and q.score is None)
    by_staff = f", with {waiting} marks still to be given by staff" if waiting else ""
    review = ". A person should check this result" if result.status is Status.NEEDS_REVIEW else ""
    return f"Total: {result.score}/{result.max_score}{share}{by_staff}{review}"
