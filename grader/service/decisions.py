"""All that staff have decided about an assignment's marks, for one student or the class."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from grader.model import Assignment
from grader.service import rubrics
from grader.service.marking_tables import HandMark, Review, StoredOverride
from grader.service.rubrics import Choice
from grader.service.tables import Submission, Upload

# A student's id and the checksum of their files.
Work = tuple[int | None, str]


class Given(NamedTuple):
    """An override, within what its question or the assignment is worth now."""

    mark: float
    reason: str
    at: datetime


@dataclass(frozen=True)
class Decisions:
    # By checksum, then by question.
    by_hand: dict[str, dict[str, float]] = field(default_factory=dict)
    overrides: dict[Work, dict[str, Given]] = field(default_factory=dict)
    # The codes of the findings that someone has looked at.
    reviewed: dict[Work, list[str]] = field(default_factory=dict)

    def marks(self, work: Work) -> dict[str, float]:
        """The questions whose mark a person gave."""
        by_hand = self.by_hand.get(work[1], {})
        if overrides := self.overrides.get(work):
            return by_hand | {id: each.mark for id, each in overrides.items()}
        return by_hand

    def final(self, user_id: int | None) -> Given | None:
        return self.overrides.get((user_id, ""), {}).get("")


def load(session: Session, assignment: Assignment, user_id: int | None = None) -> Decisions:
    whose: dict[str, Any] = {"assignment": assignment.name}
    whose |= {} if user_id is None else {"user_id": user_id}
    most = {each.id: each.marks for each in assignment.questions} | {"": assignment.max_score}
    overrides: dict[Work, dict[str, Given]] = defaultdict(dict)
    for each in session.scalars(select(StoredOverride).filter_by(**whose)):
        # A question that has been withdrawn still counts until a regrade.
        mark = min(each.mark, most.get(each.question, each.mark))
        overrides[each.user_id, each.checksum][each.question] = Given(mark, each.reason, each.at)
    reviews = session.scalars(select(Review).filter_by(**whose))
    reviewed: dict[Work, list[str]] = {(r.user_id, r.checksum): r.finding_codes for r in reviews}
    return Decisions(_by_hand(session, assignment, whose), overrides, reviewed)


def _by_hand(
    session: Session, assignment: Assignment, whose: dict[str, Any]
) -> dict[str, dict[str, float]]:
    current = rubrics.of_assignment(session, assignment)

    # A class makes the same few choices over and over.
    @cache
    def score(question: str, items: str, extra: float | None) -> float | None:
        return current[question].score(Choice.stored(items, extra))

    columns = HandMark.checksum, HandMark.question, HandMark.items, HandMark.extra
    wanted = select(*columns).filter_by(assignment=assignment.name)
    if "user_id" in whose:
        theirs = select(Upload.checksum).join(Submission).filter_by(**whose)
        wanted = wanted.where(HandMark.checksum.in_(theirs))
    marks: dict[str, dict[str, float]] = defaultdict(dict)
    for checksum, question, items, extra in session.connection().execute(wanted).all():
        if question in current and (given := score(question, items, extra)) is not None:
            marks[checksum][question] = given
    return marks
