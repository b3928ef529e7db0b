"""The summary of each finished run. A run never changes once it is done, so they are remembered."""

from collections.abc import Iterable
from datetime import datetime
from typing import Protocol

from sqlalchemy import select
from sqlalchemy.orm import Session

from grader.reports.summary import Summary
from grader.service.tables import Run

_MOST_REMEMBERED = 20_000
_AT_ONCE = 500

# The time tells apart runs that have one id in two databases, as after a restore.
_remembered: dict[tuple[int, datetime], Summary] = {}


class OfRun(Protocol):
    @property
    def run_id(self) -> int: ...
    @property
    def finished_at(self) -> datetime | None: ...


def of_runs(session: Session, wanted: Iterable[OfRun]) -> dict[int, Summary]:
    """By the run's id. Those that are not done are left out."""
    times = {each.run_id: each.finished_at for each in wanted if each.finished_at}
    found = {key[0]: known for key in times.items() if (known := _remembered.get(key))}
    unknown = list(times.keys() - found.keys())
    if len(_remembered) + len(unknown) > _MOST_REMEMBERED:
        _remembered.clear()
    for start in range(0, len(unknown), _AT_ONCE):
        some = Run.id.in_(unknown[start : start + _AT_ONCE])
        for id, text in session.execute(select(Run.id, Run.digest).where(some)):
            found[id] = _remembered[id, times[id]] = Summary.model_validate_json(text or "")
    return found
