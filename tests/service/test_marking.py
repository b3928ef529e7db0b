"""Marking by hand, overrides and queries."""

import io
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from service.harness import hand_in, look, only_on
from service.marking_course import (
    DONT_KNOW,
    EXPLAINS,
    PLOT,
    STAFF_PAGES,
    answers,
    exported,
    mark,
    text_of,
    write_marking_course,
)
from support import DOUBLE, cell

RUBRIC = f"{STAFF_PAGES}/question/rubric?question=Q3"
on_sqlite = only_on("sqlite")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return write_marking_course(tmp_path_factory.mktemp("marking"))


@pytest.fixture
def id(site, ada):
    """Ada's attempt, which has all 5 of the tests' marks."""
    handed_in = hand_in(ada, answers())
    site.grade()
    return handed_in


def release(teacher, released=True):
    teacher.put("/api/assignments/tiny/release", json={"released": released}).raise_for_status()


def row(teacher, who="ada"):
    found = exported(teacher)[who]
    return found["status"], found["score"], found["Q3"]


def edit_rubric(client, *rows, revision=0, **ticks):
    number, text, marks = zip(*rows, strict=True)
    form = {"number": number, "text": text, "marks": marks, "revision": revision}
    return client.post(RUBRIC, data=form | ticks)


@on_sqlite
def test_an_answer_has_no_mark_until_something_is_chosen(teacher, id):
    mark(teacher, id, comment="Only a comment")
    assert row(teacher) == ("to_mark", "5", "")
    assert exported(teacher)["ada"]["still_to_mark"] == "Q3"
    steps = [
        ([], 0, ("graded", "5", "0")),
        ([DONT_KNOW], "", ("graded", "5.6", "0.6")),
        ([PLOT, EXPLAINS], 2, ("graded", "9", "4")),
        ([PLOT], -3, ("graded", "5", "0")),
        ([], "", ("to_mark", "5", "")),
    ]
    for revision, (items, extra, expected) in enumerate(steps, 1):
        assert mark(teacher, id, *items, revision=revision, extra=extra).status_code == 303
        assert row(teacher) == expected


@on_sqlite
def test_a_mark_that_makes_no_sense_is_refused_and_the_comment_is_kept(teacher, id):
    for items, fields, why in [
        ([PLOT, DONT_KNOW], {}, "Choose it alone"),
        ([9], {}, "removed from the rubric"),
        ([], {"extra": 40}, "out of 4"),
        ([], {"extra": -1}, "nothing to take those off"),
        ([], {"new_text": "Neat"}, "what the new item is worth"),
        ([], {"new_text": "Neat", "new_marks": 5}, "worth more than"),
    ]:
        response = mark(teacher, id, *items, comment="Long thoughts", **fields)
        assert response.status_code == 422
        assert why in response.text and "Long thoughts" in response.text
    assert mark(teacher, id, extra="nan").status_code == 422
    assert row(teacher) == ("to_mark", "5", "")


def test_a_change_to_the_rubric_reaches_everyone_and_never_leaves_a_zero(site, teacher, id):
    other = hand_in(site.client("bo"), answers("Because."))
    site.grade()
    mark(teacher, id, PLOT, EXPLAINS)
    mark(teacher, other, new_text="Half explained", new_marks=1.5)
    rows = [(EXPLAINS, "Explains", 2), (PLOT, "Plot", 1), (4, "Half explained", 1.5)]
    assert edit_rubric(teacher, *rows, revision=0).status_code == 409
    assert row(teacher, "bo") == ("graded", "6.5", "1.5")
    edit_rubric(teacher, *rows, (0, "New", 4), (0, "", ""), revision=1, remove=[2])
    assert row(teacher) == ("graded", "8", "3")
    assert row(teacher, "bo") == ("to_mark", "5", "")


