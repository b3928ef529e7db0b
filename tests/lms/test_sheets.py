from datetime import UTC, datetime

import pytest

from grader.lms.canvas import with_groups
from grader.lms.handin import HandIn, System, Who
from grader.lms.lateness import read_time, timing
from grader.lms.moodle import feedback_paths
from grader.lms.sheets import fill, read_sheet
from grader.lms.table import BadTable
from grader.policy import Policy
from grader.reports.summary import Summary

MOODLE = """Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Grade can be changed
Participant 58,Ada Quill,ada@example.edu,Submitted for grading,Team Blue,,5.00,Yes
Participant 2,Bo Reed,bo@example.edu,Submitted for grading,Team Red,1.00,5.00,Yes
Participant 3,Bo Reed,bo2@example.edu,Submitted for grading,Team Red,,5.00,Yes
Participant 4,Cy Ash,cy@example.edu,Draft (not submitted),Team Green,,5.00,Yes
Participant 5,Di Elm,di@example.edu,Submitted for grading,Team Green,,5.00,No
"""
GERMAN = """ID;Vollständiger Name;Status;Bewertung;Bestwertung;Änderbar;Geändert;Bewertet
Teilnehmer/in7;Ada Quill;Zur Bewertung abgegeben;;5,00;Ja;Montag, 2. März 2026, 16:05;-
Teilnehmer/in8;Bo Reed;Keine Abgabe;;5,00;Ja;-;-
"""
CANVAS = """LastName,FirstName,ID,SIS Login ID,Section,Quiz (1),Lab: tiny (2),Final Score
    Points Possible,,,,,10.00,20.00,(read only)
Quill,Ada,1,aquill,A,7.00,,70
Reed,Bo,2,breed,A,,EX,0
"""


def mark(score=4.5, **fields):
    return Summary(**{"name": "work", "status": "graded", "max_score": 5, "score": score, **fields})


def entered(tiny, text, *marks, column=""):
    filled = fill(read_sheet("s.csv", text.encode(), tiny, column), marks)
    sheet = read_sheet("s.csv", filled.data, tiny, column)
    return [sheet.entry(student) for student in sheet.students], filled


@pytest.mark.parametrize(
    ("who", "ids"),
    [
        (Who("Ada Quill", System.MOODLE, "58"), ["58"]),
        (Who("Participant", System.MOODLE, "3"), ["3"]),
        (Who("Team Red", System.MOODLE, "58"), ["2", "3"]),
        (Who("Team Red-Bo Reed", System.MOODLE, "3"), ["3"]),
        (Who("Team Gold", System.MOODLE, "58"), []),
        (Who("Ada Quill", System.MOODLE, "999"), []),
        (Who("ADA@example.edu"), ["58"]),
        (Who("ada_quill"), ["58"]),
        (Who("Bo Reed"), []),
        (Who("58"), []),
    ],
)
def test_students_are_matched_only_when_it_is_certain(tiny, who, ids):
    sheet = read_sheet("s.csv", MOODLE.encode(), tiny)
    assert [student.id for student in sheet.find(who)] == ids
    assert [path.split("_")[1] for path in feedback_paths(who, sheet)] == ids


@pytest.mark.parametrize(
    ("who", "summary", "why"),
    [
        ("Ada Quill", mark(None, status="unreadable"), "could not be read"),
        ("Ada Quill", mark(None, status="needs_review"), "could not be graded"),
        ("Ada Quill", mark(status="needs_review"), "needs review"),
        ("Ada Quill", mark(marks={"Q1": 2, "Q2": None}), "Q2 must still be marked by hand"),
        ("Cy Ash", mark(), "draft"),
        ("Di Elm", mark(), "locked"),
        ("Nobody", mark(), "No one student"),
    ],
)
def test_a_mark_that_is_not_final_leaves_the_sheet_alone(tiny, who, summary, why):
    _, filled = entered(tiny, MOODLE, (Who(who), summary))
    assert filled.data == MOODLE.encode()
    assert why in filled.left_out[0][1]


def test_two_submissions_for_one_row_are_both_left_out(tiny):
    marks = [(Who("Ada Quill"), mark()), (Who("ada@example.edu"), mark(name="other"))]
    cells, filled = entered(tiny, MOODLE, *marks)
    assert (cells[0], filled.written) == ("", 0)
    assert "other also matches" in filled.left_out[0][1]


def test_an_earned_zero_is_written_and_a_replaced_mark_is_listed(tiny):
    cells, filled = entered(tiny, MOODLE, (Who("bo@example.edu"), mark(0)))
    assert cells == ["", "0.00", "", "", ""]
    assert filled.replaced == [("work", "The sheet's 1.00 became 0.00.")]


def test_a_translated_worksheet_keeps_its_decimal_comma(tiny):
    cells, filled = entered(tiny, GERMAN, (Who("Ada Quill", System.MOODLE, "7"), mark()))
    assert (cells, filled.missing) == (["4,50", ""], ["Bo Reed"])


