"""Print a one-time sign-in link for someone on the roster."""

import argparse
from contextlib import closing

from grader.cli.options import add_data, add_url
from grader.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "who", nargs="?", metavar="WHO", help="a login or an email (default: the first instructor)"
    )
    add_data(parser)
    add_url(parser)


def run(options: argparse.Namespace) -> int:
    from grader.service import accounts
    from grader.service.config import Config
    from grader.service.database import Database

    config = Config.with_flags(vars(options))
    config.require_data()
    with closing(Database.of(config)) as database, database.write() as session:
        who = options.who
        user = accounts.find(session, who) if who else accounts.first_instructor(session)
        if user is None or not user.active:
            raise UsageError(f"{who} is not on the roster.")
        secret = accounts.one_time_link(session, user)
    print(f"{config.address}/sign-in/{secret}")
    return 0
