"""Gathers a submission's files: from disk, out of zips, and without what editors leave behind."""

import io
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from grader.errors import Unreadable
from grader.model import Submission

MB = 2**20
MAX_UPLOAD_BYTES = 50 * MB
MAX_UNZIPPED_BYTES = 200 * MB
MAX_FILES = 1000
MAX_ZIP_NESTING = 3

_CLUTTER = {"__macosx", "__pycache__", "node_modules", "venv", "thumbs.db", "desktop.ini"}


def is_clutter(name: str) -> bool:
    parts = PurePosixPath(name.replace("\\", "/")).parts
    return any(
        (part.startswith((".", "~$")) and part != "..") or part.lower() in _CLUTTER
        for part in parts
    )


def files_below(folder: Path, links: bool = False) -> Iterator[Path]:
    """A student's links are passed over: one could point at the tests, or at another's work."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        paths = (Path(parent, name) for name in sorted(names) if not is_clutter(name))
        yield from (path for path in paths if path.is_file() and (links or not path.is_symlink()))


def read_submission(name: str, paths: list[Path], renamed: bool = False) -> Submission:
    found: list[tuple[str, Path]] = []
    for path in paths:
        if path.is_dir():
            found += [(file.relative_to(path).as_posix(), file) for file in files_below(path)]
        elif path.is_file():
            found.append((path.name.lstrip("."), path))
        else:
            raise Unreadable(f"{plain(path.name)} is not a file or a folder.")
    files: dict[str, bytes] = {}
    try:
        _check_size(len(found), sum(path.stat().st_size for _, path in found))
        for key, path in found:
            files[_unused(plain(key), files)] = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"A file could not be read: {error.strerror}.") from error
    return Submission(name=plain(name), files=files, renamed=renamed)


def plain(text: str) -> str:
    """Without the lone surrogates and NULs that no page or database can hold."""
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")


def _unused(name: str, taken: dict[str, bytes]) -> str:
    copy, candidate = 1, name
    while candidate in taken:
        copy += 1
        candidate = f"copy {copy}/{name}"
    return candidate


def _check_size(count: int, size: int) -> None:
    if count > MAX_FILES:
        raise Unreadable(f"The submission has {count:,} files; the limit is {MAX_FILES:,}.")
    if size > MAX_UPLOAD_BYTES:
        raise Unreadable(
            f"The submission takes {size / MB:.1f} MB; the limit is {MAX_UPLOAD_BYTES // MB} MB."
            " Clearing a notebook's outputs makes it smaller."
        )


def _inside_path(name: str, holder: str) -> str:
    path = PurePosixPath(plain(name).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or name[1:3] in (":/", ":\\"):
        raise Unreadable(f"{holder} has a path that leaves its folder: {str(path)[:200]}")
    return str(path)


def open_zip(
    name: str, data: bytes, max_bytes: int = MAX_UNZIPPED_BYTES, max_files: int = MAX_FILES
) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [(_inside_path(entry.filename, name), entry) for entry in archive.infolist()]
            entries = [
                (path, entry)
                for path, entry in entries
                if not entry.filename.endswith(("/", "\\")) and not is_clutter(path)
            ]
            if len(entries) > max_files:
                raise Unreadable(f"{name} has more than {max_files:,} files.")
            if sum(entry.file_size for _, entry in entries) > max_bytes:
                limit = max(max_bytes, MAX_UNZIPPED_BYTES) // MB
                raise Unreadable(f"{name} unzips to more than the limit of {limit} MB.")
            for path, entry in entries:
                if entry.flag_bits & 1:
                    raise Unreadable(f"{name} is protected by a password.")
                # Only these two are inflated a piece at a time, and so stop at the stated size.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise Unreadable(f"{name} uses an unusual compression. Make an ordinary zip.")
                with archive.open(entry) as file:
                    files[_unused(path, files)] = file.read(entry.file_size + 1)
    except Unreadable:
        raise
    except Exception as error:
        raise Unreadable(f"{name} is a damaged zip file. Make it again.") from error
    return files


def unpack(submission: Submission) -> dict[str, bytes]:
    _check_size(len(submission.files), sum(map(len, submission.files.values())))
    waiting = [
        (_inside_path(name, "The submission"), data, 0) for name, data in submission.files.items()
    ]
    files: dict[str, bytes] = {}
    room, count = MAX_UNZIPPED_BYTES, 0
    for name, data, depth in waiting:
        if not _is_zip(name, data):
            files[_unused(name, files)] = data
            continue
        if depth == MAX_ZIP_NESTING:
            raise Unreadable(f"Zip files are nested more than {MAX_ZIP_NESTING} deep.")
        inside = open_zip(name, data, room)
        room, count = room - sum(map(len, inside.values())), count + len(inside)
        _check_size(count, 0)
        folder = PurePosixPath(name).parent
        waiting += [(str(folder / path), content, depth + 1) for path, content in inside.items()]
    return files


def _is_zip(name: str, data: bytes) -> bool:
    # Spreadsheets and .npz files are zips too, and must stay whole.
    suffix = PurePosixPath(name).suffix.lower()
    return data.startswith((b"PK\3\4", b"PK\5\6")) and suffix in (".zip", ".ipynb", "")
