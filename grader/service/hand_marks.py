"""Marking one question across the class, by several people at once."""

from collections import Counter
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from grader.model import Assignment, Question
from grader.service import audit, rubrics
from grader.service.errors import Invalid
from grader.service.marking_tables import HandMark, Lease
from grader.service.rubrics import Choice, Item, Outdated, Rubric
from grader.service.standing import Attempt, Class
from grader.service.tables import Submission, User, now

LEASE = timedelta(minutes=15)
COMMENTS_OFFERED = 20


class Answer(NamedTuple):
    submission_id: str
    checksum: str
    # More than one if they handed in the very same files, as a group does.
    students: list[User]
    score: float | None


class Marked(NamedTuple):
    choice: Choice
    marker: str


def answers(whole: Class, question: str) -> list[Answer]:
    """The work that could count, in the order of the submissions' ids, which hides the names."""
    found: dict[str, Answer] = {}
    for student, attempt in _attempts(whole):
        if question in attempt.marks:
            entry, score = attempt.entry, attempt.marks[question]
            first = found.setdefault(entry.checksum, Answer(entry.id, entry.checksum, [], score))
            first.students.append(student)
            if score is None and first.score is not None:
                found[entry.checksum] = first._replace(submission_id=entry.id, score=None)
    return sorted(found.values(), key=lambda answer: answer.submission_id)


def works(whole: Class, question: str) -> list[Answer]:
    """As `answers`, for a question that the tests mark. A score of None leaves it to the result."""
    return sorted(
        Answer(each.entry.id, each.entry.checksum, [student], each.marks.get(question))
        for student, theirs in whole.rows
        if (each := theirs.counted) and each.entry.finished_at
    )


def _attempts(whole: Class) -> list[tuple[User, Attempt]]:
    return [(student, each) for student, theirs in whole.rows for each in theirs.for_markers]


def progress(whole: Class) -> tuple[Counter[str], Counter[str]]:
    """For each question, how many different answers there are, and how many have no mark."""
    attempts = _attempts(whole)
    manual = [question.id for question in whole.terms.assignment.questions if question.manual]
    total, left = Counter[str](), Counter[str]()
    for question in manual:
        having = [each for _, each in attempts if question in each.marks]
        total[question] = len({each.entry.checksum for each in having})
        left[question] = len({e.entry.checksum for e in having if e.marks[question] is None})
    return total, left


def of_question(session: Session, assignment: Assignment, question: str) -> dict[str, Marked]:
    """By checksum."""
    rows = session.execute(
        select(HandMark.checksum, User.name, HandMark.items, HandMark.extra, HandMark.comment)
        .join(HandMark.marker)
        .where(HandMark.assignment == assignment.name, HandMark.question == question)
    )
    return {row[0]: Marked(Choice.stored(row[2], row[3], row[4]), row[1]) for row in rows}


def of_submission(session: Session, submission: Submission) -> dict[str, HandMark]:
    """By question."""
    work = {"assignment": submission.assignment, "checksum": submission.upload.checksum}
    return {row.question: row for row in session.scalars(select(HandMark).filter_by(**work))}


def choice_in(row: HandMark | None) -> Choice:
    return Choice.stored(row.items, row.extra, row.comment) if row else Choice()


def common_comments(session: Session, assignment: Assignment, question: str) -> list[str]:
    used = select(HandMark.comment).filter_by(assignment=assignment.name, question=question)
    used = used.where(HandMark.comment != "").group_by(HandMark.comment)
    return list(session.scalars(used.order_by(func.count().desc()).limit(COMMENTS_OFFERED)))


def save(
    session: Session,
    marker: User,
    assignment: Assignment,
    question: Question,
    submission: Submission,
    choice: Choice,
    revision: int,
    new_item: Item | None = None,
) -> None:
    """`revision` is that of the mark which the marker saw. `new_item` is added and chosen."""
    rubric = rubrics.in_use(session, assignment, question)
    key = assignment.name, question.id, submission.upload.checksum
    row = session.get(HandMark, key)
    old, choice = choice_in(row), choice._replace(items=tuple(sorted(set(choice.items))))
    passing_by = choice == Choice() and not revision
    if (choice == old or passing_by) and not new_item:
        return
    if row and row.revision != revision:
        raise Outdated(f"{row.marker.name} marked this answer meanwhile, so yours was not saved.")
    before = rubric.score(old)
    if new_item:
        items = [*rubric.items, new_item]
        rubric = rubrics.change(session, marker, assignment, question, items, rubric.revision)
        choice = choice._replace(items=(*choice.items, rubric.items[-1].number))
    _check(rubric, choice)
    if row is None:
        row = HandMark(assignment=key[0], question=key[1], checksum=key[2], revision=0)
        session.add(row)
    row.items, row.extra, row.comment = " ".join(map(str, choice.items)), *choice[1:]
    row.marker_id, row.revision = marker.id, row.revision + 1
    audit.record(
        session,
        marker,
        "mark by hand",
        assignment.name,
        submission.user_id,
        submission=submission.id,
        question=question.id,
        before=before,
        after=rubric.score(choice),
        items=[item.text for item in rubric.chosen(choice)],
        comment=choice.comment,
    )


def _check(rubric: Rubric, choice: Choice) -> None:
    items = [item for item in rubric.items if item.number in choice.items]
    if len(items) < len(choice.items):
        raise Invalid("One of those items has been removed from the rubric. Choose again.")
    if alone := next((item for item in items if item.alone and len(items) > 1), None):
        raise Invalid(f'"{alone.text}" stands in place of the other items. Choose it alone.')
    if abs(choice.extra or 0) > rubric.question.marks:
        raise Invalid(f"The question is out of {rubric.question.marks}.")
    if not items and (choice.extra or 0) < 0:
        raise Invalid("Marks count up from 0, so there is nothing to take those off.")


def take_next(
    session: Session,
    marker: User,
    assignment: Assignment,
    question: Question,
    waiting: list[Answer],
) -> Answer | None:
    """The first of these that nobody has open or has marked since. It is kept for this marker."""
    rubric = rubrics.of_assignment(session, assignment)[question.id]
    key = {"assignment": assignment.name, "question": question.id}
    session.execute(delete(Lease).filter_by(**key, marker_id=marker.id))
    taken = set(session.scalars(select(Lease.checksum).filter_by(**key).where(Lease.until > now())))
    for answer in waiting:
        if answer.checksum in taken:
            continue
        row = session.get(HandMark, (assignment.name, question.id, answer.checksum))
        if rubric.score(choice_in(row)) is None:
            until = now() + LEASE
            session.add(Lease(**key, marker_id=marker.id, checksum=answer.checksum, until=until))
            return answer
    return None


def open_with(session: Session, marker: User, submission: Submission, question: str) -> str | None:
    """The name of another marker who has this answer open."""
    return session.scalar(
        select(User.name)
        .join(Lease)
        .filter_by(assignment=submission.assignment, question=question)
        .filter_by(checksum=submission.upload.checksum)
        .where(Lease.until > now(), User.id != marker.id)
    )