@on_sqlite
@pytest.mark.parametrize("extra", [-0.5, 0.5])
def test_an_adjustment_is_no_mark_once_its_items_are_removed(teacher, id, extra):
    mark(teacher, id, EXPLAINS, extra=extra)
    edit_rubric(teacher, (PLOT, "Plot", 1))
    assert row(teacher) == ("to_mark", "5", "")
    page = teacher.get(f"/staff/submissions/{id}/marking?question=Q3").text
    assert re.search(r'name="extra"[^>]* value=""', page)


@on_sqlite
def test_mending_a_slip_in_the_rubric_does_not_remove_a_colleagues_item(site, teacher, id):
    mark(site.client("marker"), id, new_text="Half explained", new_marks=1.5)
    again = edit_rubric(teacher, (PLOT, "Plot", "")).text
    revision = re.search(r'name="revision" value="(\d+)"', again)[1]
    assert edit_rubric(teacher, (PLOT, "Plot", 1), revision=revision).status_code == 409
    assert row(teacher) == ("graded", "6.5", "1.5")


@on_sqlite
def test_pasted_text_keeps_its_spaces_and_joiners(teacher, id):
    text = "2\N{NO-BREAK SPACE}ms, shelf\N{ZERO WIDTH NON-JOINER}ful"
    assert mark(teacher, id, new_text=text, new_marks=1).status_code == 303
    assert look(teacher, id)["remarks"]["Q3"]["rubric"] == [[text, 1]]
    assert mark(teacher, id, revision=1, new_text="a\0b", new_marks=1).status_code == 422


def test_two_markers_neither_meet_nor_overwrite_each_other(site, teacher, id):
    hand_in(site.client("bo"), answers("Because."))
    site.grade()
    both = [teacher, site.client("marker")]
    with ThreadPoolExecutor() as pool:
        start = f"{STAFF_PAGES}/question/next?question=Q3"
        given = {each.headers["location"] for each in pool.map(lambda c: c.post(start), both)}
        assert len(given) == 2 and all("/marking" in each for each in given)
        saves = list(pool.map(lambda client, item: mark(client, id, item), both, [PLOT, EXPLAINS]))
    assert sorted(each.status_code for each in saves) == [303, 409]
    won = [each.status_code for each in saves].index(303)
    assert row(teacher)[2] == ["1", "3"][won]
    assert "marked this answer meanwhile" in saves[1 - won].text
    assert mark(teacher, id, then="next").status_code == 303
    assert row(teacher)[2] == ["1", "3"][won]
    mark(teacher, id, DONT_KNOW, replacing=1)
    assert row(teacher)[2] == "0.6"


@on_sqlite
def test_a_marker_sees_cells_that_were_added_beside_the_answer(site, ada, teacher):
    document = json.loads(answers())
    document["cells"] += [cell(""), cell("print('After' + 'thought')")]
    id = hand_in(ada, json.dumps(document).encode())
    site.grade()
    page = teacher.get(f"/staff/submissions/{id}/marking?question=Q3").text
    answer = page.rpartition("The cells before it")[2].partition("</details>")[2]
    assert "Afterthought" in answer and "Twice twice." in answer and "quadruple" not in answer


@on_sqlite
def test_marking_is_anonymous_until_a_marker_asks(teacher, id):
    pages = [f"{STAFF_PAGES}/{page}?question=Q3" for page in ("question", "gallery")]
    pages.append(f"/staff/submissions/{id}/marking?question=Q3")
    assert not any("Student A" in teacher.get(each).raise_for_status().text for each in pages)
    teacher.post(f"{STAFF_PAGES}/question/names?question=Q3", data={"shown": "true"})
    assert all("Student A" in teacher.get(each).text for each in pages)


