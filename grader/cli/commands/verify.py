"""Prove an assignment's tests on right, wrong and junk answers."""

import argparse

from grader.cli import options as shared
from grader.errors import CourseError, SetupError, UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the assignment (default: all)")
    shared.add_course(parser)
    shared.add_jobs(parser)
    parser.add_argument(
        "--seeds",
        type=shared.positive,
        default=1,
        metavar="N",
        help="repeat on N sets of test data",
    )
    parser.add_argument("--only", nargs="+", default=(), metavar="TEST", help="just these tests")
    parser.add_argument("--no-mutants", action="store_true", help="do not mutate the reference")


def run(options: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.progress import track

    from grader.authoring.proof_table import print_proof
    from grader.authoring.verify import Verifier
    from grader.course import find_course
    from grader.marking import Engine
    from grader.reports.terminal import safe_text

    course = find_course(options.course)
    names = [options.name] if options.name else course.names
    if not names:
        raise UsageError(f"{course.root} has no assignment. Start one with `grader new NAME`.")
    console, errors, sound = Console(highlight=False), Console(stderr=True), True
    for name in names:
        try:
            with Engine(options.jobs) as engine:
                verifier = Verifier(engine, course.assignment(name), options.seeds, options.only)
                proof = verifier.run(
                    not options.no_mutants,
                    lambda jobs, total: track(
                        jobs,
                        "Trying answers",
                        total,
                        console=errors,
                        transient=True,
                        disable=not errors.is_terminal,
                    ),
                )
        except (CourseError, SetupError) as error:
            errors.print(safe_text(f"grader: {error}"), soft_wrap=True)
            sound = False
        else:
            print_proof(name, proof, console)
            sound &= not proof.examples
    return 0 if sound else 1
