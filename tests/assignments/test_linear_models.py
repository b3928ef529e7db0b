"""The bundled linear-models: six R notebooks and a PDF in a zip."""

import csv
import io
import json
import shutil
import zipfile
from contextlib import nullcontext
from datetime import datetime

import pytest
from playwright.sync_api import expect
from service.harness import Server, Site
from support import ROOT, cell, need, notebook, verdicts

import grader.marking
from grader.authoring.answers import reference_cells
from grader.authoring.release import student_files
from grader.cli import main
from grader.course import find_course
from grader.marking import Engine
from grader.model import Result, Submission
from grader.service import intake
from grader.submission.prepare import prepare

NAME = "linear-models"
PAPER = find_course(ROOT).assignment(NAME)
AUTOMATIC = {"Q1.I": 5, "Q2.I": 5, "Q3.I": 5, "Q5.II": 5, "Q6.II": 10, "Q7.II": 10}
MANUAL = dict.fromkeys(question.id for question in PAPER.questions if question.manual)
NUMBERS = (1, 2, 3, 5, 6, 7)
PDF = b"%PDF-1.7\n"
REPORT = {"31234567_assessment_1_report.pdf": PDF}
ZIP = "31234567_A_Student_assessment_1_report.zip"
WRONG_KNN = "knn <- function(train.data, train.label, test.data, K = 4) rep(0, nrow(test.data))"


def named(number):
    return f"31234567_assessment_1_q{number}.ipynb"


def solved(number, **changes):
    """The template, filled in from the reference. `q2_knn` is the cell `q2-knn`."""
    name = f"assessment_1_q{number}.ipynb"
    answers = {each.id: each.source for each in reference_cells(PAPER)[name]}
    answers |= {key.replace("_", "-"): source for key, source in changes.items()}
    return notebook(
        *(cell(answers.get(c.id, c.source), c.id, c.kind) for c in PAPER.notebooks[name])
    )


def from_scratch(number):
    script = PAPER.reference_dir / f"right/beginner_loops/assessment_1_q{number}.R"
    return notebook(*script.read_text().split("# %%\n")[1:])


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(f"assessment 1/{name}", content)
    return data.getvalue()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A copy with the paper's due date."""
    root = tmp_path_factory.mktemp("course")
    for folder in ("templates", "reference", "hidden_tests"):
        shutil.copytree(ROOT / folder / NAME, root / folder / NAME)
    settings = root / "hidden_tests" / NAME / "assignment.toml"
    dated = '[policy]\ntimezone = "Australia/Melbourne"\ndue = 2021-09-15T21:59:59'
    settings.write_text(settings.read_text().replace("[policy]", dated))
    return root


@pytest.fixture(scope="module")
def one_core():
    """With more cores, each would run all six notebooks for itself."""
    need("R")
    with Engine(1) as engine:
        yield engine


@pytest.fixture
def run(one_core, course, monkeypatch):
    monkeypatch.setattr(grader.marking, "Engine", lambda **_: nullcontext(one_core))
    return lambda *arguments: main([*map(str, arguments), "--course", str(course)])


def test_grade_one_gives_a_solved_zip_every_automatic_mark(run, tmp_path, capsys):
    (tmp_path / ZIP).write_bytes(zipped({named(n): solved(n) for n in NUMBERS} | REPORT))
    assert run("grade-one", tmp_path / ZIP, "--json") == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["status"], result["score"], result["max_score"]) == ("graded", 40, 150)
    assert {each["id"]: each["score"] for each in result["questions"]} == AUTOMATIC | MANUAL
    assert result["findings"] == []


def test_batch_charges_what_the_paper_says_and_no_more(run, tmp_path):
    misnamed = {f"Untitled{7 - n}.ipynb": from_scratch(n) for n in NUMBERS} | {"report.pdf": PDF}
    # Question 1 is right, the copy of knn in Question 2 is not, and Question 6 is cut short.
    partial = {named(1): solved(1), named(2): solved(2, q2_knn=WRONG_KNN), named(6): solved(6)[:99]}
    for student, files, stamp in [
        ("misnamed", misnamed, "2021-09-15 21:59:59"),
        ("partial", partial | REPORT, "2021-09-15 12:00:00"),
        ("a-second-late", {named(n): solved(n) for n in (6, 7)} | REPORT, "2021-09-15 22:00:00"),
        ("a-week-late", {named(6): solved(6)} | REPORT, "2021-09-21 22:00:00"),
    ]:
        (folder := tmp_path / "submitted" / student / NAME).mkdir(parents=True)
        (folder / ZIP).write_bytes(zipped(files))
        (folder / "timestamp.txt").write_text(f"{stamp} Australia/Melbourne")
    assert run("batch", tmp_path / "submitted", "--out", tmp_path / "out") == 0
    with (tmp_path / "out/marks.csv").open(encoding="utf-8") as file:
        rows = {row["submission"]: row for row in csv.DictReader(file)}
    columns = ("status", "before_penalties", "score")
    assert {student: [row[key] for key in columns] for student, row in rows.items()} == {
        "misnamed": ["graded", "40", "25"],
        "partial": ["needs_review", "10", "10"],
        "a-second-late": ["needs_review", "20", "5"],
        "a-week-late": ["needs_review", "10", "0"],
    }
    assert rows["misnamed"]["penalties"].count("5% of full marks (-7.5)") == 2
    assert {row[question] for row in rows.values() for question in MANUAL} == {""}
    result = Result.model_validate_json((tmp_path / "out/results/partial.json").read_bytes())
    assert verdicts(result)["Q2.I-cv"].follow_through == ["knn"]
    assert f"{named(6)} is cut short" in str(result.findings)
    assert any("image/png" in str(each.outputs) for each in result.cells)


