"""Blackboard's zip of attempts, with their receipts, and its grade download."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from grader.lms.entries import Entry, is_work, short_text
from grader.lms.gradebook import Column, Enrolled, Sheet, choose_column, position
from grader.lms.handin import HandIn, Recognised, System, Who
from grader.lms.table import Table, as_id

_ENTRY = re.compile(
    r"(?P<owner>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))", re.DOTALL
)
_HEADING = re.compile(r"(?P<title>.*?)\s*(?:\[(?P<kind>[^][]*)\])?\s*\|\d+", re.DOTALL)
_FILE_NAMES = re.compile(r"^\s+Original filename: (.+)\n\s+Filename: (.+)$", re.MULTILINE)


@dataclass
class _Attempt:
    username: str = ""
    stamp: str = ""
    # The name that the student gave each file, by its name in the zip.
    files: dict[str, str] = field(default_factory=dict)


def hand_ins(entries: Sequence[Entry]) -> Recognised:
    by_name = {entry.name: entry for entry in entries if not entry.is_folder}
    matches = {name: match for name in by_name if (match := _ENTRY.fullmatch(name))}
    attempts: dict[str, dict[str, _Attempt]] = defaultdict(lambda: defaultdict(_Attempt))
    for name, match in matches.items():
        attempt = attempts[match["owner"]][match["time"]]
        if match["file"]:
            attempt.files[name] = match["file"]
    claimed = set(matches)
    for name, match in matches.items():
        if not match["file"]:
            attempt = attempts[match["owner"]][match["time"]]
            for original, stored in _read_receipt(by_name[name], match["owner"], attempt):
                # A zip can mangle a name. No receipt can claim what is plainly someone else's.
                if stored in attempt.files or (stored in by_name and stored not in claimed):
                    attempt.files[stored] = re.split(r"[/\\]", original)[-1] or stored
                    claimed.add(stored)
    usernames = _usernames(attempts)
    found = [_hand_in(owner, usernames[owner], own, by_name) for owner, own in attempts.items()]
    return Recognised(found, [entry for entry in entries if entry.name not in claimed])


def _read_receipt(receipt: Entry, owner: str, attempt: _Attempt) -> list[tuple[str, str]]:
    """Students write the middle of a receipt, so only its first lines and last section count."""
    lines = short_text(receipt).splitlines()
    named = re.search(r"\(([^()]+)\)\s*$", lines[0]) if lines else None
    if named and owner.endswith(f"_{named[1]}"):
        attempt.username = named[1]
    dates = [line.partition(":")[2] for line in lines[:4] if line.startswith("Date Submitted:")]
    attempt.stamp = "".join(dates).strip()
    return _FILE_NAMES.findall("\n".join(lines).rpartition("\nFiles:")[2])


def _usernames(attempts: dict[str, dict[str, _Attempt]]) -> dict[str, str]:
    """Titles and usernames can both hold underscores. Any receipt shows where the title ends."""
    known = {
        owner: attempt.username
        for owner, own in attempts.items()
        for attempt in own.values()
        if attempt.username
    }
    titles = {owner.removesuffix(username) for owner, username in known.items()}
    for owner in attempts.keys() - known.keys():
        readings = [owner.removeprefix(title) for title in titles if owner.startswith(title)]
        readings = readings or owner.split("_")[1:]
        known[owner] = readings[0] if len(readings) == 1 else ""
    return known


def _hand_in(
    owner: str, username: str, attempts: dict[str, _Attempt], entries: dict[str, Entry]
) -> HandIn:
    name = username or owner
    who = Who(name, System.BLACKBOARD, username)
    every = [
        HandIn(
            name,
            who,
            [(entries[stored], original) for stored, original in attempt.files.items()],
            stamp=attempt.stamp or f"{time} (from a file name)",
        )
        for time, attempt in sorted(attempts.items())
    ]
    with_work = [each for each in every if any(_is_notebook(*part) for part in each.parts)]
    *earlier, latest = with_work or every[-1:]
    latest.earlier = earlier
    if latest is not every[-1]:
        latest.notes.append("The last attempt has no notebook, so an earlier one was graded.")
    elif len(every) > 1:
        latest.notes.append(f"There are {len(every)} attempts.")
    return latest


def _is_notebook(entry: Entry, original: str) -> bool:
    return is_work(entry) or original.lower().endswith((".ipynb", ".zip"))


def sheet(table: Table, titles: Iterable[str], asked: str) -> Sheet | None:
    header = table.header(
        lambda cells: "username" in cells and ("last name" in cells or "|" in "".join(cells))
    )
    if header is None:
        return None
    headings = table.rows[header]

    def cell(row: int, name: str) -> str:
        return table.cell(row, position(headings, name))

    columns = [
        Column(at, match["title"], _maximum(match["kind"] or ""))
        for at, heading in enumerate(headings)
        # The maximum of a calculated column, such as a total, is "up to" some number.
        if (match := _HEADING.fullmatch(heading.strip())) and "up to" not in (match["kind"] or "")
    ]
    students = [
        Enrolled(
            row,
            id=username,
            name=f"{cell(row, 'first name')} {cell(row, 'last name')}".strip() or username,
            login=username,
            number=as_id(cell(row, "student id")),
        )
        for row in table.below(header)
        if (username := as_id(cell(row, "username")))
    ]
    return Sheet(table, System.BLACKBOARD, choose_column(table, columns, titles, asked), students)


def _maximum(kind: str) -> str:
    if kind.endswith("Percentage"):
        return "100"
    number = re.search(r"\d[\d.,]*", kind)
    return re.sub(r"[.,](?=\d{3}\b)", "", number[0]) if number else ""
