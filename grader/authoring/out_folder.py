"""What the folder that a release goes into holds already: work to be kept, and leaks."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO

from grader.authoring.leaks import leaks_in
from grader.course import released
from grader.course.native import PUBLIC_CHECKS
from grader.errors import CourseError, Unreadable, UsageError
from grader.model import Assignment, Cell, fingerprint
from grader.submission.files import MAX_FILES, files_below
from grader.submission.notebook import read_notebook

# A digest of each file as it was released, which tells an edited one from an outdated one.
_RECORD = ".released.json"


def record_of(files: dict[str, bytes]) -> dict[str, bytes]:
    digests = {name: _digest(name, data) for name, data in files.items()}
    return {_RECORD: json.dumps(digests, indent=1).encode()}


def _digest(name: str, data: bytes) -> str:
    """A notebook that was only opened, run and saved is the same notebook."""
    if name.endswith(".ipynb"):
        with suppress(Unreadable):
            return _digest_of_cells(read_notebook(name, data))
    return fingerprint({"": data})


def _digest_of_cells(cells: list[Cell]) -> str:
    texts = [cell.source.strip() for cell in cells]
    return fingerprint({str(n): text.encode() for n, text in enumerate(filter(None, texts))})


def _as_released(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / _RECORD).read_bytes()))
    # Without the record, the manifest has the notebooks' cells, and the names of the other files.
    with suppress(OSError, CourseError):
        earlier = released.load(folder, "")
        paths = [*earlier.data_files.values(), *files_below(folder / PUBLIC_CHECKS)]
        # It was written last, so a file that is newer has been edited.
        written = (folder / released.MANIFEST).stat().st_mtime_ns
        paths = [path for path in paths if path.stat().st_mtime_ns <= written]
        digests = {p.relative_to(folder).as_posix(): _digest("", p.read_bytes()) for p in paths}
        return digests | {name: _digest_of_cells(c) for name, c in earlier.notebooks.items()}
    return {}


def refuse_to_overwrite_work(folder: Path, files: dict[str, bytes]) -> None:
    earlier = _as_released(folder)
    for name, data in files.items():
        path = folder / name
        if path.is_dir() or any(parent.is_file() for parent in path.parents):
            raise UsageError(f"{path} cannot be written as a file. Choose another folder.")
        present = path.read_bytes() if path.exists() else data
        if present != data and _digest(name, present) not in (
            earlier.get(name),
            _digest(name, data),
        ):
            raise UsageError(
                f"{path} has answers in it, or other changes that would be lost."
                " Move it, or choose another folder."
            )


def other_files(assignment: Assignment, folder: Path, files: dict[str, bytes]) -> list[str]:
    """They may be the user's, so they stay. Raises UsageError if one gives something away."""
    names = (path.relative_to(folder).as_posix() for path in files_below(folder, links=True))
    others = list(islice((name for name in names if name not in files), MAX_FILES + 1))
    if len(others) > MAX_FILES:
        raise UsageError(f"{folder} holds over {MAX_FILES:,} other files. Choose an empty folder.")
    autosaves = folder.glob("**/.ipynb_checkpoints/*")

    def opened() -> Iterator[tuple[str, IO[bytes]]]:
        for path in [*(folder / name for name in others), *filter(Path.is_file, autosaves)]:
            with path.open("rb") as file:
                yield str(path), file

    if found := "\n  ".join(leaks_in(assignment, opened())):
        raise UsageError(
            f"{folder} holds what students must not get."
            f" Move it, or choose another folder:\n  {found}"
        )
    return others
