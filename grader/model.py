"""Assignment, Submission and Result: the values that every layer passes around."""

import hashlib
from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationInfo,
    field_validator,
)

from grader.policy import Policy


def _tidy(marks: float) -> float:
    return int(marks) if marks == int(marks) else round(marks, 6)


# Whole marks stay whole, so that they print as 3 and not 3.0.
Marks = Annotated[int | float, Field(ge=0, le=1e9), AfterValidator(_tidy)]
Seconds = Annotated[float, Field(gt=0, le=3600)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def fingerprint(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(f"{name!a}:{len(files[name])}:".encode())
        digest.update(files[name])
    return digest.hexdigest()


class Limits(Record):
    cpu_seconds: Seconds = 10
    wait_seconds: Seconds = 20
    memory_mb: PositiveInt = 2048
    disk_mb: PositiveInt = 256
    processes: PositiveInt = 64


class FileRules(Record):
    """What the paper asks of the file. A breach is a finding, and the work is still marked."""

    keep_name: bool = False
    keep_cells: bool = False
    anonymous: bool = False
    # Whether a .py file may be handed in, in place of a notebook.
    scripts: bool = False
    # Whether each file's name must begin with the student's number and an underscore.
    id_prefix: bool = False
    # The names of the reports, such as a PDF, that go with the notebooks.
    reports: list[str] = []


class RubricItem(Record):
    text: str
    marks: Marks
    # Whether it stands in place of the other items, as "I don't know" does.
    alone: bool = False


class Question(Record):
    id: Annotated[str, Field(pattern=r"^\w[\w./-]*$")]
    marks: Marks
    title: str = ""
    manual: bool = False
    rubric: list[RubricItem] = []
    # The template's notebook, where it has several, and the ids of this question's answer cells.
    notebook: str = ""
    cells: list[str] = []


class Settings(Record):
    """The contents of assignment.toml."""

    title: str = ""
    secret: str = Field(default="", repr=False)
    follow_through: bool = True
    language: Literal["python", "r"] = "python"
    # The Python or R that runs the notebooks: a program's name, or a path from the course.
    interpreter: str = ""
    limits: Limits = Limits()
    rules: FileRules = FileRules()
    policy: Policy = Policy()
    questions: list[Question] = Field(min_length=1)


class Cell(Record):
    id: str = ""
    kind: Literal["code", "markdown", "raw"] = "code"
    source: str
    # nbgrader's name for the cell. Like the id, it serves only to match it to the template's.
    grade_id: str = ""
    # The assignment's. No notebook's own word for it is taken.
    language: Literal["python", "r"] = Field(default="python", exclude=True)
    # These two are read from templates only: nothing in a submission sets them.
    role: Literal["setup", "answer", "checkpoint", "test", "text"] = "text"
    # The attachments and metadata that go out with the release.
    extras: dict[str, Any] = Field(default={}, exclude=True)


class Assignment(Settings):
    name: str
    template_dir: Path
    tests_dir: Path
    # A released folder has public checks only, and no reference.
    reference_dir: Path | None
    notebooks: dict[str, list[Cell]]
    data_files: dict[str, Path]
    # In an nbgrader course: the notebooks with their solutions and hidden tests, cell for cell.
    masters: dict[str, list[Cell]] = {}
    # The data files for which a student's own copy is used, if they hand one in.
    replaceable: list[str] = []
    # Why it may be graded but not released, if that is so.
    unreleasable: str = ""
    # Changes whenever the template, the tests, the settings or the reference solution do.
    version: str

    @field_validator("notebooks", "masters")
    @classmethod
    def _in_its_language(
        cls, notebooks: dict[str, list[Cell]], info: ValidationInfo
    ) -> dict[str, list[Cell]]:
        change = {"language": info.data["language"]}
        return {
            name: [cell.model_copy(update=change) for cell in cells]
            for name, cells in notebooks.items()
        }

    @property
    def released(self) -> bool:
        return self.reference_dir is None

    @property
    def max_score(self) -> float:
        return _tidy(sum(question.marks for question in self.questions))

    def notebook_of(self, question_id: str) -> str:
        question = next(question for question in self.questions if question.id == question_id)
        return question.notebook or next(iter(self.notebooks))


class Submission(Record):
    """One student's files, exactly as they were handed in. Zips are opened when it is graded."""

    name: str
    files: dict[str, bytes] = Field(repr=False)
    # True where the layout, not the student, chose the file's name, as in class/ada.ipynb.
    renamed: bool = False
    # The reference and other trial answers may be scripts, and the file rules pass them by.
    by_staff: bool = False

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.files)


class Check(Record):
    """What @marks says about one test."""

    id: str
    question: str
    marks: Marks
    title: str
    functions: list[str] = []
    builds_on: list[str] = []
    requires: list[str] = []
    forbid: list[str] = []
    after: str = ""
    public: bool = False
    location: str = ""


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_ANSWERED = "not_answered"
    ERROR = "error"
    TIMED_OUT = "timed_out"
    OVER_LIMIT = "over_limit"
    CRASHED = "crashed"
    GRADER_FAULT = "grader_fault"


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_REVIEW = "needs_review"
    UNREADABLE = "unreadable"


# The findings that are a student's own doing, and so may carry a penalty or a refusal.
RULE_FINDINGS = {
    "file-name": "A notebook does not have the name that the paper asks for",
    "cell-added": "A cell was added",
    "cell-removed": "A cell was removed",
    "not-anonymous": "The file holds a name or student number",
    "report-name": "A report does not have the name that the paper asks for",
    "report-missing": "A report was not handed in",
    "notebook-missing": "A notebook was not handed in",
}


class Finding(Record):
    code: str
    message: str


class CheckResult(Record):
    id: str
    title: str
    outcome: Outcome
    score: Marks | None
    max_score: Marks
    message: str = ""
    # The functions for which the reference stood in, where the pass came by follow-through.
    follow_through: list[str] = []
    # Staff only: it can hold hidden inputs and expected values.
    detail: str = ""


class QuestionResult(Record):
    id: str
    title: str = ""
    score: Marks | None
    max_score: Marks
    manual: bool = False
    tests: list[CheckResult] = []
    # Labels of the cells in Result.cells that hold the student's answer.
    cells: list[str] = []


class CellResult(Record):
    """A cell of the submission, with the nbformat outputs of the grader's own run of it."""

    label: str
    notebook: str
    kind: Literal["code", "markdown", "raw"]
    source: str
    outputs: list[dict[str, Any]] = []


class Result(Record):
    assignment: str
    submission: str
    status: Status
    # The sum of the questions that have a mark. None if unreadable, or after a fault of ours.
    score: Marks | None
    max_score: Marks
    questions: list[QuestionResult] = []
    findings: list[Finding] = []
    # From a released folder: the marks that its public checks cannot speak for.
    hidden_marks: Marks = 0
    cells: list[CellResult] = []
    assignment_version: str = ""
    fingerprint: str = ""
    packages: dict[str, str] = {}
    # Staff only: what went wrong, after a fault of ours.
    detail: str = ""

    @property
    def has_fault(self) -> bool:
        return any(finding.code == "grader-fault" for finding in self.findings)

    def for_student(self) -> dict[str, Any]:
        """The result as JSON data, without the staff's fields or the notebook itself."""
        in_tests = {"__all__": {"tests": {"__all__": {"detail"}}}}
        staff_only: Any = {"detail": True, "cells": True, "questions": in_tests}
        return self.model_dump(mode="json", exclude=staff_only)
