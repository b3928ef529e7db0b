"""Grading a class again. The new runs change no mark until an instructor has seen them and agreed.

A regrade has no record of its own. It is whichever runs of the present version exist for work whose
mark is older, so it survives a restart, and a further change to the tests simply starts it over.
"""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import case, select, update
from sqlalchemy.orm import Session

from grader.model import Assignment, Status
from grader.reports.pages import marks
from grader.reports.summary import Summary
from grader.service import audit, digests, editions, runs
from grader.service.core import Service
from grader.service.rubrics import Outdated
from grader.service.standing import Class, Entry, Standing
from grader.service.tables import Run, State, Submission, User
from grader.service.terms import Terms, terms_of

# Uploads wait while a transaction is open.
_AT_ONCE = 20
_OF_RUN = ("state", "status", "score", "max_score", "finding_codes", "version", "finished_at")


class Move(NamedTuple):
    student: User
    before: Standing
    after: Standing
    reasons: list[str]

    @property
    def change(self) -> float:
        return round((self.after.mark or 0) - (self.before.mark or 0), 6)


@dataclass
class Preview:
    terms: Terms
    # The submissions that need regrading, by how far that has got.
    unasked: int = 0
    waiting: int = 0
    # By submission, as each would be.
    ready: dict[str, Entry] = field(default_factory=dict)
    # Those that the grader failed on this time. They keep the mark that they have.
    failed: list[tuple[User, Entry]] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)

    @property
    def causes(self) -> list[tuple[str, int]]:
        return Counter(reason for move in self.moves for reason in move.reasons).most_common()

    @property
    def token(self) -> str:
        """Names exactly what would be applied."""
        planned = sorted((id, entry.run_id) for id, entry in self.ready.items())
        return hashlib.sha256(repr(planned).encode()).hexdigest()[:32]


def due(terms: Terms, theirs: Standing) -> list[Entry]:
    """The work that could decide the student's mark, and has an old result or a fault."""
    last = theirs.attempts[-1:]
    unread = [each for each in last if each.entry.status == Status.UNREADABLE]
    return [
        entry
        for entry in (attempt.entry for attempt in theirs.rivals + unread)
        if entry.state == State.DONE
        and (entry.version != terms.assignment.version or _is_fault(entry))
    ]


def start(service: Service, actor: User, assignment: Assignment) -> int:
    editions.keep(service, assignment)
    with service.database.read() as session:
        whole = Class(session, terms_of(session, assignment))
    work = [entry for _, theirs in whole.rows for entry in due(whole.terms, theirs)]
    for at in range(0, len(work), _AT_ONCE):
        some = work[at : at + _AT_ONCE]
        with service.database.write() as session:
            # With no owner, they use up no student's share of the queue.
            for entry in some:
                runs.request(session, assignment, entry.fingerprint, False, None)
        service.arrivals.release(len(some))
    with service.database.write() as session:
        detail = {"version": assignment.version, "submissions": len(work)}
        audit.record(session, actor, "start regrade", assignment.name, None, **detail)
    return len(work)


def preview(session: Session, terms: Terms) -> Preview:
    whole, seen = Class(session, terms), Preview(terms)
    newest = _newest_runs(session, terms.assignment)
    for student, theirs in whole.rows:
        for entry in due(terms, theirs):
            run = newest.get(entry.fingerprint)
            if run is None or run["run_id"] == entry.run_id:
                seen.unasked += 1
            elif (fresh := entry._replace(**run)).state != State.DONE:
                seen.waiting += 1
            elif _is_fault(fresh):
                seen.failed.append((student, entry))
            else:
                seen.ready[entry.id] = fresh
    after = whole.supposing(session, seen.ready)
    pairs = [(who, theirs, after[who.id]) for who, theirs in whole.rows if who.id in after]
    shown = (each.shown.entry for _, *both in pairs for each in both if each.shown)
    summaries = digests.of_runs(session, shown)
    for student, old, new in pairs:
        reasons = _reasons(old, new, summaries)
        if reasons or old.mark != new.mark:
            seen.moves.append(Move(student, old, new, reasons))
    seen.moves.sort(key=lambda move: (move.change >= 0, -abs(move.change)))
    return seen


def apply(service: Service, actor: User, assignment: Assignment, token: str) -> Preview:
    with service.database.read() as session:
        seen = preview(session, terms_of(session, assignment))
    if seen.token != token or not seen.ready:
        raise Outdated(
            "The regrade is no longer as you saw it, so nothing was applied. Look again."
        )
    with service.database.write() as session:
        new_runs = [{"id": id, "run_id": seen.ready[id].run_id} for id in sorted(seen.ready)]
        session.execute(update(Submission), new_runs)
        for student, old, new, reasons in seen.moves:
            detail = {"before": old.mark, "after": new.mark, "why": reasons}
            audit.record(session, actor, "regrade", assignment.name, student.id, **detail)
        counts = {"version": assignment.version, "submissions": len(seen.ready)}
        audit.record(session, actor, "apply regrade", assignment.name, None, **counts)
    return seen


def _is_fault(entry: Entry) -> bool:
    return entry.score is None and entry.status != Status.UNREADABLE


def _newest_runs(session: Session, assignment: Assignment) -> dict[str, dict[str, Any]]:
    """By fingerprint, as fields of an Entry. One that ended in a fault is the last resort."""
    rows = session.execute(
        select(Run.fingerprint, Run.id, *(getattr(Run, name) for name in _OF_RUN))
        .filter_by(assignment=assignment.name, version=assignment.version, public=False)
        .order_by(case((runs.FAULTED, 0), else_=1), Run.id)
    )
    return {key: dict(zip(("run_id", *_OF_RUN), run, strict=True)) for key, *run in rows}


def _reasons(old: Standing, new: Standing, summaries: dict[int, Summary]) -> list[str]:
    was, now = old.shown, new.shown
    if not was or not now or was.entry.id != now.entry.id:
        return ["Another attempt now counts"]
    before, after = summaries.get(was.entry.run_id), summaries.get(now.entry.run_id)
    if not before or not after:
        return []
    if before.score is None:
        return [] if after.score is None else ["It now has a mark"]
    if after.score is None:
        return ["It can no longer be read"]
    reasons = [] if before.passed == after.passed else _verdicts(before, after)
    if not reasons and before.marks != after.marks:
        reasons = [
            f"{id} goes from {marks(before.marks.get(id))} to {marks(after.marks.get(id))}"
            for id in before.marks | after.marks
            if before.marks.get(id, -1) != after.marks.get(id, -1)
        ]
    if was.penalties != now.penalties:
        reasons.append("A penalty changes")
    if now.unreviewed and not was.unreviewed:
        reasons.append("It now needs review")
    if reasons and before.score != after.score and old.mark == new.mark:
        reasons.append("An override or a penalty keeps the mark as it is")
    return reasons


def _verdicts(before: Summary, after: Summary) -> list[str]:
    had, has = set(before.passed), set(after.passed)
    failing = {failure.test: failure.title for failure in after.failures}
    return [
        *(f"{test} now passes" for test in after.passed if test not in had),
        *(
            f"{test} now fails: {failing[test]}" if test in failing else f"{test} is gone"
            for test in before.passed
            if test not in has
        ),
    ]
