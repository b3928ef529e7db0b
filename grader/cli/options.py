"""Options that several commands share."""

import argparse
from pathlib import Path


def add_course(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--course",
        type=Path,
        metavar="DIR",
        help="the course (default: the current folder if it is one, else the bundled course)",
    )


def add_assignment(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-a", "--assignment", metavar="NAME", help="the assignment (default: the files decide)"
    )


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=positive, metavar="N", help="how many to run at once (default: all cores)"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
