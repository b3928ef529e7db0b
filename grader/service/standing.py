"""Where each student stands: their attempts, the penalties on each, and which one counts.

It is worked out from runs, policy, extensions, waivers and the staff's own marks at every reading,
and never stored.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from grader.lms.lateness import Timing, judge, read_time
from grader.model import Status
from grader.policy import LATE, Penalty, Policy, after_penalties
from grader.reports.summary import Summary
from grader.service import decisions, digests
from grader.service.decisions import Decisions, Given
from grader.service.marking_tables import Origin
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
    finished_at: datetime | None
    # None where the student uploaded it here.
    stamp: str | None
    late: bool | None
    stated: datetime | None

    def timing(self, policy: Policy, extended: bool) -> Timing:
        if self.stamp is None or self.stated:
            return Timing(self.stated or self.received_at)
        moment = read_time(self.stamp, policy.timezone)
        # An extension given here is the staff's word on a time that is known.
        return judge(moment, self.stamp, None if moment and extended else self.late, policy)


def _column(name: str) -> Any:
    tables = Submission, Upload, Run, Origin
    return next(getattr(table, name) for table in tables if hasattr(table, name))


_ENTRIES = (
    select(*map(_column, Entry._fields))
    .join(Submission.upload)
    .join(Submission.run)
    .outerjoin(Origin, Origin.submission_id == Submission.id)
    .order_by(Submission.received_at, Submission.id)
)


class Attempt(NamedTuple):
    entry: Entry
    # None where it uses no attempt: a dry run, or an unreadable or refused upload.
    number: int | None
    refused: bool
    # Of the first time that these bytes were handed in, which is what lateness goes by.
    timing: Timing
    days_late: int
    past_cut_off: bool
    # Before penalties, and without the questions still to be marked. None until there is a mark.
    score: float | None
    # By question, with the staff's marks. Empty where the run's own marks are all there can be.
    marks: Mapping[str, float | None]
    # What the questions that are still to be marked are worth.
    unmarked: float
    # Whether its result asks for a person to look, and nobody has.
    unreviewed: bool
    penalties: list[Penalty]
    waivers: dict[str, str]

    @property
    def mark(self) -> float | None:
        return after_penalties(self.score, self.penalties)

    @property
    def could_reach(self) -> float:
        return after_penalties((self.score or 0) + self.unmarked, self.penalties) or 0

    @property
    def to_mark(self) -> list[str]:
        return [question for question, score in self.marks.items() if score is None]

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
    # In place of whatever the attempts come to.
    final: Given | None = None

    @property
    def used(self) -> int:
        return max((attempt.number or 0 for attempt in self.attempts), default=0)

    @property
    def left(self) -> int | None:
        return self.policy.attempts and max(0, self.policy.attempts - self.used)

    @cached_property
    def rivals(self) -> list[Attempt]:
        """Those that could count. One past the cut-off never turns an earlier mark into a zero."""
        numbered = [attempt for attempt in self.attempts if attempt.number]
        in_time = [attempt for attempt in numbered if not attempt.past_cut_off] or numbered
        return in_time if self.policy.counts == "best" else in_time[-1:]

    @cached_property
    def counted(self) -> Attempt | None:
        marked = [attempt for attempt in self.rivals if attempt.score is not None]
        if len(marked) > 1:
            marked.sort(key=lambda attempt: attempt.mark or 0)
        return next(reversed(marked or self.rivals), None)

    @cached_property
    def contender(self) -> Attempt | None:
        """The attempt that is likeliest to beat the one that counts, once it is marked by hand."""
        hopeful = [
            each for each in reversed(self.rivals) if each.unmarked and each.score is not None
        ]
        best = max(hopeful, key=lambda each: each.could_reach, default=None)
        beats = best and self.counted and best.could_reach > self.counted.could_reach
        return best if beats else None

    @property
    def for_markers(self) -> list[Attempt]:
        return [each for each in (self.counted, self.contender) if each]

    @property
    def shown(self) -> Attempt | None:
        """The attempt that counts, or else the last that was meant to."""
        tried = (each for each in reversed(self.attempts) if not each.entry.dry_run)
        return self.counted or next(tried, None)

    @property
    def mark(self) -> float | None:
        return self.final.mark if self.final else self.counted.mark if self.counted else None

    def out_of(self, terms: Terms) -> float:
        by_tests = None if self.final else self.counted
        return by_tests.entry.max_score if by_tests else terms.assignment.max_score

    @cached_property
    def status(self) -> str:
        """A Status, or missing, refused, waiting or to_mark. Only `graded` is a final mark."""
        if self.final:
            return Status.GRADED
        if not (counted := self.counted):
            last = self.shown
            return "missing" if not last else "refused" if last.refused else Status.UNREADABLE
        if any(rival.entry.state != State.DONE for rival in self.rivals):
            return "waiting"
        if counted.unreviewed or counted.timing.doubt or any(r.score is None for r in self.rivals):
            return Status.NEEDS_REVIEW
        if counted.to_mark:
            return "to_mark"
        return Status.NEEDS_REVIEW if self.contender else Status.GRADED

    def is_stale(self, terms: Terms) -> bool:
        return not self.final and any(rival.is_stale(terms) for rival in self.rivals)

    def attempt(self, submission_id: str) -> Attempt:
        return next(each for each in self.attempts if each.entry.id == submission_id)


def of_user(session: Session, terms: Terms, user_id: int, for_staff: bool = False) -> Standing:
    """A student's own view has none of the staff's marks while those are held."""
    shown = for_staff or not terms.staff_marks_held
    decided = decisions.load(session, terms.assignment, user_id) if shown else Decisions()
    record = _Record(session, terms, Submission.user_id == user_id, decided)
    return record.standing(user_id, session.get(Extension, (terms.assignment.name, user_id)))


def around(session: Session, terms: Terms, submission: Submission, for_staff: bool) -> Standing:
    """The standing of the submission's owner. One that has no owner stands alone."""
    if submission.user_id is not None:
        return of_user(session, terms, submission.user_id, for_staff)
    return _Record(session, terms, Submission.id == submission.id, Decisions()).standing(None, None)


