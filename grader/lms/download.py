"""Opens a class's folder or zip, and works out from the names in it who handed in what."""

import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from grader.errors import Unreadable, UsageError
from grader.lms import blackboard, canvas, folders, moodle
from grader.lms.entries import DiskEntry, Entry, ZipEntry, is_work, zip_root
from grader.lms.handin import HandIn, Recognised, System
from grader.model import Submission

_READERS = {
    System.MOODLE: moodle.hand_ins,
    System.BLACKBOARD: blackboard.hand_ins,
    System.CANVAS: canvas.hand_ins,
}
_NBGRADER_FOLDER = "submitted"
_MAX_WRAPPERS = 3


@dataclass
class Download:
    system: System | None
    hand_ins: list[HandIn]
    # Names in an LMS's download that it would not have given. Those that hold work are graded.
    unmatched: list[str] = field(default_factory=list)
    # Students who have a folder, but nothing in it for this assignment.
    missing: list[str] = field(default_factory=list)
    nbgrader: bool = False

    def assignments(self, known: Collection[str]) -> set[str]:
        """The assignments that the students' folders are divided into, if most of them are."""
        named = [folders.assignments_in(each, known) for each in self.hand_ins]
        divided = not self.system and (self.nbgrader or 2 * sum(map(bool, named)) > len(named))
        return {name for names in named for name in names} if divided else set()

    def narrow(self, assignment: str, known: Collection[str]) -> None:
        """Where students have a folder for each assignment, keeps only this one's."""
        if self.system:
            return
        nbgrader = self.nbgrader and bool(self.assignments(known))
        kept = []
        for hand_in in self.hand_ins:
            if folders.narrow(hand_in, assignment, known, nbgrader):
                kept.append(hand_in)
            else:
                self.missing.append(hand_in.name)
        self.hand_ins = kept

    def readable(self) -> Iterator[Submission]:
        for hand_in in self.hand_ins:
            with suppress(Unreadable):
                yield hand_in.read()


@contextmanager
def open_download(
    source: Path | IO[bytes], name: str = "", ignore: Callable[[Path], bool] = lambda path: False
) -> Iterator[Download]:
    """`source` is a folder or a zip. A hand-in can be read until the block ends."""
    if isinstance(source, Path) and source.is_dir():
        yield _recognise(DiskEntry(source.resolve()), ignore)
        return
    name = name or (source.name if isinstance(source, Path) else "The download")
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise UsageError(f"{name} is neither a folder nor a whole zip of submissions.") from error
    with archive:
        yield _recognise(zip_root(name, archive), ignore)


def _recognise(folder: Entry, ignore: Callable[[Path], bool], depth: int = 0) -> Download:
    entries = [
        entry
        for entry in folder.children(links=not depth)
        if not (isinstance(entry, DiskEntry) and ignore(entry.path))
    ]
    if download := _from_lms(entries):
        return download
    if depth < _MAX_WRAPPERS and (inner := _wrapper(folder, entries)):
        return _recognise(inner, ignore, depth + 1)
    hand_ins = _distinct(folders.hand_ins(entries))
    return Download(None, hand_ins, nbgrader=folder.name == _NBGRADER_FOLDER)


def _from_lms(entries: list[Entry]) -> Download | None:
    for system, read in _READERS.items():
        found: Recognised = read(entries)
        if found.hand_ins:
            strays = folders.hand_ins([entry for entry in found.others if is_work(entry)])
            unmatched = [entry.name for entry in found.others]
            return Download(system, _distinct(found.hand_ins + strays), unmatched)
    return None


def _wrapper(folder: Entry, entries: list[Entry]) -> Entry | None:
    """The folder inside this one that is really the class, as when a folder has been zipped."""
    by_name = {entry.name: entry for entry in entries if entry.is_folder}
    works = [entry for entry in entries if is_work(entry)]
    if _NBGRADER_FOLDER in by_name and ("source" in by_name or len(works) == 1):
        return by_name[_NBGRADER_FOLDER]
    if len(works) != 1 or not works[0].is_folder:
        return None
    inside = works[0].children()
    zipped = isinstance(folder, ZipEntry) and (
        folder.name == f"{works[0].name}.zip" or sum(map(_holds_work, inside)) > 1
    )
    return works[0] if zipped or _from_lms(inside) else None


def _holds_work(entry: Entry) -> bool:
    return any(map(_holds_work, entry.children())) if entry.is_folder else is_work(entry)


def _distinct(hand_ins: list[HandIn]) -> list[HandIn]:
    taken = {each.name for each in hand_ins}
    seen: Counter[str] = Counter()
    for hand_in in hand_ins:
        name = hand_in.name
        seen[name] += 1
        while seen[name] > 1 and hand_in.name in taken:
            hand_in.name = f"{name} ({seen[name]})"
            seen[name] += hand_in.name in taken
        taken.add(hand_in.name)
        for attempt in hand_in.earlier:
            attempt.name = hand_in.name
    return sorted(hand_ins, key=lambda each: (each.name.casefold(), each.name))
