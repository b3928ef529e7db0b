"""Both tools grade the same submissions. nbgrader runs only in its own process."""

import csv
import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution

import pytest
from support import ROOT

from grader.cli import main

READ_GRADEBOOK = """
import json
from nbgrader.api import Gradebook, Grade
with Gradebook("sqlite:///gradebook.db") as book:
    print(json.dumps([
        [grade.student.id, grade.notebook.name, grade.name, grade.auto_score, grade.max_score]
        for grade in book.db.query(Grade)
    ]))
"""


def nbgrader_marks(course, name, scratch):
    shutil.copytree(course, scratch)
    environment = os.environ | {"PATH": f"{os.path.dirname(sys.executable)}:{os.defpath}"}
    for step in ("generate_assignment", "autograde"):
        command = [sys.executable, "-m", "nbgrader", step, name, "--force"]
        done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    rows = subprocess.check_output([sys.executable, "-c", READ_GRADEBOOK], cwd=scratch)
    return {tuple(row[:3]): tuple(row[3:]) for row in json.loads(rows)}


def our_marks(course, name, out):
    arguments = ["batch", course / "submitted", "--course", course, "-a", name, "--out", out]
    assert main(list(map(str, arguments))) == 0
    marks = {}
    for path in (out / "results").glob("*.json"):
        for question in json.loads(path.read_text())["questions"]:
            notebook, _, cell = question["id"].rpartition("/")
            marks[path.stem, notebook or name, cell] = question["score"], question["max_score"]
    return marks


@pytest.fixture
def example(tmp_path):
    guide = distribution("nbgrader").locate_file("nbgrader/docs/source/user_guide")
    for folder in ("source", "submitted"):
        shutil.copytree(guide / folder, tmp_path / "course" / folder)
    return tmp_path / "course"


def test_nbgraders_example_course(example, tmp_path, capsys):
    ours = our_marks(example, "ps1", tmp_path / "out")
    assert len(ours) == 18
    assert ours == nbgrader_marks(example, "ps1", tmp_path / "theirs")
    assert main(["verify", "ps1", "--course", str(example), "--no-mutants"]) == 0
    assert main(["verify", "ps1_autotest", "--course", str(example)]) == 1
    assert "AUTOTEST lines are not expanded" in capsys.readouterr().err


def test_the_lab(tmp_path):
    lab = tmp_path / "lab"
    subprocess.run([sys.executable, ROOT / "benchmarks/make_lab.py", lab, "4"], check=True)
    assert our_marks(lab, "lab", tmp_path / "out") == nbgrader_marks(
        lab, "lab", tmp_path / "theirs"
    )
    with (tmp_path / "out/marks.csv").open(encoding="utf-8-sig") as file:
        totals = {row["submission"]: float(row["score"]) for row in csv.DictReader(file)}
    assert totals == json.loads((lab / "expected.json").read_text())
