"""Fill a new data folder, or an empty PostgreSQL database, from a backup."""

import argparse
from pathlib import Path

from grader.cli.options import add_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file from grader backup")
    add_data(parser)


def run(options: argparse.Namespace) -> int:
    from grader.service.backup import restore
    from grader.service.config import Config

    config = Config.with_flags(vars(options))
    count = restore(config, options.file)
    target = "PostgreSQL" if config.database else config.data
    print(f"Restored to {target}. Submissions in it: {count}.")
    return 0
