"""Each case is one question of one assignment, so that all the bans are installed together."""

import textwrap

import pytest
from support import DOUBLE, cell, need, notebook, submission, verdicts, write_course

from grader.authoring.answers import reference_cells
from grader.authoring.idle_bans import idle_bans
from grader.course import find_course
from grader.errors import CourseError
from grader.model import Submission

METRICS, RESAMPLE, MEAN = "sklearn.metrics", "sklearn.utils.resample", "numpy.mean"
KFOLD = "sklearn.model_selection.KFold"
PRELUDE = """
import collections, functools, heapq, inspect, itertools, math, pickle, random, statistics
import joblib, numpy as np, pandas as pd, scipy.special, sklearn.metrics
from concurrent.futures import ThreadPoolExecutor
from scipy import stats
from sklearn import utils as u
from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import *
from sklearn.metrics._regression import r2_score as private
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier
import helper
exec(open("helper.py").read())
x = np.arange(6.0)
X, y, frame = x[:, None], x > 2, pd.DataFrame({"a": [1, 1], "b": [2, 3]})
stored, partial, folds = {1: u.resample}, functools.partial(np.mean, axis=0), KFold(2)
roots, generator = np.vectorize(math.sqrt), np.random.default_rng(0)
closure = (lambda f: functools.partial(lambda: f(x)))(np.mean)
accuracy_score([1], [1])
class Folds(KFold): pass
class Wider(KFold):
    def __init__(self): super().__init__(3)
class Mine(BaseEstimator):
    def __init__(self, k=1): super().__init__(); self.k = k
    def mean(self): return 1
class Touchy:
    def __getattr__(self, name): raise KeyError(name)
    def __call__(self): return 1
def twice(f): return f(x), f(x)
"""
HELPER = "import numpy\ndef average(x):\n    return numpy.mean(x)\n"

