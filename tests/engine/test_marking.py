import os
import signal

import psutil
import pytest
from support import (
    DOUBLE,
    QUADRUPLE,
    TINY_TESTS,
    codes,
    scores,
    submission,
    verdicts,
    write_course,
)

from grader.course import find_course
from grader.errors import CourseError, SetupError
from grader.marking import Engine

WRONG_DOUBLE = "def double(x):\n    return 3 * x"
HEADER = "import numpy as np, pytest\nfrom grader.testing import *\n"
ONE_QUESTION = '[[questions]]\nid = "Q1"\nmarks = 1'


def assignment(folder, **options):
    return find_course(write_course(folder, **options)).assignment("tiny")


def with_one_test(folder, body, options="", **more):
    tests = f'{HEADER}@marks("Q1", 1{options})\ndef test_it(student, reference, rng):\n'
    tests += "".join(f"    {line}\n" for line in ['"""It works."""', *body.split("\n")])
    return assignment(folder, tests=tests, questions=ONE_QUESTION, **more)


@pytest.mark.parametrize("spread", [False, True])
def test_follow_through_says_so(engine, tiny, spread):
    result = engine.grade(tiny, submission(WRONG_DOUBLE, QUADRUPLE), spread=spread)
    assert scores(result) == {"Q1": 0, "Q2": 3}
    assert verdicts(result)["Q2"].follow_through == ["double"]
    assert "follow-through" in verdicts(result)["Q2"].message


def test_follow_through_reaches_a_default_argument(engine, tiny):
    result = engine.grade(
        tiny, submission(WRONG_DOUBLE, "def quadruple(x, f=double): return f(f(x))")
    )
    assert scores(result) == {"Q1": 0, "Q2": 3}


def test_a_pass_on_its_own_is_not_follow_through(engine, tiny):
    result = engine.grade(tiny, submission(WRONG_DOUBLE, "def quadruple(x): return 4 * x"))
    assert (result.score, verdicts(result)["Q2"].follow_through) == (3, [])


def test_follow_through_does_not_excuse_a_second_mistake(engine, tiny):
    assert (
        engine.grade(tiny, submission(WRONG_DOUBLE, "def quadruple(x): return double(x)")).score
        == 0
    )


def test_follow_through_can_be_turned_off(engine, tmp_path):
    strict = assignment(tmp_path, settings="follow_through = false")
    assert engine.grade(strict, submission(WRONG_DOUBLE, QUADRUPLE)).score == 0


def test_an_error_names_the_exception_and_the_students_line(engine, tiny):
    result = engine.grade(tiny, submission("1", "\n\ndef double(x):\n    return x[0]"))
    assert (
        verdicts(result)["Q1"].message == "double raised TypeError in cell 2, line 2: return x[0]"
    )


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('assert student.double(1) == 5, "Try again."', "Try again."),
        (
            'x = 12345\nassert student.double(x) == 5, f"Not for {x}."',
            "This does not hold: It works.",
        ),
        ("np.testing.assert_allclose(student.double(1), 12345)", "This does not hold: It works."),
    ],
)
def test_only_a_literal_message_reaches_the_student(engine, tmp_path, body, message):
    result = engine.grade(with_one_test(tmp_path, body), submission(DOUBLE))
    assert verdicts(result)["Q1"].message == message


@pytest.mark.parametrize(
    "body", ["student.double(1); 1 / 0", "pytest.skip()", "reference.absent()"]
)
def test_a_broken_test_is_our_fault_and_not_a_zero(engine, tmp_path, body):
    result = engine.grade(with_one_test(tmp_path, body), submission(DOUBLE))
    assert (result.status, result.score, scores(result)) == ("needs_review", None, {"Q1": None})
    assert codes(result) == ["grader-fault"]


def test_a_value_that_trips_a_sound_test_is_the_students_mistake(engine, tmp_path):
    sound = with_one_test(tmp_path, "assert student.double(np.ones(2)).shape == (2,)")
    assert engine.grade(sound, submission("def double(x): pass")).score == 0


def test_a_test_can_ask_for_the_state_after_a_cell(engine, tmp_path):
    early = with_one_test(tmp_path, "assert student.n == 3", ', after="q1"')
    assert engine.grade(early, submission(f"{DOUBLE}\nn = 3", f"{QUADRUPLE}\nn = 4")).score == 1