class Class:
    """Every student on the roster, by name, as staff see them. Dry runs are left out."""

    def __init__(self, session: Session, terms: Terms) -> None:
        self.terms = terms
        self.decided = decisions.load(session, terms.assignment)
        self._record = _Record(session, terms, ~Submission.dry_run, self.decided)
        granted = session.scalars(select(Extension).filter_by(assignment=terms.assignment.name))
        extensions = {extension.user_id: extension for extension in granted}
        students = select(User).filter_by(role=Role.STUDENT, active=True)
        self.rows = [
            (student, self._record.standing(student.id, extensions.get(student.id)))
            for student in session.scalars(students.order_by(User.name, User.id))
        ]

    def supposing(self, session: Session, changed: Mapping[str, Entry]) -> dict[int, Standing]:
        """By student: where those would stand whose submissions had these entries instead."""
        self._record.summaries |= digests.of_runs(session, changed.values())
        owners = {entry.user_id for entry in changed.values()}
        return {
            student.id: self._record.standing(student.id, theirs.extension, changed)
            for student, theirs in self.rows
            if student.id in owners
        }


class _Record:
    def __init__(
        self, session: Session, terms: Terms, which: ColumnElement[bool], decided: Decisions
    ) -> None:
        self._terms, self._decided = terms, decided
        self._worth = {each.id: each.marks for each in terms.assignment.questions if each.manual}
        wanted = (Submission.assignment == terms.assignment.name, which)
        self._waivers: dict[str, dict[str, str]] = defaultdict(dict)
        for waiver in session.scalars(select(Waiver).join(Submission).where(*wanted)):
            self._waivers[waiver.submission_id][waiver.code] = waiver.reason
        entries = list(map(Entry._make, session.execute(_ENTRIES.where(*wanted)).all()))
        self._entries: dict[int | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._entries[entry.user_id].append(entry)
        self.summaries: dict[int, Summary] = digests.of_runs(
            session, (entry for entry in entries if self._needs_questions(entry))
        )

    def _needs_questions(self, entry: Entry) -> bool:
        overridden = (entry.user_id, entry.checksum) in self._decided.overrides
        # An older version may have had a question to mark by hand.
        older = entry.version != self._terms.assignment.version
        return not entry.dry_run and (self._terms.marked_by_hand or overridden or older)

    def standing(
        self, user_id: int | None, extension: Extension | None, changed: Mapping[str, Entry] = {}
    ) -> Standing:
        policy = self._terms.policy
        if extension:
            policy = policy.extended(extension.due, extension.extra_attempts)
        entries = [changed.get(entry.id, entry) for entry in self._entries[user_id]]
        extended = bool(extension and extension.due)
        timed = [(entry, entry.timing(policy, extended)) for entry in entries]
        # Downloads can be imported in any order.
        if len(timed) > 1 and all(timing.handed_in for _, timing in timed):
            timed.sort(key=lambda pair: pair[1].handed_in or pair[0].received_at)
        # A copy of the same bytes shares the first one's time and waivers.
        waived_for: dict[str, dict[str, str]] = defaultdict(dict)
        for entry in entries:
            waived_for[entry.checksum].update(self._waivers.get(entry.id, {}))
        first_seen: dict[str, Timing] = {}
        numbers: dict[str, int] = {}
        attempts = []
        for entry, timing in timed:
            waived = waived_for[entry.checksum]
            refused = bool(entry.refusal) and REFUSAL not in waived
            number = None
            if not (entry.dry_run or refused or entry.status == Status.UNREADABLE):
                number = numbers.setdefault(entry.fingerprint, len(numbers) + 1)
                timing = first_seen.setdefault(entry.checksum, timing)
            attempts.append(self._attempt(entry, number, refused, timing, policy, waived))
        return Standing(policy, extension, attempts, self._decided.final(user_id))

    def _attempt(
        self,
        entry: Entry,
        number: int | None,
        refused: bool,
        timing: Timing,
        policy: Policy,
        waived: dict[str, str],
    ) -> Attempt:
        at, codes = timing.handed_in, entry.finding_codes
        days_late = policy.days_late(at) if at else 0
        past_cut_off = bool(at and days_late and policy.past_cut_off(at) and LATE not in waived)
        penalties = policy.penalties(entry.max_score, codes, at, waived) if number else []
        seen = self._decided.reviewed.get((entry.user_id, entry.checksum))
        unreviewed = entry.status == Status.NEEDS_REVIEW and (
            seen is None or not set(codes) <= set(seen)
        )
        score, marks = self._marks(entry)
        return Attempt(
            entry,
            number,
            refused,
            timing,
            days_late,
            past_cut_off,
            score,
            marks,
            sum(self._worth.get(id, 0) for id, given in marks.items() if given is None),
            unreviewed,
            penalties,
            waived,
        )

    def _marks(self, entry: Entry) -> tuple[float | None, Mapping[str, float | None]]:
        summary = self.summaries.get(entry.run_id) if self._needs_questions(entry) else None
        if not summary or not summary.marks:
            return entry.score, {}
        given = self._decided.marks((entry.user_id, entry.checksum))
        marks = {question: given.get(question, own) for question, own in summary.marks.items()}
        # After a fault there is a score only once a person has stood in for every missing mark.
        if entry.score is None and None in marks.values():
            return None, marks
        return round(sum(filter(None, marks.values())), 6), marks
