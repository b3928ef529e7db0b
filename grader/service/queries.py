"""A student's query about a mark, and the staff's answers. It is open until staff have replied."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from grader.service import audit, rubrics
from grader.service.database import add_once
from grader.service.errors import Invalid, NotAllowed, TooMany
from grader.service.marking_tables import Message
from grader.service.tables import Fact, Submission, User
from grader.service.terms import Terms
from grader.service.viewing import View

# From the student, about one question.
MAX_MESSAGES = 5


class Thread(NamedTuple):
    submission_id: str
    question: str
    student: str
    # Of its last message.
    text: str
    at: datetime
    answered: bool


def are_closed(session: Session, terms: Terms) -> bool:
    return session.get(Fact, _closed(terms)) is not None


def set_closed(session: Session, actor: User, terms: Terms, closed: bool) -> None:
    if closed:
        add_once(session, Fact(name=_closed(terms), value="yes"))
    else:
        session.execute(delete(Fact).filter_by(name=_closed(terms)))
    audit.record(
        session, actor, "close queries" if closed else "open queries", terms.assignment.name
    )


def why_not(session: Session, seen: View) -> str:
    """Empty if the student may query this submission's marks."""
    if seen.terms.staff_marks_held:
        return "Marks can be queried once the staff have released them."
    if not (seen.shows_result and seen.attempt.number and seen.submission.user_id):
        return "Only a marked attempt can be queried."
    return "The staff are taking no more queries." if are_closed(session, seen.terms) else ""


def ask(session: Session, student: User, seen: View, question: str, text: str) -> None:
    if seen.submission.user_id != student.id:
        raise NotAllowed("Only the student who handed this in can query it.")
    if refusal := why_not(session, seen):
        raise NotAllowed(refusal)
    if question:
        rubrics.question_of(seen.terms.assignment, question)
    thread = of_submission(session, seen)[question]
    if thread and not thread[-1].from_staff and thread[-1].text == text:
        return
    if sum(not message.from_staff for message in thread) >= MAX_MESSAGES:
        raise TooMany(f"You have written {MAX_MESSAGES} times about this. Talk to the staff.")
    _add(session, student, seen, question, text, from_staff=False)


def answer(session: Session, actor: User, seen: View, question: str, text: str) -> None:
    if not of_submission(session, seen)[question]:
        raise Invalid("There is no such query.")
    _add(session, actor, seen, question, text, from_staff=True)


def of_submission(session: Session, seen: View) -> dict[str, list[Message]]:
    """By question. An answer may speak of marks, so the student has none while those are held."""
    threads = defaultdict(list)
    if seen.staff or not seen.terms.staff_marks_held:
        own = select(Message).filter_by(submission_id=seen.submission.id).order_by(Message.id)
        for message in session.scalars(own):
            threads[message.question].append(message)
    return threads


def of_class(session: Session, terms: Terms, user_id: int | None = None) -> list[Thread]:
    """The longest waiting first."""
    last = select(func.max(Message.id)).group_by(Message.submission_id, Message.question)
    about = Message.submission_id, Message.question, User.name
    rows = (
        select(*about, func.substr(Message.text, 1, 200), Message.at, Message.from_staff)
        .join(Submission, Submission.id == Message.submission_id)
        .join(Submission.user)
        .where(Submission.assignment == terms.assignment.name, Message.id.in_(last))
        .order_by(Message.id)
    )
    rows = rows if user_id is None else rows.where(User.id == user_id)
    return list(map(Thread._make, session.execute(rows)))


def _add(
    session: Session, author: User, seen: View, question: str, text: str, from_staff: bool
) -> None:
    work = seen.submission
    said = {"question": question, "text": text}
    session.add(Message(submission_id=work.id, author_id=author.id, from_staff=from_staff, **said))
    action = "answer query" if from_staff else "query"
    audit.record(session, author, action, work.assignment, work.user_id, submission=work.id, **said)


def _closed(terms: Terms) -> str:
    return f"queries_closed:{terms.assignment.name}"
