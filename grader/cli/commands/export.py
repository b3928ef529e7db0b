"""Build a Gradescope autograder for an assignment."""

import argparse
from pathlib import Path

from grader.cli import options as shared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", choices=["gradescope"])
    parser.add_argument("name", metavar="NAME", help="the assignment")
    shared.add_course(parser)
    parser.add_argument(
        "--out", type=Path, metavar="PATH", help="a .zip, or a folder for NAME-autograder.zip"
    )
    parser.add_argument(
        "--visibility",
        choices=["after_published", "after_due_date", "visible", "hidden"],
        default="after_published",
        help="when students see the hidden tests' results (default: after_published)",
    )
    parser.add_argument(
        "--allow-unconfined",
        action="store_true",
        help="grade even on a host with no sandbox, where student code can read the tests",
    )


def run(options: argparse.Namespace) -> int:
    from grader.course import find_course
    from grader.gradescope.export import write_autograder

    target = options.out or Path()
    if target.suffix.lower() != ".zip":
        target /= f"{options.name}-autograder.zip"
    course = find_course(options.course)
    write_autograder(target, course, options.name, options.visibility, options.allow_unconfined)
    print(target)
    return 0
