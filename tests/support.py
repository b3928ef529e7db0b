"""Small notebooks and courses for the tests."""

import json
import os
import shutil
import textwrap
from pathlib import Path

import pytest

from grader.model import Submission

ROOT = Path(__file__).resolve().parents[1]
DOUBLE = "def double(x):\n    return 2 * x"
QUADRUPLE = "def quadruple(x):\n    return double(double(x))"
TINY_SOLVED = [DOUBLE, QUADRUPLE]
TINY_TESTS = '''
from grader.testing import *

@marks("Q1", 2, functions=["double"])
def test_double(student, reference, rng):
    """double gives twice its argument."""
    x = int(rng.integers(10**8, 10**9))
    assert_close(student.double(x), reference.double(x), "That is not twice the argument.", rtol=0)

@marks("Q2", 3, functions=["quadruple"], builds_on=["Q1"])
def test_quadruple(student, rng):
    """quadruple gives four times its argument."""
    x = int(rng.integers(10**8, 10**9))
    assert_close(student.quadruple(x), 4 * x, "That is not four times the argument.", rtol=0)
'''
TINY_CHECKS = '''
from grader.testing import *

@marks("Q1", 0, part="-public")
def test_double_of_one(student):
    """double(1) is 2."""
    assert_close(student.double(1), 2)
'''
TINY_QUESTIONS = """
[[questions]]
id = "Q1"
marks = 2
cells = ["q1"]

[[questions]]
id = "Q2"
marks = 3
cells = ["q2"]
"""


def need(tool):
    path = shutil.which(tool)
    if not path and not os.environ.get("CI"):
        pytest.skip(f"{tool} is not installed")
    assert path, f"CI must install {tool}"
    return path


def cell(source, id=None, kind="code", tags=()):
    made = {"cell_type": kind, "metadata": {"tags": list(tags)}, "source": source}
    made |= {"outputs": [], "execution_count": None} if kind == "code" else {}
    return made | ({"id": id} if id else {})


def notebook(*cells):
    """Each argument is a code cell's source, or a whole cell."""
    cells = [cell(each) if isinstance(each, str) else each for each in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}).encode()


def submission(*cells, name="tiny.ipynb"):
    cells = [textwrap.dedent(each).strip("\n") if isinstance(each, str) else each for each in cells]
    return Submission(name="student", files={name: notebook(*cells)})


def ca1(**changes):
    """The solved ca1, with new source for some cells. `q7_knn` is the cell `q7-knn`."""
    solved = json.loads((ROOT / "examples/ca1.ipynb").read_bytes())
    by_id = {each["id"]: each for each in solved["cells"]}
    for name, source in changes.items():
        by_id[name.replace("_", "-")]["source"] = source
    return json.dumps(solved).encode()


def write_course(
    folder, tests=TINY_TESTS, settings="", questions=TINY_QUESTIONS, setup="import math"
):
    """A course with the assignment "tiny": Q1 double, 2 marks, and Q2 quadruple, 3 marks."""
    stub = "def {}(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    template = notebook(
        cell(setup, "setup"),
        cell("## Question 1 [2 marks]", "q1-text", "markdown"),
        cell(stub.format("double"), "q1"),
        cell("## Question 2 [3 marks]", "q2-text", "markdown"),
        cell(stub.format("quadruple"), "q2"),
    )
    files = {
        "templates/tiny/tiny.ipynb": template.decode(),
        "templates/tiny/checks/test_public.py": TINY_CHECKS,
        "reference/tiny/solution.py": f"# %% q1\n{DOUBLE}\n# %% q2\n{QUADRUPLE}\n",
        "hidden_tests/tiny/test_tiny.py": textwrap.dedent(tests),
        "hidden_tests/tiny/assignment.toml": f'secret = "tiny"\n{settings}\n{questions}',
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def scores(result):
    return {question.id: question.score for question in result.questions}


def verdicts(result):
    return {test.id: test for question in result.questions for test in question.tests}


def codes(result):
    return [finding.code for finding in result.findings]