def test_the_form_tells_the_assignment_from_the_zip(page, tmp_path):
    need("R")
    files = {named(5): solved(5), named(6): solved(6), "report.pdf": PDF}
    with Server(tmp_path / "data", "--course", ROOT, "--workers", 1) as server:
        page.goto(server.url)
        upload = {"name": ZIP, "mimeType": "application/zip", "buffer": zipped(files)}
        page.get_by_label("Drop your notebook").set_input_files(upload)
        page.get_by_role("button", name="Submit").click()
        expect(page.locator(".penalties td")).to_have_text(["15", "−7.5"], timeout=180_000)
        seen = server.client.get(f"/api/submissions/{page.url.rpartition('/')[2]}").json()
    earned = dict.fromkeys(AUTOMATIC, 0) | {"Q5.II": 5, "Q6.II": 10}
    assert {each["id"]: each["score"] for each in seen["result"]["questions"]} == earned | MANUAL
    assert seen["mark"] == 7.5


def test_the_service_allows_one_attempt_and_charges_for_lateness(course, one_core, tmp_path):
    site = Site(course, tmp_path / "data", one_core)
    site.enrol()
    ada, paper = site.client("ada"), site.service.assignment(NAME)
    work = intake.gather([(ZIP, zipped({named(n): solved(n) for n in (6, 7)} | REPORT))])
    late = datetime.fromisoformat("2021-09-16T21:59:59+10:00")
    receipt = intake.accept(site.service, paper, site.user("ada"), work, False, late).id
    again = {"file": (ZIP, zipped({named(1): solved(1)}))}
    refusal = ada.post(f"/api/assignments/{NAME}/submissions", files=again)
    assert refusal.status_code == 403 and "no attempts left" in refusal.text
    assert site.grade() == 1
    seen = ada.get(f"/api/submissions/{receipt}").json()
    site.database.close()
    assert [(each["code"], each["marks"]) for each in seen["penalties"]] == [("late", 15)]
    assert seen["mark"] == 5


@pytest.mark.parametrize(
    ("name", "data", "number"),
    [
        (named(2), from_scratch(1), 2),
        ("mine.ipynb", from_scratch(1), 1),
        ("mine.ipynb", from_scratch(2), 2),
        (named(2), from_scratch(3), 3),
        (named(1), solved(2), 2),
        (named(1), from_scratch(2), 1),
        ("Assignment 1 Q5 (final).ipynb", notebook("my.sgd <- function(x) x"), 5),
    ],
    ids=["unfinished", "knn", "cv", "wrong number", "template", "all in one", "own names"],
)
def test_notebooks_that_share_a_function_are_told_apart(name, data, number):
    prepared = prepare(PAPER, Submission(name="student", files={name: data}))
    assert list(prepared.plans) == [f"assessment_1_q{number}.ipynb"]
    assert prepared.functions["knn"] == (number <= 3)
    is_misnamed = "file-name" in [finding.code for finding in prepared.findings]
    assert is_misnamed == (name != named(number))


def test_the_release_has_the_notebooks_and_data_but_no_rubric():
    files = student_files(PAPER)
    kinds = [name.rpartition(".")[2] for name in files]
    assert (kinds.count("ipynb"), kinds.count("csv")) == (6, 10)
    assert json.loads(files["assessment_1_q1.ipynb"])["metadata"]["kernelspec"]["name"] == "ir"
    assert not any(b"8/35" in data for data in files.values())


def test_rewording_a_rubric_leaves_marks_current(course, tmp_path):
    shutil.copytree(course, tmp_path, dirs_exist_ok=True)
    settings = tmp_path / "hidden_tests" / NAME / "assignment.toml"
    settings.write_text(settings.read_text().replace("Applies Bayes' rule", "Uses Bayes' rule"))
    reworded = find_course(tmp_path).assignment(NAME)
    assert reworded.questions != PAPER.questions and reworded.version == PAPER.version
