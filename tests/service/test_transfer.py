"""From each LMS's download, through the service, to its own sheet."""

import base64
import random
import re

import pytest
from service.harness import SOLVED, TWO_MARKS, only_on
from service.marking_course import STAFF_PAGES, exported, text_of

from grader.reports.exports import stream_zip
from grader.web import middleware

LATE_POLICY = {"timezone": "Europe/London", "due": "2026-03-02T17:00", "late_percent_per_day": 10}
MOODLE = """Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Last modified (submission)
Participant 58,Student A,ada@example.edu,Submitted for grading,Blue,{},5.00,"Monday, 2 March 2026, 4:05 PM"
Participant 2,Student B,bo@example.edu,Submitted for grading - 5 mins late,Red,{},5.00,"Monday, 2 March 2026, 5:05 PM"
Participant 3,Student B,other@example.edu,Submitted for grading - 5 mins late,Red,{},5.00,"Monday, 2 March 2026, 5:05 PM"
"""  # noqa: E501
CANVAS = """Student;ID;SIS Login ID;Section;tiny (5501)
    Points Possible;;;;10,00
A, Student;1042.0;ada@example.edu;L;{}
B, Student;1043.0;bo@example.edu;L;{}
"""
on_sqlite = only_on("sqlite")


def send(client, files, sheet="", groups="", **form):
    parts = {"file": ("download.zip", b"".join(stream_zip(files.items())))}
    parts |= {"sheet": ("grades.csv", sheet.replace("{}", ""))} if sheet else {}
    parts |= {"groups": ("groups.csv", groups)} if groups else {}
    response = client.post(f"{STAFF_PAGES}/import", files=parts, data=form, follow_redirects=True)
    return text_of(response)


def fill(client, sheet):
    files = {"sheet": ("grades.csv", sheet.replace("{}", ""))}
    page = client.post(f"{STAFF_PAGES}/sheet", files=files).raise_for_status()
    return base64.b64decode(re.search(r'base64,([^"]+)', page.text)[1]).decode()


@pytest.fixture(autouse=True)
def policy(teacher):
    policy = LATE_POLICY | {"finding_percent": {"file-name": 50}}
    teacher.put("/api/assignments/tiny/policy", json=policy).raise_for_status()


def test_moodle_groups_times_and_namesakes(site, teacher):
    files = {
        "Red_58_assignsubmission_file/tiny.ipynb": SOLVED,
        "Blue_2_assignsubmission_file/tiny.ipynb": TWO_MARKS,
    }
    report = send(teacher, files, MOODLE)
    assert "2 new attempts" in report
    assert "Red_58 Nobody on the roster is certain to be Student B" in report
    site.grade()
    assert fill(teacher, MOODLE) == MOODLE.format("2.00", "4.50", "")
    assert "1 new attempt, 2 already in, and 1 new student" in send(
        teacher, files, MOODLE, add_students="true"
    )
    assert fill(teacher, MOODLE) == MOODLE.format("2.00", "4.50", "4.50")
    extension = {"student": "bo@example.edu", "due": "2026-03-05T17:00", "reason": "ill"}
    teacher.post("/api/assignments/tiny/extensions", json=extension)
    assert fill(teacher, MOODLE) == MOODLE.format("2.00", "5.00", "4.50")


@on_sqlite
def test_a_time_is_never_taken_from_the_import_and_can_come_later(site, teacher):
    files = {"Student B_2_assignsubmission_file/tiny.ipynb": SOLVED}
    send(teacher, files)
    site.grade()
    assert exported(teacher)["bo"]["score"] == "5"
    assert "No hand-in time is known for 1" in teacher.get(STAFF_PAGES).text
    assert "0 new attempts, 1 already in" in send(teacher, files, MOODLE)
    assert exported(teacher)["bo"]["score"] == "4.5"


@on_sqlite
def test_canvas_lateness_waits_for_a_person_and_its_renaming_costs_nothing(site, teacher):
    files = {"astudent_1042_88_tiny-1.ipynb": SOLVED, "bstudent_LATE_1043_89_tiny.ipynb": SOLVED}
    assert "2 new attempts" in send(teacher, files)
    site.grade()
    assert fill(teacher, CANVAS) == CANVAS.format("10,00", "")
    assert "does not say by how much" in teacher.get(STAFF_PAGES).text
    id = teacher.get("/api/assignments/tiny/marks").json()[1]["submission"]
    time = {"handed_in": "2026-03-04T09:00", "reason": "SpeedGrader says so"}
    teacher.post(f"/staff/submissions/{id}/time", data=time)
    assert fill(teacher, CANVAS) == CANVAS.format("10,00", "8,00")


