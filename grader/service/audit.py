"""The record of what staff change, written in the same transaction as the change."""

from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from grader.service.tables import Event, User


def latest(
    session: Session, assignment: str, limit: int, before: int | None = None, **equal: object
) -> list[Event]:
    """Newest first, with those of the whole course, such as changes to the roster."""
    found = select(Event).filter_by(**equal).order_by(Event.id.desc()).limit(limit)
    found = found.where(or_(Event.assignment == assignment, Event.assignment.is_(None)))
    return list(session.scalars(found.where(Event.id < before) if before else found))


def actions(session: Session) -> list[str]:
    return sorted(session.scalars(select(Event.action).distinct()))


def record(
    session: Session,
    actor: User | None,
    action: str,
    assignment: str | None = None,
    subject_id: int | None = None,
    **detail: Any,
) -> None:
    session.add(
        Event(
            actor_id=actor.id if actor else None,
            action=action,
            assignment=assignment,
            subject_id=subject_id,
            detail=to_jsonable_python(detail),
        )
    )
