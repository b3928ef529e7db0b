"""The reference's functions stand in for the student's, whatever they take, give and change."""

import pytest
from support import codes, notebook, submission, verdicts

from grader.cli import main
from grader.course import find_course

SETUP = "import collections, copy, functools, random, numpy as np, pandas as pd"
SETUP += "\nimport matplotlib.pyplot as plt, sklearn.base, sklearn.linear_model, sklearn.pipeline"
LINE = "sklearn.linear_model.LinearRegression()"
X, Y = "np.array([[0.0], [1]])", "[3, 5]"
# The reference's first function, then the lines of an answer that uses it and should return 7.
CASES = {
    "model": (
        f"def first(X, y): return {LINE}.fit(X, y)",
        f"return first({X}, {Y}).predict([[2]])",
    ),
    "model_handed_back": (
        f"def first(m=None): return isinstance(m, sklearn.base.BaseEstimator) * 7 if m else {LINE}",
        "return first(first())",
    ),
    "model_fitted_by_them": (
        f"def first(m=None): return m.predict([[2]]) if m else {LINE}",
        f"return first(first().fit({X}, {Y}))",
    ),
    "model_fitted_by_us": (
        f"def first(m=None): return m.fit({X}, {Y}) and None if m else {LINE}",
        "m = first(); first(m); return m.predict([[2]])",
    ),
    "their_model_cloned": (
        f"def first(m): return sklearn.base.clone(m).fit({X}, {Y}).predict([[2]])",
        f"return first({LINE})",
    ),
    "class": (
        "class first:\n def __init__(s, n): s.n = n\n def __add__(s, o): return first(s.n + o.n)",
        "a = first(1); a.n = 3; b = copy.deepcopy(a); a.n = 4;"
        " return (a + b).n * isinstance(b, first)",
    ),
    "own_class_in_a_pipeline": (
        "def first():\n class Step(sklearn.base.BaseEstimator):\n  def shift(s, x): return x + 1\n"
        " return sklearn.pipeline.Pipeline([('step', Step())])",
        "return first()['step'].shift(6)",
    ),
    "named_tuple": (
        "def first(): return collections.namedtuple('Pair', 'a b')(3, 4)",
        "a, _ = first(); return a + first().b",
    ),
    "generator": ("def first(n): yield from range(n)", "return sum(first(4)) + 1"),
    "closure": ("def first(n): return lambda x: x + n", "return first(3)(4)"),
    "their_generator_of_numbers": (
        "def first(rng, x): rng.shuffle(x)",
        "x = np.arange(9); first(np.random.default_rng(1), x);"
        " return 7 * (x == np.random.default_rng(1).permutation(9)).all()",
    ),
    "global_seeds": (
        "def first(): return np.random.normal(), random.random()",
        "np.random.seed(1); random.seed(1); a = first(), first(); np.random.seed(1);"
        " random.seed(1); return 7 * (a == ((np.random.normal(), random.random()), first()))",
    ),
    "in_place": (
        "def first(w, log, state, table): w += 1; log.append(2); state['a'] = 1; table['b'] = 3",
        "w, log, state, table = np.zeros(1), [], {}, pd.DataFrame({'a': [0]});"
        " first(w, log, state, table=table); return w + log[0] + state['a'] + table.b[0]",
    ),
    "in_place_within": (
        "def first(p): p['w'][0] += 3; p['w'].reverse(); return p",
        "a, b = np.zeros(1), np.ones(1); p = {'w': [a, b]};"
        " return 3 * (first(p) is p and p['w'][0] is b) + a + b",
    ),
    "their_kind_of_dictionary": (
        "def first(d): d['a'] += 7",
        "d = collections.defaultdict(int); first(d); return d['a']",
    ),
    "named_levels": (
        "def first(t): return t.groupby(['k', 'j']).v.sum()",
        "t = pd.DataFrame({'k': ['a', 'a'], 'j': [1, 1], 'v': [3, 4]}).set_index(['k', 'j']);"
        " return first(t).unstack().reset_index().set_index('k')[1]['a']",
    ),
    "workers": (
        "def first(x): return x",
        "import multiprocessing; return sum(multiprocessing.Pool(2).map(first, [3, 4]))",
    ),
    "signature": (
        "def first(x, verbose=1): return x",
        "import inspect; return first(5) + len(inspect.signature(first).parameters)",
    ),
    "added_default": ("def first(x): return x + 7", "return first()"),
    "renamed_parameter": ("def first(value): return value", "return first(x=7)"),
    "added_parameter": ("def first(x): return x", "return first(7, verbose=False)"),
    "error": ("def first(): raise KeyError", "return caught()"),
    "figure": ("def first(y): plt.plot([0, 1], y)", "first([7, 8]); return 7"),
}
HELPER = "def caught():\n try: first_error()\n except KeyError: return 7"
WRONG = "def first(x=0, verbose=True): return None"
TESTS = """
@marks("{0}_a", 1, functions=["first_{0}"])
def test_{0}_a(student):
    expect(student.right_{0}, "Wrong.")

@marks("{0}", 1, functions=["second_{0}"], builds_on=["{0}_a"])
def test_{0}(student):
    assert_close(as_number(student.second_{0}()), 7)
    assert {0!r} != "figure" or figures(student)[0].shows([0, 1], [7, 8])
"""


