"""The tables for what staff do to marks, and for work that came in through an LMS.

Nothing here points to a Run, so all of it outlives a regrade. Work is named by its checksum, so a
second copy of the same bytes has the same marks.
"""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from grader.lms.handin import System, Who
from grader.service.tables import Submission, Table, User, now


class StoredRubric(Table):
    """Copied from assignment.toml when marking starts."""

    __tablename__ = "rubrics"
    assignment: Mapped[str] = mapped_column(primary_key=True)
    question: Mapped[str] = mapped_column(primary_key=True)
    items: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    revision: Mapped[int]


class HandMark(Table):
    """It holds choices and no score, so that a change to the rubric reaches everyone."""

    __tablename__ = "hand_marks"
    assignment: Mapped[str] = mapped_column(primary_key=True)
    question: Mapped[str] = mapped_column(primary_key=True)
    checksum: Mapped[str] = mapped_column(primary_key=True, index=True)
    # The numbers of the rubric's items, between spaces.
    items: Mapped[str]
    # Marks beyond those of the items.
    extra: Mapped[float | None]
    comment: Mapped[str]
    marker_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    revision: Mapped[int]

    marker: Mapped[User] = relationship()


class Lease(Table):
    """The answer that a marker has open, which other markers are steered past."""

    __tablename__ = "leases"
    assignment: Mapped[str] = mapped_column(primary_key=True)
    question: Mapped[str] = mapped_column(primary_key=True)
    marker_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    checksum: Mapped[str]
    until: Mapped[datetime]


class StoredOverride(Table):
    __tablename__ = "overrides"
    assignment: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    # Both are empty for the student's final mark, which needs no submission.
    checksum: Mapped[str] = mapped_column(primary_key=True)
    question: Mapped[str] = mapped_column(primary_key=True)
    mark: Mapped[float]
    reason: Mapped[str]
    at: Mapped[datetime]


class Review(Table):
    """A person has looked at a result that needed it, and accepts the mark."""

    __tablename__ = "reviews"
    assignment: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    checksum: Mapped[str] = mapped_column(primary_key=True)
    # What they saw. A regrade that finds more needs another look.
    finding_codes: Mapped[list[str]] = mapped_column(JSON)


class Message(Table):
    """Part of a student's query about one question, or of the staff's answer."""

    __tablename__ = "messages"
    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[str] = mapped_column(ForeignKey("submissions.id"), index=True)
    # Empty for the mark as a whole.
    question: Mapped[str]
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    from_staff: Mapped[bool]
    text: Mapped[str]
    at: Mapped[datetime] = mapped_column(default=now)

    author: Mapped[User] = relationship()


class Origin(Table):
    """How a submission came in, if staff brought it. Its received_at is then only when they did."""

    __tablename__ = "origins"
    submission_id: Mapped[str] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    # The fields of lms.handin.Who, and the hand-in's name, which a group's members share.
    label: Mapped[str] = mapped_column(default="")
    system: Mapped[str | None]
    lms_id: Mapped[str] = mapped_column(default="")
    doubtful: Mapped[bool] = mapped_column(default=False)
    name: Mapped[str] = mapped_column(default="")
    # As the LMS wrote them, since what they mean depends on the policy.
    stamp: Mapped[str] = mapped_column(default="")
    late: Mapped[bool | None]
    # The hand-in time, where staff have stated it.
    stated: Mapped[datetime | None]

    submission: Mapped[Submission] = relationship()

    @property
    def who(self) -> Who:
        system = System(self.system) if self.system else None
        return Who(self.label, system, self.lms_id, self.doubtful)


class Edition(Table):
    """The assignment's own files at one version, so that its results can be replayed."""

    __tablename__ = "editions"
    assignment: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[str] = mapped_column(primary_key=True)
    fingerprint: Mapped[str] = mapped_column(ForeignKey("uploads.fingerprint"))


class Comparison(Table):
    __tablename__ = "comparisons"
    id: Mapped[int] = mapped_column(primary_key=True)
    assignment: Mapped[str] = mapped_column(index=True)
    at: Mapped[datetime] = mapped_column(default=now)
    compared: Mapped[int]
    # Two submissions' ids and their similarity, most alike first.
    pairs: Mapped[list[tuple[str, str, float]]] = mapped_column(JSON)
