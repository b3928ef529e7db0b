"""The folder that a report is written to. A file in it is either whole or absent."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from grader.errors import UsageError
from grader.model import Result
from grader.submission.files import is_clutter

MARKER = ".grader-report"
MARKS, INDEX = "marks.csv", "index.html"
FEEDBACK, MOODLE_FEEDBACK = "feedback.zip", "moodle-feedback.zip"
OWN_FILES = (MARKS, INDEX, FEEDBACK, MOODLE_FEEDBACK)
OWN_FOLDERS = ("results", "feedback", "staff", "attempts", "pairs")


class ReportFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        if self.path.exists() and not self.path.is_dir():
            raise UsageError(f"--out must be a folder, and {path} is a file.")

    def foreign_names(self) -> list[str]:
        """What the folder holds, unless it is a report already."""
        if not self.path.exists() or (self.path / MARKER).exists():
            return []
        return sorted(name for name in os.listdir(self.path) if not is_clutter(name))

    def create(self) -> None:
        self.write(MARKER, b"This folder is a report, so grader does not take it for a student.\n")

    def is_report(self, path: Path) -> bool:
        """Whether `path` is this report, an earlier one, or only the way to this one."""
        if path.resolve() == self.path or os.path.exists(path / MARKER):
            return True
        if not self.path.is_relative_to(path.resolve()):
            return False
        return all(is_clutter(inner.name) or self.is_report(inner) for inner in path.iterdir())

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        target = self.path / name
        target.parent.mkdir(parents=True, exist_ok=True)
        # Always the same name, so that the next run clears up after one that was killed.
        draft = target.with_name(f".{target.name}.part")
        try:
            with draft.open("wb") as file:
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def write(self, name: str, data: bytes) -> None:
        with suppress(FileNotFoundError):
            if self.read(name) == data:
                return
        with self.open(name) as file:
            file.write(data)

    def read(self, name: str) -> bytes:
        return (self.path / name).read_bytes()

    def save(self, name: str, result: Result) -> None:
        # Unlike pydantic's own JSON, this survives a lone surrogate in a student's output.
        self.write(name, json.dumps(result.model_dump(), indent=1).encode())

    def load(self, name: str) -> Result | None:
        try:
            return Result.model_validate(json.loads(self.read(name)))
        except (FileNotFoundError, ValueError):
            return None
