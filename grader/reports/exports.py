"""Marks as CSV, and feedback as pages and zips."""

import csv
import hashlib
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO

from grader.model import Assignment, Result, Submission
from grader.policy import Penalty
from grader.reports.pages import standalone, tidy
from grader.reports.remarks import Remarks
from grader.reports.summary import Summary
from grader.submission.files import unpack

MAX_STEM_BYTES = 200

# A spreadsheet may also start a cell after a semicolon, a tab or a line break.
_FORMULA_START = re.compile(r'(^|[;\t\r\n])(?=[\s"]{0,200}[=+\-@＝＋－＠])')
_NOT_IN_FILE_NAMES = re.compile(r"[/\\\x00-\x1f\x7f]|^\.")


def safe_csv(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """UTF-8 CSV in which no text can be taken for a formula. None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [_FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode(errors="replace")


def marks_csv(
    assignment: Assignment, rows: Sequence[Summary], more: Mapping[str, list[str]] | None = None
) -> bytes:
    """A column per question. Each of the later columns is there only if some row needs it."""
    questions = [question.id for question in assignment.questions]
    header = ["submission", "status", "score", "max_score", *questions]
    lines = [
        [
            row.name,
            row.status,
            *map(tidy, (row.score, row.max_score, *map(row.marks.get, questions))),
        ]
        for row in rows
    ]
    if any(row.penalties for row in rows):
        header += ["before_penalties", "penalties"]
        for line, row in zip(lines, rows, strict=True):
            line += [tidy(row.before_penalties), " / ".join(row.penalties)]
    remarks = {
        "still_to_mark": [" ".join(row.to_mark) for row in rows],
        "stale": ["graded with older tests" * row.is_stale(assignment) for row in rows],
        **(more or {}),
    }
    for title, cells in remarks.items():
        if any(cells):
            header.append(title)
            for line, cell in zip(lines, cells, strict=True):
                line.append(cell)
    return safe_csv([header, *lines])


def feedback_page(
    assignment: Assignment,
    result: Result,
    penalties: Sequence[Penalty] = (),
    remarks: Remarks | None = None,
) -> bytes:
    return standalone(
        "feedback.html",
        title=assignment.title or assignment.name,
        language=assignment.language,
        stale=result.assignment_version not in ("", assignment.version),
        result=result,
        penalties=penalties,
        remarks=remarks,
    )


def pdfs(submission: Submission) -> dict[str, bytes]:
    """The PDFs that were handed in, leaving out any web page that is only named like one."""
    return {
        name: data
        for name, data in unpack(submission).items()
        if name.lower().endswith(".pdf") and b"%PDF-" in data[:1024]
    }


def write_zip(target: IO[bytes], files: Iterable[tuple[str, bytes]]) -> None:
    """Holds one file at a time, so pass a generator."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files:
            archive.writestr(name, data)


def stream_zip(files: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """A zip in pieces, one for each file, to be sent while the rest are being made."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files:
            archive.writestr(name, data)
            yield pipe.take()
    yield pipe.take()


class _Pipe(io.BytesIO):
    def tell(self) -> int:
        # This is how zipfile learns that it cannot go back.
        raise OSError

    def take(self) -> bytes:
        written = self.getvalue()
        self.truncate(self.seek(0))
        return written


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """A file name for each student: their own if it is safe, and distinct on any file system."""
    stems, taken = {}, set()
    for name in sorted(names):
        stem = _NOT_IN_FILE_NAMES.sub("_", name).encode()[:MAX_STEM_BYTES].decode(errors="ignore")
        if not stem or stem != name or _folded(stem) in taken:
            stem += "-" + hashlib.sha256(name.encode()).hexdigest()[:10]
        while _folded(stem) in taken:
            stem += "_"
        taken.add(_folded(stem))
        stems[name] = stem
    return stems


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFC", stem).casefold()
