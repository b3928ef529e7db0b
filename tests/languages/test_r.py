"""R notebooks, through the whole engine."""

import socket
import textwrap

import pytest
from support import TINY_QUESTIONS, cell, codes, need, notebook, scores, submission, verdicts

from grader.authoring.release import student_files
from grader.authoring.verify import Verifier
from grader.course import find_course
from grader.errors import CourseError, SetupError
from grader.model import Outcome

DOUBLE = "twice.of <- function(x, by.how.much = 2) {\n  by.how.much * x\n}"
QUADRUPLE = "quadruple <- function(x) {\n  twice.of(twice.of(x))\n}"
TESTS = '''
from grader.testing import *

@marks("Q1", 2, functions=["twice.of"], forbid=["stats::weighted.mean"])
def test_double(student, reference, rng):
    """twice.of gives twice its argument."""
    x = rng.normal(size=3)
    assert_close(student["twice.of"](x), reference["twice.of"](x, **{"by.how.much": 2}))

@marks("Q2", 3, functions=["quadruple"], builds_on=["Q1"])
def test_quadruple(student, rng):
    """quadruple gives four times its argument."""
    x = rng.normal(size=3)
    assert_close(student.quadruple(x), 4 * x)
'''


def r_course(folder, tests=TESTS, setup="library(stats)\ngiven <- 2", settings=""):
    need("R")
    stub = '{} {{\n  stop("Not implemented")\n}}'.format
    template = notebook(
        cell(setup, "setup"),
        cell(stub("twice.of <- function(x, by.how.much = 2)"), "q1"),
        cell(stub("quadruple <- function(x)"), "q2"),
    )
    limits = "[limits]\ncpu_seconds = 3\nmemory_mb = 500"
    files = {
        "templates/tiny/tiny.ipynb": template.decode(),
        "reference/tiny/solution.R": f"# %% q1\n{DOUBLE}\n# %% q2\n{QUADRUPLE}\n",
        "reference/tiny/wrong/mistakes.R": "# %% x\n# fails: Q1\ntwice.of <- function(x) x + 2",
        "hidden_tests/tiny/test_tiny.py": textwrap.dedent(tests),
        "hidden_tests/tiny/assignment.toml": (
            f'secret = "tiny"\nlanguage = "r"\n{settings}\n{limits}\n{TINY_QUESTIONS}'
        ),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return find_course(folder).assignment("tiny")


@pytest.fixture(scope="module")
def tiny_r(tmp_path_factory):
    return r_course(tmp_path_factory.mktemp("course"))


def test_a_messy_but_right_notebook_earns_full_marks(engine, tiny_r):
    result = engine.grade(
        tiny_r,
        submission(
            "rm(list = ls())\n\n# at home\nsetwd('C:/me')\nlibrary(notInstalled)\nquit()",
            "two <- one + 1",
            "one <- 1\nreadline('Name? ')\nwarning('mind')\nprint('héllo')\nplot(1:3)\nlines(3:1)",
            "oops oops\ntwice.of = function(x, ...) x * two * given / 2",
            QUADRUPLE,
            "quadruple <- quadruple(3)",
        ),
    )
    assert scores(result) == {"Q1": 2, "Q2": 3}
    messages = [finding.message for finding in result.findings]
    assert messages[0] == "Cell 1, line 4, raised Error: cannot change working directory"
    assert any(message.startswith("Cell 4 raised SyntaxError") for message in messages)
    outputs = result.cells[2].outputs
    assert '[1] "héllo"' in str(outputs) and "mind" in str(outputs)
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 1
    assert {"R", "IRkernel"} <= result.packages.keys()


def test_an_error_quotes_the_students_line_and_follow_through_saves_the_rest(engine, tiny_r):
    wrong = "twice.of <- function(x) {\n  y <- 2\n  x[[7]] * y\n}"
    tests = verdicts(engine.grade(tiny_r, submission(wrong, QUADRUPLE)))
    assert tests["Q1"].message == (
        'twice.of raised an error ("subscript out of bounds") in cell 1, line 3: x[[7]] * y'
    )
    assert (tests["Q2"].score, tests["Q2"].follow_through) == (3, ["twice.of"])


def test_the_text_of_an_error_is_for_staff_and_a_stub_is_not_an_answer(engine, tiny_r):
    telling = "twice.of <- function(x) { print('printed'); stop(paste0('sec', 'ret')) }"
    tests = verdicts(
        engine.grade(tiny_r, submission(telling, tiny_r.notebooks["tiny.ipynb"][2].source))
    )
    assert "secret" not in tests["Q1"].message
    assert "secret" in tests["Q1"].detail and '"printed"' in tests["Q1"].detail
    assert tests["Q2"].outcome is Outcome.NOT_ANSWERED


@pytest.mark.parametrize(
    ("statement", "said"),
    [("for (i in 1:1e10) i", "CPU time"), ("tools::pskill(Sys.getpid(), 9)", "crashed R")],
)
def test_a_hang_or_a_crash_costs_only_its_statement(engine, tiny_r, statement, said):
    in_a_test = f"quadruple <- function(x) {statement}"
    result = engine.grade(tiny_r, submission(f"x <- 1\n{statement}\n{DOUBLE}", in_a_test))
    assert scores(result) == {"Q1": 2, "Q2": 0}
    assert codes(result) == ["cell-stopped"]
    assert "line 2" in result.findings[0].message and said in result.findings[0].message
    assert said in verdicts(result)["Q2"].message


def test_bans_and_the_memory_limit_hold(engine, tiny_r):
    banned = "mine <- weighted.mean\ntwice.of <- function(x) {\n  2 * sapply(x, mine)\n}"
    greedy = "quadruple <- function(x) sum(numeric(2e8))"
    tests = verdicts(engine.grade(tiny_r, submission(banned, greedy)))
    assert tests["Q1"].message.startswith(
        "This question does not allow stats::weighted.mean in cell 1, line 3"
    )
    assert tests["Q2"].outcome is Outcome.OVER_LIMIT


def test_habits_from_a_students_own_computer_cost_nothing(engine, tiny_r):
    result = engine.grade(
        tiny_r,
        submission(
            "rm(list = ls()); one <- 1\nbase::remove(list = objects(all.names = TRUE))",
            "if (!require(notInstalled)) install.packages('notInstalled')",
            "spare <- 0; rm(spare); local({ a <- 1; rm(list = ls()); stopifnot(!exists('a')) })",
            "twice.of <- function(x) x * given * one + exists('spare')",
            QUADRUPLE,
            "sink('log'); pdf('plot.pdf'); setwd(tempdir()); options(warn = 2, OutDec = ',')",
            "c <- 3; length <- function(x) 0",
        ),
    )
    assert (result.status, scores(result)) == ("graded", {"Q1": 2, "Q2": 3})
    assert [finding.message[:6] for finding in result.findings] == ["Cell 2"]


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ("quit('no')", "graded", "quadruple called quit()"),
        ("quadruple(x)", "graded", "quadruple raised RecursionError"),
        ("library(notInstalled)", "needs_review", "quadruple raised ModuleNotFoundError"),
    ],
)
def test_a_mishap_in_an_answer_costs_only_its_question(engine, tiny_r, body, status, said):
    result = engine.grade(tiny_r, submission(DOUBLE, f"quadruple <- function(x) {body}"))
    assert (result.status, scores(result)) == (status, {"Q1": 2, "Q2": 0})
    assert verdicts(result)["Q2"].message.startswith(said)


