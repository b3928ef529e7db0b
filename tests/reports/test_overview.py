import csv
import io

import pytest

from grader.marking import unreadable
from grader.model import Finding
from grader.reports.exports import file_stems, marks_csv, safe_csv
from grader.reports.overview import overview
from grader.reports.pages import standalone
from grader.reports.summary import Concern, Summary, summarise

FAULT = Finding(code="grader-fault", message="Ours.")
BLANK = ("not_answered", "Not answered.")


@pytest.fixture
def rows(tiny, make_result):
    results = [
        make_result("Zoë"),
        make_result("bo", Q1=("failed", "f gave 3 values in cell 2, line 1: x")),
        make_result(
            "<i>cy</i>", Q1=("failed", "f (cell 9) gave 14 values."), Q2=("error", "TypeError")
        ),
        make_result("di", Q1=BLANK, Q2=BLANK),
        unreadable(tiny, "ed", "It is a Word file."),
        make_result("flo").model_copy(update={"score": None, "findings": [FAULT]}),
    ]
    return [summarise(result) for result in results]


def test_what_needs_a_person_comes_most_pressing_first(tiny, rows):
    attention = overview(tiny, rows, missing=["gus"]).attention
    assert [(kind, [item.name for item in items]) for kind, items in attention.items()] == [
        (Concern.FAULT, ["flo"]),
        (Concern.UNREADABLE, ["ed"]),
        (Concern.ZERO, ["<i>cy</i>", "di"]),
        (Concern.MISSING, ["gus"]),
    ]


def test_statistics_leave_out_work_that_has_no_mark(tiny, rows):
    view = overview(tiny, rows)
    assert (view.mean, view.median) == (2, 1.5)
    assert [each.students for each in view.histogram] == [2, 0, 0, 1, 0, 1]
    assert [(rate.test, rate.passed, rate.taken) for rate in view.pass_rates] == [
        ("Q1", 2, 5),
        ("Q2", 3, 5),
    ]


def test_one_mistake_is_one_cause_whatever_its_numbers(tiny, rows):
    assert [row.name for row in overview(tiny, rows).causes[0].students] == ["bo", "<i>cy</i>"]


def test_a_test_that_everyone_fails_is_questioned(tiny, make_result):
    rows = [summarise(make_result(str(n), Q2=("failed", "No."))) for n in range(5)]
    assert [item.name for item in overview(tiny, rows).attention[Concern.NOTE]] == ["Test Q2"]


def test_a_summary_survives_being_stored(rows):
    assert [Summary.model_validate_json(row.model_dump_json()) for row in rows] == rows


def test_the_table_sorts_and_searches(tiny, rows, page):
    page.set_content(standalone("index.html", view=overview(tiny, rows)).decode())
    names = page.locator(".marks tbody tr:visible th")
    page.click("button:has-text('Total')")
    assert names.all_inner_texts() == ["<i>cy</i>", "di", "bo", "Zoë", "ed", "flo"]
    page.keyboard.press("Enter")
    assert names.all_inner_texts() == ["Zoë", "bo", "<i>cy</i>", "di", "ed", "flo"]
    page.get_by_label("Search students").fill("zoe")
    assert names.all_inner_texts() == ["Zoë"]


def test_marks_from_older_tests_are_flagged(tiny, rows):
    rows[0] = rows[0].model_copy(update={"version": "older"})
    lines = marks_csv(tiny, rows).decode().splitlines()
    assert lines[:3] == [
        "submission,status,score,max_score,Q1,Q2,stale",
        "Zoë,graded,5,5,2,3,graded with older tests",
        "bo,graded,3,5,0,3,",
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "a;=1", "a\n=1", "＝1"])
@pytest.mark.parametrize("separator", ",;")
def test_no_cell_starts_a_formula(text, separator):
    saved = io.StringIO(safe_csv([["x", text]]).decode(), newline="")
    cells = [cell for row in csv.reader(saved, delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))]


def test_file_names_are_safe_and_distinct():
    names = ["ada", "Ada", "é", "e\u0301", "../x", ".._x", "", "李" * 200, "李" * 201, "a\nb"]
    stems = file_stems(names)
    assert len({stem.casefold() for stem in stems.values()}) == len(names)
    assert all(len(stem.encode()) < 240 and "/" not in stem for stem in stems.values())
    assert not any(stem.startswith(".") for stem in stems.values())
    assert stems["Ada"] == "Ada"


def test_what_is_still_to_be_marked_by_hand_is_plain(tiny, rows):
    rows[0] = rows[0].model_copy(update={"score": 2, "marks": {"Q1": 2, "Q2": None}})
    assert marks_csv(tiny, rows).decode().splitlines()[:2] == [
        "submission,status,score,max_score,Q1,Q2,still_to_mark",
        "Zoë,graded,2,5,2,,Q2",
    ]
    [item] = overview(tiny, rows).attention[Concern.TO_MARK]
    assert (item.name, item.text) == ("Q2", "1 still to mark, out of 3 each.")
