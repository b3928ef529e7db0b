"""A question's rubric, and the score that a choice of its items comes to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from grader.model import Assignment, Question
from grader.service import audit
from grader.service.database import add_once
from grader.service.errors import Invalid, NotFound
from grader.service.marking_tables import StoredRubric
from grader.service.tables import User

MAX_ITEMS = 50


class Outdated(Invalid):
    """Someone else changed it after this form was loaded."""


class Item(NamedTuple):
    # 0 for one that is being added. A removed item keeps its number, so that none is used twice.
    number: int
    text: str
    marks: float
    alone: bool = False
    removed: bool = False


class Choice(NamedTuple):
    items: tuple[int, ...] = ()
    extra: float | None = None
    comment: str = ""

    @classmethod
    def stored(cls, items: str, extra: float | None, comment: str = "") -> "Choice":
        return cls(tuple(map(int, items.split())), extra, comment)


@dataclass(frozen=True)
class Rubric:
    question: Question
    every_item: list[Item]
    revision: int

    @property
    def items(self) -> list[Item]:
        return [item for item in self.every_item if not item.removed]

    @property
    def only_in_file(self) -> list[str]:
        """Items of assignment.toml that were written after marking began, or changed here."""
        known = {(item.text, item.marks) for item in self.every_item}
        return [each.text for each in self.question.rubric if (each.text, each.marks) not in known]

    def chosen(self, choice: Choice) -> list[Item]:
        items = [item for item in self.items if item.number in choice.items]
        return [item for item in items if item.alone][:1] or items

    def score(self, choice: Choice) -> float | None:
        """None until something is chosen, and again if all that was chosen is removed."""
        items = self.chosen(choice)
        if not items and (choice.items or choice.extra is None):
            return None
        total = sum(item.marks for item in items) + (choice.extra or 0)
        return round(min(max(total, 0), self.question.marks), 6)

    def itemised(self, choice: Choice) -> list[tuple[str, float]]:
        lines = [(item.text, item.marks) for item in self.chosen(choice)]
        return [*lines, ("Adjustment", choice.extra)] if lines and choice.extra else lines


def question_of(assignment: Assignment, id: str, manual: bool = False) -> Question:
    for question in assignment.questions:
        if question.id == id and (question.manual or not manual):
            return question
    raise NotFound(f"{assignment.name} has no such question{' to mark by hand' * manual}.")


def of_assignment(session: Session, assignment: Assignment) -> dict[str, Rubric]:
    manual = [question for question in assignment.questions if question.manual]
    rows = session.scalars(select(StoredRubric).filter_by(assignment=assignment.name))
    stored = {row.question: row for row in rows}
    return {
        each.id: _rubric(each, stored.get(each.id) or _copy(assignment, each)) for each in manual
    }


def in_use(session: Session, assignment: Assignment, question: Question) -> Rubric:
    """From now on assignment.toml's is not read, since reordering it there would move marks."""
    add_once(session, _copy(assignment, question))
    return _rubric(question, _row(session, assignment, question))


def change(
    session: Session,
    actor: User,
    assignment: Assignment,
    question: Question,
    items: Sequence[Item],
    revision: int,
) -> Rubric:
    """`items` is the whole rubric in its new order. Any that it leaves out are removed."""
    old = in_use(session, assignment, question)
    before = {item.number: item for item in old.items}
    numbers = [item.number for item in items if item.number]
    if revision != old.revision or not before.keys() >= set(numbers):
        raise Outdated("Someone changed this rubric meanwhile, so your change was not saved.")
    if len(items) > MAX_ITEMS or len(set(numbers)) < len(numbers):
        raise Invalid(f"A rubric has up to {MAX_ITEMS} items, each of them once.")
    for item in items:
        if not item.text:
            raise Invalid("Each rubric item needs a description.")
        if abs(item.marks) > question.marks:
            raise Invalid(f'"{item.text}" is worth more than the {question.marks} of the question.')
    unused = iter(range(len(old.every_item) + 1, len(old.every_item) + 1 + len(items)))
    kept = [item._replace(number=item.number or next(unused)) for item in items]
    if kept == old.items:
        return old
    gone = [item._replace(removed=True) for item in old.every_item if item.number not in numbers]
    row = _row(session, assignment, question)
    row.items, row.revision = [item._asdict() for item in kept + gone], old.revision + 1
    was = [_in_words(item) for item in old.items if item not in kept]
    now = [_in_words(item) for item in kept if item not in old.items]
    detail = {"question": question.id, "before": was, "after": now}
    audit.record(session, actor, "change rubric", assignment.name, None, **detail)
    return _rubric(question, row)


def _in_words(item: Item) -> str:
    return f"{item.text} ({item.marks:+g}{', alone' * item.alone})"


def _row(session: Session, assignment: Assignment, question: Question) -> StoredRubric:
    return session.get_one(StoredRubric, (assignment.name, question.id))


def _copy(assignment: Assignment, question: Question) -> StoredRubric:
    items = [
        Item(number, each.text, each.marks, each.alone)._asdict()
        for number, each in enumerate(question.rubric, 1)
    ]
    return StoredRubric(assignment=assignment.name, question=question.id, items=items, revision=0)


def _rubric(question: Question, row: StoredRubric) -> Rubric:
    return Rubric(question, [Item(**item) for item in row.items], row.revision)
