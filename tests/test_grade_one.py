import json
import os
import subprocess
import sys

import pytest
from support import DOUBLE, QUADRUPLE, ROOT, ca1, notebook, scores, verdicts

from grader.course import find_course
from grader.model import Submission

PARTLY_WRONG = {
    "q5": "def regression_error(targets, preds):\n    return np.mean(np.abs(targets - preds))",
    "q6": "def make_bootstrap(data_matrix, targets)\n    return None",
    "q21": "def confusion_table(targets, preds):\n    return np.ones((2, 2))",
}


def grade_one(*arguments, **environment):
    command = [sys.executable, "-m", "grader.cli", "grade-one", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_the_solved_example_gets_full_marks():
    done = grade_one(ROOT / "examples/ca1.ipynb", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], result["score"]) == (0, "graded", 101)
    assert sum(len(question["tests"]) for question in result["questions"]) == 33
    assert result["findings"] == []


def test_the_blank_gets_nothing_and_mistakes_cost_only_their_questions(engine):
    paper = find_course(ROOT).assignment("ca1")
    blank = {"ca1.ipynb": (ROOT / "templates/ca1/ca1.ipynb").read_bytes()}
    result = engine.grade(paper, Submission(name="blank", files=blank))
    assert (result.status, result.score, result.max_score) == ("graded", 0, 101)
    result = engine.grade(paper, Submission(name="s", files={"ca1.ipynb": ca1(**PARTLY_WRONG)}))
    lost = {q.id for q in result.questions if q.score != q.max_score}
    assert (lost, result.score) == ({"Q5", "Q6", "Q21"}, 101 - 2 - 7 - 5)
    assert verdicts(result)["Q17"].follow_through == ["make_bootstrap"]
    assert scores(result)["Q20"] == 6


def test_the_table_is_plain_in_a_pipe_and_coloured_on_a_terminal(tiny, tmp_path):
    path, course = tmp_path / "tiny.ipynb", tiny.tests_dir.parents[1]
    path.write_bytes(notebook(DOUBLE, "raise ValueError('\\x1b[2J [bold]x')"))
    printed = grade_one(path, "--course", course).stdout
    assert "quadruple is not defined" in printed
    assert "[bold]x" in printed
    assert "\x1b" not in printed
    assert printed.endswith("Total: 2/5 (40%)\n")
    assert "\x1b[32m" in grade_one(path, "--course", course, FORCE_COLOR="1").stdout


def test_no_sandbox_gives_the_same_marks(tiny, tmp_path):
    (tmp_path / "tiny.ipynb").write_bytes(notebook(DOUBLE, QUADRUPLE))
    done = grade_one(tmp_path, "--course", tiny.tests_dir.parents[1], "--no-sandbox", "--json")
    assert json.loads(done.stdout)["score"] == 5


@pytest.mark.parametrize("name", ["ca1.ipynb", "essay.pdf"])
def test_a_file_that_is_not_a_notebook_gets_no_mark(tmp_path, name):
    (tmp_path / name).write_bytes(b"%PDF-1.4")
    done = grade_one(tmp_path / name, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (1, "")
    assert (result["status"], result["score"]) == ("unreadable", None)
    assert "is a PDF" in result["findings"][0]["message"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.ipynb"], "There is no file absent.ipynb"),
        ([ROOT / "examples/ca1.ipynb", "-a", "ca9"], "no assignment named 'ca9'"),
        ([ROOT / "examples/ca1.ipynb", "--course", ROOT / "docs"], "is not a course"),
    ],
)
def test_a_wrong_call_exits_with_2(arguments, message):
    done = grade_one(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
