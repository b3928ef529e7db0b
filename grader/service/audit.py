"""The record of what staff change, written in the same transaction as the change."""

from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy.orm import Session

from grader.service.tables import Event, User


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
