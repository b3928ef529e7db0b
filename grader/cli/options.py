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


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="the service's data (default: ./grader-data)"
    )
    add_database(parser)


def add_database(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--database",
        metavar="URL",
        help="the service's data, in PostgreSQL: postgresql://USER@HOST/NAME (or GRADER_DATABASE)",
    )


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers", type=int, metavar="N", help="how many to grade at once (default: all cores)"
    )


def add_url(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--url", help="the address that people use, such as https://marks.example.edu"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