@on_sqlite
def test_a_canvas_group_reaches_each_member(site, teacher):
    files = {"teamred_1042_88_tiny.ipynb": SOLVED}
    assert "looks like a group's work" in send(teacher, files, CANVAS)
    send(teacher, files, CANVAS, "canvas_user_id,group_name\n1042,Team Red\n1043,Team Red\n")
    site.grade()
    assert fill(teacher, CANVAS) == CANVAS.format("10,00", "10,00")
    teacher.post(f"{STAFF_PAGES}/similarity")
    assert "among 1 submission," in text_of(teacher.get(f"{STAFF_PAGES}/similarity"))


@on_sqlite
def test_importing_again_does_not_displace_work_that_came_by_email(site, teacher):
    files = {"Student B_2_assignsubmission_file/tiny.ipynb": TWO_MARKS}
    send(teacher, files)
    by_email = {
        "files": {"file": ("tiny.ipynb", SOLVED)},
        "data": {"handed_in": "2026-03-02T16:00"},
    }
    teacher.post(f"{STAFF_PAGES}/students/{site.user('bo').id}/submissions", **by_email)
    assert "0 new attempts, 1 already in" in send(teacher, files)
    site.grade()
    assert exported(teacher)["bo"]["score"] == "5"


@only_on("postgresql")
def test_an_overlong_address_on_the_sheet_does_not_stop_the_import(teacher):
    sheet = MOODLE.replace("other@", f"{random.Random(0).randbytes(4000).hex()}@")
    files = {"Student A_58_assignsubmission_file/tiny.ipynb": SOLVED}
    assert "1 new attempt" in send(teacher, files, sheet, add_students="true")


def attempt(day, work):
    stem = f"Lab_aq_attempt_2026-03-0{day}-16-05-09"
    receipt = f"Name: A (aq)\nDate Submitted: Monday, {day} March 2026 16:05:09 o'clock GMT\n"
    return {f"{stem}.txt": receipt.encode(), f"{stem}_tiny.ipynb": work}


@on_sqlite
def test_blackboard_attempts_count_in_their_own_order(site, teacher):
    sheet = "Last Name,Username,Lab [Total Pts: 5 Score] |7\nQ,aq,{}\n"
    send(teacher, attempt(3, TWO_MARKS), add_students="true")
    assert "1 new attempt, 1 already in" in send(
        teacher, attempt(2, SOLVED) | attempt(3, TWO_MARKS)
    )
    site.grade()
    assert fill(teacher, sheet) == sheet.format("1.5")
    teacher.put("/api/assignments/tiny/policy", json=LATE_POLICY | {"counts": "best"})
    assert fill(teacher, sheet) == sheet.format("5")


@on_sqlite
def test_an_attempt_past_the_limit_is_kept_but_does_not_count(site, teacher):
    teacher.put("/api/assignments/tiny/policy", json={"attempts": 1})
    send(teacher, attempt(2, TWO_MARKS) | attempt(3, SOLVED), add_students="true")
    site.grade()
    assert exported(teacher)["aq"]["score"] == "2"
    assert "The last upload was refused" in teacher.get(STAFF_PAGES).text


@on_sqlite
def test_doubtful_names_are_listed_and_nothing_is_stored_for_them(site, teacher):
    names = ["Student A_1", "Student A_2", "Marker M_3", "Stranger_4"]
    files = {f"{name}_assignsubmission_file/tiny.ipynb": SOLVED for name in names}
    report = send(teacher, files | {"Student B_5_assignsubmission_onlinetext/a.html": b"Sorry"})
    assert "0 new attempts" in report and "Left out 5" in report
    assert "is on the staff" in report and "No notebook was handed in" in report
    assert {row["status"] for row in exported(teacher).values()} == {"missing"}


@on_sqlite
def test_a_download_that_cannot_be_used_says_why(teacher):
    response = teacher.post(f"{STAFF_PAGES}/import", files={"file": ("a.zip", b"PK nonsense")})
    assert response.status_code == 422 and "neither a folder nor a whole zip" in response.text
    assert "holds no submissions" in send(teacher, {})
    assert "not a grade sheet" in send(teacher, {"ada.ipynb": SOLVED}, "name,mark\nada,3")


@on_sqlite
def test_only_an_instructor_may_send_a_download_larger_than_an_upload(site, teacher, monkeypatch):
    monkeypatch.setattr(middleware, "_MAX_WITH_FILES", 100)
    for client, status in ((site.client("marker"), 413), (teacher, 422)):
        client.get(f"{STAFF_PAGES}/transfer")
        response = client.post(f"{STAFF_PAGES}/import", files={"file": ("a.zip", b"0" * 1000)})
        assert response.status_code == status
