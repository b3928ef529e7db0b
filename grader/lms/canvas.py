"""Canvas's zip of submissions and its gradebook."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from grader.lms.entries import Entry, is_work
from grader.lms.gradebook import Column, Enrolled, Sheet, choose_column, position
from grader.lms.handin import HandIn, Recognised, System, Who
from grader.lms.table import BadTable, Table, as_id, plain, read_table

_FILE = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>(?i:late)_)?(?P<label>anon)_(?P<id>[^\W_]+){_FILE}", re.DOTALL)
_NAMED = re.compile(rf"(?P<label>[^A-Z .]+?)(?P<late>_(?i:late))?_(?P<id>\d+){_FILE}", re.DOTALL)
_NAME_CLASH = re.compile(r"-(\d+|[0-9a-f-]{36})\.\w+$")
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.DOTALL)


def hand_ins(entries: Sequence[Entry]) -> Recognised:
    found: dict[str, HandIn] = {}
    others, attachments = [], []
    for entry in entries:
        match = _ANONYMOUS.fullmatch(entry.name) or _NAMED.fullmatch(entry.name)
        if not match or entry.is_folder:
            others.append(entry)
            continue
        file = match["file"] or ""
        # In team_1_1042_88001_hw.ipynb, the user could be 1 or 1042.
        doubtful = match["label"] == "anon" or bool(re.match(r"\d+_", file))
        who = Who(match["label"], System.CANVAS, match["id"], doubtful)
        name = f"{who.label}_{who.id}"
        hand_in = found.setdefault(name, HandIn(name, who, late=bool(match["late"])))
        if file:
            hand_in.parts.append((entry, file))
            hand_in.renamed |= bool(_NAME_CLASH.search(file))
            attachments.append((name, match["attachment"]))
    # Names such as lab_2026_03_ada.ipynb fit the pattern too, and would merge several students.
    works = [entry for each in found.values() for entry, _ in each.parts if is_work(entry)]
    if (
        len(set(attachments)) < len(attachments)
        or len(found) == 1 < len(works)
        or sum(map(is_work, others)) > len(found)
    ):
        return Recognised([], list(entries))
    return Recognised(list(found.values()), others)


def sheet(table: Table, titles: Iterable[str], asked: str) -> Sheet | None:
    header = table.header(lambda cells: "id" in cells and {"student", "lastname"} & set(cells))
    if header is None:
        return None
    headings = table.rows[header]

    def cell(row: int, name: str) -> str:
        return table.cell(row, position(headings, name))

    rows = table.below(header)
    labels = {plain(text): row for row in rows if not cell(row, "id") for text in table.rows[row]}
    points = labels.get("points possible")
    columns = [
        Column(at, match[1], "" if points is None else table.cell(points, at))
        for at, heading in enumerate(headings)
        if (match := _ASSIGNMENT.fullmatch(heading.strip()))
    ]
    students = []
    for row in rows:
        name = cell(row, "student") or f"{cell(row, 'lastname')}, {cell(row, 'firstname')}"
        if cell(row, "id") and name != "Student, Test":
            keys = "id", "sis login id", "sis user id", "integration id"
            id, login, number, other = (as_id(cell(row, key)) for key in keys)
            spoken = " ".join(reversed(name.split(", ", 1)))
            students.append(Enrolled(row, id, name, "", login, number, (spoken, id, other)))
    return Sheet(table, System.CANVAS, choose_column(table, columns, titles, asked), students)


def with_groups(gradebook: Sheet, name: str, data: bytes) -> Sheet:
    """Neither the download nor the gradebook says who is in a group. A group set's CSV does."""
    if gradebook.system != System.CANVAS:
        raise BadTable(f"A list of groups is for Canvas, and the sheet is {gradebook.system}'s.")
    table = read_table(name, data)
    header = table.header(lambda cells: {"canvas_user_id", "group_name"} <= set(cells))
    if header is None:
        raise BadTable(f"{name} needs the columns canvas_user_id and group_name.")
    user, group = (position(table.rows[header], key) for key in ("canvas_user_id", "group_name"))
    groups = defaultdict(list)
    for row in table.below(header):
        if table.cell(row, group):
            groups[as_id(table.cell(row, user))].append(table.cell(row, group))
    members = [replace(each, groups=tuple(groups[each.id])) for each in gradebook.students]
    return replace(gradebook, students=members)
