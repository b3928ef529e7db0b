"""A file's text with its format taken off, so that code can be recognised in a copy or export."""

import codecs
import html
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from grader.submission.files import MAX_FILES, MB

# Of each file, or of all that one zip holds. Backups and exports are far smaller.
MAX_SEARCHED_BYTES = 32 * MB
_HEAD = 1000
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_IGNORED = b" \t'\"{}\\"
# How Pygments, and so nbconvert, spells these characters in LaTeX.
_TEX_NAMES = ("us", "ca", "am", "lt", "gt", "sh", "pc", "dl", "hy", "ti", "at", "lb", "rb")
_TEX = dict(zip(_TEX_NAMES, "_^&<>#%$-~@[]", strict=True))


def squeezed(text: str) -> bytes:
    """Without the spaces, quotes and escapes in which copies differ. The lines stay apart."""
    data = text.replace("\xa0", "").encode(errors="replace")
    return data.translate(bytes.maketrans(b"\r", b"\n"), _IGNORED)


def readings(file: IO[bytes]) -> Iterator[bytes]:
    """Squeezed. A binary file has none, unless it is a zip, as a Word document is."""
    is_zip = file.read(4) == b"PK\3\4"
    file.seek(0)
    for data in _members(file) if is_zip else [_if_text(file, MAX_SEARCHED_BYTES)]:
        text = data.decode("utf-16" if data.startswith(_UTF_16) else "utf-8-sig", "replace")
        yield from map(squeezed, _unwrapped(text))


def _if_text(file: IO[bytes], limit: int) -> bytes:
    head = file.read(_HEAD)
    return head + file.read(limit) if head.startswith(_UTF_16) or b"\0" not in head else b""


def _members(file: IO[bytes]) -> Iterator[bytes]:
    room = MAX_SEARCHED_BYTES
    # A data file need not be a zip that Python can open.
    unopened = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError)
    with suppress(*unopened), zipfile.ZipFile(file) as archive:
        for entry in archive.infolist()[:MAX_FILES]:
            with archive.open(entry) as member:
                data = _if_text(member, max(room, 0))
            room -= len(data)
            yield data


def _unwrapped(text: str) -> Iterator[str]:
    yield text
    if text[:_HEAD].lstrip().startswith("{"):
        # Not parsed as JSON, since a backup may be cut short or have a merge conflict.
        for old, new in ((r"\\", ""), (r"\"", ""), ('"', "\n"), (r"\n", "\n"), (r"\r", "")):
            text = text.replace(old, new)
        yield re.sub(r"\\u([0-9a-f]{4})|\\t", lambda m: chr(int(m[1] or "9", 16)), text)
    elif "</" in text:
        text = re.sub(r"<br ?/?>|</(?:p|pre|code|div|td|li|w:p)>", "\n", text)
        yield html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", text))
    elif "\\PY" in text:
        yield re.sub(r"\\PYG?\{[\w+]+\}|\\PYG?Z(\w\w)", lambda m: _TEX.get(m[1], ""), text)
