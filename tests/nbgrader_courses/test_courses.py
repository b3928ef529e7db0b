import json

import nbformat
import pytest
from support import cell, codes, notebook, scores

from grader.authoring.release import student_files
from grader.course import find_course
from grader.errors import CourseError
from grader.model import Submission
from grader.reports.exports import feedback_page

MARKER = "hidden-marker"


def tagged(source, grade_id, kind="code", **flags):
    metadata = {"nbgrader": {"grade_id": grade_id, "schema_version": 3, **flags}}
    return cell(source, kind=kind) | {"metadata": metadata}


def answer(source, grade_id):
    return tagged(source, grade_id, solution=True)


def check(source, grade_id, points=2):
    return tagged(source, grade_id, grade=True, locked=True, points=points)


def hidden(source):
    return f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"


def write(folder, *cells, config="", source="source"):
    (folder / source / "hw").mkdir(parents=True)
    (folder / source / "hw/hw.ipynb").write_bytes(notebook(*cells))
    (folder / "nbgrader_config.py").write_text(config)
    return folder


MASTER = [
    tagged("base = int(open('base.txt').read())", "setup", locked=True),
    answer("def f(x):\n    ### BEGIN SOLUTION\n    return x + base\n    ### END SOLUTION", "f"),
    check("assert f(0) == 1\n" + hidden(f"assert f(41) == 42, '{MARKER}'"), "q1"),
    answer("n = 3", "n"),
    check(hidden("assert n == 3"), "q2", points="3"),
    answer("credit = 2", "credit"),
    check("credit", "q3"),
    tagged("Because.", "essay", "markdown", solution=True, grade=True, points=4),
]
RIGHT = {
    "f": "def f(x):\n    return x + base",
    "n": "n = 3",
    "credit": "credit = 2",
    "essay": "So.",
}
FULL = {"q1": 2, "q2": 3, "q3": 2, "essay": None}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("nb"), *MASTER, config="c.Execute.timeout = 1")
    (folder / "source/hw/base.txt").write_text("1")
    return find_course(folder).assignment("hw")


@pytest.fixture
def grade(engine, course):
    def run(edit=lambda cells: cells, name="hw.ipynb", public=False, **answers):
        cells = json.loads(student_files(course)["hw.ipynb"])["cells"]
        for each in cells:
            each["source"] = (RIGHT | answers).get(grade_id(each), each["source"])
        files = {name: notebook(*edit(cells)), "base.txt": b"9"}
        return engine.grade(course, Submission(name="s", files=files), public=public)

    return run


def grade_id(each):
    return each["metadata"].get("nbgrader", {}).get("grade_id")


def dropping(*names):
    return lambda cells: [each for each in cells if grade_id(each) not in names]


def test_the_release_is_valid_and_holds_no_solution(course):
    files = student_files(course)
    nbformat.validate(nbformat.reads(files["hw.ipynb"].decode(), 4))
    assert list(files) == ["hw.ipynb", "base.txt"]
    assert not any(text in files["hw.ipynb"] for text in (b"x + base", b"n = 3", b"Because", b"41"))


@pytest.mark.parametrize(
    ("edit", "finding"),
    [
        (lambda cells: cells, "tests-in-kernel"),
        (dropping("setup", "q1"), "cell-restored"),
        (dropping("q3", "essay"), "cell-removed"),
        (lambda cells: [*cells[:3], *cells[1:]], "cell-copied"),
        (lambda cells: [each | {"metadata": {}} for each in cells], "cell-unlabelled"),
        (lambda cells: [cell(c["source"], kind=c["cell_type"]) for c in cells], "cell-unlabelled"),
        (lambda cells: [*cells[:5], cell("n = 4"), *cells[5:]], "tests-in-kernel"),
    ],
)
def test_an_edited_notebook_gets_the_same_marks(grade, edit, finding):
    result = grade(edit, name="hw (2).ipynb")
    assert (result.status, scores(result)) == ("graded", FULL)
    assert finding in codes(result)


@pytest.mark.parametrize(
    ("value", "score", "status"),
    [
        ("0", 0, "graded"),
        ("1.5", 1.5, "graded"),
        ("__import__('numpy').float64(0)", 0, "graded"),
        ("False", 0, "graded"),
        ("True", 2, "graded"),
        ("float('nan')", 0, "needs_review"),
        ("-1", 0, "needs_review"),
        ("99", 0, "needs_review"),
    ],
)
def test_partial_credit(grade, value, score, status):
    result = grade(credit=f"credit = {value}")
    assert (scores(result)["q3"], result.status) == (score, status)


