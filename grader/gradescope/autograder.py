"""Grades /autograder/submission, and writes /autograder/results/results.json."""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

from grader.course import Course
from grader.errors import GraderError, SetupError, Unreadable
from grader.marking import Engine
from grader.model import Assignment, CheckResult, Outcome, Result, Status
from grader.policy import Penalty, after_penalties
from grader.submission.files import read_submission

_TEXT = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}


def _engine(root: Path, allow_unconfined: bool) -> Engine:
    try:
        return Engine(private=[root / "source" / "course", root / "results"])
    except SetupError as error:
        if allow_unconfined:
            print(f"Running without the sandbox, as the export allows. {error}")
            return Engine(sandbox=False)
        raise SetupError(
            "This Gradescope host cannot confine student code, so none was run. Please tell your"
            " instructor, who can grade it elsewhere or export again with --allow-unconfined."
        ) from error


def _penalties(root: Path, assignment: Assignment, result: Result) -> list[Penalty]:
    policy, handed_in = assignment.policy, None
    if (path := root / "submission_metadata.json").is_file():
        given = json.loads(path.read_bytes())
        # Not the present time, since staff may run the autograder again days later.
        handed_in = datetime.fromisoformat(given["created_at"]) if "created_at" in given else None
        if not policy.due and (due := (given.get("assignment") or {}).get("due_date")):
            policy = policy.model_copy(update={"due": datetime.fromisoformat(due)})
    return policy.penalties(result.max_score, [f.code for f in result.findings], handed_in)


def _entry(test: CheckResult, visibility: str) -> dict[str, Any]:
    marks = {"score": test.score, "max_score": test.max_score} if test.max_score else {}
    return {
        "name": f"{test.id}: {test.title}",
        **marks,
        "status": "passed" if test.outcome is Outcome.PASSED else "failed",
        "output": test.message,
        "visibility": visibility,
    }


def _not_graded(message: str) -> dict[str, Any]:
    """It has no score anywhere, since a 0 would pass for a mark."""
    test = {"name": "Not graded", "status": "failed", "output": message, "visibility": "visible"}
    return {"output": message, "tests": [test]}


def _grade(root: Path, options: dict[str, Any]) -> dict[str, Any]:
    assignment = Course(root / "source" / "course").assignment(options["assignment"])
    submission = read_submission("submission", [root / "submission"])
    with _engine(root, options["allow_unconfined"]) as engine:
        result = engine.grade(assignment, submission, spread=True)
        advice = engine.grade(assignment, submission, public=True)
    findings = "\n".join(finding.message for finding in result.findings)
    tests = [test for question in result.questions for test in question.tests]
    print(
        result.detail, *(f"{test.id}\n{test.detail}" for test in tests if test.detail), sep="\n\n"
    )
    if result.score is None or assignment.policy.refused(f.code for f in result.findings):
        return _not_graded(findings)

    visibility, public = options["visibility"], [t for q in advice.questions for t in q.tests]
    seen = {test.id for test in public if test.max_score}
    entries = [_entry(test, "visible") for test in public]
    entries += [_entry(test, visibility) for test in tests if test.id not in seen]
    penalties = _penalties(root, assignment, result)
    entries += [
        {"name": "Penalty", "score": -each.marks, "output": each.reason, "visibility": visibility}
        for each in penalties
    ]
    if result.status is Status.NEEDS_REVIEW:
        entries.append(
            {"name": "Needs review", "status": "failed", "output": findings, "visibility": "hidden"}
        )
    # Only the public run's findings are shown at once: the other's can hint at hidden results.
    shown = "\n".join(finding.message for finding in advice.findings)
    return {"score": after_penalties(result.score, penalties), "output": shown, "tests": entries}


def main(root: Path) -> int:
    try:
        report = _grade(root, json.loads((root / "source" / "options.json").read_bytes()))
    except (SetupError, Unreadable) as error:
        report = _not_graded(str(error))
    except GraderError as error:
        print(error)
        report = _not_graded("The autograder has a fault. Please tell your instructor.")
    (root / "results").mkdir(exist_ok=True)
    report |= {**_TEXT, "visibility": "visible", "stdout_visibility": "hidden"}
    (root / "results" / "results.json").write_text(json.dumps(report, indent=1))
    return 0 if "score" in report else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
