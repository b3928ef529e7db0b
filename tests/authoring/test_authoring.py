import json
import shutil

import nbformat
import pytest
from support import DOUBLE, QUADRUPLE, TINY_TESTS, cell, notebook, write_course

from grader.course import find_course
from grader.errors import CourseError


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_new_assignment_goes_from_nothing_to_a_graded_batch(grader, tmp_path):
    assert grader("new", "hw")[0] == 0
    status, printed = grader("verify", "--seeds", 2)
    assert (status, printed.splitlines()[-1]) == (0, "hw is sound.")
    assert grader("release", "hw", "--out", "handout")[0] == 0
    nbformat.validate(nbformat.read("handout/hw.ipynb", 4))
    (tmp_path / "class").mkdir()
    shutil.copy("handout/hw.ipynb", "class/blank.ipynb")
    solution = (tmp_path / "reference/hw/solution.py").read_text()
    (tmp_path / "class/solved.ipynb").write_bytes(notebook(solution))
    assert grader("batch", "class", "--out", "marks")[0] == 0
    rows = (tmp_path / "marks/marks.csv").read_text().splitlines()
    assert rows[1].startswith("blank,graded,0,5")
    assert rows[2].startswith("solved,graded,5,5")
    assert grader("new", "hw") == (2, "grader: templates/hw already exists.\n")


def test_a_solved_notebook_gives_a_template_a_reference_and_tests(grader, tmp_path):
    solved = notebook(
        "import numpy as np",
        cell("## Question 1 [4 marks]", kind="markdown"),
        'def spread(values):\n    """The range."""\n    return max(values) - min(values) # secret',
        "def _half(x):\n    return x / 2\n\ndef radius(values):\n    return _half(spread(values))",
        "data = np.array([1, 4, 9])\nprint(spread(data), radius(data))",
    )
    (tmp_path / "solved.ipynb").write_bytes(solved)
    assert grader("new", "hw", "--from", "solved.ipynb")[0] == 0
    template = (tmp_path / "templates/hw/hw.ipynb").read_text()
    assert "The range." in template
    assert not any(word in template for word in ("max(", "secret", "_half"))
    assert find_course(tmp_path).assignment("hw").max_score == 4
    status, printed = grader("verify")
    assert status == 0, printed


def test_markers_choose_what_is_taken_out(grader, tmp_path):
    marked = "given = 3\n### BEGIN SOLUTION\ntotal = given + 39\n### END SOLUTION"
    unmarked = cell("def triple(x):\n    return x * 3", tags=["answer"])
    (tmp_path / "s.ipynb").write_bytes(notebook(DOUBLE, marked, unmarked, "triple(2)"))
    assert grader("new", "hw", "--from", "s.ipynb")[0] == 0
    template = (tmp_path / "templates/hw/hw.ipynb").read_text()
    assert ("2 * x" in template, "39" in template, "x * 3" in template) == (True, False, False)
    status, printed = grader("verify")
    assert status == 0, printed
    (tmp_path / "s.ipynb").write_bytes(notebook(marked, marked.replace("SOLUTION", "SOLUTON")))
    status, printed = grader("new", "other", "--from", "s.ipynb")
    assert (status, "cell 2: '### BEGIN SOLUTON' looks like a misspelt" in printed) == (1, True)


