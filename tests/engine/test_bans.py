import pytest
from support import submission, verdicts, write_course

from grader.course import find_course

HEADER = "import numpy as np\nfrom grader.testing import *\n"
ONE_QUESTION = '[[questions]]\nid = "Q1"\nmarks = 1'


def with_one_test(folder, body, options):
    tests = f'{HEADER}@marks("Q1", 1{options})\ndef test_it(student):\n    {body}'
    return find_course(write_course(folder, tests, questions=ONE_QUESTION)).assignment("tiny")


@pytest.fixture(scope="module")
def banning(tmp_path_factory):
    bans = ', forbid=["sklearn.metrics", "sklearn.utils.resample", "sklearn.model_selection.KFold"]'
    return with_one_test(tmp_path_factory.mktemp("bans"), "student.double(np.arange(6.0))", bans)


@pytest.mark.parametrize(
    ("before", "call"),
    [
        ("import sklearn.metrics", "sklearn.metrics.max_error(x, x)"),
        ("from sklearn import metrics as m", "m.mean_squared_error(x, x)"),
        ("from sklearn.metrics import *", "accuracy_score(x, x)"),
        ("from sklearn.metrics._regression import r2_score as f", "f(x, x)"),
        ("from sklearn.utils import resample; d = {1: resample}", "d[1](x)"),
        ("import functools, sklearn.utils as u; f = functools.partial(u.resample)", "f(x)"),
        ("pass", "__import__('importlib').import_module('sklearn.utils').resample(x)"),
        ("from sklearn.model_selection import KFold; k = KFold(2)", "list(k.split(x))"),
        ("import joblib, sklearn.utils as u", "joblib.Parallel()([joblib.delayed(u.resample)(x)])"),
    ],
)
def test_a_ban_holds_under_any_alias_and_names_the_line(engine, banning, before, call):
    answer = f"{before}\ndef double(x):\n    try:\n        {call}\n    except Exception: pass"
    verdict = verdicts(engine.grade(banning, submission(answer)))["Q1"]
    assert verdict.outcome == "failed"
    assert verdict.message.startswith("This question does not allow sklearn.")
    assert verdict.message.endswith(f"in cell 1, line 4: {call}")


def test_a_ban_holds_when_the_answer_is_the_banned_function(engine, banning):
    result = engine.grade(banning, submission("from sklearn.utils import resample as double"))
    assert verdicts(result)["Q1"].message == "This question does not allow sklearn.utils.resample."


def test_a_ban_spares_imports_other_cells_and_the_insides_of_allowed_calls(engine, banning):
    answer = """
        from sklearn.metrics import accuracy_score
        from sklearn.model_selection import StratifiedKFold, cross_val_score
        from sklearn.neighbors import KNeighborsClassifier
        from sklearn.utils import shuffle
        accuracy_score([1], [1])
        def double(x):
            X, y = shuffle(x[:, None], x > 2)
            list(StratifiedKFold(2).split(X, y))
            cross_val_score(KNeighborsClassifier(1), X, y, cv=2)
            return KNeighborsClassifier(1).fit(X, y).score(X, y)
    """
    assert engine.grade(banning, submission(answer)).score == 1
