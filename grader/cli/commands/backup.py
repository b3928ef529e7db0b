"""Copy the service's data to one file. It is safe while the service runs."""

import argparse
from pathlib import Path

from grader.cli.commands.serve import add_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the copy, which must not exist")
    add_data(parser)


def run(options: argparse.Namespace) -> int:
    from grader.service.backup import back_up
    from grader.service.config import Config

    count = back_up(Config.with_flags(vars(options)), options.file)
    print(f"Wrote and checked {options.file}. Submissions in it: {count}.")
    return 0