def test_fixtures_cases_and_zero_marks_are_ordinary_pytest(engine, tmp_path):
    tests = f"""{HEADER}
@marks("Q1", 1)
@pytest.mark.parametrize("x", [1, 0])
def test_cases(student, x, factor):
    assert student.double(x) == factor * x

@marks("Q1", 0, part="b")
def test_free(student):
    with pytest.raises(StudentError):
        student.double(None)
"""
    write_course(tmp_path, tests=tests, questions=ONE_QUESTION)
    conftest = "import pytest\n@pytest.fixture\ndef factor(): return 2"
    (tmp_path / "hidden_tests/tiny/conftest.py").write_text(conftest)
    cases = find_course(tmp_path).assignment("tiny")
    assert engine.grade(cases, submission(DOUBLE)).score == 1
    result = engine.grade(cases, submission("def double(x): return x + 1"))
    assert (result.score, verdicts(result)["Q1b"].outcome) == (0, "passed")


def test_public_checks_and_hidden_tests_each_have_their_own_conftest(engine, tmp_path):
    test = '{}@marks("Q1", {}, part="{}")\ndef test_it(number): assert number == {}'
    write_course(tmp_path, test.format(HEADER, 1, "a", 1), questions=ONE_QUESTION)
    (tmp_path / "templates/tiny/checks/test_public.py").write_text(test.format(HEADER, 0, "b", 2))
    for number, folder in enumerate(["hidden_tests/tiny", "templates/tiny/checks"], 1):
        conftest = f"import pytest\n@pytest.fixture\ndef number(): return {number}"
        (tmp_path / folder / "conftest.py").write_text(conftest)
    tiny = find_course(tmp_path).assignment("tiny")
    for public, id in ((False, "Q1a"), (True, "Q1b")):
        assert verdicts(engine.grade(tiny, submission(DOUBLE), public))[id].outcome == "passed"


def test_a_subclass_of_an_estimator_is_seen_as_the_library_sees_it(engine, tmp_path):
    body = """\
X, y = rng.normal(size=(8, 2)), np.arange(8.0)
fits = record_fits(student, "sklearn.svm.SVR")
model = keep(student.double, X, y)
(fit,), (held,) = fits(), estimators(model, "sklearn.svm.SVR")
assert fit.params["C"] == held.params["C"] == 2
assert_close(fit.handle.predict(fit.X), model.predict(X))"""
    answer = """
        class Shifted(sklearn.svm.SVR):
            def __init__(self, strength):
                super().__init__(C=strength)
                self.strength = strength
            def fit(self, X, y): return super().fit(X + 5, y)
            def predict(self, X): return super().predict(X + 5)
        def double(X, y): return Shifted(2).fit(X, y)
    """
    looking = with_one_test(tmp_path, body, setup="import sklearn.svm")
    verdict = verdicts(engine.grade(looking, submission(answer)))["Q1"]
    assert (verdict.outcome, verdict.detail) == ("passed", "")


def test_the_helpers_for_models_spies_and_figures(engine, tmp_path):
    body = """\
X, y = rng.normal(size=(8, 2)), np.arange(8.0)
spy, fits = SpyLearner(X, y), record_fits(student, "sklearn.svm.SVR")
model = keep(student.double, X, y, spy.train, spy.test)
spy.expect_sound()
assert [list(m.leaked) for m in spy.models] == [[3], [3]]
assert [e.params["C"] for e in estimators(model, "sklearn.svm.SVR")] == [2]
assert [len(fit.X) for fit in fits()] == [8]
assert len(build(student, "sklearn.svm.SVR").fit(X, y).predict(X)) == 8
(axes,) = figures(student)
assert_close(axes.scatters[0].points, X)
assert len(np.unique(axes.scatters[0].colours, axis=0)) == 8"""
    answer = """
        import multiprocessing
        from sklearn.svm import SVR
        def once(train, test, X, y): return test(X[3:], train(X[:4], y[:4], param=1))
        def double(X, y, train, test):
            with multiprocessing.Pool(2) as pool: pool.starmap(once, [(train, test, X, y)] * 2)
            plt.scatter(*X.T, c=y); plt.colorbar(); plt.show()
            model = SVR(C=2).fit(X, y)
            return {"predict": lambda X: model.predict(X)}
    """
    looking = with_one_test(tmp_path, body, setup="import matplotlib.pyplot as plt, sklearn.svm")
    verdict = verdicts(engine.grade(looking, submission(answer)))["Q1"]
    assert (verdict.outcome, verdict.detail) == ("passed", "")


