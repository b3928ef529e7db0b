"""An assignment's dates, penalties and attempts, and the marks that follow from them.

Nothing here is stored with a mark. It is worked out on each reading, so a penalty follows its date.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

LATE = "late"

Percent = Annotated[float, Field(ge=0, le=100)]
FindingCode = Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]*$", max_length=60)]


@dataclass(frozen=True)
class Penalty:
    # LATE, or the code of a finding.
    code: str
    reason: str
    marks: float
    # Why staff waived it. Empty while it stands.
    waived: str = ""


def localise(moment: datetime, timezone: str | None) -> datetime:
    """Gives a clock time its zone. Raises ValueError where that would take a guess."""
    if not 1970 < moment.year < 3000:
        raise ValueError(f"the year {moment.year} is out of range")
    if moment.tzinfo:
        return moment
    shown = f"{moment:%Y-%m-%d %H:%M}"
    if not timezone:
        raise ValueError(f'{shown} needs a time zone, such as timezone = "Europe/London"')
    local = moment.replace(tzinfo=ZoneInfo(timezone))
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise ValueError(f"the clocks change at {shown} in {timezone}; choose another time")
    return local


class Policy(BaseModel):
    """The [policy] table of assignment.toml. By default nothing is late, limited or held."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    timezone: str | None = None
    opens: datetime | None = None
    due: datetime | None = None
    # Of full marks, for each day or part of a day.
    late_percent_per_day: Percent = 0
    # Work that is later than this scores nothing.
    zero_after_days: Annotated[int, Field(ge=0, le=3650)] | None = None
    # Of full marks, once for each code however often it is found.
    finding_percent: dict[FindingCode, Percent] = {}
    refuse_findings: list[FindingCode] = []
    attempts: Annotated[int, Field(ge=1, le=10_000)] | None = None
    counts: Literal["last", "best"] = "last"
    hold_marks: bool = False

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name if name is None else ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone, as Europe/London is") from None

    @field_validator("opens", "due", mode="before")
    @classmethod
    def _with_time_of_day(cls, value: Any) -> Any:
        if type(value) is date or (isinstance(value, str) and ":" not in value):
            raise ValueError(f"{value} needs a time of day, as in {date.today()}T{time(17)}")
        return value

    @field_validator("opens", "due")
    @classmethod
    def _in_zone(cls, moment: datetime | None, info: ValidationInfo) -> datetime | None:
        if moment is None:
            return None
        moment = localise(moment, info.data.get("timezone")).astimezone(UTC)
        if (opens := info.data.get("opens")) and moment <= opens:
            raise ValueError("the work must be due after it opens")
        return moment

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(ZoneInfo(self.timezone or "UTC"))

    def is_open(self, now: datetime) -> bool:
        return self.opens is None or now >= self.opens

    def extended(self, due: datetime | None, extra_attempts: int = 0) -> "Policy":
        """The policy for one student. An extension never brings their date forward."""
        return self.model_copy(
            update={
                "due": max(self.due, due) if self.due and due else self.due,
                "attempts": self.attempts and self.attempts + extra_attempts,
            }
        )

    def days_late(self, handed_in: datetime) -> int:
        """A day ends at the due time on the local clock, even when the clocks change."""
        if self.due is None or handed_in <= self.due:
            return 0
        on_the_clock = self.local(handed_in) - self.local(self.due)
        return max(1, math.ceil(on_the_clock / timedelta(days=1)))

    def past_cut_off(self, handed_in: datetime) -> bool:
        return self.zero_after_days is not None and self.days_late(handed_in) > self.zero_after_days

    def refused(self, findings: Iterable[str]) -> list[str]:
        return [code for code in dict.fromkeys(findings) if code in self.refuse_findings]

    def penalties(
        self,
        max_score: float,
        findings: Iterable[str],
        handed_in: datetime | None = None,
        waivers: Mapping[str, str] | None = None,
    ) -> list[Penalty]:
        """Itemises what is due for these finding codes. `waivers` maps a code to a reason."""
        charges = self._lateness(handed_in) if handed_in else []
        for code in dict.fromkeys(findings):
            if percent := self.finding_percent.get(code):
                breach = code.replace("-", " ").capitalize()
                charges.append((code, f"{breach}: {percent:g}% of full marks", percent))
        return [
            Penalty(code, reason, _tidy(max_score * percent / 100), (waivers or {}).get(code, ""))
            for code, reason, percent in charges
        ]

    def _lateness(self, handed_in: datetime) -> list[tuple[str, str, float]]:
        days = self.days_late(handed_in)
        late = f"{days} day{'' if days == 1 else 's'} late"
        if self.past_cut_off(handed_in):
            return [(LATE, f"{late}, which is past the cut-off", 100)]
        if percent := min(100, days * self.late_percent_per_day):
            return [(LATE, f"{late}: {percent:g}% of full marks", percent)]
        return []


def after_penalties(score: float | None, penalties: Iterable[Penalty]) -> float | None:
    """Never below zero. Work that has no mark still has none."""
    if score is None:
        return None
    return _tidy(max(0, score - sum(each.marks for each in penalties if not each.waived)))


def _tidy(marks: float) -> float:
    marks = round(marks, 6)
    return int(marks) if marks == int(marks) else marks
