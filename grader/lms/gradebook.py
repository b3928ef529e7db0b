"""A grade sheet, in terms that are the same for every LMS."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grader.lms.handin import System, Who
from grader.lms.table import BadTable, Table, plain

NUMBER = re.compile(r"\d[\d.,\s']*(?<=\d)")
_EXCUSED = {"ex", "excused", "exempt", "n/a"}


@dataclass(frozen=True)
class Enrolled:
    row: int
    id: str
    name: str
    email: str = ""
    login: str = ""
    number: str = ""
    # What else a file might call this student.
    aliases: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    # What files are called in anonymous marking, such as Participant.
    blind_name: str = ""
    stamp: str = ""
    late: bool | None = None
    # Why no mark may be written for this student.
    closed: str = ""


class Column(NamedTuple):
    position: int
    title: str
    # As the sheet spells it. Empty if it gives none.
    maximum: str


@dataclass(frozen=True)
class Sheet:
    table: Table
    system: System
    column: Column
    students: list[Enrolled]

    @property
    def maximum(self) -> float | None:
        if not NUMBER.fullmatch(self.column.maximum):
            return None
        *whole, last = re.split(r"[.,]", re.sub(r"[\s']", "", self.column.maximum))
        return float(f"{''.join(whole)}.{last}" if whole else last) or None

    def spell(self, mark: float) -> str:
        """A mark as this sheet writes numbers."""
        text = f"{mark:.2f}"
        if self.system == System.BLACKBOARD:
            text = text.rstrip("0").rstrip(".")
        return text.replace(".", self._decimal_mark)

    def entry(self, student: Enrolled) -> str:
        return self.table.cell(student.row, self.column.position)

    def why_closed(self, student: Enrolled) -> str:
        if plain(self.entry(student)) in _EXCUSED:
            return f"the sheet says {self.entry(student)}"
        return student.closed

    def find(self, who: Who) -> list[Enrolled]:
        """The student, or a group's members. Nobody, unless it is certain."""
        if who.system != self.system:
            found = self._index.get(("alias", _spaced(who.label)), [])
            return found if len({student.id for student in found}) == 1 else []
        by_id = self._index.get(("id", plain(who.id)), []) if who.id else []
        if self.system == System.CANVAS and (members := self._group_of(by_id, who.label)):
            return members
        agreeing = [each for each in by_id if _mentions(who.label, each.name, each.blind_name)]
        if agreeing:
            return agreeing
        if self.system == System.MOODLE and (members := self._group_named(who.label)):
            return members
        # Moodle puts a group's number where a student's would be, and the two can be equal.
        if who.doubtful or (self.system == System.MOODLE and self._has_groups):
            return [each for each in by_id if _mentions(who.label, *each.groups)]
        return by_id

    def may_be_a_group(self, who: Who, found: list[Enrolled]) -> bool:
        """Canvas names a group's file after the group, with the id of just one member."""
        return (
            who.system == self.system == System.CANVAS
            and len(found) == 1
            and not _mentions(who.label, found[0].name, *found[0].groups)
        )

    def _group_of(self, students: list[Enrolled], label: str) -> list[Enrolled]:
        own = {group for each in students for group in each.groups}
        members = self._index.get(("group", letters(label)), [])
        return [each for each in members if own.intersection(each.groups)]

    def _group_named(self, label: str) -> list[Enrolled]:
        """Without their punctuation, "Team 1-1" and "Team 11" are one name."""
        members = self._index.get(("group", letters(label)), [])
        exact = [each for each in members if _spaced(label) in map(_spaced, each.groups)]
        names = {g for each in members for g in each.groups if letters(g) == letters(label)}
        return exact or (members if len(names) == 1 else [])

    @cached_property
    def _has_groups(self) -> bool:
        return any(student.groups for student in self.students)

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[Enrolled]]:
        index = defaultdict(list)
        for student in self.students:
            keys = {("id", plain(student.id))}
            known = student.name, student.email, student.login, student.number, *student.aliases
            keys |= {("alias", _spaced(alias)) for alias in known}
            keys |= {("group", letters(group)) for group in student.groups}
            for key in keys:
                if key[1]:
                    index[key].append(student)
        return index

    @cached_property
    def _decimal_mark(self) -> str:
        cells = (cell for student in self.students for cell in self.table.rows[student.row])
        for cell in (self.column.maximum, *cells):
            if found := re.fullmatch(r"\d+([.,])\d+", cell.strip()):
                return found[1]
        # Spreadsheets separate with semicolons where the comma is the decimal mark.
        return "," if self.table.separator == ";" else "."


def choose_column(
    table: Table, columns: Sequence[Column], titles: Iterable[str], asked: str
) -> Column:
    """The column that was asked for, else the only one, else the one named like the assignment."""
    wanted = [asked] if asked else [title for title in titles if title]
    header = next((row for row in table.rows if asked and asked in row), [])
    exact = [
        column
        for column in columns
        if plain(column.title) in map(plain, wanted) or header[column.position :][:1] == [asked]
    ]
    alike = [column for column in columns if any(_has_phrase(column.title, x) for x in wanted)]
    found = exact or alike or ([] if asked else columns)
    if len(found) == 1:
        return found[0]
    if not columns:
        raise BadTable(f"{table.name} has no assignment's column. Export it again with one.")
    listed = "; ".join(column.title for column in found or columns)
    raise BadTable(f"Say which column of {table.name} to fill in (--column). It has: {listed}.")


def position(headings: Sequence[str], *names: str) -> int | None:
    return next((at for at, heading in enumerate(headings) if plain(heading) in names), None)


def _has_phrase(text: str, phrase: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(plain(phrase))}(?!\w)", plain(text)))


def _spaced(text: str) -> str:
    return plain(text.replace("_", " "))


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _mentions(label: str, *names: str) -> bool:
    """Whether a file's label holds each word of a name. File names lose spaces and punctuation."""
    joined = letters(label)
    return any(
        letters(name) and all(letters(word) in joined for word in name.split()) for name in names
    )