@pytest.fixture(scope="module")
def drawing(tmp_path_factory):
    body = """\
student.double([1, 2])
drawn = [list(p) for axes in figures(student) for series in axes.scatters for p in series.points]
assert drawn == [[1, 1], [2, 2]]"""
    folder = tmp_path_factory.mktemp("drawing")
    return with_one_test(folder, body, setup="import matplotlib.pyplot as plt")


@pytest.mark.parametrize(
    ("code", "marks"),
    [
        ("plt.plot(x, x, marker='o', linewidth=0)", 1),
        ("[plt.plot(each, each, marker='o') for each in x]", 1),
        ("plt.Figure().subplots().scatter(x, x)", 1),
        ("plt.scatter(x, x); plt.savefig('a.png'); plt.clf()", 1),
        ("plt.scatter(x, x); plt.savefig('a.png'); plt.close()", 1),
        ("plt.scatter(x, x); plt.clf()", 0),
        ("plt.plot(x, x, marker='o')", 0),
    ],
)
def test_each_way_to_draw_points_is_seen_once(engine, drawing, code, marks):
    assert engine.grade(drawing, submission(f"def double(x): {code}")).score == marks


def test_a_manual_question_has_no_mark_yet(engine, tmp_path):
    essay = '[[questions]]\nid = "Essay"\nmarks = 4\nmanual = true'
    result = engine.grade(assignment(tmp_path, settings=essay), submission(DOUBLE, QUADRUPLE))
    assert (result.score, result.max_score, scores(result)["Essay"]) == (5, 9, None)


def test_grading_goes_on_after_its_own_processes_are_killed(tiny):
    before = set(psutil.Process().children())
    with Engine(1) as engine:
        engine.warm(tiny)
        for process in set(psutil.Process().children()) - before:
            os.kill(process.pid, signal.SIGKILL)
        assert engine.grade(tiny, submission(DOUBLE, QUADRUPLE)).score == 5


def test_an_edited_test_takes_effect_at_once(engine, tmp_path):
    course = find_course(write_course(tmp_path))
    first = engine.grade(course.assignment("tiny"), submission(DOUBLE, QUADRUPLE))
    write_course(tmp_path, tests=TINY_TESTS.replace("4 * x", "40 * x"))
    second = engine.grade(course.assignment("tiny"), submission(DOUBLE, QUADRUPLE))
    assert (first.score, second.score) == (5, 2)
    assert first.assignment_version != second.assignment_version


def test_a_library_that_the_template_needs_is_a_set_up_fault(engine, tmp_path):
    with pytest.raises(SetupError, match="tiny needs absent_library"):
        engine.grade(assignment(tmp_path, setup="import absent_library"), submission(DOUBLE))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def test_double(student, reference, rng):", "def test_double(:", r":5: SyntaxError"),
        ("from grader.testing import *", "import absent", r":2: ModuleNotFoundError"),
        ('"Q1", 2', '"Q9", 2', r":4: assignment.toml has no question Q9"),
        ('"Q1", 2', '"Q1", 1', r":4: assignment.toml gives Q1 2 marks, but its 1 tests carry 1"),
        ('"Q1", 2', '"Q1", -2', r":4: marks: "),
        ('["double"]', '["dubble"]', r":4: the template does not define dubble"),
        ('["double"]', '["double"], builds_on=["Q2"]', r":\d+: these build on each other"),
        ('["double"]', '["double"], forbid=["numpy.absent"]', r":4: forbid: .* numpy.absent"),
        ('["double"]', '["double"], bans=[]', r":4: TypeError: .*bans"),
        ('@marks("Q1", 2, functions=["double"])', "", r":5: test_double has no @marks"),
        ("student, reference, rng", "studnet", r":4: there is no fixture named studnet"),
    ],
)
def test_a_mistake_in_a_test_has_its_file_and_line(engine, tmp_path, old, new, message):
    with pytest.raises(CourseError, match=r"test_tiny\.py" + message):
        engine.checks(assignment(tmp_path, tests=TINY_TESTS.replace(old, new)))
