"""Reads the source text of a notebook's cells, and nothing else of it."""

import json
import re
from collections.abc import Callable
from importlib.util import decode_source
from typing import Any

from grader.errors import Unreadable
from grader.model import Cell
from grader.submission.files import plain

MAX_CELLS = 2000
MAX_NESTING = 100
MAX_BRACKETS = 3_000_000
MAX_CODE_CHARACTERS = 2_000_000

_SIGNATURES = {
    b"%PDF": "is a PDF",
    b"PK\3\4": "is a Word document or some other archive",
    b"\x89PNG": "is a picture",
    b"\xff\xd8\xff": "is a picture",
    b"\x1f\x8b": "is a gzip archive",
    b"Rar!": "is a RAR archive",
    b"7z\xbc\xaf": "is a 7-Zip archive",
    b"{\\rtf": "is a rich-text document",
    b"version https://git-lfs": "is a Git LFS pointer",
    b"<": "is a web page",
}
_CELL_MARKER = re.compile(r"^# %%(?: +([\w-]+))?.*\n?", re.MULTILINE)


def read_notebook(
    name: str, data: bytes, annotate: Callable[[dict[str, Any], Cell], Cell] | None = None
) -> list[Cell]:
    """`annotate` is for templates, the only notebooks whose metadata means anything."""
    document = _parse(name, data)
    entries = _cell_entries(document)
    if entries is None:
        raise Unreadable(f"{name} is JSON, but not a notebook: it has no list of cells.")
    if len(entries) > MAX_CELLS:
        raise Unreadable(f"{name} has {len(entries):,} cells; the limit is {MAX_CELLS:,}.")
    cells = [_cell(name, number, entry) for number, entry in enumerate(entries, 1)]
    if annotate:
        cells = list(map(annotate, entries, cells))
    return _within_limit(name, cells)


def read_script(name: str, data: bytes) -> list[Cell]:
    """A .py or .R file is one cell, or several where lines such as `# %% id` divide it."""
    try:
        first, *rest = _CELL_MARKER.split(plain(decode_source(data)))
    except (SyntaxError, UnicodeError) as error:
        raise Unreadable(f"{name} is not UTF-8 text. Save it as UTF-8.") from error
    parts = [("", first), *zip(rest[::2], rest[1::2], strict=True)]
    cells = [Cell(id=cell_id or "", source=text) for cell_id, text in parts if text.strip()]
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"{name} has {len(cells):,} cells; the limit is {MAX_CELLS:,}.")
    return _within_limit(name, cells)


def _within_limit(name: str, cells: list[Cell]) -> list[Cell]:
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > MAX_CODE_CHARACTERS:
        raise Unreadable(f"{name} has more than {MAX_CODE_CHARACTERS:,} characters of code.")
    return cells


def _parse(name: str, data: bytes) -> Any:
    start = data[:1000].removeprefix(b"\xef\xbb\xbf").lstrip()
    if not data.strip():
        raise Unreadable(f"{name} is empty.")
    for signature, what in _SIGNATURES.items():
        if start.startswith(signature):
            raise Unreadable(f"{name} {what}, not a notebook. Hand in the .ipynb file itself.")
    if data.count(b"[") + data.count(b"{") > MAX_BRACKETS:
        raise Unreadable(f"{name} has more than {MAX_BRACKETS:,} brackets. Clear its outputs.")
    too_deep = Unreadable(f"{name} is nested more than {MAX_NESTING} levels deep.")
    try:
        # As floats, since Python refuses to read an integer with thousands of digits.
        document = json.loads(data, strict=False, parse_int=float)
    except RecursionError:
        raise too_deep from None
    except UnicodeError as error:
        raise Unreadable(f"{name} is not a notebook: it is not UTF-8 text.") from error
    except json.JSONDecodeError as error:
        raise Unreadable(f"{name} {_explain(error)}") from error
    level = [document]
    for _ in range(MAX_NESTING):
        inner = (item.values() if type(item) is dict else item for item in level if _holds(item))
        level = [item for items in inner for item in items if _holds(item)]
    if level:
        raise too_deep
    return document


def _holds(item: Any) -> bool:
    return type(item) is dict or type(item) is list


def _explain(error: json.JSONDecodeError) -> str:
    if not error.doc.lstrip().startswith("{"):
        return "is plain text or a script, not a notebook. Hand in the .ipynb file itself."
    if "\n<<<<<<< " in error.doc:
        return "has an unresolved Git merge conflict. Resolve it and save the notebook again."
    if error.msg.startswith("Unterminated") or error.pos >= len(error.doc.rstrip()):
        return "is cut short: its JSON stops part-way. Save or download the notebook again."
    return f"is damaged: it is not valid JSON at line {error.lineno}. Save the notebook again."


def _cell_entries(document: Any) -> list[Any] | None:
    match document:
        case {"cells": list(entries)}:
            return entries
        case {"worksheets": list(sheets)}:
            return [entry for sheet in sheets for entry in _cell_entries(sheet) or []]
    return None


def _grade_id(entry: dict[str, Any]) -> str:
    match entry:
        case {"metadata": {"nbgrader": {"grade_id": str(grade_id)}}}:
            return plain(grade_id)
    return ""


def _cell(name: str, number: int, entry: Any) -> Cell:
    text = entry.get("source", entry.get("input")) if isinstance(entry, dict) else entry
    if isinstance(text, list) and all(isinstance(line, str) for line in text):
        # The oldest formats left the line ends out.
        joined = "input" in entry and not any(line.endswith("\n") for line in text)
        text = ("\n" if joined else "").join(text)
    if not isinstance(entry, dict) or not isinstance(text, str | None):
        raise Unreadable(f"{name} is damaged: cell {number} does not hold text.")
    kinds: dict[str, Any] = {"markdown": "markdown", "heading": "markdown", "raw": "raw"}
    cell_id = entry.get("id")
    return Cell(
        id=plain(cell_id) if isinstance(cell_id, str) else "",
        grade_id=_grade_id(entry),
        kind=kinds.get(str(entry.get("cell_type")), "code"),
        source=plain(text or "").replace("\r\n", "\n").replace("\r", "\n"),
    )