def test_verify_finds_each_kind_of_weakness(grader, tmp_path):
    weak = TINY_TESTS.replace(
        "assert_close(student.quadruple(x), 4 * x,", "expect(student.quadruple(x) != 0,"
    )
    write_course(tmp_path, tests=weak.replace('four times the argument.", rtol=0', 'it."'))
    files = {
        "right/in_words.py": f"def double(x): return str(2 * x)\n{QUADRUPLE}",
        "wrong/all.py": "# %% eight\n# fails: Q2\ndef quadruple(x): return 8 * x\n"
        "# %% mislabelled\n# fails: Q2\ndef double(x): return 0",
    }
    for name, text in files.items():
        (tmp_path / "reference/tiny" / name).parent.mkdir()
        (tmp_path / "reference/tiny" / name).write_text(text)
    edit(tmp_path / "templates/tiny/tiny.ipynb", "[3 marks]", "[4 marks]")
    edit(tmp_path / "templates/tiny/tiny.ipynb", "double(x)", "double(y)")
    edit(tmp_path / "reference/tiny/solution.py", "double(double(x))", "double(double(x)) * 1")
    status, printed = grader("verify", "tiny")
    assert status == 1
    for line in (
        "problem: right/in_words.py fails Q1",
        "problem: wrong/all.py eight passes Q2",
        "problem: wrong/all.py mislabelled fails Q1, which it does not list",
        "problem: junk (NaN) passes Q2",
        "gives Question 2 4 marks, but assignment.toml gives it 3",
        "The template has double(y), but the reference has double(x)",
        "survivor: quadruple: `return double(double(x)) * 1` -> `return double(double(x)) * 2`",
    ):
        assert line in printed


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("reference/tiny/solution.py", "double(double(x))", "5 * x", "does not get full marks"),
        ("templates/tiny/tiny.ipynb", "raise NotImplementedError()", "return x + x", "it passes"),
        ("templates/tiny/tiny.ipynb", "# YOUR CODE HERE", "# return 2 * x", "code for double"),
        ("templates/tiny/tiny.ipynb", "# YOUR CODE HERE", "### BEGIN SOLUTOIN", "has the marker"),
        ("templates/tiny/checks/test_public.py", "@marks", f"{DOUBLE}\n@marks", "code for double"),
    ],
)
def test_release_refuses(grader, tmp_path, file, old, new, reason):
    edit(write_course(tmp_path) / file, old, new)
    status, printed = grader("release", "tiny", "--out", "handout")
    assert (status, reason in printed) == (1, True), printed
    assert not (tmp_path / "handout").exists()


def test_a_released_folder_runs_the_public_checks(grader, tmp_path, monkeypatch):
    write_course(tmp_path, settings="[rules]\nkeep_name = true")
    path = tmp_path / "templates/tiny/tiny.ipynb"
    template = json.loads(path.read_text())
    template["cells"][0]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "leak"}]
    template["cells"][1]["attachments"] = {"a.png": {"image/png": "leak"}}
    path.write_text(json.dumps(template))
    assert grader("release", "tiny", "--out", "handout")[0] == 0
    everything = "".join(p.read_text() for p in (tmp_path / "handout").rglob("*") if p.is_file())
    assert not any(word in everything for word in ("leak", "secret", "test_quadruple"))

    monkeypatch.chdir(tmp_path / "handout")
    for name in ("mine.ipynb", "tiny.ipynb"):
        (tmp_path / "handout" / name).write_bytes(notebook("def double(x): return 3"))
    status, printed = grader("grade-one", "mine.ipynb")
    assert status == 0
    for text in ("Got: 3", "file-name", "0 of 1 public checks", "5 marks are left to hidden tests"):
        assert text in printed
    status, printed = grader("release", "tiny", "--out", ".", "--course", "..")
    assert (status, "has answers in it" in printed) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("marks = 3", "marks = ", r":11: Invalid value"),
        ("marks = 3", "mark = 3", r":11: questions.mark: there is no such setting"),
        ("marks = 3", "marks = -3", r":11: questions.marks: input should be greater"),
        ('id = "Q2"', 'id = "Q1"', r":10: questions.id: Q1 is used twice"),
        ('["q2"]', '["q9"]', r":12: questions.cells: the template has no cell q9"),
        ('"tiny"\n', '"tiny"\n[limits]\ncpu_seconds = 0', r":3: limits.cpu_seconds: "),
    ],
)
def test_a_mistake_in_the_settings_has_its_line(tmp_path, old, new, message):
    edit(write_course(tmp_path) / "hidden_tests/tiny/assignment.toml", old, new)
    with pytest.raises(CourseError, match=r"assignment\.toml" + message):
        find_course(tmp_path).assignment("tiny")


@pytest.mark.parametrize("command", [["verify"], ["release", "tiny", "--out", "handout"]])
def test_a_solved_copy_among_the_templates_is_named(grader, tmp_path, command):
    folder = write_course(tmp_path) / "templates/tiny"
    (folder / "tiny_solutions.ipynb").write_bytes(notebook(DOUBLE, QUADRUPLE))
    status, printed = grader(*command)
    assert (status, "tiny_solutions.ipynb. Move out any solved" in printed) == (1, True), printed
