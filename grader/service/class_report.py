"""The class as the reports know it, so that the service's overview and exports are the batch's."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sqlalchemy.orm import Session

from grader.model import Status
from grader.reports.exports import feedback_page, marks_csv
from grader.reports.summary import Concern, Summary, itemised
from grader.service import digests, viewing
from grader.service.core import Service
from grader.service.errors import NotAllowed
from grader.service.standing import Attempt, Class, Standing
from grader.service.tables import User
from grader.service.terms import Terms

_BLANK = Summary(name="", status="missing", score=None, max_score=0)
_SETTLED_BY_A_PERSON = (Concern.FAULT, Concern.REVIEW)


class Row(NamedTuple):
    student: User
    standing: Standing
    summary: Summary


def rows(
    session: Session, whole: Class, link: Callable[[User, Standing], str] = lambda *_: ""
) -> list[Row]:
    shown = [theirs.shown for _, theirs in whole.rows]
    summaries = digests.of_runs(session, (each.entry for each in shown if each))
    overridden = set(whole.decided.overrides)
    found = []
    for (student, theirs), attempt in zip(whole.rows, shown, strict=True):
        counted = theirs.counted
        own = summaries.get(attempt.entry.run_id) if attempt and not attempt.refused else None
        own = own or _BLANK
        altered = {
            e.entry.id for e in theirs.attempts if (student.id, e.entry.checksum) in overridden
        }
        changed = theirs.final or (counted and counted.entry.id in altered)
        concerns = _concerns(theirs, attempt, own)
        if counted and altered and not changed:
            concerns.append((Concern.NOTE, "Another attempt has an override, but this one counts."))
        fields = {
            "name": student.name,
            "link": link(student, theirs),
            "status": theirs.status,
            "score": theirs.mark,
            "before_penalties": counted.score if counted else None,
            "penalties": itemised(counted.penalties) if counted and not theirs.final else [],
            "max_score": theirs.out_of(whole.terms),
            "marks": (counted and counted.marks) or own.marks,
            "concerns": concerns,
            "version": "older" if theirs.is_stale(whole.terms) else "",
            "tags": _tags(theirs, bool(changed)),
            "fixed": bool(theirs.final),
        }
        found.append(Row(student, theirs, own.model_copy(update=fields)))
    return found


def _tags(theirs: Standing, overridden: bool) -> list[str]:
    late = theirs.counted and (theirs.counted.days_late or theirs.counted.timing.note)
    tags = {"Late": late, "Extension": theirs.extension, "Overridden": overridden}
    return [tag for tag, applies in tags.items() if applies]


def _concerns(theirs: Standing, attempt: Attempt | None, own: Summary) -> list[tuple[Concern, str]]:
    if theirs.final:
        since = any(each.entry.received_at > theirs.final.at for each in theirs.attempts)
        return [(Concern.NOTE, "Work came in after the final mark was set.")] if since else []
    if attempt is None:
        return [(Concern.MISSING, "")]
    if attempt.refused:
        return [(Concern.REFUSED, attempt.entry.refusal)]
    settled = attempt.score is not None and not attempt.unreviewed
    concerns = [
        (kind, text)
        for kind, text in own.concerns
        if not (kind in _SETTLED_BY_A_PERSON and settled or kind == Concern.ZERO and attempt.score)
    ]
    if attempt.number and attempt.timing.doubt:
        concerns.append((Concern.REVIEW, attempt.timing.doubt))
    if theirs.contender and not attempt.to_mark:
        concerns.append((Concern.REVIEW, "Another attempt could be the best once it is marked."))
    elif theirs.status == Status.NEEDS_REVIEW and settled and not attempt.timing.doubt:
        concerns.append((Concern.FAULT, "Another attempt has no mark, and it could be the best."))
    if attempt.to_mark and any(
        len(e.to_mark) < len(attempt.to_mark) for e in theirs.attempts if e.marks
    ):
        concerns.append(
            (Concern.NOTE, "An earlier attempt was marked by hand, but this one counts.")
        )
    last = theirs.attempts[-1]
    if attempt.number and not last.number:
        what = "was refused" if last.refused else "could not be read"
        concerns.append((Concern.NOTE, f"The last upload {what}, so an earlier one counts."))
    return concerns


def as_csv(terms: Terms, every: list[Row]) -> bytes:
    """A row for each student on the roster, named by their login."""
    more = {
        "overridden": ["yes" * ("Overridden" in row.summary.tags) for row in every],
        "name": [row.student.name for row in every],
        "email": [row.student.email or "" for row in every],
        "student_id": [row.student.number for row in every],
    }
    summaries = [row.summary.model_copy(update={"name": row.student.login}) for row in every]
    return marks_csv(terms.assignment, summaries, more)


def require_released(terms: Terms) -> None:
    if terms.staff_marks_held:
        raise NotAllowed("That file is for students, and their marks are held. Release them first.")


def feedback_files(
    service: Service, viewer: User, pages: Iterable[tuple[str, Row]]
) -> Iterator[tuple[str, bytes]]:
    """Each student's own page, under the name that comes with their row."""
    for name, row in pages:
        if (attempt := row.standing.shown) and has_feedback(row):
            with service.database.read() as session:
                seen = viewing.view(service, session, viewer, attempt.entry.id)
                result, remarks = viewing.marked_result(session, seen)
            result = result.model_copy(update={"submission": row.student.name})
            assignment, about = seen.terms.assignment, (seen.attempt.penalties, remarks)
            try:
                page = feedback_page(assignment, result, *about)
            except Exception:
                # One odd notebook must not cost the rest of the class their feedback.
                page = feedback_page(assignment, result.model_copy(update={"cells": []}), *about)
            yield name, page


def has_feedback(row: Row) -> bool:
    attempt = row.standing.shown
    return bool(attempt and attempt.entry.finished_at and not attempt.refused)
