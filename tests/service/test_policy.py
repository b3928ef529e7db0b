import tomllib
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from grader.policy import Policy, after_penalties

POLICY = Policy.model_validate(
    tomllib.loads("""
    timezone = "Europe/London"
    due = 2030-06-07T17:00:00
    late_percent_per_day = 10
    zero_after_days = 6
    finding_percent = { cell-added = 5 }
    refuse_findings = ["wrong-name"]
    """)
)
DUE = datetime(2030, 6, 7, 16, tzinfo=UTC)


@pytest.mark.parametrize(
    ("late", "mark"),
    [
        (timedelta(0), 90),
        (timedelta(seconds=1), 79.9),
        (timedelta(days=1), 79.9),
        (timedelta(days=1, seconds=1), 69.8),
        (timedelta(days=6), 29.4),
        (timedelta(days=6, seconds=1), 0),
    ],
)
def test_each_day_or_part_of_one_costs_a_share_of_full_marks(late, mark):
    assert after_penalties(90, POLICY.penalties(101, [], DUE + late)) == mark


def test_a_finding_is_charged_once_and_can_be_waived():
    found = ["cell-added", "cell-added", "other"]
    assert after_penalties(90, POLICY.penalties(100, found)) == 85
    assert after_penalties(90, POLICY.penalties(100, found, waivers={"cell-added": "ok"})) == 90
    assert POLICY.refused([*found, "wrong-name"]) == ["wrong-name"]


def test_no_mark_stays_no_mark():
    assert after_penalties(None, POLICY.penalties(100, [], DUE + timedelta(days=9))) is None


def test_days_follow_the_local_clock_when_it_changes():
    policy = Policy(timezone="Europe/London", due="2030-10-26T17:00")
    assert policy.days_late(datetime(2030, 10, 27, 16, 30, tzinfo=UTC)) == 1
    assert policy.days_late(datetime(2030, 10, 27, 17, 30, tzinfo=UTC)) == 2


def test_an_extension_never_shortens_the_time():
    assert POLICY.extended(DUE - timedelta(days=1)).due == DUE
    assert POLICY.extended(DUE + timedelta(days=1)).days_late(DUE + timedelta(hours=5)) == 0


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("due = 2030-06-07T17:00:00", "needs a time zone"),
        ('timezone = "UTC"\ndue = 2030-06-07', "needs a time of day"),
        ('timezone = "Europe/London"\ndue = 2030-10-27T01:30:00', "clocks change"),
        ('timezone = "Europe/London"\ndue = 2030-03-31T01:30:00', "clocks change"),
        ('timezone = "Europe"', "not a time zone"),
        ("opens = 2030-06-07T17:00:00Z\ndue = 2030-06-01T17:00:00Z", "due after it opens"),
    ],
)
def test_a_doubtful_date_is_refused(toml, cause):
    with pytest.raises(ValidationError, match=cause):
        Policy.model_validate(tomllib.loads(toml))


def test_a_policy_survives_json():
    assert Policy.model_validate(POLICY.model_dump(mode="json")) == POLICY


@settings(derandomize=True, deadline=None)
@given(st.integers(-(10**6), 2 * 10**7), st.integers(0, 10**6), st.integers(0, 101))
def test_later_work_never_scores_more(seconds, further, score):
    first, second = (
        after_penalties(score, POLICY.penalties(101, [], DUE + timedelta(seconds=late)))
        for late in (seconds, seconds + further)
    )
    assert 0 <= second <= first <= score
