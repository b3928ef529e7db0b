"""The files and folders of a class, on disk or in a zip, read only when they are asked for."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import Unreadable
from grader.submission.files import MAX_UPLOAD_BYTES, MB, is_clutter, read_submission

MAX_ZIP_ENTRIES = 200_000
MAX_DEPTH = 32
TOO_LARGE = f"The submission is over the limit of {MAX_UPLOAD_BYTES // MB} MB."
_UTF8_NAMES = 0x800


@dataclass(frozen=True)
class DiskEntry:
    path: Path

    @property
    def name(self) -> str:
        return os.fsencode(self.path.name).decode(errors="backslashreplace")

    @property
    def is_folder(self) -> bool:
        return os.path.isdir(self.path)

    def children(self, links: bool = False) -> list["Entry"]:
        """A link that a student made could lead anywhere, so links are left out by default."""
        try:
            paths = sorted(self.path.iterdir())
        except OSError:
            return []
        wanted = (path for path in paths if links or not os.path.islink(path))
        return [DiskEntry(path) for path in wanted if not _passed_over(path.name)]

    def files(self) -> dict[str, bytes]:
        return read_submission(self.name, [self.path]).files


@dataclass(frozen=True)
class ZipEntry:
    archive: zipfile.ZipFile
    name: str
    info: zipfile.ZipInfo | None = None
    # By name, and whether it is a folder: a zip can hold both under one name.
    inside: dict[tuple[str, bool], "ZipEntry"] = field(default_factory=dict, repr=False)

    @property
    def is_folder(self) -> bool:
        return self.info is None

    def children(self, links: bool = False) -> list["Entry"]:
        return [self.inside[key] for key in sorted(self.inside)]

    def files(self) -> dict[str, bytes]:
        members = {self.name: self.info} if self.info else dict(self._members(""))
        if sum(info.file_size for info in members.values()) > MAX_UPLOAD_BYTES:
            raise Unreadable(TOO_LARGE)
        return {name: self._read(name, info) for name, info in members.items()}

    def _members(self, prefix: str) -> Iterator[tuple[str, zipfile.ZipInfo]]:
        for entry in self.inside.values():
            if entry.info:
                yield prefix + entry.name, entry.info
            else:
                yield from entry._members(f"{prefix}{entry.name}/")

    def _read(self, name: str, info: zipfile.ZipInfo) -> bytes:
        # zipfile puts no bound on what the other methods unpack at once.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(f"{name} is compressed in an unusual way. Unzip the download first.")
        try:
            with self.archive.open(info) as member:
                return member.read(info.file_size + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise Unreadable(f"{name} is damaged or has a password in the class's zip.") from error


Entry = DiskEntry | ZipEntry


def zip_root(name: str, archive: zipfile.ZipFile) -> ZipEntry:
    if len(archive.infolist()) > MAX_ZIP_ENTRIES:
        raise Unreadable(f"{name} holds over {MAX_ZIP_ENTRIES:,} files.")
    root = ZipEntry(archive, name)
    for info in archive.infolist():
        path = _path(info)
        parts = [part for part in path.split("/", MAX_DEPTH) if part not in ("", ".", "..")]
        if not parts or any(map(_passed_over, parts)):
            continue
        folder = root
        for part in parts if path.endswith("/") else parts[:-1]:
            folder = folder.inside.setdefault((part, True), ZipEntry(archive, part))
        if not path.endswith("/"):
            file = _unused(parts[-1], folder)
            folder.inside[file, False] = ZipEntry(archive, file, info)
    return root


def _passed_over(name: str) -> bool:
    """A student's name can start with a dot: registries enter one for a missing first name."""
    named = name.endswith((".ipynb", ".zip")) or "_assignsubmission_" in name
    return is_clutter(name) and (not named or name.startswith(("._", ".~", ".#", "~$")))


def _path(info: zipfile.ZipInfo) -> str:
    path = info.filename
    if not info.flag_bits & _UTF8_NAMES:
        # macOS writes UTF-8 names without saying so.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return path.replace("\\", "/")


def _unused(name: str, folder: ZipEntry) -> str:
    """A zip can hold two files under one name, and neither may be lost."""
    if (name, False) not in folder.inside:
        return name
    stem, suffix = os.path.splitext(name)
    return _unused(f"{stem} ({len(folder.inside) + 1}){suffix}", folder)


def is_work(entry: Entry) -> bool:
    return entry.is_folder or entry.name.lower().endswith((".ipynb", ".zip"))


def short_text(entry: Entry) -> str:
    """The text of a receipt or a time stamp. Empty if it cannot be read."""
    try:
        return b"".join(entry.files().values()).decode("utf-8-sig", errors="replace")
    except (Unreadable, OSError):
        return ""