# A ban, and the body of a function whose last line breaks it.
BREACHES = [
    (METRICS, "sklearn.metrics.max_error(x, x)"),
    (METRICS, "accuracy_score(y, y)"),
    (METRICS, "private(x, x)"),
    (METRICS, "getattr(sklearn.metrics, 'max_error')(x, x)"),
    (METRICS, "from sklearn.metrics.cluster import rand_score as f\nf(y, y)"),
    (METRICS, "try: 1 / 0\nexcept Exception: max_error(x, x)"),
    (METRICS, "if False: print([a for a in y])\nmax_error(x, x)"),
    (METRICS, "%time r = max_error(x, x)"),
    (RESAMPLE, "stored[1](x)"),
    (RESAMPLE, "__import__('importlib').import_module('sklearn.utils').resample(x)"),
    (RESAMPLE, "joblib.Parallel()([joblib.delayed(u.resample)(x)])"),
    (KFOLD, "list(folds.split(x))"),
    (KFOLD, "KFold(2)"),
    (KFOLD, "Folds(2)"),
    (KFOLD, "KFold.__init__(folds)"),
    ("sklearn", "KNeighborsClassifier(1)"),
    ("sklearn.model_selection", "folds.get_n_splits()"),
    ("scipy", "from scipy.signal import convolve\nconvolve(x, x)"),
    ("scipy", "scipy.special.expit(x)"),
    (MEAN, "partial(x)"),
    (MEAN, "helper.average(x)"),
    (MEAN, "average(x)"),
    (MEAN, "import late\nlate.average(x)"),
    (MEAN, "eval(' np.mean(x)')"),
    (MEAN, "list(map(np.mean, X))"),
    (MEAN, "list(ThreadPoolExecutor(1).map(lambda row: np.mean(row), X))"),
    (MEAN, "for i in range(3000): abs(np.mean(x) if i == 2999 else i)"),
    (MEAN, "for f in (np.max, np.mean): functools.partial(f)(x)"),
    (MEAN, "np.apply_along_axis(np.mean, 0, X)"),
    (MEAN, "frame.apply(np.mean)"),
    (MEAN, "frame.groupby('a').agg({'b': [np.max, np.mean]})"),
    (MEAN, "list(ThreadPoolExecutor(1).map(np.mean, X))"),
    ("numpy.linalg.norm", "max(X, key=np.linalg.norm)"),
    ("math.sqrt", "roots(x)"),
    ("max", "max(x)"),
    ("sorted", "sorted(x)"),
    ("builtins.set", "set(x)"),
    ("list.sort", "[2, 1].sort()"),
    ("builtins.list.sort", "list.sort([2, 1])"),
    ("numpy.ndarray.mean", "x.mean()"),
    ("pandas.DataFrame.mean", "(frame\n  .mean())"),
    ("pandas.DataFrame.agg", "frame.agg('sum')"),
    ("itertools", "itertools.permutations(x)"),
    ("itertools.combinations", "itertools.combinations(x, 2)"),
    ("collections.deque", "collections.deque()"),
    ("heapq", "heapq.heappush([], 1)"),
    ("bisect", "import bisect\nbisect.bisect(x, 1)"),
    ("random", "random.random()"),
    ("numpy.random", "generator.permutation(3)"),
    ("numpy.random.Generator", "generator.permutation(3)"),
    ("numpy.random.permutation", "np.random.permutation(3)"),
    ("numpy.log", "np.log(2)"),
    ("numpy.add", "np.add.reduce(x)"),
    ("numpy.add.reduce", "np.multiply.reduce(x)\nnp.add.reduce(x)"),
    ("scipy.stats", "stats.norm.pdf(0)"),
    ("scipy.stats.norm", "stats.norm.pdf(0)"),
    ("scipy.stats.norm.pdf", "stats.norm.cdf(0), stats.t.pdf(0, 1)\nstats.norm.pdf(0)"),
]
# These break a ban in the prelude's line that has this text.
BREACHES_IN_HELPERS = [
    (MEAN, "closure()", "closure = "),
    (MEAN, "twice(np.mean)", "def twice"),
    (KFOLD, "Wider()", "def __init__(self): super"),
    ("functools.cache", "@functools.cache\ndef inner(): pass", "@functools.cache"),
]
ALLOWED = [
    (MEAN, "np.median(x), np.cov(x), np.average(x), x.mean(), frame.describe()"),
    ("numpy.dot", "np.cov(x, x)"),
    ("numpy.cov", "np.corrcoef(x, x)"),
    ("numpy.diff", "np.gradient(x, x)"),
    ("numpy.add", "x + 1, np.sum(x), np.multiply.reduce(x)"),
    ("numpy.ndarray.mean", "np.mean(x), frame.mean(), Mine().mean()"),
    ("numpy", "x.tolist(), x[0].item(), scipy.special.expit(1), frame.sum()"),
    ("numpy.linalg", "np.polyfit(x, x, 1), np.linalg.LinAlgError('singular')"),
    ("sorted", "statistics.median(x)\nsorted = len\nsorted(x)"),
    ("set", "isinstance(x, set), {1, 2}"),
    ("int", "np.zeros(1, dtype=int), x.astype(int), bool(1)"),
    (
        "numpy.random.permutation",
        "generator.permutation(3), np.random.RandomState().permutation(3)",
    ),
    ("scipy.stats.norm", "stats.t.pdf(0, 1)"),
    (MEAN, "print(np.mean), [].append(np.mean), inspect.signature(np.mean)\nif not 1: np.mean(x)"),
    (MEAN, "pd.Series({'average': np.mean})"),
    (MEAN, "Touchy()(), list(map(id, [np.mean])), (lambda f: 1)(np.mean)"),
    (RESAMPLE, "u.shuffle(X, y), train_test_split(X)"),
    (KFOLD, "list(StratifiedKFold(2).split(X, y)), isinstance(folds, KFold)"),
    (KFOLD, "cross_val_score(KNeighborsClassifier(1), X, y, cv=2)"),
    (METRICS, "KNeighborsClassifier(1).fit(X, y).score(X, y)"),
    (METRICS, "cross_val_score(KNeighborsClassifier(1), X, y, cv=2, scoring='accuracy')"),
    ("sklearn.linear_model", "LinearDiscriminantAnalysis().fit(X, y).predict(X)"),
    ("sklearn.ensemble", "Mine().get_params()"),
    # A ban, here or in another test, changes nothing that the student's code can see.
    (None, "assert np.log(np.ma.array([-1.0, 1]))[0] is np.ma.masked"),
    (None, "assert isinstance(np.log, np.ufunc) and isinstance(np.log(frame), pd.DataFrame)"),
    ("math.sqrt", "assert pickle.loads(pickle.dumps((np.log, twice))) == (np.log, twice)"),
    (MEAN, "a = 1\nassert locals() == {'a': 1} and eval('a') == 1 and Mine(2).k == 2"),
    (MEAN, "assert eval('1 + f(1)', {'__builtins__': {}, 'f': abs}) == 2"),
    (MEAN, "limit = 2\nassert len(frame.query('b > @limit')) == 1"),
    (MEAN, "assert inspect.getsource(twice).startswith('def twice(f): return f(x)')"),
    (MEAN, "open('file', 'w').write('text')\nassert open('file').read() == 'text'"),
    (MEAN, "a = np.zeros(1)\na.fill(1)\na.resize(2)"),
    (MEAN, "seen = []\nfor i in range(3000): seen.append(n := abs(i))\nassert len(seen) == n + 1"),
]
FAULTY = (MEAN, "(x\n  .reshape(7))")
CASES = [case[:2] for case in (*BREACHES, *BREACHES_IN_HELPERS, *ALLOWED, FAULTY)]
ALIAS = len(CASES)


