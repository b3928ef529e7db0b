"""What happened when a notebook's cells ran."""

from dataclasses import dataclass, field
from typing import Any

from grader.model import Outcome


@dataclass(frozen=True)
class CellError:
    name: str
    text: str
    # The first line of the top-level statement, or 0 if the cell could not be parsed.
    line: int


@dataclass
class CellReport:
    outputs: list[dict[str, Any]] = field(default_factory=list)
    errors: list[CellError] = field(default_factory=list)
    # Whether the kernel said that every statement ran, and the last one's value as it prints.
    finished: bool = False
    value: str | None = None


@dataclass
class RunReport:
    cells: dict[str, CellReport] = field(default_factory=dict)
    # Each is a label, a line (0 if unknown) and what happened there.
    mishaps: list[tuple[str, int, str]] = field(default_factory=list)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    definitions_only: bool = False
