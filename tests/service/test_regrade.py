import io
import json
import subprocess
import zipfile

import pytest
from service.harness import command, hand_in, look, only_on
from service.marking_course import (
    AS_FLOAT,
    EXPLAINS,
    STAFF_PAGES,
    answers,
    apply_regrade,
    exported,
    mark,
    mend_test,
    text_of,
    write_marking_course,
)
from support import write_course

REGRADE = f"{STAFF_PAGES}/regrade"


@pytest.fixture
def course(tmp_path):
    return write_marking_course(tmp_path / "course")


def edit_settings(course, old, new):
    settings = course / "hidden_tests/tiny/assignment.toml"
    settings.write_text(settings.read_text().replace(old, new))


@only_on("sqlite")
def test_the_staffs_marks_agree_everywhere_after_a_question_changes(site, course, ada, teacher):
    id = hand_in(ada, answers())
    site.grade()
    teacher.put("/api/assignments/tiny/release", json={"released": True})
    override = {"question": "Q3", "mark": 4, "reason": "Fine"}
    teacher.post(f"/staff/submissions/{id}/override", data=override)

    edit_settings(course, "marks = 4", "marks = 3")
    assert exported(teacher)["ada"]["Q3"] == "3"
    assert "Staff set this question to 3" in ada.get(f"/submissions/{id}").text

    edit_settings(course, '"Q3"', '"Essay"')
    assert look(ada, id)["mark"] == 9


@only_on("sqlite")
def test_a_final_mark_is_within_the_present_full_marks_everywhere(site, course, ada, teacher):
    id = hand_in(ada, answers())
    site.grade()
    teacher.put("/api/assignments/tiny/release", json={"released": True})
    final = {"mark": 9, "reason": "Fine"}
    teacher.post(f"{STAFF_PAGES}/students/{site.user('ada').id}/mark", data=final)
    edit_settings(course, "marks = 4", "marks = 3")
    assert [exported(teacher)["ada"][column] for column in ("score", "max_score")] == ["8", "8"]
    for path in ("/", "/assignments/tiny", f"/submissions/{id}"):
        assert "8 / 8" in text_of(ada.get(path))


@only_on("sqlite")
def test_a_total_that_lacks_a_withdrawn_question_is_not_called_graded(site, course, ada, teacher):
    hand_in(ada, answers())
    site.grade()
    write_course(course)
    assert exported(teacher)["ada"]["status"] == "to_mark"
    assert teacher.get("/api/assignments/tiny/marks").json()[0]["to_mark"] == ["Q3"]


@only_on("postgresql")
def test_a_regrade_moves_only_what_was_previewed_and_keeps_the_staffs_marks(
    site, course, ada, teacher, monkeypatch
):
    id = hand_in(ada, answers(quadruple=AS_FLOAT))
    other = hand_in(site.client("bo"), answers("Mine.", AS_FLOAT))
    site.grade()
    mark(teacher, id, EXPLAINS, comment="Good")
    override = {"question": "Q2", "mark": 1, "reason": "Nearly"}
    teacher.post(f"/staff/submissions/{other}/override", data=override)
    teacher.put("/api/assignments/tiny/release", json={"released": True})
    assert "Every mark comes from the present tests" in teacher.get(REGRADE).text

    mend_test(course)
    assert exported(teacher)["ada"]["stale"] == "graded with older tests"
    sheet = {"sheet": ("g.csv", b"Identifier,Email address,Grade\nParticipant 1,ada@example.edu,")}
    assert "older tests, so regrade" in teacher.post(f"{STAFF_PAGES}/sheet", files=sheet).text
    with monkeypatch.context() as broken:
        broken.setattr(site.engine, "grade", lambda *_, **__: 1 / 0)
        teacher.post(REGRADE)
        site.grade()
    assert "failed on the work of Student A, Student B" in text_of(teacher.get(REGRADE))
    assert 'name="token"' not in teacher.get(REGRADE).text

    teacher.post(REGRADE)
    teacher.post(REGRADE)
    assert "0 of 2 graded again" in text_of(teacher.get(REGRADE))
    assert site.grade() == 2
    preview = text_of(teacher.get(REGRADE))
    assert "Student A58+3Q2 now passes" in preview
    assert "Student B330Q2 now passes; An override" in preview
    assert teacher.post(f"{REGRADE}/apply", data={"token": "earlier"}).status_code == 409
    assert look(ada, id)["mark"] == 5

    assert apply_regrade(teacher).status_code == 303
    assert (look(ada, id)["mark"], look(ada, id)["remarks"]["Q3"]["comment"]) == (8, "Good")
    assert exported(teacher)["bo"]["Q2"] == "1"
    assert "stale" not in exported(teacher)["ada"]


@only_on("sqlite")
def test_a_result_can_be_replayed_after_the_tests_have_changed(
    site, course, ada, teacher, tmp_path
):
    id = hand_in(ada, answers(quadruple="def quadruple(x):\n    return 3 * x"))
    site.grade()
    (course / "hidden_tests/tiny/test_tiny.py").write_text("")
    folder = tmp_path / "replay"
    replay = teacher.get(f"/staff/submissions/{id}/replay").raise_for_status()
    zipfile.ZipFile(io.BytesIO(replay.content)).extractall(folder)
    arguments = (folder / "README.txt").read_text().splitlines()[-1].split()[1:]
    printed = subprocess.run(command(*arguments), cwd=folder, capture_output=True, check=True)
    again, recorded = json.loads(printed.stdout), json.loads((folder / "result.json").read_text())
    assert recorded["packages"] and recorded["questions"][1]["tests"][0]["detail"]
    for field in ("score", "questions", "assignment_version", "packages"):
        assert again[field] == recorded[field]
