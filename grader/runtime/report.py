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


@dataclass(frozen=True)
class CellMishap:
    label: str
    what: str
    outcome: Outcome
    # 0 if unknown.
    line: int = 0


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
    mishaps: list[CellMishap] = field(default_factory=list)
    definitions_only: bool = False