def own_names(name, code):
    return code.replace("first", f"first_{name}").replace("second", f"second_{name}")


def write(folder, cases, checks=False):
    stub = "def first(*_): raise NotImplementedError\ndef second(): raise NotImplementedError"
    tests = "from grader.testing import *" + "".join(map(TESTS.format, cases))
    questions = [f'[[questions]]\nid = "{n}{end}"\nmarks = 1' for n in cases for end in ("_a", "")]
    solved = [
        own_names(name, f"{first}\ndef second(): {second}\nright_{name} = True")
        for name, (first, second) in cases.items()
    ]
    files = {
        "templates/a/a.ipynb": notebook(SETUP, *(own_names(n, stub) for n in cases)).decode(),
        "reference/a/solution.ipynb": notebook(SETUP, HELPER, *solved).decode(),
        "hidden_tests/a/assignment.toml": "\n".join(['secret = "s"', *questions]),
        "templates/a/checks/test_a.py" if checks else "hidden_tests/a/test_a.py": tests,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return find_course(folder).assignment("a")


def answers(**seconds):
    """The first function of each pair is wrong."""
    code = [own_names(name, f"{WRONG}\ndef second(): {body}") for name, body in seconds.items()]
    return submission(HELPER, *code, name="a.ipynb")


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    return write(tmp_path_factory.mktemp("pairs"), CASES)


@pytest.fixture(scope="module")
def marked(engine, pairs):
    return verdicts(engine.grade(pairs, answers(**{n: body for n, (_, body) in CASES.items()})))


@pytest.mark.parametrize("name", CASES)
def test_one_mistake_costs_its_marks_once(marked, name):
    assert marked[f"{name}_a"].score == 0
    assert (marked[name].detail, marked[name].follow_through) == ("", [f"first_{name}"])


@pytest.mark.parametrize(
    ("name", "body", "status"),
    [
        ("class", "return first(8).n", "needs_review"),
        ("in_place_within", "return first(random.Random())", "needs_review"),
        ("in_place_within", "return first(None)", "graded"),
        ("closure", "return first(3)(5)", "graded"),
    ],
)
def test_staff_decide_only_if_a_proxy_may_be_to_blame(engine, pairs, name, body, status):
    result = engine.grade(pairs, answers(**{name: body}))
    assert (verdicts(result)[name].score, result.status) == (0, status)


def test_what_was_cached_is_worked_out_again(engine, pairs):
    cached = f"{WRONG}\n@functools.cache\ndef second(): return first(7)\nsecond()"
    work = submission(own_names("renamed_parameter", cached), name="a.ipynb")
    assert verdicts(engine.grade(pairs, work))["renamed_parameter"].score == 1


@pytest.mark.parametrize(
    ("name", "reach"),
    [
        ("closure", "first.__code__"),
        ("closure", "first(1).__globals__"),
        ("closure", "first._ask(first, 'getattr', ('__globals__',), {})"),
        ("closure", "first._ask(first, '__getattribute__', ('__globals__',), {})"),
        ("generator", "first(1).gi_frame"),
        ("class", "first(1).__weakref__"),
        ("class", "setattr(first, 'n', 1)"),
    ],
)
def test_nothing_leads_from_a_stand_in_to_the_rest_of_the_reference(engine, pairs, name, reach):
    # The student's own function is a plain one, which has no _ask.
    result = engine.grade(pairs, answers(**{name: f"first._ask; {reach}; return 7"}))
    assert verdicts(result)[name].outcome == "error"
    assert verdicts(result)[name].follow_through == []


def test_where_no_stand_in_can_work_staff_decide_and_verify_says_so(engine, tmp_path, capsys):
    cases = {"file": ("def first(): open('n', 'w').write('7')", "first(); return np.loadtxt('n')")}
    result = engine.grade(write(tmp_path, cases), answers(file=cases["file"][1]))
    assert (result.status, codes(result)) == ("needs_review", ["no-follow-through"])
    assert "loadtxt" not in verdicts(result)["file"].message
    assert main(["verify", "--course", str(tmp_path), "--no-mutants"]) == 1
    assert "file cannot follow through from first_file" in capsys.readouterr().out


def test_a_public_check_does_not_quote_a_stand_in(engine, tmp_path):
    cases = {"q": ("def first(x): return x + 1 + 0 * len('SOLUTION')", "return first(6)")}
    result = engine.grade(write(tmp_path, cases, checks=True), answers(q="return first(None)"))
    assert "SOLUTION" in verdicts(result)["q"].detail
    assert "SOLUTION" not in str(result.for_student())
