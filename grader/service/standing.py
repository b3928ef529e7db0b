"""Where each student stands: their attempts, the penalties on each, and which one counts.

It is worked out from runs, policy, extensions and waivers at every reading, and never stored.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from grader.model import Status
from grader.policy import LATE, Penalty, Policy, after_penalties
from grader.service.tables import Extension, Role, Run, State, Submission, Upload, User, Waiver
from grader.service.terms import Terms

# The code of a waiver that reinstates a refused upload. No finding's code has an underscore.
REFUSAL = "_refusal"


class Entry(NamedTuple):
    """What marks need of a submission and its run. Whole rows are too slow for a large class."""

    id: str
    user_id: int | None
    received_at: datetime
    dry_run: bool
    refusal: str
    fingerprint: str
    run_id: int
    checksum: str
    state: State
    status: Status | None
    score: float | None
    max_score: float
    finding_codes: list[str]
    version: str


def _column(name: str) -> Any:
    return next(getattr(table, name) for table in (Submission, Upload, Run) if hasattr(table, name))


_ENTRIES = (
    select(*map(_column, Entry._fields))
    .join(Submission.upload)
    .join(Submission.run)
    .order_by(Submission.received_at, Submission.id)
)


@dataclass(frozen=True)
class Attempt:
    entry: Entry
    # None where it uses no attempt: a dry run, or an unreadable or refused upload.
    number: int | None
    refused: bool
    # When these bytes were first handed in, which is what lateness goes by.
    handed_in: datetime
    past_cut_off: bool
    # Before penalties. None until there is a mark.
    score: float | None
    penalties: list[Penalty]
    waivers: dict[str, str]

    @property
    def mark(self) -> float | None:
        return after_penalties(self.score, self.penalties)

    def is_stale(self, terms: Terms) -> bool:
        """Whether its mark came from tests that have changed since."""
        return self.score is not None and self.entry.version != terms.assignment.version


@dataclass(frozen=True)
class Standing:
    # With the student's extension.
    policy: Policy
    extension: Extension | None
    # Every upload, oldest first.
    attempts: list[Attempt]

    @property
    def used(self) -> int:
        return max((attempt.number or 0 for attempt in self.attempts), default=0)

    @property
    def left(self) -> int | None:
        return self.policy.attempts and max(0, self.policy.attempts - self.used)

    @cached_property
    def counted(self) -> Attempt | None:
        candidates = self._candidates()
        if self.policy.counts == "best":
            marked = [attempt for attempt in candidates if attempt.mark is not None]
            candidates = sorted(marked, key=lambda attempt: attempt.mark or 0) or candidates
        return candidates[-1] if candidates else None

    @property
    def status(self) -> str:
        """A Status, or missing, refused or waiting. Only `graded` means that the mark is final."""
        counted = self.counted
        if counted is None:
            tried = [attempt for attempt in self.attempts if not attempt.entry.dry_run]
            return "missing" if not tried else "refused" if tried[-1].refused else Status.UNREADABLE
        rivals = self._candidates() if self.policy.counts == "best" else [counted]
        if any(rival.entry.state != State.DONE for rival in rivals):
            return "waiting"
        if any(rival.score is None for rival in rivals):
            return Status.NEEDS_REVIEW
        return counted.entry.status or Status.NEEDS_REVIEW

    def attempt(self, submission_id: str) -> Attempt:
        return next(each for each in self.attempts if each.entry.id == submission_id)

    def _candidates(self) -> list[Attempt]:
        """An upload past the cut-off never turns an earlier mark into a zero."""
        numbered = [attempt for attempt in self.attempts if attempt.number]
        return [attempt for attempt in numbered if not attempt.past_cut_off] or numbered


def of_user(session: Session, terms: Terms, user_id: int) -> Standing:
    entries, waivers = _load(session, terms, Submission.user_id == user_id)
    extension = session.get(Extension, (terms.assignment.name, user_id))
    return _derive(terms, extension, entries, waivers)


def around(session: Session, terms: Terms, submission: Submission) -> Standing:
    """The standing of the submission's owner. One that has no owner stands alone."""
    if submission.user_id is not None:
        return of_user(session, terms, submission.user_id)
    return _derive(terms, None, *_load(session, terms, Submission.id == submission.id))


def of_class(session: Session, terms: Terms) -> list[tuple[User, Standing]]:
    """Every student on the roster, by name. Dry runs are left out."""
    entries, waivers = _load(session, terms, ~Submission.dry_run)
    by_user = defaultdict(list)
    for entry in entries:
        by_user[entry.user_id].append(entry)
    granted = session.scalars(select(Extension).filter_by(assignment=terms.assignment.name))
    extensions = {extension.user_id: extension for extension in granted}
    students = select(User).filter_by(role=Role.STUDENT, active=True).order_by(User.name, User.id)
    return [
        (student, _derive(terms, extensions.get(student.id), by_user[student.id], waivers))
        for student in session.scalars(students)
    ]


def _load(
    session: Session, terms: Terms, which: ColumnElement[bool]
) -> tuple[list[Entry], dict[str, dict[str, str]]]:
    wanted = (Submission.assignment == terms.assignment.name, which)
    waivers: dict[str, dict[str, str]] = defaultdict(dict)
    for waiver in session.scalars(select(Waiver).join(Submission).where(*wanted)):
        waivers[waiver.submission_id][waiver.code] = waiver.reason
    return list(map(Entry._make, session.execute(_ENTRIES.where(*wanted)).all())), waivers


def _derive(
    terms: Terms,
    extension: Extension | None,
    entries: list[Entry],
    waivers: dict[str, dict[str, str]],
) -> Standing:
    policy = terms.policy
    if extension:
        policy = policy.extended(extension.due, extension.extra_attempts)
    # A copy of the same bytes shares the first one's time and waivers.
    waived_for: dict[str, dict[str, str]] = defaultdict(dict)
    for entry in entries:
        waived_for[entry.checksum].update(waivers.get(entry.id, {}))
    first_seen: dict[str, datetime] = {}
    numbers: dict[str, int] = {}
    attempts = []
    for entry in entries:
        waived = waived_for[entry.checksum]
        refused = bool(entry.refusal) and REFUSAL not in waived
        number, handed_in, penalties = None, entry.received_at, []
        if not (entry.dry_run or refused or entry.status == Status.UNREADABLE):
            number = numbers.setdefault(entry.fingerprint, len(numbers) + 1)
            handed_in = first_seen.setdefault(entry.checksum, entry.received_at)
            penalties = policy.penalties(entry.max_score, entry.finding_codes, handed_in, waived)
        past_cut_off = policy.past_cut_off(handed_in) and LATE not in waived
        attempts.append(
            Attempt(entry, number, refused, handed_in, past_cut_off, entry.score, penalties, waived)
        )
    return Standing(policy, extension, attempts)