@on_sqlite
def test_marks_stay_with_the_bytes_that_were_marked(site, ada, teacher, id):
    mark(teacher, id, EXPLAINS)
    hand_in(ada, answers(), "renamed.ipynb")
    hand_in(site.client("bo"), answers())
    site.grade()
    assert row(teacher) == row(teacher, "bo") == ("graded", "8", "3")
    second = hand_in(ada, answers("Second thoughts."))
    site.grade()
    assert row(teacher) == ("to_mark", "5", "")
    assert "An earlier attempt was marked by hand" in teacher.get(STAFF_PAGES).text
    teacher.post(f"/staff/submissions/{second}/set-aside", data={"reason": "Sent by mistake"})
    assert row(teacher) == ("graded", "8", "3")
    teacher.post(f"/staff/submissions/{second}/waivers", data={"code": "_refusal", "reason": "No"})
    assert row(teacher) == ("to_mark", "5", "")


@on_sqlite
def test_the_best_attempt_is_not_settled_while_another_could_beat_it(site, ada, teacher, id):
    teacher.put("/api/assignments/tiny/policy", json={"counts": "best"})
    mark(teacher, id, EXPLAINS)
    better = hand_in(ada, answers("Second thoughts."))
    hand_in(ada, answers("Too little.", quadruple=""))
    site.grade()
    assert row(teacher) == ("needs_review", "8", "3")
    assert "could be the best once it is marked" in teacher.get(STAFF_PAGES).text
    assert better in teacher.post(f"{STAFF_PAGES}/question/next?question=Q3").headers["location"]
    mark(teacher, better, PLOT, EXPLAINS)
    assert row(teacher) == ("graded", "9", "4")


@on_sqlite
def test_an_override_shows_in_the_gallery_and_is_not_left_behind_unseen(site, ada, teacher, id):
    override = {"question": "Q1", "mark": 0.5, "reason": "Copied"}
    teacher.post(f"/staff/submissions/{id}/override", data=override)
    assert "0.5 / 2" in teacher.get(f"{STAFF_PAGES}/gallery?question=Q1").text
    hand_in(ada, answers(note="again"))
    site.grade()
    assert "Another attempt has an override" in teacher.get(STAFF_PAGES).text


@on_sqlite
@pytest.mark.parametrize("hold", [False, True])
def test_nothing_of_the_staffs_reaches_a_student_before_release(site, ada, teacher, id, hold):
    teacher.put("/api/assignments/tiny/policy", json={"hold_marks": hold})
    release(teacher)
    ada.post(f"/submissions/{id}/queries", data={"question": "Q3", "text": "Why?"})
    release(teacher, False)
    mark(teacher, id, EXPLAINS, comment="SECRET comment")
    override = {"question": "Q1", "mark": 1.38, "reason": "SECRET reason"}
    teacher.post(f"/staff/submissions/{id}/override", data=override)
    teacher.post(f"/staff/submissions/{id}/answers", data={"question": "Q3", "text": "SECRET"})
    final = {"mark": 8.62, "reason": "SECRET total"}
    teacher.post(f"{STAFF_PAGES}/students/{site.user('ada').id}/mark", data=final)
    paths = ["/", "/assignments/tiny", f"/submissions/{id}", "/api/assignments/tiny/submissions"]
    secrets = ["SECRET comment", "SECRET reason", "SECRET total", "doubling twice", "1.38", "8.62"]

    def seen():
        return " ".join(ada.get(path).raise_for_status().text for path in paths)

    assert not [each for each in [*secrets, "SECRET"] if each in seen()]
    assert look(ada, id)["mark"] == (None if hold else 5)
    assert ada.post(f"/submissions/{id}/queries", data={"text": "Well?"}).status_code == 403
    assert teacher.get(f"{STAFF_PAGES}/feedback.zip").status_code == 403
    sheet = {"sheet": ("g.csv", b"Identifier,Grade\nParticipant 1,")}
    assert teacher.post(f"{STAFF_PAGES}/sheet", files=sheet).status_code == 403
    release(teacher)
    assert all(each in seen() for each in secrets)
    assert "plot is right" not in seen() and "don't know" not in text_of(ada.get(paths[2]))