def course(folder, tests, **more):
    questions = f'[[questions]]\nid = "Q1"\nmarks = {tests.count("@marks")}\ncells = ["q1"]'
    write_course(folder, f"from grader.testing import *\n{tests}", questions=questions, **more)
    return find_course(folder).assignment("tiny")


@pytest.fixture(scope="module")
def marked(engine, tmp_path_factory):
    tests = "".join(
        f'@marks("Q1", 1, part="-{number}", forbid={[ban] if ban else []})\n'
        f"def test_{number}(student):\n    student.f{number}({'[1]' * (number == ALIAS)})\n"
        for number, (ban, _) in enumerate([*CASES, (RESAMPLE, "")])
    )
    answers = [f"def f{n}():\n{textwrap.indent(body, '    ')}" for n, (_, body) in enumerate(CASES)]
    cells = notebook(PRELUDE, *answers, f"from sklearn.utils import resample as f{ALIAS}", DOUBLE)
    files = {"tiny.ipynb": cells, "helper.py": HELPER.encode(), "late.py": HELPER.encode()}
    banning = course(tmp_path_factory.mktemp("bans"), tests)
    return verdicts(engine.grade(banning, Submission(name="student", files=files)))


def verdict_on(marked, ban, body):
    return marked[f"Q1-{CASES.index((ban, body))}"]


def last_line(ban, body):
    lines = body.split("\n")
    return f"in cell {CASES.index((ban, body)) + 2}, line {len(lines) + 1}: {lines[-1].strip()}"


def test_a_ban_holds_under_any_alias_and_names_the_line(marked):
    assert [verdict_on(marked, *case).message for case in BREACHES] == [
        f"This question does not allow {ban} {last_line(ban, body)}" for ban, body in BREACHES
    ]
    for ban, body, line in BREACHES_IN_HELPERS:
        message = verdict_on(marked, ban, body).message
        assert message.startswith(f"This question does not allow {ban} in") and line in message
    assert marked[f"Q1-{ALIAS}"].message == f"This question does not allow {RESAMPLE}."


def test_a_ban_spares_what_allowed_calls_do_and_changes_no_result(marked):
    results = {body: verdict_on(marked, ban, body) for ban, body in ALLOWED}
    assert {body: each.message for body, each in results.items() if each.outcome != "passed"} == {}
    assert verdict_on(marked, *FAULTY).message.endswith(f"ValueError {last_line(*FAULTY)}")


def test_a_ban_reaches_a_function_defined_under_a_cell_magic(engine, tmp_path):
    tests = '@marks("Q1", 1, forbid=["sum"])\ndef test_it(student):\n    student.double(1)'
    answer = submission("%%time\ndef double(x):\n    return sum([x, x])")
    assert (
        "does not allow sum"
        in verdicts(engine.grade(course(tmp_path, tests), answer))["Q1"].message
    )


