"""A class as a lecturer or nbgrader keeps it: a file or a folder for each student."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence

from grader.lms.entries import Entry, is_work, short_text
from grader.lms.handin import HandIn, Who

TIME_STAMP = "timestamp.txt"


def hand_ins(entries: Sequence[Entry]) -> list[HandIn]:
    by_student = defaultdict(list)
    for entry in entries:
        by_student[entry.name if entry.is_folder else os.path.splitext(entry.name)[0]].append(entry)
    return [found for student, own in by_student.items() for found in _of_student(student, own)]


def _of_student(student: str, entries: list[Entry]) -> list[HandIn]:
    works = [entry for entry in entries if is_work(entry)]
    works = works or [entry for entry in entries if entry.name.endswith(".py")]
    # ada.pdf belongs with ada.ipynb, but ada.ipynb and ada/ may be two people.
    if len(works) == 1 or len(entries) == 1:
        return [_hand_in(student, student, entries)]
    found = [_hand_in(entry.name, student, [entry]) for entry in entries]
    for hand_in in found:
        hand_in.notes.append(f"{len(found)} submissions are named {student}. Each has its own row.")
    return found


def _hand_in(name: str, student: str, entries: list[Entry]) -> HandIn:
    parts = [(entry, "" if entry.is_folder else entry.name) for entry in entries]
    renamed = any(entry.name.lower().endswith(".ipynb") for entry, given in parts if given)
    return HandIn(name, Who(student), parts, renamed)


def assignments_in(hand_in: HandIn, known: Collection[str]) -> list[str]:
    """The assignments for which this student has a folder, as in submitted/<student>/<name>/."""
    return [entry.name for entry in _inside(hand_in) if entry.is_folder and entry.name in known]


def narrow(hand_in: HandIn, assignment: str, known: Collection[str], nbgrader: bool) -> bool:
    """Keeps only the work for this assignment. False if the student handed none in."""
    named = assignments_in(hand_in, known)
    if not named and not nbgrader:
        return True
    inside = _inside(hand_in)
    loose = [entry for entry in inside if not entry.is_folder and is_work(entry)]
    if assignment in named and (nbgrader or not loose):
        chosen = next(entry for entry in inside if entry.name == assignment and entry.is_folder)
        _take(hand_in, chosen)
        return True
    if nbgrader and inside and not loose:
        return False
    if set(named) - {assignment}:
        kept = [entry for entry in inside if entry.name == assignment or entry.name not in named]
        hand_in.parts = [(entry, entry.name) for entry in kept]
    return bool(hand_in.parts)


def _take(hand_in: HandIn, folder: Entry) -> None:
    hand_in.parts = []
    for entry in folder.children():
        if entry.name == TIME_STAMP:
            stamp = short_text(entry).strip()[:100] or "(empty)"
            # For nbgrader, a time with no zone is in UTC.
            hand_in.stamp = stamp if stamp.strip("0123456789-:. T") else f"{stamp} UTC"
        else:
            hand_in.parts.append((entry, entry.name))


def _inside(hand_in: HandIn) -> list[Entry]:
    return [child for entry, _ in hand_in.parts if entry.is_folder for child in entry.children()]
