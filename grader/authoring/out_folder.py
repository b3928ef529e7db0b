"""What the folder that a release goes into holds already: releases, work, and leaks."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from grader.authoring.leaks import Search
from grader.authoring.scaffold import write_files
from grader.course import released
from grader.course.native import PUBLIC_CHECKS
from grader.errors import CourseError, Unreadable, UsageError
from grader.model import Assignment, Cell, fingerprint
from grader.submission.files import MAX_FILES, files_below
from grader.submission.notebook import read_notebook

# By assignment, a digest of each file as it was released: it tells an edited one from an outdated.
_RECORD = ".released.json"


class OutFolder:
    def __init__(self, folder: Path, assignment: Assignment, files: dict[str, bytes]) -> None:
        self._folder, self._assignment, self._files = folder, assignment, files
        self._neighbours = _releases(folder, assignment)
        self._earlier = self._neighbours.pop(assignment.name, {})

    def refuse_to_overwrite(self) -> None:
        for owner, names in self._neighbours.items():
            for name in filter(self._collides, names):
                raise UsageError(
                    f"{self._folder / name} belongs to the release of {owner}."
                    f" Give {self._assignment.name} a folder of its own."
                )
        for name in self._files:
            path = self._folder / name
            if path.is_dir() or any(parent.is_file() for parent in path.parents):
                raise UsageError(f"{path} cannot be written as a file. Choose another folder.")
            if self._would_change(name) and not self._is_untouched(name):
                raise UsageError(
                    f"{path} has answers in it, or other changes that would be lost."
                    " Move it, or choose another folder."
                )

    def other_files(self) -> list[str]:
        """They may be the user's, so they stay. Raises UsageError if one gives something away."""
        folder = self._folder
        staying = (name for name in self._unclaimed() if not self._is_stale(name))
        others = list(islice(staying, MAX_FILES + 1))
        if len(others) > MAX_FILES:
            raise UsageError(
                f"{folder} holds over {MAX_FILES:,} other files. Choose an empty folder."
            )
        autosaves = filter(Path.is_file, folder.glob("**/.ipynb_checkpoints/*"))
        search, found = Search(self._assignment), []
        for path in [*(folder / name for name in others), *autosaves]:
            with path.open("rb") as file:
                found += search.in_file(str(path), file)
        if found:
            advice = (
                f"{folder} holds what students must not get. Move it, or choose another folder:"
            )
            raise UsageError("\n  ".join([advice, *found]))
        return others

    def write(self) -> None:
        for name in filter(self._is_stale, self._unclaimed()):
            (self._folder / name).unlink()
        digests = {name: _digest(name, data) for name, data in self._files.items()}
        record = json.dumps(self._neighbours | {self._assignment.name: digests}, indent=1)
        write_files(self._folder, self._files | {_RECORD: record.encode()})

    def _unclaimed(self) -> Iterator[str]:
        paths = files_below(self._folder, links=True)
        names = (path.relative_to(self._folder).as_posix() for path in paths)
        return (name for name in names if name not in self._files)

    def _collides(self, name: str) -> bool:
        # Every test in checks/ is run, whatever it is called.
        if name.startswith(f"{PUBLIC_CHECKS}/") and released.MANIFEST in self._files:
            return name not in self._earlier and (self._folder / name).is_file()
        return name in self._files and self._would_change(name)

    def _would_change(self, name: str) -> bool:
        return self._present(name) not in ("", _digest(name, self._files[name]))

    def _is_untouched(self, name: str) -> bool:
        return name in self._earlier and self._present(name) == self._earlier[name]

    def _is_stale(self, name: str) -> bool:
        is_shared = any(name in names for names in self._neighbours.values())
        # Without the record, a file of the user's own in checks/ looks like a released one.
        return (self._folder / _RECORD).exists() and self._is_untouched(name) and not is_shared

    def _present(self, name: str) -> str:
        path = self._folder / name
        return _digest(name, path.read_bytes()) if path.is_file() else ""


def _digest(name: str, data: bytes) -> str:
    """A notebook that was only opened, run and saved is the same notebook."""
    if name.endswith(".ipynb"):
        with suppress(Unreadable):
            return _digest_of_cells(read_notebook(name, data))
    return fingerprint({"": data})


def _digest_of_cells(cells: list[Cell]) -> str:
    texts = [cell.source.strip() for cell in cells]
    return fingerprint({str(n): text.encode() for n, text in enumerate(filter(None, texts))})


def _releases(folder: Path, assignment: Assignment) -> dict[str, dict[str, str]]:
    with suppress(OSError, ValueError, TypeError):
        record = dict(json.loads((folder / _RECORD).read_bytes()))
        if all(isinstance(digests, dict) for digests in record.values()):
            return record
    # Without the record, the manifest has the notebooks' cells, and the names of the other files.
    with suppress(OSError, CourseError):
        earlier = released.load(folder, "")
        paths = [*earlier.data_files.values(), *files_below(folder / PUBLIC_CHECKS)]
        # It was written last, so a file that is newer has been edited.
        written = (folder / released.MANIFEST).stat().st_mtime_ns
        paths = [path for path in paths if path.stat().st_mtime_ns <= written]
        digests = {p.relative_to(folder).as_posix(): _digest("", p.read_bytes()) for p in paths}
        digests |= {name: _digest_of_cells(cells) for name, cells in earlier.notebooks.items()}
        return {earlier.name: digests}
    return {}
