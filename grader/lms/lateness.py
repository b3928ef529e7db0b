"""When work was handed in, from what each LMS writes down, or why that cannot be told."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from grader.errors import Unreadable
from grader.lms.gradebook import Sheet
from grader.lms.handin import HandIn
from grader.policy import Policy, localise

_ZONE = re.compile(r"(.*?)(?: o'clock)?(?: (?![AaPp][Mm]$)([A-Za-z][\w/+-]*))?")
_WORDS = re.compile(r"\w+, (?P<day_first>\d)?.* \d+:\d+(?P<seconds>:\d+)?(?P<half> [AaPp][Mm])?")


class Timing(NamedTuple):
    handed_in: datetime | None = None
    # For staff, when the work was late.
    note: str = ""
    # Why a person must decide the late penalty.
    doubt: str = ""


def timing(hand_in: HandIn, policy: Policy, sheet: Sheet | None = None) -> Timing:
    stamp, late = reported(hand_in, sheet)
    moment = _first_copy(hand_in, read_time(stamp, policy.timezone), policy)
    return judge(moment, stamp, late, policy)


def reported(hand_in: HandIn, sheet: Sheet | None) -> tuple[str, bool | None]:
    """The time as the LMS wrote it, and its own verdict on whether that was late."""
    stamp, late = hand_in.stamp, hand_in.late
    if sheet and hand_in.who.system and not stamp:
        for student in sheet.find(hand_in.who):
            if student.stamp:
                stamp, late = student.stamp, student.late
    return stamp, late


def judge(moment: datetime | None, stamp: str, late: bool | None, policy: Policy) -> Timing:
    overdue = bool(moment and policy.days_late(moment))
    note = "" if not (late or overdue) else f"Late: {stamp}." if stamp else "The LMS marks it late."
    if not charges_for_lateness(policy):
        return Timing(moment, note)
    if stamp and not moment:
        doubt = f'The hand-in time "{stamp}" is in an unknown form or time zone.'
    elif late and not moment:
        doubt = "The LMS marks this late, but does not say by how much."
    elif late is not None and late != overdue:
        doubt = "The LMS and the due date disagree on whether this is late, as with an extension."
    else:
        return Timing(moment, note)
    return Timing(doubt=f"{doubt} Staff will decide any late penalty.")


def charges_for_lateness(policy: Policy) -> bool:
    return bool(policy.due and (policy.late_percent_per_day or policy.zero_after_days is not None))


@lru_cache(maxsize=20_000)
def read_time(stamp: str, timezone: str | None) -> datetime | None:
    """None where it would take a guess. `timezone` is for a stamp that names no zone."""
    parts = _ZONE.fullmatch(" ".join(stamp.split()))
    clock = _clock(parts[1]) if parts else None
    if not parts or not clock:
        return None
    with suppress(ValueError, KeyError, OSError):
        if clock.tzinfo or not (zone := parts[2]):
            return localise(clock, timezone).astimezone(UTC)
        # An abbreviation such as BST means something only in a known place.
        for fold in (0, 1):
            local = clock.replace(tzinfo=ZoneInfo(timezone or "UTC"), fold=fold)
            if local.tzname() == zone:
                return local.astimezone(UTC)
        return localise(clock, zone).astimezone(UTC)
    return None


def _clock(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text) if ":" in text else None
    if form := _WORDS.fullmatch(text):
        day = "%d %B %Y" if form["day_first"] else "%B %d %Y"
        seconds = ":%S" if form["seconds"] else ""
        clock = f"%I:%M{seconds} %p" if form["half"] else f"%H:%M{seconds}"
        with suppress(ValueError):
            return datetime.strptime(text.replace(",", ""), f"%A {day} {clock}")
    return None


def _first_copy(hand_in: HandIn, moment: datetime | None, policy: Policy) -> datetime | None:
    """Sending the same files again does not make them late."""
    if moment and policy.days_late(moment):
        for earlier in hand_in.earlier:
            with suppress(Unreadable):
                if earlier.read().fingerprint == hand_in.read().fingerprint:
                    return read_time(earlier.stamp, policy.timezone) or moment
    return moment
