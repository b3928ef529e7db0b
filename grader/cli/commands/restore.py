"""Make a new data folder from a backup."""

import argparse
from pathlib import Path

from grader.cli.commands.serve import add_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file from grader backup")
    add_data(parser)


def run(options: argparse.Namespace) -> int:
    from grader.service.backup import restore
    from grader.service.config import Config

    config = Config.with_flags(vars(options))
    count = restore(config, options.file)
    print(f"Restored to {config.data}. Submissions in it: {count}.")
    return 0