def test_r_is_confined(engine, tiny_r, tmp_path):
    (kept := tmp_path / "kept").write_text("unchanged")
    hidden = tiny_r.tests_dir / "test_tiny.py"
    with socket.create_server(("127.0.0.1", 0)) as server:
        tries = {
            "own file": "writeLines('x', 'note'); system('cat note > /dev/null') == 0",
            "read": f"length(readLines('{hidden}')) > 0",
            "shell": f"system('cat {hidden}') == 0",
            "list": f"length(list.files('{tiny_r.reference_dir}')) > 0",
            "write": f"file.create('{kept}')",
            "delete": f"file.remove('{kept}')",
            "connect": f"isOpen(socketConnection('127.0.0.1', {server.getsockname()[1]}))",
        }
        cells = [f"cat(isTRUE(try(silent = TRUE, {{ {code} }})))" for code in tries.values()]
        result = engine.grade(tiny_r, submission(*cells, DOUBLE))
    said = {name: str(cell.outputs) for name, cell in zip(tries, result.cells, strict=False)}
    assert [name for name in tries if "FALSE" not in said[name]] == ["own file"]
    assert "TRUE" in said["own file"] and "@marks" not in str(said)
    assert kept.read_text() == "unchanged"


CROSSING = """
import numpy as np
import pandas as pd
from grader.testing import *

@marks("Q1", 2)
def test_values(student):
    same, describe = student.same, student.describe
    for value in (None, True, 0.1 + 0.2, -np.inf, 'a"\\\\NaN\\n é', {"a.b": (1, "x")}, (), {}):
        assert same(value) == value
    for array in (np.arange(24.0).reshape(2, 3, 4), np.array([-2**40, 3]), np.array([True, False]),
                  np.array(["a", "çé"]), np.zeros((0, 2)), np.array([np.nan, 1]), np.ones((1, 1))):
        np.testing.assert_array_equal(same(array), array)
    frame = pd.DataFrame({"x": [1.5, 2], "t": ["a", "b"], "f": pd.Categorical(["v", "u"])}, [4, 2])
    pd.testing.assert_frame_equal(same(frame), frame, check_dtype=False, check_index_type=False)
    assert describe(frame) == "data.frame" and describe([1, 2]) == "numeric"
    assert describe(pd.Categorical(["a"])) == "factor"
    assert student.grid.tolist() == [[1, 3, 5], [2, 4, 6]]
    assert student.named.to_dict() == {"a": 1, "b": 2}
    np.testing.assert_array_equal(student.gaps, [1, np.nan])
    assert student.flowers["Species"].iloc[-1] == "virginica"
    assert isinstance(student.model, Handle)
    assert_close(student.model.coefficients, [0, 2])
    assert describe(student.model) == "lm" and describe(keep(same, 1)) == "numeric"
    assert describe(build(student, "stats::as.formula", "y ~ x")) == "formula"
    assert student.call_it(lambda x, by: x * by) == 6
    assert student.call_it(lambda x, by: same(by)) == 3
    student.spoil()

@marks("Q2", 3)
def test_each_fork_is_fresh_and_has_its_own_seed(student, reference):
    assert student.is_unspoilt()
    assert build(student, "runif", 2)[0] != build(reference, "runif", 2)[0]
"""


