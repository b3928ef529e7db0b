"""Grade a class: a folder of submissions, or a zip from Moodle, Canvas or Blackboard."""

import argparse
import sys
from pathlib import Path

from grader.cli.options import add_assignment, add_course, add_jobs
from grader.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="the folder or zip")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="where to write; a rerun resumes"
    )
    parser.add_argument(
        "--sheet", type=Path, metavar="FILE", help="the LMS's grade sheet, to fill in"
    )
    parser.add_argument(
        "--column", default="", metavar="TITLE", help="the sheet's column, if it has several"
    )
    parser.add_argument(
        "--groups", type=Path, metavar="FILE", help="Canvas's list of groups, for group work"
    )
    parser.add_argument(
        "--individual",
        action="store_true",
        help="it is not group work, so Moodle's feedback zip needs no --sheet",
    )
    add_assignment(parser)
    add_course(parser)
    add_jobs(parser)


def run(options: argparse.Namespace) -> int:
    from grader.cli.batch.classes import open_class
    from grader.cli.batch.folder import ReportFolder
    from grader.cli.batch.grading import Batch
    from grader.cli.batch.progress import Progress
    from grader.cli.batch.report import open_sheet, write_report
    from grader.marking import Engine

    for flag in ("column", "groups"):
        if getattr(options, flag) and not options.sheet:
            raise UsageError(f"--{flag} needs --sheet.")
    sheets = [path for path in (options.sheet, options.groups) if path]
    out = ReportFolder(options.out)
    with open_class(options, out, sheets) as (assignment, download):
        sheet = options.sheet and open_sheet(
            options.sheet, options.column, options.groups, assignment, out
        )
        out.create()
        private = [path.resolve() for path in (options.path, out.path, *sheets)]
        try:
            with (
                Engine(jobs=options.jobs, private=private) as engine,
                Progress(len(download.hand_ins)) as progress,
            ):
                rows = Batch(assignment, engine, out, sheet).run(
                    download.hand_ins, progress.advance
                )
        except KeyboardInterrupt:
            print("Finished work is kept. Run the same command to carry on.", file=sys.stderr)
            raise
    print(*write_report(assignment, download, rows, sheet, out, options.individual), sep="\n")
    return 0
