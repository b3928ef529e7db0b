"""What runs before the first cell: the assignment's prelude, and what a script takes as given."""

from dataclasses import replace
from pathlib import PurePosixPath

from grader.model import Assignment
from grader.submission.plan import Plan, Step

# Student code can read it, so it lies among the public checks.
PRELUDE = PurePosixPath("checks/prelude.py")
PRELUDE_MODULE = "_prelude"


def with_opening(plan: Plan, assignment: Assignment, answer: PurePosixPath) -> Plan:
    lines, files = [], dict(plan.files)
    if (prelude := assignment.template_dir / PRELUDE).is_file():
        # As a module, so that its names and the student's stay apart.
        files[f"{PRELUDE_MODULE}.py"] = prelude.read_bytes()
        lines.append(f"import {PRELUDE_MODULE}")
    if answer.suffix.lower() == ".py":
        lines.append(f"__file__ = __import__('os').path.abspath({answer.name!r})")
        lines.append(f"__import__('sys').argv = [{answer.name!r}]")
    if not lines or plan.language != "python":
        return plan
    return replace(
        plan,
        steps=[Step("the assignment's prelude", "\n".join(lines)), *plan.steps],
        steps_until={cell: count + 1 for cell, count in plan.steps_until.items()},
        files=files,
    )
