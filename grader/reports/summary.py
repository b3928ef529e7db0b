"""The little that a class overview or an export needs to know about one student."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from grader.model import Assignment, Marks, Outcome, Record, Result, Status
from grader.policy import Penalty, after_penalties


class Concern(StrEnum):
    """Why a person should look, most pressing first."""

    FAULT = "Grader fault"
    UNREADABLE = "Unreadable"
    REVIEW = "Needs review"
    REFUSED = "Refused"
    QUERY = "Query"
    ZERO = "Zero"
    TO_MARK = "To mark by hand"
    MISSING = "No submission"
    UNMATCHED = "Not matched"
    NOT_ENTERED = "Left out of the sheet"
    NOTE = "Note"


_UNFINISHED = {
    "waiting": "it is still being graded",
    "refused": "the upload was refused",
    "stale": "it was graded with older tests, so regrade first",
}


class Failure(NamedTuple):
    test: str
    title: str
    outcome: Outcome
    message: str


class Summary(Record):
    name: str
    # The address of the staff's page for this submission.
    link: str = ""
    # A Status, or one of the service's own.
    status: str
    # After penalties.
    score: Marks | None
    before_penalties: Marks | None = None
    penalties: list[str] = []
    max_score: Marks
    marks: dict[str, Marks | None] = {}
    passed: list[str] = []
    failures: list[Failure] = []
    concerns: list[tuple[Concern, str]] = []
    version: str = ""
    # More words for the status column.
    tags: list[str] = []
    # Whether staff set the score outright, so that it waits for nothing.
    fixed: bool = False

    @property
    def to_mark(self) -> list[str]:
        """The questions that the score leaves out until a person marks them."""
        if self.score is None or self.fixed:
            return []
        return [question for question, score in self.marks.items() if score is None]

    def is_stale(self, assignment: Assignment) -> bool:
        return self.version not in ("", assignment.version)

    @property
    def why_not_final(self) -> str:
        """Empty when the score can be entered in a gradebook."""
        if self.status == Status.UNREADABLE:
            return "the submission could not be read"
        if self.status in _UNFINISHED:
            return _UNFINISHED[self.status]
        if self.score is None:
            return "it could not be graded"
        if self.status == Status.NEEDS_REVIEW:
            return "the mark needs review"
        if self.to_mark:
            return f"{', '.join(self.to_mark)} must still be marked by hand"
        return ""


def summarise(
    result: Result,
    *,
    name: str = "",
    link: str = "",
    penalties: Sequence[Penalty] = (),
    notes: Sequence[str] = (),
) -> Summary:
    tests = [test for question in result.questions for test in question.tests]
    failures = [
        Failure(test.id, test.title, test.outcome, test.message[:300])
        for test in tests
        if test.outcome not in (Outcome.PASSED, Outcome.GRADER_FAULT)
    ]
    return Summary(
        name=name or result.submission,
        link=link,
        status=result.status,
        score=after_penalties(result.score, penalties),
        before_penalties=result.score,
        penalties=itemised(penalties),
        max_score=result.max_score,
        marks={question.id: question.score for question in result.questions},
        passed=[test.id for test in tests if test.outcome == Outcome.PASSED],
        failures=failures,
        concerns=[*_concerns(result, failures), *((Concern.NOTE, note) for note in notes)],
        version=result.assignment_version,
    )


def itemised(penalties: Sequence[Penalty]) -> list[str]:
    return [f"{each.reason} (-{each.marks:g})" for each in penalties if not each.waived]


def _concerns(result: Result, failures: list[Failure]) -> list[tuple[Concern, str]]:
    findings = " ".join(finding.message for finding in result.findings)[:500]
    if result.status == Status.UNREADABLE:
        return [(Concern.UNREADABLE, findings)]
    if result.has_fault:
        return [(Concern.FAULT, "There is no mark. Grade it again, or read what went wrong.")]
    if result.status == Status.NEEDS_REVIEW or result.score is None:
        return [(Concern.REVIEW, findings)]
    if result.score == 0 and failures:
        blank = sum(each.outcome == Outcome.NOT_ANSWERED for each in failures)
        text = f"{blank} of {len(failures)} tests found no answer. Is it the right file?"
        return [(Concern.ZERO, text if blank else "There are answers, but none earned a mark.")]
    return []
