import pytest
from support import DOUBLE, cell, notebook

from grader.authoring.derive import derive
from grader.authoring.scaffold import write_files
from grader.errors import CourseError

MARKED = "def f(x):\n    # BEGIN SOLUTION\n    return x * 777\n    # END SOLUTION"


def text(source, **options):
    return cell(source, kind="markdown", **options)


def answer(source):
    return cell(source, tags=["answer"])


def flagged(source, kind="code", **flags):
    return cell(source, kind=kind) | {"metadata": {"nbgrader": flags}}


@pytest.fixture
def derived(tmp_path):
    def run(*cells):
        (tmp_path / "solved.ipynb").write_bytes(notebook(*cells))
        return derive(tmp_path / "solved.ipynb")

    return run


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        ([MARKED, flagged("def g(x):\n    return 777", solution=True)], "def g(x):"),
        ([MARKED, flagged("It is 777.", "markdown", solution=True)], "YOUR ANSWER HERE"),
        ([MARKED, text("Why?\n=== BEGIN MARK SCHEME ===\n777\n=== END MARK SCHEME ===")], "Why?"),
        ([MARKED, cell("best = 777", tags=["Solution"])], "def f(x):"),
        ([DOUBLE, "async def g(x):\n    return 777"], "async def g(x):"),
        ([DOUBLE, "g = lambda x, k=2: 777"], "def g(x, k=2):"),
        (["def g(x):\n    return 1\n\n    # or 777\n# return 777"], "def g(x):"),
        ([DOUBLE, "# def double(x):\n#     return 777\ndouble(1)"], "double(1)"),
        ([answer("class M:\n    RATE = 777\n    def fit(self): pass\n\n    # 777")], "def fit"),
        ([answer("import os; z = 777\nfor i in 'ab':\n    z += 1\n\n    # 777")], "import os"),
        ([MARKED, answer("%time best = 777\ndef broken(:\n    777")], "def f(x):"),
        (
            ["def g(x): return 777", text("<!-- BEGIN SOLUTION -->\n777\n<!-- END SOLUTION -->")],
            "g(x)",
        ),
        (
            ["def _load(): return 5\ndata = _load()\ndef _k(): return 777", "def g(): _k()"],
            "return 5",
        ),
        ([DOUBLE, cell("plot(double(1) + 1)", tags=["setup"]), "g = lambda: 777"], "plot("),
        ([DOUBLE, "x = [1]\nbest = double(x) - 777", "print(best, 777)", "plot(777)"], "x = [1]"),
        ([DOUBLE, "n = len([777])\ncol = df[777]\nchoice = '777'\nprint(choice)"], "def double"),
        ([DOUBLE, text("Set `k`. Try `x`."), "k = 777\nx = 5\ndouble(k)\ndouble(x)"], "x = 5"),
        ([DOUBLE, "a = 1\nb = [a]\ny = double(b)\nz = 2\nassert y == z\nn = 777"], "y == z"),
        (["X = make()", text("Find `m`."), "m = X.sum() / 777", DOUBLE], "X = make()"),
        ([DOUBLE, "%time best = max(777)", "double(1)"], "double(1)"),
        ([text("## Exercise 1"), "x = y.mean(777)", DOUBLE], "def double(x):"),
    ],
)
def test_every_kind_of_answer_is_taken_out(derived, cells, kept):
    template = "\n".join(each.source for each in derived(*cells).template)
    assert (kept in template, "777" in template) == (True, False), template


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([MARKED, "total = f(2) # SOLUTION"], "cell 2: .* marker of Otter"),
        ([MARKED, "f(2) # SOLUTION NO PROMPT"], "cell 2: .* marker of Otter"),
        ([MARKED, "# HIDDEN\nassert f(3) == 2331"], "cell 2: '# HIDDEN' is a marker of Otter"),
        ([MARKED, "## Hidden Test ##\nf(3)"], "cell 2: .* marker of Otter"),
        ([cell("# BEGIN QUESTION", kind="raw"), "# BEGIN SOLUTION"], "cell 1: .* marker of Otter"),
        ([MARKED, "#@title Solution\nbest = 3"], "cell 2: students would get what follows"),
        ([MARKED, "best = 3  # solution"], "cell 2: students would get what follows"),
        ([DOUBLE, text("**Solution:** it is linear")], "cell 2: students would get what follows"),
        ([DOUBLE, text("### Answer"), text("Linear.")], "cell 2: students would get what follows"),
        ([MARKED, text("**Answer** B")], "cell 2: students would get what follows"),
        ([MARKED, text("Hidden tests:\n\n    assert f(1)")], "cell 2: students would get what"),
        ([MARKED, text("Hidden tests: later.\n\nAnswer: B")], "what follows 'Answer:'"),
        ([MARKED, cell("best = 3", tags=["remove-cell"])], "cell 2 is tagged remove-cell"),
        ([DOUBLE, "try:\n    import a\nexcept ImportError:\n    def g(): pass"], "cell 2: try:"),
        ([DOUBLE, "def g(x:\n    return 777"], "cell 2: def g"),
        ([text("## Exercise 1"), "m = x.mean()", "def g(): return m"], "cell 2: m = "),
        ([MARKED, text("## Question 2 [1 mark]"), "k = 5"], "nothing under Question 2"),
        (["def _k(): return 7\nk = _k()", "def g(): return _k()"], "cell 1 needs _k"),
        ([DOUBLE, "double(1)", DOUBLE], "double more than once, in cells 1 and 3"),
    ],
)
def test_what_may_be_an_answer_is_refused(derived, cells, message):
    with pytest.raises(CourseError, match=message):
        derived(*cells)


