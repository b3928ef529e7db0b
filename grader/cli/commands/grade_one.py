"""Grade one submission and print its marks."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli import options as shared
from grader.errors import Unreadable, UsageError

if TYPE_CHECKING:
    from grader.model import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="its notebooks, a zip or a folder"
    )
    shared.add_course(parser)
    shared.add_assignment(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument(
        "--detail", action="store_true", help="add what only staff see: inputs and expected values"
    )
    parser.add_argument(
        "--no-sandbox",
        action="store_true",
        help="run the code unconfined, where there is no sandbox; only for a notebook of your own",
    )


def run(options: argparse.Namespace) -> int:
    result = _grade(options)
    if options.json:
        everything = result.model_dump(mode="json", exclude={"cells"})
        print(json.dumps(everything if options.detail else result.for_student(), indent=2))
    else:
        from rich.console import Console

        from grader.reports.terminal import print_result

        console = Console(highlight=False)
        if not console.is_terminal:
            console.width = 200
        print_result(result, console, options.detail)
    return 1 if result.status == "unreadable" or result.has_fault else 0


def _grade(options: argparse.Namespace) -> "Result":
    from grader.course import find_course
    from grader.marking import Engine, unreadable
    from grader.submission.files import plain, read_submission

    for path in options.files:
        if not path.exists():
            raise UsageError(f"There is no file {path}.")
    course = find_course(options.course)
    first = options.files[0].resolve()
    name = plain(first.stem)
    try:
        submission = read_submission(name, options.files)
        assignment = course.choose([submission], options.assignment)
    except Unreadable as error:
        names = [options.assignment] if options.assignment else course.names
        return unreadable(
            course.assignment(names[0]) if len(names) == 1 else None, name, str(error)
        )
    if assignment.reference_dir in first.parents:
        submission = submission.model_copy(update={"by_staff": True})
    with Engine(sandbox=not options.no_sandbox) as engine:
        return engine.grade(assignment, submission, spread=True)
