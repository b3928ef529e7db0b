"""Start an assignment, from an example or from a solved notebook."""

import argparse
from pathlib import Path

from grader.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the new assignment's name")
    parser.add_argument(
        "--from",
        dest="solved",
        type=Path,
        metavar="FILE",
        help="derive it from this solved notebook",
    )
    parser.add_argument(
        "--course",
        type=Path,
        default=Path(),
        metavar="DIR",
        help="the course, which is made if need be (default: the current folder)",
    )


def run(options: argparse.Namespace) -> int:
    from grader.authoring.derive import derive
    from grader.authoring.scaffold import starter, write_assignment

    if options.solved and not options.solved.is_file():
        raise UsageError(f"There is no file {options.solved}.")
    draft = derive(options.solved) if options.solved else starter()
    for path in write_assignment(options.course, options.name, draft):
        print(path)
    for note in draft.notes:
        print(note)
    course = f" --course {options.course}" if options.course != Path() else ""
    print(f"Edit these, then run: grader verify {options.name}{course}")
    return 0
