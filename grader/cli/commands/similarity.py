"""List the pairs of submissions whose code is most alike, for a person to read."""

import argparse
from pathlib import Path

from grader.cli.options import add_assignment, add_course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a folder or zip, as for batch")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    add_assignment(parser)
    add_course(parser)


def run(options: argparse.Namespace) -> int:
    from grader.cli.batch.classes import open_class
    from grader.cli.batch.folder import ReportFolder
    from grader.cli.batch.pairs import write_pairs

    out = ReportFolder(options.out)
    with open_class(options, out) as (assignment, download):
        out.create()
        print(*write_pairs(assignment, download, out), sep="\n")
    return 0
