"""A table as a spreadsheet or an LMS saves it, read so that it can be written back as it was."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import charset_normalizer

from grader.errors import GraderError

MAX_TABLE_BYTES = 20_000_000
_BOM = "\ufeff"
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

# A cell of Moodle's worksheet can hold a whole essay.
csv.field_size_limit(MAX_TABLE_BYTES)


class BadTable(GraderError):
    """A roster or grade sheet cannot be used."""


def plain(text: str) -> str:
    """Text without the differences of case, spacing and accent encoding that nobody sees."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def as_id(cell: str) -> str:
    """A spreadsheet or pandas can save the id 1042 as 1042.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)


@dataclass(frozen=True)
class Table:
    name: str
    # Every row of the file, empty ones too: rows[0] is a spreadsheet's row 1.
    rows: list[list[str]]
    separator: str
    encoding: str
    bom: str
    row_texts: list[str]

    def header(self, recognise: Callable[[list[str]], object]) -> int | None:
        """The first row whose `plain` cells are recognised. Titles can stand above it."""
        for index, row in enumerate(self.rows[:20]):
            if recognise([plain(cell) for cell in row]):
                return index
        return None

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return cells[column].strip() if column is not None and column < len(cells) else ""

    def below(self, header: int) -> list[int]:
        """The rows under the header that have something in them."""
        return [row for row in range(header + 1, len(self.rows)) if "".join(self.rows[row]).strip()]

    def to_bytes(self, changes: Mapping[tuple[int, int], str]) -> bytes:
        """The file with new text at each (row, column), and every other byte as it was."""
        texts = list(self.row_texts)
        for (row, column), value in changes.items():
            texts[row] = self._replaced(texts[row], column, value)
        return (self.bom + "".join(texts)).encode(self.encoding)

    def _replaced(self, text: str, column: int, value: str) -> str:
        spelled, start = [], 0
        for cell in next(_records(text, self.separator))[0]:
            spelled.append(_quoted(cell) if text.startswith('"', start) else cell)
            start += len(spelled[-1]) + 1
        ending = text[max(start - 1, 0) :]
        spelled += [""] * (column + 1 - len(spelled))
        quote = spelled[column].startswith('"') or set(value) & {self.separator, *'"\r\n'}
        spelled[column] = _quoted(value) if quote else value
        return self.separator.join(spelled) + ending


def read_table(name: str, data: bytes) -> Table:
    if len(data) > MAX_TABLE_BYTES:
        raise BadTable(f"{name} is over the limit of {MAX_TABLE_BYTES // 1_000_000} MB.")
    if data.startswith(_WORKBOOK_STARTS):
        raise BadTable(f"{name} is a workbook or a zip, not a text table. Save it as CSV.")
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    )
    # Any bytes pass for cp1252, and the library's own ranking can prefer it to valid UTF-8.
    found = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if found is None or "\0" in str(found):
        raise BadTable(f"{name} is not text in a known encoding. Save it as CSV UTF-8.")
    text = str(found).removeprefix(_BOM)
    if not text.strip():
        raise BadTable(f"{name} is empty.")
    separator = max(",;\t", key=lambda candidate: _regularity(text, candidate))
    rows: list[list[str]] = []
    row_texts = []
    try:
        for row, row_text in _records(text, separator):
            rows.append(row)
            row_texts.append(row_text)
    except csv.Error as error:
        raise BadTable(f"{name}, row {len(rows) + 1}: a quotation mark is out of place.") from error
    encoding = found.encoding
    if encoding == "utf_16":
        encoding += "_le" if data.startswith(b"\xff") else "_be"
    return Table(name, rows, separator, encoding, _BOM if found.bom else "", row_texts)


def _records(text: str, separator: str) -> Iterator[tuple[list[str], str]]:
    """Each row, with the text that it was read from."""
    stream, start = io.StringIO(text, newline=""), 0
    for row in csv.reader(stream, delimiter=separator, strict=True):
        yield row, text[start : stream.tell()]
        start = stream.tell()


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """How many rows this separator splits alike, and into how many cells."""
    rows = islice(csv.reader(io.StringIO(text, newline=""), delimiter=separator), 200)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    # Rows can lack their empty last cells, so any split counts before an equal one does.
    return widths.total(), max((count * width for width, count in widths.items()), default=0)


def _quoted(value: str) -> str:
    return '"' + value.replace('"', '""') + '"'
