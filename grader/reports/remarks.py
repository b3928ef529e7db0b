"""What people have added to a result: rubric items, comments and overrides."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Override(NamedTuple):
    mark: float
    reason: str


class Remark(NamedTuple):
    # The text and marks of each rubric item that was chosen, and of any marks beyond them.
    items: list[tuple[str, float]]
    comment: str
    override: Override | None


@dataclass(frozen=True)
class Remarks:
    questions: dict[str, Remark] = field(default_factory=dict)
    # In place of the total, after penalties.
    total: Override | None = None
