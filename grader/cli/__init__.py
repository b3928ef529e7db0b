"""The command line. Commands import what they need when they run, so that --help is quick."""

import argparse
import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence

from grader.cli import commands
from grader.errors import GraderError, UsageError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="grader", description="Grade Jupyter notebooks.")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        name = found.name.replace("_", "-")
        command = choices.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not lose the result.
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        return int(options.run(options))
    except (GraderError, OSError) as error:
        print(f"grader: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("grader: interrupted", file=sys.stderr)
        return 130


def grade_one() -> int:
    return main(["grade-one", *sys.argv[1:]])
