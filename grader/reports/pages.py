"""The Jinja environment that the batch report and the web service share."""

import base64
import hashlib
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from grader.model import Assignment, CellResult, CheckResult, Outcome, QuestionResult, Result
from grader.policy import after_penalties
from grader.reports import markup

HTML_DIR = Path(__file__).parent / "html"

OUTCOME_WORDS = {
    Outcome.PASSED: "Passed",
    Outcome.FAILED: "Failed",
    Outcome.NOT_ANSWERED: "Not answered",
    Outcome.ERROR: "Raised an error",
    Outcome.TIMED_OUT: "Took too long",
    Outcome.OVER_LIMIT: "Over a limit",
    Outcome.CRASHED: "Crashed",
    Outcome.GRADER_FAULT: "Grader fault",
}


def environment(*folders: Path) -> jinja2.Environment:
    """A new environment, which looks for templates in `folders` and then among the shared ones."""
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, HTML_DIR]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters.update(
        marks=marks,
        tone=tone,
        question_tone=question_tone,
        passed=passed,
        outcome_words=OUTCOME_WORDS.__getitem__,
        answer_cells=answer_cells,
        highlight=markup.highlight,
        markdown=markup.markdown,
        output=markup.output,
        signed=signed,
        tidy=tidy,
    )
    pages.tests.update(picture=markup.is_picture)
    pages.globals.update(after_penalties=after_penalties, inline=_inline, inline_hash=_inline_hash)
    return pages


def standalone(template: str, **values: Any) -> bytes:
    """A page that works as a file on its own."""
    return _shared().get_template(f"files/{template}").render(values).encode(errors="replace")


def marks(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def tidy(value: float | None) -> float | None:
    """Whole marks are written 3, and not 3.0."""
    return int(value) if value is not None and value == int(value) else value


def signed(value: float) -> str:
    return ("−" if value < 0 else "+" if value else "") + marks(abs(value))


def tone(score: float | None, max_score: float) -> str:
    """The CSS class that colours a mark."""
    if score is None:
        return "pending"
    return "good" if score >= max_score else "partial" if score else "bad"


def passed(tests: list[CheckResult]) -> int:
    return sum(test.outcome == Outcome.PASSED for test in tests)


def question_tone(question: QuestionResult) -> str:
    """Where no marks are at stake, 0 out of 0 says nothing, so the checks decide."""
    if question.max_score or question.score is None:
        return tone(question.score, question.max_score)
    return tone(passed(question.tests), len(question.tests))


def answer_cells(result: Result, question: QuestionResult) -> list[CellResult]:
    return [cell for cell in result.cells if cell.label in question.cells]


def cells_to_mark(assignment: Assignment, result: Result, id: str) -> list[CellResult]:
    """The answer cells, with any that the student added next to them: the plot is often there."""
    given = {cell.source.strip() for cells in assignment.notebooks.values() for cell in cells}
    own = {label for each in result.questions if each.id == id for label in each.cells}
    others = {label for each in result.questions for label in each.cells} - own

    def stretch(cell: CellResult) -> tuple[str, bool]:
        untouched = bool(cell.source.strip()) and cell.source.strip() in given
        return cell.notebook, cell.label in own or not (untouched or cell.label in others)

    stretches = [list(cells) for _, cells in groupby(result.cells, stretch)]
    return [cell for cells in stretches if any(c.label in own for c in cells) for cell in cells]


@cache
def _shared() -> jinja2.Environment:
    return environment()


@cache
def _inline(name: str) -> Markup:
    return Markup((HTML_DIR / name).read_text(encoding="utf-8"))


@cache
def _inline_hash(name: str) -> Markup:
    digest = hashlib.sha256(_inline(name).encode()).digest()
    return Markup(f"'sha256-{base64.b64encode(digest).decode()}'")
