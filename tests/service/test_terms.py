"""Deadlines, penalties, attempts and release, as students and staff meet them."""

from datetime import UTC, datetime, timedelta

import pytest
from service.harness import SOLVED, TWO_MARKS, UPLOADS, hand_in, look, upload, work
from support import TINY_TESTS, write_course

from grader.service.standing import REFUSAL

DUE = datetime(2020, 6, 5, 16, tzinfo=UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
LATE = {"due": DUE.isoformat(), "late_percent_per_day": 10, "zero_after_days": 6}


@pytest.fixture
def policy(teacher):
    def set_policy(**fields):
        assert teacher.put("/api/assignments/tiny/policy", json=fields).status_code == 204

    return set_policy


@pytest.fixture
def mark(site, teacher):
    def mark_of_ada():
        site.grade()
        return teacher.get("/api/assignments/tiny/marks").json()[0]["mark"]

    return mark_of_ada


def test_a_penalty_follows_the_date(site, ada, teacher, policy, mark):
    policy(**LATE)
    id = site.hand_in_at(DUE + DAY + HOUR, "ada")
    assert mark() == 4
    assert "2 days late: 20% of full marks" in ada.get(f"/submissions/{id}").text
    policy(**LATE | {"due": (DUE + DAY).isoformat(), "timezone": "Europe/London"})
    assert mark() == 4.5
    extension = f"/staff/assignments/tiny/students/{site.user('ada').id}/extension"
    teacher.post(extension, data={"due": "2020-06-06T17:59", "reason": "ill"})
    assert mark() == 4.5
    teacher.post(extension, data={"due": "2020-06-06T18:00", "reason": "ill"})
    assert mark() == 5
    teacher.post(extension, data={"due": "", "reason": "a mistake"})
    assert mark() == 4.5


def test_a_late_copy_of_the_same_bytes_is_kept_and_costs_nothing(site, ada, policy, mark):
    policy(**LATE, attempts=1)
    site.hand_in_at(DUE - HOUR, "ada")
    site.hand_in_at(DUE + 9 * DAY, "ada")
    assert mark() == 5
    assert len(ada.get(UPLOADS).json()) == 2


def test_neither_a_dry_run_nor_a_classmate_backdates_work(site, policy, mark):
    policy(**LATE)
    site.hand_in_at(DUE - HOUR, "ada", dry_run=True)
    site.hand_in_at(DUE - HOUR, "bo")
    site.hand_in_at(DUE + HOUR, "ada")
    assert mark() == 4.5


def test_past_the_cut_off_is_zero_but_displaces_nothing(site, policy, mark):
    policy(**LATE)
    site.hand_in_at(DUE + 6 * DAY + HOUR, "ada")
    assert mark() == 0
    site.hand_in_at(DUE, "ada", TWO_MARKS)
    assert mark() == 2


def test_last_or_best_counts_and_an_unreadable_file_never(site, ada, policy, mark):
    for data in (SOLVED, TWO_MARKS, b"not a notebook"):
        hand_in(ada, data)
    assert mark() == 2
    policy(counts="best")
    assert mark() == 5


def test_a_mark_is_not_final_while_an_attempt_waits(site, ada, teacher, policy, mark):
    policy(counts="best")
    hand_in(ada, TWO_MARKS)
    assert mark() == 2
    hand_in(ada)
    rows = teacher.get("/api/assignments/tiny/marks").json()
    assert [(row["status"], row["mark"]) for row in rows] == [("waiting", 2), ("missing", None)]


def test_one_attempt(site, ada, teacher, policy, mark):
    policy(attempts=1)
    hand_in(ada, b"not a notebook")
    dry = hand_in(ada, dry_run="true")
    hand_in(ada, TWO_MARKS)
    assert "no attempts left" in upload(ada).json()["detail"]
    hand_in(ada, dry_run="true")
    assert mark() == 2
    ran = [test["id"] for each in look(ada, dry)["result"]["questions"] for test in each["tests"]]
    assert ran == ["Q1-public"]
    extra = {"student": "ADA@example.edu", "extra_attempts": 1, "reason": "wrong file"}
    teacher.post("/api/assignments/tiny/extensions", json=extra)
    hand_in(ada)
    assert mark() == 5


def test_a_penalty_for_a_finding_can_be_waived(ada, teacher, policy, mark):
    policy(finding_percent={"cell-added": 5})
    id = hand_in(ada, work(added=["x = 1", "y = 2"]))
    assert mark() == 4.75
    waivers = f"/staff/submissions/{id}/waivers"
    assert teacher.post(waivers, data={"code": "cell-added", "reason": " "}).status_code == 422
    teacher.post(waivers, data={"code": "cell-added", "reason": "Only <b>scratch</b> work"})
    copy = hand_in(ada, work(added=["x = 1", "y = 2"]))
    assert mark() == 5
    assert "Only &lt;b&gt;scratch" in ada.get(f"/submissions/{copy}").text
    teacher.post(f"/staff/submissions/{copy}/waivers/withdraw", data={"code": "cell-added"})
    assert mark() == 4.75


def test_a_refused_upload_is_kept_unmarked_until_reinstated(ada, teacher, policy, mark):
    policy(refuse_findings=["file-name"], attempts=1)
    refusal = upload(ada, name="mine.ipynb")
    id = refusal.json()["id"]
    assert (refusal.status_code, "mine.ipynb" in refusal.json()["detail"]) == (422, True)
    assert (mark(), look(ada, id)["result"]) == (None, None)
    assert "/ 5" not in ada.get(f"/submissions/{id}").text + ada.get("/assignments/tiny").text
    assert "1 of 1 left" in ada.get("/assignments/tiny").text
    teacher.post(f"/staff/submissions/{id}/waivers", data={"code": REFUSAL, "reason": "fine"})
    assert (mark(), look(ada, id)["mark"]) == (5, 5)


def test_held_marks_show_nowhere_until_released(site, ada, teacher, policy):
    policy(hold_marks=True, counts="best")
    id, _ = hand_in(ada), hand_in(ada, TWO_MARKS)
    site.grade()
    pages = ["/", "/assignments/tiny", f"/submissions/{id}"]
    for seen in ada.get(UPLOADS).json():
        assert (seen["held"], seen["result"], seen["mark"], seen["counts"]) == (True, *[None] * 3)
    for path in pages:
        assert not any(sign in ada.get(path).text for sign in ("/ 5", "Counts", "in place of"))
    assert look(teacher, id)["mark"] == 5
    teacher.put("/api/assignments/tiny/release", json={"released": True})
    policy(hold_marks=True, counts="best", attempts=9)
    assert all("/ 5" in ada.get(path).text for path in pages)


def test_before_it_opens_only_staff_can_fetch_or_upload(ada, teacher, policy):
    policy(opens="2999-01-01T09:00", timezone="Asia/Tokyo")
    for refused in (
        upload(ada),
        upload(ada, dry_run="true"),
        ada.get("/assignments/tiny/download"),
    ):
        assert (refused.status_code, "1 January 2999 at 09:00 JST" in refused.text) == (403, True)
    assert teacher.get("/assignments/tiny/download").status_code == 200
    hand_in(teacher)


def test_assignment_toml_gives_the_defaults(make_site, tmp_path):
    site = make_site(write_course(tmp_path / "course", settings="[policy]\nattempts = 3"))
    site.enrol()
    teacher = site.client("teacher")

    def limit():
        return teacher.get("/api/assignments").json()[0]["policy"]["attempts"]

    assert limit() == 3
    wrong = teacher.post("/staff/assignments/tiny/policy", data={"timezone": "Mars", "attempts": 7})
    assert ("not a time zone" in wrong.text, 'value="7"' in wrong.text, limit()) == (True, True, 3)
    teacher.post("/staff/assignments/tiny/policy", data={"timezone": "UTC", "attempts": 7})
    assert limit() == 7
    teacher.post("/staff/assignments/tiny/policy/reset")
    assert limit() == 3


def test_a_changed_test_makes_marks_stale_and_the_same_work_is_graded_anew(make_site, tmp_path):
    site = make_site(write_course(tmp_path / "course"))
    site.enrol()
    ada, teacher = site.client("ada"), site.client("teacher")
    hand_in(ada)
    site.grade()
    assert "Older tests" not in teacher.get("/staff/assignments/tiny").text
    write_course(tmp_path / "course", tests=TINY_TESTS + "# mended")
    assert teacher.get("/api/assignments/tiny/marks").json()[0]["stale"]
    assert "Older tests" in teacher.get("/staff/assignments/tiny").text
    assert look(ada, hand_in(ada))["state"] == "queued"
