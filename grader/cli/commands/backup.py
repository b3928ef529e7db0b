"""Copy the service's data to one file. It is safe while the service runs."""

import argparse
from pathlib import Path

from grader.cli.options import add_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the copy, which must not exist")
    add_data(parser)


def run(options: argparse.Namespace) -> int:
    from grader.service.backup import back_up
    from grader.service.config import Config

    config = Config.with_flags(vars(options))
    count = back_up(config, options.file)
    source = "PostgreSQL" if config.database else config.data
    print(f"Wrote and checked {options.file}, from {source}. Submissions in it: {count}.")
    return 0
