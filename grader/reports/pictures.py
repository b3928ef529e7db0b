"""Puts the pictures that a student's Markdown refers to into that Markdown, for showing it."""

import base64
import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from grader.errors import Unreadable
from grader.model import Cell, Result, Submission
from grader.submission.files import unpack
from grader.submission.notebook import read_notebook
from grader.submission.prepare import MAX_NOTEBOOKS

# One picture can be referred to many times.
MAX_INLINED = 20_000_000

_REFERENCE = re.compile(
    r"""(!\[[^]\n]{0,300}\]\(|<img\s[^<>]{0,300}?src=["'])(?!data:|https?:)([^\n"')]{1,300})"""
)
_KINDS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
_BASE64 = re.compile(r"[A-Za-z0-9+/=]+")


def with_pictures(result: Result, read: Callable[[], Submission]) -> Result:
    """They are a cell's attachments, or files beside the notebook. `read` is called if needed."""
    wanted = {
        c.source for c in result.cells if c.kind == "markdown" and _REFERENCE.search(c.source)
    }
    if not wanted:
        return result
    try:
        pictures = _Pictures(unpack(read()), wanted)
    except Unreadable:
        return result
    cells = [
        cell.model_copy(update={"source": pictures.inlined.get(cell.source, cell.source)})
        if cell.kind == "markdown"
        else cell
        for cell in result.cells
    ]
    return result.model_copy(update={"cells": cells})


class _Pictures:
    def __init__(self, files: dict[str, bytes], wanted: set[str]) -> None:
        self._files, self._room = files, MAX_INLINED
        self.inlined: dict[str, str] = {}
        for path in [path for path in files if path.lower().endswith(".ipynb")][:MAX_NOTEBOOKS]:
            with suppress(Unreadable):
                for cell in read_notebook(path, files[path], _with_attachments):
                    if cell.source in wanted:
                        self.inlined[cell.source] = self._inline(cell, posixpath.dirname(path))

    def _inline(self, cell: Cell, folder: str) -> str:
        def replace(match: re.Match[str]) -> str:
            address = self._room > 0 and self._find(unquote(match[2].strip("<> ")), cell, folder)
            if not address:
                return match[0]
            self._room -= len(address)
            return match[1] + address

        return _REFERENCE.sub(replace, cell.source)

    def _find(self, name: str, cell: Cell, folder: str) -> str:
        if name.startswith("attachment:"):
            forms = cell.extras.get(name.removeprefix("attachment:"))
            for kind in _KINDS.values() if isinstance(forms, dict) else ():
                form = forms.get(f"image/{kind}") if forms else None
                lines = form if isinstance(form, list) else [form]
                data = "".join("".join(line.split()) for line in lines if isinstance(line, str))
                if _BASE64.fullmatch(data):
                    return f"data:image/{kind};base64,{data}"
            return ""
        file = self._files.get(posixpath.normpath(posixpath.join(folder, name)))
        suffix = posixpath.splitext(name)[1].lower()
        if not file or suffix not in _KINDS:
            return ""
        return f"data:image/{_KINDS[suffix]};base64,{base64.b64encode(file).decode()}"


def _with_attachments(entry: dict[str, Any], cell: Cell) -> Cell:
    attachments = entry.get("attachments")
    return cell.model_copy(update={"extras": attachments if isinstance(attachments, dict) else {}})
