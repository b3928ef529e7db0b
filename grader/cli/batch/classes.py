"""From a command's PATH, --course and -a to a class and its assignment."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from grader.cli.batch.folder import OWN_FILES, OWN_FOLDERS, ReportFolder
from grader.course import find_course
from grader.errors import Unreadable, UsageError
from grader.lms.download import Download, open_download
from grader.lms.entries import DiskEntry
from grader.model import Assignment


@contextmanager
def open_class(
    options: argparse.Namespace, out: ReportFolder, sheets: Sequence[Path] = ()
) -> Iterator[tuple[Assignment, Download]]:
    path: Path = options.path
    if not path.exists():
        raise UsageError(f"{path} does not exist.")
    if path.is_file() and path.suffix.lower() == ".ipynb":
        raise UsageError(f"{path} is one notebook. Give a folder or a zip, or use grade-one.")
    _check_apart(path.resolve(), out)
    course = find_course(options.course)

    def ignore(entry: Path) -> bool:
        return out.is_report(entry) or any(entry.resolve() == each.resolve() for each in sheets)

    with open_download(path, ignore=ignore) as download:
        if not download.hand_ins:
            raise UsageError(f"{path} holds no submissions.")
        _check_outside(out, download)
        name = options.assignment or _named_by_folders(download, course.names)
        try:
            assignment = course.choose(download.readable(), name)
        except Unreadable as error:
            raise UsageError(
                f"Nothing in {path} can be read. Name the assignment with -a."
            ) from error
        download.narrow(assignment.name, course.names)
        if not download.hand_ins:
            raise UsageError(f"{path} holds no submissions for {assignment.name}.")
        yield assignment, download


def _named_by_folders(download: Download, known: list[str]) -> str | None:
    names = sorted(download.assignments(known))
    if len(names) > 1:
        raise UsageError(f"The students have folders for {', '.join(names)}. Choose one with -a.")
    return names[0] if names else None


def _check_apart(path: Path, out: ReportFolder) -> None:
    foreign = out.foreign_names()
    if (
        path == out.path
        or (foreign and out.path.is_relative_to(path))
        or any(path.is_relative_to(out.path / name) for name in OWN_FOLDERS)
    ):
        raise UsageError("The report would be mixed with the submissions. Choose another --out.")
    if clashes := [name for name in foreign if name in OWN_FILES]:
        raise UsageError(f"{out.path / clashes[0]} would be overwritten. Choose another --out.")


def _check_outside(out: ReportFolder, download: Download) -> None:
    for hand_in in download.hand_ins:
        for entry, _ in hand_in.parts:
            if isinstance(entry, DiskEntry) and out.path.is_relative_to(entry.path.resolve()):
                raise UsageError(f"--out is inside {hand_in.name}'s submission. Choose another.")
