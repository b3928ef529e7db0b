"""Shows how far a batch has got: a bar on a terminal, and a line now and then anywhere else."""

import sys
import time
from datetime import timedelta
from typing import Self

import rich.progress
from rich.console import Console

SECONDS_BETWEEN_LINES = 5


class Progress:
    def __init__(self, total: int) -> None:
        self.total = total
        self.done = self.graded = 0
        self._started = time.monotonic()
        self._next_line = 0.0
        self._bar = rich.progress.Progress(
            rich.progress.BarColumn(),
            rich.progress.TextColumn("{task.description}"),
            console=Console(stderr=True),
            refresh_per_second=2,
        )
        self._on_terminal = sys.stderr.isatty() and self._bar.console.is_interactive
        self._task = self._bar.add_task(f"0/{total} done", total=total)

    def __enter__(self) -> Self:
        if self._on_terminal:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._on_terminal:
            self._bar.stop()

    def advance(self, graded: bool) -> None:
        """Work that an earlier run finished is done, but says nothing about the time left."""
        self.done += 1
        self.graded += graded
        now = time.monotonic()
        line = f"{self.done}/{self.total} done"
        if self.graded:
            left = (now - self._started) / self.graded * (self.total - self.done)
            line += f", {timedelta(seconds=round(left))} left"
        else:
            self._started = now
        self._bar.update(self._task, completed=self.done, description=line)
        first = graded and self.graded == 1
        if not self._on_terminal and (first or now >= self._next_line or self.done == self.total):
            print(line, file=sys.stderr, flush=True)
            self._next_line = now + SECONDS_BETWEEN_LINES
