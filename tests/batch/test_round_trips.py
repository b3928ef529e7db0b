"""From each LMS's download and sheet to a sheet in which only the marks differ."""

import zipfile

import pytest
from support import DOUBLE, TINY_SOLVED, notebook, write_course

from grader.reports.exports import write_zip

RIGHT = notebook(*TINY_SOLVED)
PARTLY = notebook(DOUBLE, "def quadruple(x):\n    return x")
POLICY = (
    '[policy]\ntimezone = "Europe/London"\ndue = 2026-03-02T17:00:00\nlate_percent_per_day = 10'
)


@pytest.fixture
def round_trip(group, graded, tmp_path, capsys):
    """Checks that each {} of the sheet goes from empty to its mark. Gives what was printed."""

    def check(files, sheet, encoding, marks, policy=POLICY):
        write_course(group.course, settings=policy)
        group.path = tmp_path / "download.zip"
        with group.path.open("wb") as file:
            write_zip(file, files.items())
        (tmp_path / "Grades.xls").write_bytes(sheet.replace("{}", "").encode(encoding))
        assert group.run("--sheet", tmp_path / "Grades.xls") == 0
        assert (group.out / "Grades.xls").read_bytes() == sheet.format(*marks).encode(encoding)
        return capsys.readouterr().out

    return check


def test_moodle(round_trip, group):
    files = {
        "Zoë Quill_11_assignsubmission_file/tiny.ipynb": RIGHT,
        "Bo Reed_12_assignsubmission_file/tiny.ipynb": PARTLY,
        "Bo Reed_13_assignsubmission_file/tiny.ipynb": b"not a notebook",
        "Left Early_99_assignsubmission_file/tiny.ipynb": RIGHT,
    }
    sheet = (
        'Identifier,"Full name",Status,Grade,"Maximum Grade","Grade can be changed",'
        '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
        '"Participant 11","Zoë Quill","Submitted for grading - 5 mins late",{},"5,00",Yes,'
        '"Monday, 2 March 2026, 5:05 PM",-,"Said ""well done""\nin class"\n'
        '"Participant 12","Bo Reed","Submitted for grading",{},"5,00",Yes,'
        '"Monday, 2 March 2026, 4:05 PM",-,\n'
        '"Participant 13","Bo Reed","Submitted for grading",,"5,00",Yes,-,-,\n'
        '"Participant 14","Di Elm","No submission",,"5,00",Yes,-,-,\n'
    )
    printed = round_trip(files, sheet, "utf-8-sig", ['"4,50"', '"2,00"'])
    assert "No submission (1):\n  Di Elm" in printed
    assert "Left Early_99: No one student" in printed
    feedback = zipfile.ZipFile(group.out / "moodle-feedback.zip")
    assert [name.split("_")[1] for name in feedback.namelist()] == ["12", "13", "11"]
    assert b"Bo Reed_12" in feedback.read("Bo Reed_12_assignsubmission_file_/feedback.html")


def test_moodles_feedback_zip_is_not_written_on_a_guess(group, graded, tmp_path, capsys):
    group.path = tmp_path / "download.zip"
    with group.path.open("wb") as file:
        write_zip(file, [("Team Red_58_assignsubmission_file/tiny.ipynb", RIGHT)])
    assert group.run("--individual") == 0
    assert (group.out / "moodle-feedback.zip").exists()
    assert group.run() == 0
    assert not (group.out / "moodle-feedback.zip").exists()
    assert "Run this again with --sheet" in capsys.readouterr().out


def test_canvas(round_trip, group):
    files = {
        "quillada_1042_88057_tiny-1.ipynb": RIGHT,
        "quillada_1042_88058_notes.txt": b"",
        "reedbo_LATE_1043_88002_tiny.ipynb": RIGHT,
        "ashcy_1044_text.html": b"<p>Sorry</p>",
    }
    sheet = (
        "Student;ID;SIS User ID;SIS Login ID;Section;Quiz (5500);Tiny (5501);Current Score\r\n"
        ";;;;;;Manual Posting;\r\n"
        "    Points Possible;;;;;1,00;5,00;(read only)\r\n"
        "Quill, Ada;1042;S1;aquill;Lab A;0,50;{};87,50\r\n"
        "Reed, Bo;1043;S2;breed;Lab A;;;\r\n"
        "Ash, Cy;1044;S3;cash;Lab A;;;\r\n"
        "Student, Test;9;;x;Lab A;;;\r\n"
    )
    printed = round_trip(files, sheet, "utf-8", ["5,00"])
    assert "reedbo_1043: The LMS marks this late, but does not say by how much" in printed
    assert [row[1] for row in group.table()[1:]] == ["unreadable", "graded", "needs_review"]


def attempt(username, day, work=None):
    stem = f"Lab_1_{username}_attempt_2026-03-0{day}-16-05-09"
    receipt = (
        f"Name: A Student ({username})\nAssignment: Lab_1\n"
        f"Date Submitted: Monday, {day} March 2026 16:05:09 o'clock GMT\n\nFiles:\n"
    )
    return {f"{stem}.txt": receipt.encode()} | ({f"{stem}_tiny.ipynb": work} if work else {})


@pytest.mark.parametrize(("counts", "mark"), [("last", "1.5"), ("best", "5")])
def test_blackboard(round_trip, counts, mark):
    files = attempt("a_quill", 2, RIGHT) | attempt("a_quill", 3, PARTLY)
    files |= attempt("resent", 2, RIGHT) | attempt("resent", 4, RIGHT) | attempt("resent", 5)
    files |= attempt("receipt", 2)
    sheet = (
        '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 5 Score] |1"\t'
        '"Lab_1 [Total Pts: 5 Score] |770123"\r\n'
        '"Quill"\t"Zoë"\t"a_quill"\t""\t"{}"\r\n'
        '"Reed"\t"Bo"\t"resent"\t""\t"{}"\r\n'
        '"Ash"\t"Cy"\t"receipt"\t""\t"Needs Grading"\r\n'
    )
    printed = round_trip(files, sheet, "utf-16", [mark, "5"], f'{POLICY}\ncounts = "{counts}"')
    assert "receipt: No notebook was handed in." in printed


def test_an_attempt_past_the_limit_is_left_to_staff(round_trip):
    files = attempt("twice", 1, PARTLY) | attempt("twice", 2, RIGHT) | attempt("once", 2, RIGHT)
    sheet = (
        '"Last Name"\t"First Name"\t"Username"\t"Lab_1 [Total Pts: 5 Score] |770123"\r\n'
        '"Reed"\t"Bo"\t"twice"\t""\r\n"Ash"\t"Cy"\t"once"\t"{}"\r\n'
    )
    printed = round_trip(files, sheet, "utf-16", ["5"], f"{POLICY}\nattempts = 1")
    assert "This is attempt 2, and the limit is 1." in printed
