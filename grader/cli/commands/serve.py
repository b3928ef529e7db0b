"""Run the web service, with its workers built in."""

import argparse

from grader.cli.options import add_course, add_data, add_url, add_workers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Each option can be set in the environment too: GRADER_PORT, and so on."
    add_course(parser)
    add_data(parser)
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, help="(default: 8000; 0 takes any free port)")
    add_url(parser)
    add_workers(parser)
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