@pytest.mark.parametrize(
    "innocent",
    [
        text("**Hidden tests** are run after the deadline."),
        text("## Hidden tests\nThey are run after the deadline."),
        text("**Answer** all of the questions."),
        text("Find the closed-form\nsolution:\n$$w$$"),
        text("**Answer:** _Type here_"),
        text("**Answer:** ______"),
        cell('def g():\n    """Returns\n    solution : ndarray\n    # Answer: 1\n    """'),
        cell("def g(\n    solution: list,\n):\n    print('# Answer:')"),
    ],
)
def test_what_only_sounds_like_a_label_is_given(derived, innocent):
    assert derived(MARKED, innocent, text("The end.")).template[1].source == innocent["source"]


def test_what_it_reads_is_copied_but_not_what_it_writes(derived, tmp_path):
    read = ["a.csv", "data/b.csv", "figure.png", "tools.py"]
    written = ["data/c.csv", "m.pkl", "out.csv"]
    write_files(tmp_path, dict.fromkeys([*read, *written, "data/key.csv", "x/1"], b""))
    draft = derived(
        text("![](figure.png)"),
        "import tools\na = read_csv('./a.csv').to_numpy()\nb = load(join('data', 'b.csv'))",
        "load(f'x/{n}')\na.to_csv('a.csv')\nOUT = 'out.csv'\nD = 'data'",
        answer("best = read_csv(OUT).max()\nbest.to_csv(OUT)"),
        "dump(best, open('m.pkl', 'wb'))\nsave(join(D, 'c.csv'))",
    )
    assert sorted(draft.data) == read
    assert [note.rpartition(": ")[2] for note in draft.notes] == ["x.", ", ".join(written) + "."]


def test_a_helpers_own_imports_are_copied(derived, tmp_path):
    helpers = {
        "tools.py": b"def g():\n    from kit import a\nopen('key.csv')",
        "kit/__init__.py": b"import tools",
        "kit/a.py": b"from .b import c",
        "kit/b.py": b"",
    }
    write_files(tmp_path, helpers | {"kit/unused.py": b"", "key.csv": b""})
    draft = derived("import tools", MARKED)
    assert (draft.data.keys(), draft.notes[0].endswith(": key.csv.")) == (helpers.keys(), True)


def test_what_only_the_marking_reads_is_not_copied(derived, tmp_path):
    write_files(tmp_path, dict.fromkeys(["both.csv", "key.csv", "key.png", "oracle.py"], b""))
    hidden = "import oracle\nassert f(load('both.csv')) == load('key.csv')"
    draft = derived(
        "load('both.csv')",
        f"{MARKED}\n# BEGIN HIDDEN TESTS\n{hidden}\n# END HIDDEN TESTS",
        text("Why?\nBEGIN MARK SCHEME\n![](key.png)\nEND MARK SCHEME"),
    )
    assert list(draft.data) == ["both.csv"]
    assert draft.notes[0].endswith("were not copied: key.csv, key.png, oracle.py.")
    assert "key.csv" not in "".join(draft.files.values())


def test_a_whole_lab_is_sound_as_derived(grader, tmp_path):
    solved = notebook(
        text("# Lab\nAnswer every question: Q1 (2 marks), Q2 (4 marks)."),
        "def _load():\n    return [int(x) for x in open('xs.txt')]\nxs = _load()",
        text("## Question 1 [2 marks]\nWrite `low`, `high` and `span`."),
        answer("def _end(xs, n):\n    return sorted(xs)[n]"),
        answer("def low(xs):\n    return _end(xs, 0)\nhigh = lambda xs: _end(xs, -1)"),
        "### BEGIN SOLUTION\ndef span(xs):\n    return high(xs) - low(xs)\n### END SOLUTION",
        "print(low(xs), high(xs), span(xs))",
        text("## Question 2 [4 marks]\nSet `best`, then double it, and explain."),
        answer("import random\nchance = random.Random(1)\nworking = sum(xs)\nbest = working / 7"),
        answer("best *= 2"),
        text("**Answer:**"),
        text("Because the sum is the same in any order.", tags=["answer"]),
    )
    write_files(tmp_path, {"solved.ipynb": solved, "xs.txt": b"4\n1\n9"})
    status, printed = grader("new", "hw", "--from", "solved.ipynb")
    assert (status, "marked by hand: Q2-by-hand." in printed) == (0, True), printed
    assert "working" not in (tmp_path / "hidden_tests/hw/test_answers.py").read_text()
    status, printed = grader("verify", "--no-mutants")
    assert status == 0, printed


def test_a_question_whose_code_is_given_on_purpose_is_marked_by_hand(derived):
    given = [text("## Question 2 [4 marks]"), cell("f(1)", tags=["checkpoint"])]
    draft = derived(text("## Question 1 [2 marks]"), MARKED, *given, text("## Q3 [0 marks]"))
    assert [(q.id, q.marks, q.manual) for q in draft.questions] == [
        ("Q1", 2, False),
        ("Q2", 4, True),
    ]


def test_objects_are_not_compared(derived):
    draft = derived("class M:\n    def fit(self): pass", "def g():\n    return M()", "M(), g()")
    tests = draft.files["hidden_tests/NAME/test_answers.py"]
    assert (tests.count("has not been written"), "assert_close(" in tests) == (2, False)
