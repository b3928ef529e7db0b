"""Write what students get: the notebook, its data and the public checks."""

import argparse
import sys
from pathlib import Path

from grader.cli import options as shared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the assignment")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write it")
    shared.add_course(parser)


def run(options: argparse.Namespace) -> int:
    from grader.authoring.release import release
    from grader.course import find_course
    from grader.marking import Engine

    assignment = find_course(options.course).assignment(options.name)
    with Engine() as engine:
        written, others = release(engine, assignment, options.out)
    for name in written:
        print(options.out / name)
    for name in others:
        print(
            f"Left as it was, and not part of this release: {options.out / name}", file=sys.stderr
        )
    return 0