@pytest.mark.parametrize(
    ("ban", "reason"),
    [
        ("mean", "there is no module or function mean. Give its full name"),
        ("numpy.pi", "numpy.pi is not something that is called"),
        ("numpy.ndarray.T", "numpy.ndarray.T is not something that is called"),
        ("numpy.ndarray.__matmul__", "numpy.ndarray.__matmul__ is a special method"),
    ],
)
def test_a_ban_that_could_not_be_enforced_is_refused(engine, tmp_path, ban, reason):
    tests = f'@marks("Q1", 1, forbid=["{ban}"])\ndef test_it(student):\n    student.double(1)'
    with pytest.raises(CourseError, match=rf"test_tiny\.py:2: forbid: {reason}"):
        engine.checks(course(tmp_path, tests))


def idle_bans_with(engine, folder, solution, body):
    course(folder, f'@marks("Q1", 1, forbid=["sum"])\ndef test_it(student):\n    {body}')
    blank = cell("# YOUR CODE HERE\nraise NotImplementedError()", "q1")
    (folder / "templates/tiny/tiny.ipynb").write_bytes(notebook(blank))
    (folder / "reference/tiny/solution.py").write_text(f"# %% q1\n{solution}\n")
    tiny = find_course(folder).assignment("tiny")
    return list(idle_bans(tiny, reference_cells(tiny), engine.checks(tiny)))


@pytest.mark.parametrize("body", ["assert student.total == 3", "print(student)"])
def test_a_ban_on_a_variable_is_a_problem_for_verify(engine, tmp_path, body):
    (problem,) = idle_bans_with(engine, tmp_path, "total = 1 + 2", body)
    assert "test_tiny.py:2: forbid: " in problem and "only reads total," in problem


@pytest.mark.parametrize(
    ("solution", "body"),
    [
        ("def f(): return 1", "keep(student.f)"),
        ("f = abs", "student.f(1)"),
        ("class Model:\n    def fit(self): pass\nmodel = Model()", "student.model.fit()"),
    ],
)
def test_a_ban_on_code_that_only_the_reference_defines_is_accepted(
    engine, tmp_path, solution, body
):
    assert idle_bans_with(engine, tmp_path, solution, body) == []


def test_in_r_a_ban_follows_what_is_handed_over_and_spares_a_librarys_insides(engine, tmp_path):
    need("R")
    cases = [
        ("base::mean", "tapply(1:2, 1:2, mean)", "failed"),
        ("base::mean", "aggregate(1:2, list(1:2), FUN = base::mean)", "failed"),
        ("base::mean", "sapply(1:2, list(mean)[[1]])", "failed"),
        ("base::mean", "do.call('mean', list(1))", "failed"),
        ("base::mean", "Map(mean, 1:2)", "failed"),
        ("base::mean", "median(1:4)", "passed"),
        ("base::lapply", "sapply(1:2, abs)", "passed"),
        ("base::match", "factor(1:2)", "passed"),
        ("base::match", "match(1, 1:2)", "failed"),
        ("base::aperm", "apply(diag(2), 1, sum)", "passed"),
    ]
    tests = "".join(
        f'@marks("Q1", 1, part="-{n}", forbid=["{ban}"])\ndef test_{n}(student): student.f{n}()\n'
        for n, (ban, _, _) in enumerate(cases)
    )
    course(tmp_path, tests)
    toml = tmp_path / "hidden_tests/tiny/assignment.toml"
    toml.write_text(f'language = "r"\n{toml.read_text()}')
    blank = cell('f0 <- function() {\n  stop("Not implemented")\n}', "q1")
    (tmp_path / "templates/tiny/tiny.ipynb").write_bytes(notebook(blank))
    answers = [f"f{n} <- function() {call}" for n, (_, call, _) in enumerate(cases)]
    found = verdicts(engine.grade(find_course(tmp_path).assignment("tiny"), submission(*answers)))
    assert [found[f"Q1-{n}"].outcome for n in range(len(cases))] == [case[2] for case in cases]
