"""Add a class list to the service, which turns sign-in on."""

import argparse
import os
from contextlib import closing
from pathlib import Path

from grader.cli.options import add_data, add_url
from grader.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a CSV file with a heading row")
    parser.add_argument(
        "--links", type=Path, metavar="FILE", help="write sign-in links for all who have none"
    )
    add_data(parser)
    add_url(parser)


def run(options: argparse.Namespace) -> int:
    from grader.service import accounts, roster
    from grader.service.config import Config
    from grader.service.database import Database

    config = Config.with_flags(vars(options))
    if options.links and options.links.exists():
        raise UsageError(f"{options.links} exists, and its links are stored nowhere else.")
    people = roster.read_roster(options.file.name, options.file.read_bytes())
    with closing(Database.of(config)) as database, database.write() as session:
        report = roster.enrol(session, None, people)
        if options.links:
            links = accounts.issue_missing_links(session, None)
            with open(os.open(options.links, os.O_CREAT | os.O_WRONLY, 0o600), "wb") as file:
                file.write(roster.links_csv(config.address, links))
            report += f" Links to {config.address} written to {options.links}: {len(links)}."
    print(report)
    return 0