def test_values_cross_as_data_and_tests_do_not_affect_each_other(engine, tmp_path):
    setup = """
        same <- function(x) x
        describe <- function(x) class(x)[1]
        call_it <- function(f) f(2, by = 3)
        spoil <- function() { grid <<- NULL; writeLines("x", "note") }
        is_unspoilt <- function() !is.null(grid) && !file.exists("note")
        grid <- matrix(1:6, 2); named <- c(a = 1, b = 2); gaps <- c(1L, NA); flowers <- iris
        model <- lm(y ~ x, data.frame(x = 1:3, y = c(2, 4, 6)))
    """
    result = engine.grade(r_course(tmp_path, CROSSING, setup), submission(DOUBLE))
    assert [test.detail for test in verdicts(result).values()] == ["", ""]
    assert result.score == 5


def test_verify_tries_blank_wrong_and_junk_answers(engine, tiny_r):
    proof = Verifier(engine, tiny_r, seeds=1).run(True, lambda jobs, _: jobs)
    assert not proof.examples
    assert len(proof.tried["Q1", "junk"]) == 4 and proof.tried["Q1", "wrong"]


def test_a_solution_left_in_the_template_is_caught(tmp_path):
    with pytest.raises(CourseError, match="reference's code for quadruple"):
        student_files(r_course(tmp_path, setup="# twice.of(twice.of(x))"))


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"setup": "library(notInstalled)"}, SetupError, "tiny needs notInstalled"),
        ({"settings": 'interpreter = "no-such-R"'}, SetupError, "no-such-R.*r-cran-irkernel"),
        ({"settings": 'interpreter = "false"'}, SetupError, "cannot load IRkernel.*r-cran-irk"),
        ({"tests": TESTS.replace("weighted.mean", "nothing")}, CourseError, "stats::nothing"),
    ],
)
def test_set_up_faults_come_before_anyone_is_graded(engine, tmp_path, change, error, message):
    with pytest.raises(error, match=message):
        engine.warm(r_course(tmp_path, **change))
