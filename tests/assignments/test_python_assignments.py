"""metrics, ridge and bagging, through grade-one, batch and the form."""

import csv
import json
import re
from contextlib import nullcontext

import pytest
from playwright.sync_api import expect
from service.harness import Server
from support import ROOT, cell, codes, notebook, scores

import grader.marking
from grader.cli import main
from grader.course import find_course
from grader.model import Submission
from grader.submission.notebook import read_script
from grader.submission.prepare import prepare

PDF = {"report.pdf": b"%PDF-1.7\n"}
BY_STAFF = ["Q1a", "Q1b", "Q2a", "Q2b", "Q2c", "Q3e", "Q3f", "Q4b", "Q4f"]


def solution(name, right, wrong):
    """The reference's cells by id, with one mistake made in them."""
    text = (ROOT / f"reference/{name}/solution.py").read_text()
    assert text.count(right) == 1
    return {each.id: each.source for each in read_script(name, text.replace(right, wrong).encode())}


def filled_in(name, answers):
    template = json.loads((ROOT / f"templates/{name}/{name}.ipynb").read_bytes())
    for each in template["cells"]:
        each["source"] = answers.get(each["id"], each["source"])
    return {f"{name}.ipynb": json.dumps(template).encode()}


METRICS = solution("metrics", "np.mean(y == pred)", "np.mean(y != pred)")
# The slowest part is left unanswered.
del METRICS["cv"], METRICS["cv_plot"], METRICS["test_accuracy"]
RIDGE = solution("ridge", "(2 * len(data_matrix))", "len(data_matrix)")
BAGGING = solution("bagging", "self.best_n = n", "self.best_n = n - 1")
# Written without the template, and with the paper's download. It leaves out Q3d and Q4e.
SCRIPT = f"""
import sys
from pathlib import Path
import numpy as np
from sklearn.datasets import fetch_california_housing
{BAGGING["q4c"].replace("n - 1", "n")}
def main(folder, arguments):
    assert (folder / "housing.csv").exists() and not arguments
    X, y = fetch_california_housing(return_X_y=True)
    X, X_test, y, y_test = train_test_split(X, y, train_size=0.7, random_state=4)
    forest = RandomForestRegressor().fit(X, y)
    print(f"{{forest.score(X, y):.3f}} {{forest.score(X_test, y_test):.3f}}")

if __name__ == "__main__":
    main(Path(__file__).parent, sys.argv[1:])
"""
# The files, their total, the full marks, and each question that falls short.
CASES = {
    "metrics": (
        filled_in("metrics", METRICS),
        8,
        12,
        dict.fromkeys(["my_accuracy", "cv", "cv_plot", "test_accuracy"], 0),
    ),
    "ridge": (filled_in("ridge", RIDGE), 46, 50, {"prediction_error": 0}),
    "bagging": (filled_in("bagging", BAGGING) | PDF, 42, 100, dict.fromkeys(BY_STAFF) | {"Q4c": 7}),
    "bagging-script": (
        {"bagging.py": SCRIPT.encode()} | PDF,
        25,
        100,
        dict.fromkeys(BY_STAFF) | dict.fromkeys(["Q3c", "Q3d", "Q4a", "Q4e"], 0),
    ),
}
each_case = pytest.mark.parametrize("case", CASES)


@pytest.fixture(scope="module")
def engine():
    """On one core, since each further core would run a lone submission's cells again."""
    with grader.marking.Engine(jobs=1) as engine:
        yield engine


@pytest.fixture
def run(engine, monkeypatch, tmp_path):
    """Runs a command on the tests' own engine, with a case's files in class/ada."""
    monkeypatch.setattr(grader.marking, "Engine", lambda **_: nullcontext(engine))
    monkeypatch.chdir(tmp_path)

    def run(case, *arguments):
        (tmp_path / "class/ada").mkdir(parents=True)
        for name, data in CASES[case][0].items():
            (tmp_path / "class/ada" / name).write_bytes(data)
        assert main([*arguments, "--course", str(ROOT)]) == 0

    return run


def assert_marks(result, case):
    short = {q["id"]: q["score"] for q in result["questions"] if q["score"] != q["max_score"]}
    assert (result["score"], result["max_score"], short) == CASES[case][1:]
    assert (result["status"], result["findings"]) == ("graded", [])


@each_case
def test_grade_one(run, case, capsys):
    run(case, "grade-one", *(f"class/ada/{name}" for name in CASES[case][0]), "--json")
    assert_marks(json.loads(capsys.readouterr().out), case)


@each_case
def test_batch(run, case, tmp_path):
    run(case, "batch", "class", "--out", "out")
    assert_marks(json.loads((tmp_path / "out/results/ada.json").read_bytes()), case)
    (row,) = csv.DictReader((tmp_path / "out/marks.csv").read_text().splitlines())
    _, total, _, short = CASES[case]
    assert row["score"] == str(total)
    assert {id: int(row[id]) if row[id] else None for id in short} == short


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    data = tmp_path_factory.mktemp("practice") / "data"
    with Server(data, "--course", ROOT, "--workers", 1) as server:
        yield server


@each_case
def test_form(page, server, case):
    files, total, full, _ = CASES[case]
    page.goto(server.url)
    page.get_by_label("Drop your notebook").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    page.get_by_role("button", name="Submit").click()
    expect(page.locator(".total")).to_contain_text(f"{total} / {full}", timeout=300_000)
    id = re.search(r"[\w-]+$", page.url)[0]
    assert_marks(server.client.get(f"/api/submissions/{id}").json()["result"], case)


@pytest.fixture(scope="module")
def bagging():
    return find_course(ROOT).assignment("bagging")


def test_a_report_without_code_can_still_be_marked_by_staff(engine, bagging):
    result = engine.grade(bagging, Submission(name="s", files=PDF))
    assert (result.status, codes(result)) == ("needs_review", ["notebook-missing"])
    assert [id for id, score in scores(result).items() if score is None] == BY_STAFF
    assert {test.outcome for q in result.questions for test in q.tests} == {"not_answered"}
    result = engine.grade(bagging, Submission(name="s", files=PDF | {"bagging.ipynb": b"{"}))
    assert (result.status, result.score) == ("unreadable", None)


def test_a_notebook_that_imports_the_script_is_the_answer(bagging):
    work = notebook(cell("from bagging import OOBaggingClassifier"), BAGGING["q3a"])
    files = {"bagging.py": BAGGING["q4c"].encode(), "a3.ipynb": work, "checks/test_a.py": b"a = 1"}
    prepared = prepare(bagging, Submission(name="s", files=files | PDF))
    assert prepared.originals["bagging.ipynb"][1].source == BAGGING["q3a"]
    assert "bagging.py" in prepared.plans["bagging.ipynb"].files
    assert prepared.findings == []


def test_a_script_that_is_not_run_goes_to_a_person(bagging):
    files = {"bagging.py": BAGGING["q4c"].encode(), "q3.py": BAGGING["q3a"].encode()}
    prepared = prepare(bagging, Submission(name="s", files=files | PDF))
    assert (prepared.doubtful, codes(prepared)) == (True, ["file-not-run"])


def test_not_knowing_earns_15_percent_of_each_part_that_staff_mark(bagging):
    for question in (question for question in bagging.questions if question.manual):
        (unknown,) = [item.marks for item in question.rubric if item.alone]
        assert unknown == pytest.approx(0.15 * question.marks)
        assert sum(item.marks for item in question.rubric if not item.alone) == question.marks
