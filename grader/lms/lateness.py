"""When work was handed in, from what each LMS writes down, or why that cannot be told."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from grader.errors import Unreadable
from grader.lms.gradebook import Sheet
from grader.lms.handin import HandIn
from grader.policy import Policy, localise

_ZONE = re.compile(r"(.*?)(?: o'clock)?(?: (?![AaPp][Mm]$)([A-Za-z][\w/+-]*))?")
_FORMATS = [
    f"%A, {day}{comma} {clock}"
    for day in ("%d %B %Y", "%B %d, %Y")
    for comma in (",", "")
    for clock in ("%I:%M %p", "%I:%M:%S %p", "%H:%M", "%H:%M:%S")
]


class Timing(NamedTuple):
    handed_in: datetime | None = None
    # For staff, when the work was late.
    note: str = ""
    # Why a person must decide the late penalty.
    doubt: str = ""


def timing(hand_in: HandIn, policy: Policy, sheet: Sheet | None = None) -> Timing:
    stamp, late = hand_in.stamp, hand_in.late
    if sheet and hand_in.who.system and not stamp:
        for student in sheet.find(hand_in.who):
            if student.stamp:
                stamp, late = student.stamp, student.late
    moment = _first_copy(hand_in, read_time(stamp, policy.timezone), policy)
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
    for form in _FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None


def _first_copy(hand_in: HandIn, moment: datetime | None, policy: Policy) -> datetime | None:
    """Sending the same files again does not make them late."""
    if moment and policy.days_late(moment):
        for earlier in hand_in.earlier:
            with suppress(Unreadable):
                if earlier.read().fingerprint == hand_in.read().fingerprint:
                    return read_time(earlier.stamp, policy.timezone) or moment
    return moment
