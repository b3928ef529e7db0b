"""Grade the uploads of a service that keeps its data in PostgreSQL."""

import argparse
import signal
from contextlib import ExitStack

from grader.cli.options import add_course, add_database, add_workers
from grader.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_course(parser)
    add_database(parser)
    add_workers(parser)


def run(options: argparse.Namespace) -> int:
    from grader.service.config import Config
    from grader.service.process import open_service, start_grading

    config = Config.with_flags(vars(options))
    if not config.database:
        raise UsageError(
            "A worker needs --database postgresql://... On SQLite, grader serve does the grading."
        )
    with ExitStack() as stack:
        service = open_service(config, stack)
        engine = start_grading(service, stack)
        print(f"Grading for {service.database}, {engine.jobs} at a time.", flush=True)
        while True:
            signal.pause()
