"""Run the web service, with its workers built in."""

import argparse
from pathlib import Path

from grader.cli.options import add_course


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="the service's data (default: ./grader-data)"
    )


def add_url(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--url", help="the address that people use, such as https://marks.example.edu"
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Each option can be set in the environment too: GRADER_PORT, and so on."
    add_course(parser)
    add_data(parser)
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, help="(default: 8000; 0 takes any free port)")
    add_url(parser)
    parser.add_argument(
        "--workers", type=int, metavar="N", help="how many to grade at once (default: all cores)"
    )
    parser.add_argument(
        "--open-to-all",
        action="store_true",
        default=None,
        help="serve beyond this machine even though there is no sign-in",
    )


def run(options: argparse.Namespace) -> int:
    from grader.service.config import Config
    from grader.web.server import serve

    serve(Config.with_flags(vars(options)))
    return 0