def test_the_assignments_column_is_scaled_and_the_excused_are_left(tiny):
    cells, filled = entered(tiny, CANVAS, (Who("aquill"), mark()), (Who("breed"), mark()))
    assert cells == ["18.00", "EX"]
    assert filled.scaling == "Marks out of 5 were scaled to the sheet's 20."


def test_an_unclear_column_must_be_named(tiny):
    text = CANVAS.replace("tiny", "one")
    with pytest.raises(BadTable, match="--column.*Quiz; Lab: one"):
        entered(tiny, text)
    for column in ("quiz", "Quiz (1)"):
        assert entered(tiny, text, (Who("aquill"), mark()), column=column)[0] == ["9.00", ""]


def test_a_number_in_a_canvas_name_is_not_taken_for_a_student(tiny):
    sheet = read_sheet("s.csv", CANVAS.encode(), tiny)
    assert sheet.find(Who("team", System.CANVAS, "1", doubtful=True)) == []
    assert sheet.find(Who("quillada", System.CANVAS, "1", doubtful=True)) == sheet.students[:1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,mark\nada,3\n", "not a grade sheet"),
        (MOODLE.replace("5.00", "5E+00"), "not a plain number"),
        (MOODLE.replace("5.00", "6.00", 1), "several maximum grades"),
        (MOODLE.splitlines()[0], "lists no students"),
        (MOODLE.replace("Maximum grade", "Scale"), "on a scale"),
        ("Last Name,Username,Total [Total Pts: up to 5] |1\nQ,aq,\n", "no assignment's column"),
    ],
)
def test_a_sheet_that_cannot_be_filled_says_why(tiny, text, message):
    with pytest.raises(BadTable, match=message):
        entered(tiny, text)


@pytest.mark.parametrize(
    ("stamp", "timezone", "hour"),
    [
        ("Thursday, 2 July 2026, 4:05 PM", "Europe/London", 15),
        ("Thursday, 02 July 2026, 04:05 PM", None, None),
        ("Thursday, July 2, 2026 4:05:00 PM EDT", "America/New_York", 20),
        ("Thursday, July 2, 2026 4:05:00 PM EDT", "Europe/London", None),
        ("Thursday, 2 July 2026 16:05:00 o'clock BST", "Europe/London", 15),
        ("2026-07-02 16:05:00.000000 UTC", "Europe/London", 16),
        ("2026-07-02 16:05:00 America/Los_Angeles", None, 23),
        ("2026-07-02 16:05:00 +0200", None, 14),
        ("Donnerstag, 2. Juli 2026, 16:05", "Europe/Berlin", None),
        ("", "UTC", None),
    ],
)
def test_a_time_is_read_exactly_or_not_at_all(stamp, timezone, hour):
    assert read_time(stamp, timezone) == (hour and datetime(2026, 7, 2, hour, 5, tzinfo=UTC))


@pytest.mark.parametrize(
    ("stamp", "late", "doubt"),
    [
        ("", True, "not say by how much"),
        ("2026-03-04 10:00 UTC", False, "disagree"),
        ("yesterday", None, "unknown form"),
    ],
)
def test_a_late_penalty_is_never_guessed(stamp, late, doubt):
    hand_in = HandIn("ada", Who("ada"), stamp=stamp, late=late)
    policy = Policy(due="2026-03-02T17:00Z", late_percent_per_day=10)
    found = timing(hand_in, policy)
    assert found.handed_in is None
    assert doubt in found.doubt
    assert not timing(hand_in, Policy()).doubt


def test_without_the_worksheet_a_groups_number_gets_no_feedback():
    who = Who("Team Red", System.MOODLE, "58")
    assert feedback_paths(who, None) == []
    assert feedback_paths(who, None, individual=True)[0].startswith("Team Red_58_")


def test_groups_that_differ_only_in_punctuation_are_kept_apart(tiny):
    text = MOODLE.replace("Team Blue", "Team 1-1").replace("Team Red", "Team 11")
    sheet = read_sheet("s.csv", text.encode(), tiny)
    found = [sheet.find(Who(label, System.MOODLE, "7")) for label in ("Team 1-1", "Team 11")]
    assert [[each.id for each in members] for members in found] == [["58"], ["2", "3"]]


def test_a_canvas_groups_mark_reaches_its_members_whatever_a_spreadsheet_did_to_ids(tiny):
    text = CANVAS.replace("Ada,1,", "Ada,1.0,").replace("EX", "") + "Ash,Cy,3,cash,A,,,0\n"
    sheet, marks = (
        read_sheet("s.csv", text.encode(), tiny),
        [(Who("red", System.CANVAS, "1"), mark())],
    )
    alone = fill(sheet, marks)
    assert alone.written == 1 and "--groups" in alone.groups[0][1]
    groups = b"name,canvas_user_id,group_name\nAda,1,Red\nBo,2.0,Red\nCy,3,R.E.D.\n"
    together = fill(with_groups(sheet, "groups.csv", groups), marks)
    assert together.data.decode() == text.replace("7.00,", "7.00,18.00").replace(
        "breed,A,,", "breed,A,,18.00"
    )
    assert together.groups == []
    with pytest.raises(BadTable, match="needs the columns"):
        with_groups(sheet, "groups.csv", b"name,team\nAda,Red")
