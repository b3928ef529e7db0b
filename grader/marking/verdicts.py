"""Words a test's ending twice: for the student, and for staff.

A student reads only the author's own sentence, the name of a built-in exception, and a line of
their own code as they handed it in. Any text that a sandbox made during a hidden test is for staff.
"""

import ast
import linecache
import traceback
from functools import cache
from typing import Any

import pytest

from grader.marking.attempt import Attempt
from grader.marking.results import result_of
from grader.model import CheckResult, Outcome
from grader.runtime.box import Mishap
from grader.runtime.remote import StudentError, Undefined
from grader.runtime.run import Run
from grader.submission.files import plain
from grader.submission.source import bound_names
from grader.testing.values import Failure

_FORBIDDEN_CALLS = {
    "python": {"SystemExit": "exit()", "input": "input()"},
    "r": {"SystemExit": "quit()", "input": "readline()"},
}


def is_foreseen(error: BaseException, attempt: Attempt) -> bool:
    """Whether the student's code plainly caused it. Otherwise the test itself may be at fault."""
    if isinstance(error, StudentError):
        return error.line is attempt.line
    if isinstance(error, Mishap):
        return bool(attempt.line and (attempt.line.mishap is error or attempt.line.box.broken))
    return isinstance(error, AssertionError | pytest.fail.Exception)


def judge(attempt: Attempt, error: BaseException | None) -> CheckResult:
    line, check = attempt.line, attempt.check
    if line and line.mishap:
        error = line.mishap
    elif line and not isinstance(error, AssertionError | Mishap):
        # Student code may have swallowed this, or passed it on as an error of its own.
        failures = (each for each in line.callback_errors if isinstance(each, AssertionError))
        error = next(failures, error)
    if error is None and not attempt.breach:
        return result_of(check, Outcome.PASSED)
    outcome, message = _wording(attempt, error)
    detail = _detail(attempt, error, message)
    # A stand-in's errors quote the reference.
    if check.public and not attempt.stood_in and outcome is not Outcome.NOT_ANSWERED:
        message, detail = f"{message}\n{detail}".strip(), ""
    return result_of(check, outcome, plain(message), detail)


def _wording(attempt: Attempt, error: BaseException | None) -> tuple[Outcome, str]:
    run, check = attempt.run, attempt.check
    called = attempt.line.called if attempt.line else ""
    who = called or "Your code"
    match attempt.breach:
        case str(ban), place if ban in check.forbid:
            return Outcome.FAILED, f"This question does not allow {ban}{_quoted(run, place)}"
    if isinstance(error, Mishap):
        return error.outcome, f"{who}{_home(run, called)} {error}."
    if isinstance(error, Undefined):
        return Outcome.NOT_ANSWERED, f"{error.wanted} is not defined{_trouble(run, error.wanted)}."
    if isinstance(error, StudentError) and error.line is attempt.line:
        where = _quoted(run, error.place)
        if error.name == "NotImplementedError":
            return Outcome.NOT_ANSWERED, f"NotImplementedError was raised{where}"
        if error.name == "MemoryError":
            limit = Mishap("memory", error.line.box.limits)
            return Outcome.OVER_LIMIT, f"{who} {limit}{where}"
        if error.name == "unsendable":
            return (
                Outcome.OVER_LIMIT,
                f"{who} gave a value too large or too deeply nested to check.",
            )
        if call := _FORBIDDEN_CALLS[run.plan.language].get(error.name):
            return Outcome.ERROR, f"{who} called {call}{where}"
        return Outcome.ERROR, f"{who} raised {error.name}{where}"
    if isinstance(error, Failure):
        return Outcome.FAILED, error.message
    if isinstance(error, AssertionError | pytest.fail.Exception):
        return Outcome.FAILED, _literal_message(error) or f"This does not hold: {check.title}"
    return (
        Outcome.FAILED,
        f"{who} gave a result that is not of the kind that the question asks for.",
    )


def _quoted(run: Run, place: Any) -> str:
    match place:
        case str(label), int(number):
            for step in run.plan.steps:
                lines = step.source.split("\n")
                if step.label == label and 0 < number <= len(lines):
                    return f" in {label}, line {number}: {lines[number - 1].strip()[:200]}"
    return "."


def _labels_defining(run: Run, name: str) -> list[str]:
    plan = run.plan
    return [step.label for step in plan.steps if name in bound_names(step.source, plan.language)]


def _home(run: Run, name: str) -> str:
    return "".join(f" ({label})" for label in _labels_defining(run, name)[-1:])


def _trouble(run: Run, name: str) -> str:
    for label in _labels_defining(run, name):
        for mishap in run.report.mishaps:
            if mishap.label == label:
                return f", because {label} {mishap.what}"
        if label in run.report.cells and (errors := run.report.cells[label].errors):
            return f", because {label} stopped with {errors[0].name}"
    return ""


def _literal_message(error: BaseException) -> str:
    """An assert's message is shown only if it is a literal, which cannot hold hidden values."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return _literal_messages(frame.filename).get(frame.lineno or 0, "")


@cache
def _literal_messages(filename: str) -> dict[int, str]:
    if "site-packages" in filename and "/hidden_tests/" not in filename:
        return {}
    return {
        line: node.msg.value
        for node in ast.walk(ast.parse("".join(linecache.getlines(filename))))
        if isinstance(node, ast.Assert)
        and isinstance(node.msg, ast.Constant)
        and isinstance(node.msg.value, str)
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    }


def _detail(attempt: Attempt, error: BaseException | None, message: str) -> str:
    parts = []
    if error is not None:
        file = attempt.check.location.rpartition(":")[0]
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        parts += [f"{file.rpartition('/')[2]}:{f.lineno}: {f.line}" for f in frames[-2:]]
        plain_text = isinstance(error, StudentError | AssertionError | Mishap)
        text = str(error) if plain_text else f"{type(error).__name__}: {error}"
        parts.append(text.removeprefix(message).strip()[:4000])
    if attempt.line:
        problems = [each for each in attempt.line.callback_errors if each is not error]
        parts += [f"In a callback: {type(each).__name__}: {each}"[:1000] for each in problems[:1]]
    if attempt.printed:
        parts.append(f"Printed:\n{attempt.printed}")
    return "\n".join(filter(None, parts))
