"""Staff's last word on one student's mark: overrides, reviews, times and what counts."""

from datetime import datetime
from typing import Any

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from grader.service import audit, digests, rubrics, standing
from grader.service.errors import Invalid
from grader.service.marking_tables import Origin, Review, StoredOverride
from grader.service.tables import Submission, User, Waiver, now
from grader.service.terms import Terms, copies, in_zone
from grader.service.viewing import View


def set_final(
    session: Session, actor: User, terms: Terms, student: User, mark: float | None, reason: str
) -> None:
    """None takes the override away."""
    before = standing.of_user(session, terms, student.id, for_staff=True).mark
    key = {
        "assignment": terms.assignment.name,
        "user_id": student.id,
        "checksum": "",
        "question": "",
    }
    _replace(session, actor, key, terms.assignment.max_score, before, mark, reason)


def set_question(
    session: Session, actor: User, seen: View, question: str, mark: float | None, reason: str
) -> None:
    entry, assignment = seen.attempt.entry, seen.terms.assignment
    most = rubrics.question_of(assignment, question).marks
    owner = _owner(seen)
    summary = digests.of_runs(session, [entry]).get(entry.run_id)
    marks = seen.attempt.marks or (summary.marks if summary else {})
    if question not in marks:
        raise Invalid(f"This submission has no result for {question}. Set the final mark instead.")
    key = {"assignment": assignment.name, "user_id": owner, "checksum": entry.checksum}
    _replace(session, actor, key | {"question": question}, most, marks[question], mark, reason)


def accept(session: Session, actor: User, seen: View) -> None:
    entry, name = seen.attempt.entry, seen.terms.assignment.name
    owner = _owner(seen)
    if seen.attempt.score is None:
        raise Invalid("There is no mark to accept. Regrade it, or set the final mark.")
    codes = entry.finding_codes
    session.merge(
        Review(assignment=name, user_id=owner, checksum=entry.checksum, finding_codes=codes)
    )
    audit.record(session, actor, "accept mark", name, owner, submission=entry.id, findings=codes)


def state_time(session: Session, actor: User, seen: View, moment: datetime, reason: str) -> None:
    """Copies of the same bytes share their time, so it is set on all of them."""
    entry, name = seen.attempt.entry, seen.terms.assignment.name
    if entry.stamp is None:
        raise Invalid("The student uploaded this here, so its time is known. Waive or extend.")
    moment = in_zone(seen.terms.policy, moment)
    ids = copies(session, seen.submission)
    session.execute(update(Origin).where(Origin.submission_id.in_(ids)).values(stated=moment))
    detail = {"submission": entry.id, "time": moment, "reason": reason}
    audit.record(session, actor, "set hand-in time", name, entry.user_id, **detail)


def set_aside(session: Session, actor: User, seen: View, reason: str) -> None:
    """It becomes a refused upload, so an earlier attempt counts, and a waiver brings it back."""
    owner, ids = _owner(seen), copies(session, seen.submission)
    attempts = update(Submission).where(Submission.id.in_(ids), ~Submission.dry_run)
    session.execute(attempts.values(refusal=f"Staff set it aside: {reason}"))
    session.execute(
        delete(Waiver).where(Waiver.submission_id.in_(ids)).filter_by(code=standing.REFUSAL)
    )
    detail = {"submission": seen.submission.id, "reason": reason}
    audit.record(session, actor, "set aside", seen.terms.assignment.name, owner, **detail)


def _owner(seen: View) -> int:
    owner = seen.submission.user_id
    if owner is None or seen.submission.dry_run:
        raise Invalid("This upload is not a student's attempt, so it has no mark to change.")
    return owner


def _replace(
    session: Session,
    actor: User,
    key: dict[str, Any],
    most: float,
    before: float | None,
    mark: float | None,
    reason: str,
) -> None:
    if mark is not None and not 0 <= mark <= most:
        raise Invalid(f"The mark must be from 0 to {most}.")
    session.execute(delete(StoredOverride).filter_by(**key))
    if mark is not None:
        session.add(StoredOverride(**key, mark=mark, reason=reason, at=now()))
    audit.record(
        session,
        actor,
        "withdraw override" if mark is None else "override",
        key["assignment"],
        key["user_id"],
        question=key["question"] or "final mark",
        before=before,
        after=mark,
        reason=reason,
    )
