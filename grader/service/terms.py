"""The terms of an assignment as staff have set them: policy, release, extensions and waivers."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from grader.model import Assignment
from grader.policy import Policy, localise
from grader.service import audit
from grader.service.errors import Invalid
from grader.service.tables import (
    AssignmentState,
    Extension,
    Submission,
    Upload,
    User,
    Waiver,
    now,
)


@dataclass(frozen=True)
class Terms:
    assignment: Assignment
    policy: Policy
    # True where staff have replaced the policy of assignment.toml.
    customised: bool
    released_at: datetime | None

    @property
    def marks_held(self) -> bool:
        return self.policy.hold_marks and self.released_at is None

    @cached_property
    def marked_by_hand(self) -> bool:
        return any(question.manual for question in self.assignment.questions)

    @property
    def staff_marks_held(self) -> bool:
        """Marking by hand always waits for release: it is half done, and a rubric gives answers."""
        return (self.policy.hold_marks or self.marked_by_hand) and self.released_at is None


def terms_of(session: Session, assignment: Assignment) -> Terms:
    state = session.get(AssignmentState, assignment.name) or AssignmentState()
    policy = assignment.policy if state.policy is None else Policy.model_validate(state.policy)
    return Terms(assignment, policy, state.policy is not None, state.released_at)


def set_policy(
    session: Session, actor: User, assignment: Assignment, policy: Policy | None
) -> None:
    """None goes back to the policy of assignment.toml."""
    stored = policy and policy.model_dump(mode="json")
    session.merge(AssignmentState(assignment=assignment.name, policy=stored))
    audit.record(session, actor, "set policy", assignment.name, policy=stored)


def set_released(session: Session, actor: User, assignment: Assignment, released: bool) -> None:
    name = assignment.name
    session.merge(AssignmentState(assignment=name, released_at=now() if released else None))
    audit.record(session, actor, "release marks" if released else "hold marks", name)


def in_zone(policy: Policy, moment: datetime) -> datetime:
    try:
        return localise(moment, policy.timezone or "UTC")
    except ValueError as error:
        raise Invalid(f"That date cannot be used: {error}.") from None


def extend(
    session: Session,
    actor: User,
    assignment: Assignment,
    student: User,
    due: datetime | None,
    extra_attempts: int,
    reason: str,
) -> None:
    """Replaces the student's extension. One that grants nothing removes it."""
    policy = terms_of(session, assignment).policy
    due = due and in_zone(policy, due)
    if due and (policy.due is None or due <= policy.due):
        raise Invalid("An extension's date must be later than a due date of the assignment's own.")
    key = {"assignment": assignment.name, "user_id": student.id}
    granted = {"due": due, "extra_attempts": extra_attempts, "reason": reason}
    session.execute(delete(Extension).filter_by(**key))
    if due or extra_attempts:
        session.add(Extension(**key, **granted))
    audit.record(session, actor, "set extension", assignment.name, student.id, **granted)


def waive(session: Session, actor: User, submission: Submission, code: str, reason: str) -> None:
    session.merge(Waiver(submission_id=submission.id, code=code, reason=reason))
    about = (submission.assignment, submission.user_id)
    audit.record(
        session, actor, "waive", *about, submission=submission.id, code=code, reason=reason
    )


def copies(session: Session, submission: Submission) -> list[str]:
    """The ids of the times that its owner sent these bytes, its own among them."""
    theirs = select(Submission.id).filter_by(
        assignment=submission.assignment, user_id=submission.user_id
    )
    return list(session.scalars(theirs.join(Upload).filter_by(checksum=submission.upload.checksum)))


def unwaive(session: Session, actor: User, submission: Submission, code: str) -> None:
    """Copies of the same bytes share their waivers, so it goes from all of them."""
    ids = copies(session, submission)
    session.execute(delete(Waiver).where(Waiver.submission_id.in_(ids), Waiver.code == code))
    about = (submission.assignment, submission.user_id)
    audit.record(session, actor, "withdraw waiver", *about, submission=submission.id, code=code)
