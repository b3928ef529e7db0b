"""Move the service's data from its folder to an empty PostgreSQL database."""

import argparse

from grader.cli.options import add_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data(parser)


def run(options: argparse.Namespace) -> int:
    from grader.service.backup import move
    from grader.service.config import Config

    config = Config.with_flags(vars(options))
    count = move(config)
    print(f"Copied {config.data} to PostgreSQL. Submissions in it: {count}.")
    print("Use --database from now on. The folder is as it was, and will fall out of date.")
    return 0