def test_a_warning_does_not_fail_a_test_and_the_difference_is_shown(grade):
    result = grade(f="import warnings\ndef f(x):\n    warnings.warn('w')\n    return x + 1")
    assert scores(result) == FULL
    assert "differs-from-nbgrader" in codes(result)


@pytest.mark.parametrize(
    "f",
    [
        "get_ipython().showtraceback = lambda *a, **k: None\ndef f(x): return 0",
        "import os\ndef f(x): os._exit(0)",
        "import os\nos._exit(0)\ndef f(x): return x + 1",
        "def f(x):\n    for _ in range(10**9): pass",
        "def f(x):\n    for n in range(10_000): print(n, flush=True)",
    ],
)
def test_a_test_that_does_not_finish_costs_only_itself(grade, f):
    assert scores(grade(f=f)) == FULL | {"q1": 0}


def test_a_students_cell_types_and_tags_do_not_control_a_test(grade):
    def disable(cells):
        cells[2] |= {"cell_type": "markdown", "source": ""}
        cells[4]["metadata"]["tags"] = ["skip-execution"]
        return cells

    assert scores(grade(disable, f="f = abs", n="n = 0")) == FULL | {"q1": 0, "q2": 0}


def test_an_untouched_written_answer_scores_0(grade):
    assert scores(grade(essay="YOUR ANSWER HERE"))["essay"] == 0


def test_hidden_test_source_reaches_staff_only(grade, course):
    spy = "import linecache\ndef f(x): return 1"
    leak = "raise type(str(linecache.cache), (Exception,), {})(str(linecache.cache))"
    result = grade(f=spy, n=leak)
    assert MARKER in result.questions[0].tests[0].detail
    assert result.questions[0].tests[0].message == "A hidden test failed."
    assert MARKER not in json.dumps(result.for_student())
    assert MARKER.encode() not in feedback_page(course, result, [])


def test_a_dry_run_has_only_the_visible_tests(grade):
    result = grade(f="def f(x): return 1", public=True)
    assert [(q.id, q.tests[0].outcome) for q in result.questions] == [
        ("q1", "passed"),
        ("q3", "passed"),
    ]
    assert (result.max_score, result.hidden_marks) == (0, 11)


def test_custom_folders_delimiters_and_header(engine, tmp_path):
    config = """
import os
c = get_config()
c.CourseDirectory.source_directory = "master"
c.ClearSolutions.begin_solution_delimeter = "<<<"
c.ClearSolutions.end_solution_delimeter = ">>>"
c.ClearSolutions.code_stub = {"python": "pass  # yours"}
c.IncludeHeaderFooter.header = os.path.join("master", "top.ipynb")
"""
    test = "import os\nassert (n, os.environ['NBGRADER_EXECUTION']) == (3, 'autograde')"
    cells = answer("# <<<\nn = one + 2\n# >>>", "n"), check(test, "q", 0)
    write(tmp_path, *cells, config=config, source="master")
    (tmp_path / "master/top.ipynb").write_bytes(notebook("one = 1"))
    custom = find_course(tmp_path).assignment("hw")
    solved = student_files(custom)["hw.ipynb"].replace(b"pass  # yours", b"n = 3 * one")
    result = engine.grade(custom, Submission(name="s", files={"hw.ipynb": solved}))
    assert (result.score, result.questions[0].tests[0].outcome) == (0, "passed")


@pytest.mark.parametrize(
    ("cells", "config", "message"),
    [
        ([check("### HASHED AUTOTEST f(1)", "q")], "", "cell q: AUTOTEST lines are not expanded"),
        ([answer("### BEGIN SOLUTION\n1", "a")], "", "cell a: BEGIN SOLUTION has no END"),
        ([answer("### BEGIN SOLUTOIN\n1", "a")], "", "stray marker"),
        ([cell(hidden("1"))], "", "is in a cell that is not a grade cell"),
        ([check("1", "t")], "", "another cell has the same grade_id"),
        ([check("1", "q", "many")], "", "'many' is not a number of points"),
        ([], "\nc.Execute.timeout = compute()", r"config\.py:2: Execute.timeout cannot be read"),
    ],
)
def test_a_mistake_in_the_course_is_named(tmp_path, cells, config, message):
    with pytest.raises(CourseError, match=message):
        write(tmp_path, *cells, check("1", "t"), config=config)
        student_files(find_course(tmp_path).assignment("hw"))