@on_sqlite
def test_what_goes_to_a_student_has_no_staff_detail(site, ada, teacher):
    id = hand_in(ada, answers(double=f"{DOUBLE} + int(str(x)[:0] + 'HIDDEN'.lower())"))
    site.grade()
    release(teacher)
    assert "Staff detail" in teacher.get(f"/submissions/{id}").text
    feedback = zipfile.ZipFile(io.BytesIO(teacher.get(f"{STAFF_PAGES}/feedback.zip").content))
    assert feedback.namelist() == ["ada@example.edu.html"]
    for page in (
        ada.get(f"/submissions/{id}").text,
        feedback.read("ada@example.edu.html").decode(),
    ):
        assert "ValueError" in page
        assert not any(each in page for each in ("Staff detail", "invalid literal", "Override"))


def test_any_mark_can_be_overridden_and_the_override_withdrawn(site, teacher, id):
    def override(question, mark, **more):
        form = {"question": question, "mark": mark, "reason": "=fair"} | more
        return teacher.post(f"/staff/submissions/{id}/override", data=form).status_code

    assert [override("Q1", 3), override("Q1", 1, reason=" "), override("Q9", 1)] == [422, 422, 404]
    assert [override("Q1", 0.5), override("Q3", 2)] == [303, 303]
    assert row(teacher) == ("graded", "5.5", "2")
    override("Q3", "")
    assert row(teacher) == ("to_mark", "3.5", "")
    final = f"{STAFF_PAGES}/students/{site.user('bo').id}/mark"
    teacher.post(final, data={"mark": 0, "reason": "Nothing came"})
    assert row(teacher, "bo") == ("graded", "0", "")
    teacher.post(final, data={"reason": "It was lost in the post"})
    assert row(teacher, "bo") == ("missing", "", "")
    history = text_of(teacher.get(f"{STAFF_PAGES}/history?action=override"))
    assert "Override Student A by Teacher T" in history
    assert "Question: Q1 · Before: 2 · After: 0.5 · Reason: =fair" in history


@on_sqlite
def test_a_doubtful_result_is_final_once_it_is_accepted(site, ada, teacher):
    files = [("file", ("a.ipynb", answers())), ("file", ("b.ipynb", answers(note="b")))]
    id = ada.post("/api/assignments/tiny/submissions", files=files).json()["id"]
    site.grade()
    mark(teacher, id, PLOT)
    assert row(teacher) == ("needs_review", "6", "1")
    teacher.post(f"/staff/submissions/{id}/accept")
    assert row(teacher) == ("graded", "6", "1")


def test_a_query_waits_for_its_answer_and_has_limits(site, ada, teacher, id):
    release(teacher)
    marker = site.client("marker")

    def ask(text, question="Q1"):
        form = {"question": question, "text": text}
        return ada.post(f"/submissions/{id}/queries", data=form).status_code

    def answer(**form):
        form |= {"question": "Q1", "text": "It stands."}
        return marker.post(f"/staff/submissions/{id}/answers", data=form).status_code

    assert [ask("<b>Why?</b>"), ask("<b>Why?</b>"), ask(" "), ask("?", "Q9")] == [
        303,
        303,
        422,
        404,
    ]
    for path in (STAFF_PAGES, f"{STAFF_PAGES}/queries", f"/submissions/{id}"):
        assert marker.get(path).text.count("&lt;b&gt;Why?") == 1
    assert [answer(mark=1), answer()] == [403, 303]
    assert "Waiting for an answer: 0" in marker.get(f"{STAFF_PAGES}/queries").text
    assert "Marker M" not in ada.get(f"/submissions/{id}").text
    assert [ask(f"But {n}") for n in range(5)] == [303, 303, 303, 303, 429]
    teacher.post(f"{STAFF_PAGES}/queries", data={"closed": "true"})
    assert ask("And this?", "Q2") == 403
