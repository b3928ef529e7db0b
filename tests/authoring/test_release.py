import io
import json
import os
import zipfile

import pytest
from pygments import highlight
from pygments.formatters import HtmlFormatter, LatexFormatter
from pygments.lexers import PythonLexer
from support import QUADRUPLE, TINY_CHECKS, TINY_TESTS, cell, notebook, write_course

from grader.authoring.out_folder import OutFolder
from grader.authoring.release import release, student_files, try_as_released
from grader.authoring.scaffold import write_files
from grader.course import find_course
from grader.errors import CourseError, UsageError

SECRET = "0a9c25e39d5ff29c7071238119f67c0b"
STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
SOLVED = (
    'def double(x):\n    größe_2 = x - 0 if x < 5 else x\n    return sum([größe_2, x]) + len("")'
)
VARIABLES = "slope = max(xs) / 17\noffset = min(xs) - slope"
VARIABLE_TESTS = """
from grader.testing import *

@marks("Q1", 1, after="q1")
def test_line(student, reference):
    assert_close([student.slope, student.offset], [reference.slope, reference.offset])
"""


def tiny(folder):
    return find_course(folder).assignment("tiny")


def zipped(text):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("answers.py", text)
    return packed.getvalue()


def with_variables(folder, *extra):
    write_course(folder, VARIABLE_TESTS, questions='[[questions]]\nid = "Q1"\nmarks = 1')
    (folder / "templates/tiny/checks/test_public.py").unlink()
    template = notebook(cell("xs = [1, 2, 6]", "setup"), cell(STUB, "q1"), *extra)
    (folder / "templates/tiny/tiny.ipynb").write_bytes(template)
    (folder / "reference/tiny/solution.py").write_text(f"# %% q1\n{VARIABLES}")
    return tiny(folder)


COPIES = {
    "solution.py~": SOLVED.encode(),
    "notes": SOLVED.replace("\n", "\r\n").encode("utf-16"),
    "tiny.ipynb.bak": notebook(SOLVED),
    "tiny.json": notebook(cell(SOLVED.splitlines(keepends=True)))[:-20],
    "tiny.html": highlight(SOLVED, PythonLexer(), HtmlFormatter()).encode(),
    "tiny.tex": highlight(SOLVED, PythonLexer(), LatexFormatter()).encode(),
    "old.zip": zipped(SOLVED),
    "test_tiny.py": TINY_TESTS.encode(),
    "checks/test_tiny.py.orig": TINY_TESTS.encode(),
    "settings.bak": f"secret = '{SECRET}'".encode(),
    "oracle.txt": b"def oracle(x):\n    twice = x + x\n    return twice",
}


@pytest.mark.parametrize("name", COPIES)
def test_a_copy_beside_the_template_is_refused_in_any_form(tmp_path, name):
    write_course(tmp_path)
    settings = tmp_path / "hidden_tests/tiny/assignment.toml"
    settings.write_text(settings.read_text().replace('"tiny"', f'"{SECRET}"'))
    (tmp_path / "hidden_tests/tiny/oracle.py").write_bytes(COPIES["oracle.txt"])
    (tmp_path / "reference/tiny/solution.py").write_text(f"{SOLVED}\n{QUADRUPLE}", "utf-8")
    (tmp_path / "templates/tiny" / name).write_bytes(COPIES[name])
    with pytest.raises(CourseError, match=f"\n  {name} has"):
        student_files(tiny(tmp_path))


@pytest.mark.parametrize("solution", [VARIABLES, "def slope():\n    return 1 / 17"])
def test_a_backup_in_an_nbgrader_course_is_refused(tmp_path, solution):
    def flagged(text, **flags):
        return cell(text) | {"metadata": {"nbgrader": flags}}

    master = notebook(
        flagged(solution, solution=True, grade_id="a"),
        flagged("assert slope", grade=True, points=1, grade_id="t"),
    )
    write_files(tmp_path / "source/tiny", {"tiny.ipynb": master, "tiny.ipynb.bak": master})
    with pytest.raises(CourseError, match="bak has the reference's code for"):
        student_files(tiny(tmp_path))


@pytest.mark.parametrize(
    "left",
    [
        cell("# slope = max(xs) / 17"),
        cell("slope = max(xs) / 17", tags=["checkpoint"]),
        cell(f"```python\n{VARIABLES}\n```", kind="markdown"),
        cell("total = sum(xs) # SOLUTION"),
    ],
)
def test_a_solution_to_a_variable_is_refused(tmp_path, left):
    with pytest.raises(CourseError, match="holds a solution"):
        student_files(with_variables(tmp_path, left))


def test_what_only_resembles_a_solution_is_released(tmp_path):
    write_course(tmp_path / "a", setup="def cube(x):\n    return 2 * x ** 3\nf = '2 * x'")
    public = TINY_TESTS.replace('"Q2", 3', '"Q2", 0, part="p"').rpartition("\n\n")[2]
    files = {"checks/test_more.py": public.encode(), "broken.zip": b"PK\3\4", "x.bin": bytes(99)}
    write_files(tmp_path / "a/templates/tiny", files)
    assert files.keys() < student_files(tiny(tmp_path / "a")).keys()
    dictated = cell("Begin with `slope = max(xs) / 17`.", kind="markdown")
    assert student_files(with_variables(tmp_path / "b", dictated))


def with_answer(folder, solved, *extra):
    with_variables(folder, *extra)
    (folder / "reference/tiny/solution.py").write_text(f"# %% q1\n{solved}")
    return tiny(folder)


def prose(text, id=None):
    return cell(text, id, kind="markdown")


LOOP = "def slope(xs):\n    n = 0\n    total = 0\n    for x in xs:\n        if x > 0:\n"
LOOP += "            total += x\n            n += 1\n    return total / n"


@pytest.mark.parametrize(
    ("solved", "innocent"),
    [
        ("slope = max(xs)", cell("top_slope = max(xs)")),
        ("slope = len(xs)", cell("def show(xs):\n    slope = len(xs)", tags=["checkpoint"])),
        ("slope = load('a.csv')", prose("Load it with\n\n    slope = load('a.csv')")),
        ("def slope(x):\n    return x * 2", prose("It should return x * 2.")),
        (LOOP, cell(LOOP.replace("slope", "mean").replace("x > 0", "x"))),
        (LOOP, prose(f"Fix the bug:\n```\n{LOOP.replace('n = 0', 'n = 1')}\n```")),
    ],
)
def test_teaching_that_comes_close_to_the_answer_is_released(tmp_path, solved, innocent):
    assert student_files(with_answer(tmp_path, solved, innocent))


def test_an_outdated_copy_is_told_from_a_like_function(tmp_path):
    older = LOOP.replace("x > 0", "x")
    write_files(tmp_path / "templates/tiny", {"tools.py": older.replace("slope", "mean").encode()})
    assert student_files(with_answer(tmp_path, LOOP))
    write_files(tmp_path / "templates/tiny", {"tools.py": older.encode()})
    with pytest.raises(CourseError, match=r"tools\.py has the reference's code for slope"):
        student_files(tiny(tmp_path))


def test_an_answer_is_found_across_cells_and_without_its_docstring(tmp_path):
    documented = LOOP.replace(":\n", ':\n    """Of the positive ones."""\n', 1)
    with pytest.raises(CourseError, match=r"tiny\.ipynb has the reference's code for slope"):
        student_files(with_answer(tmp_path, documented, *map(prose, LOOP.split("\n"))))


def test_what_is_listed_as_given_is_released(tmp_path):
    template = tmp_path / "templates/tiny"
    write_files(template, {"notes.txt": LOOP.encode()})
    version = with_answer(tmp_path, LOOP, prose(LOOP, "shown")).version
    with pytest.raises(CourseError, match=r"(?s)tiny.ipynb#shown has.*notes.txt has.*tiny/.given"):
        student_files(tiny(tmp_path))
    (template / ".given").write_bytes(b"\xef\xbb\xbftiny.ipynb#shown \r\nnotes.txt\r\n")
    files = student_files(tiny(tmp_path))
    assert ("notes.txt" in files, ".given" in files) == (True, False)
    assert tiny(tmp_path).version == version
    (template / "notes.txt").write_text('secret = "tiny"')
    with pytest.raises(CourseError, match=r"(?s)#other has.*notes.txt has the secret"):
        student_files(with_answer(tmp_path, LOOP, prose(LOOP, "shown"), prose(LOOP, "other")))


def put(out, assignment, name, files=None):
    assignment = assignment.model_copy(update={"name": name})
    folder = OutFolder(out, assignment, files or student_files(assignment))
    folder.refuse_to_overwrite()
    others = folder.other_files()
    folder.write()
    return others


@pytest.mark.parametrize("recorded", [True, False])
def test_a_folder_keeps_to_one_assignments_current_checks(tmp_path, recorded):
    out, checks = tmp_path / "out", tmp_path / "templates/tiny/checks"
    put(out, tiny(write_course(tmp_path)), "tiny")
    if not recorded:
        (out / ".released.json").unlink()
    with pytest.raises(UsageError, match="belongs to the release of tiny"):
        put(out, tiny(tmp_path), "hw2")
    (checks / "test_public.py").rename(checks / "test_q1.py")
    assert put(out, tiny(tmp_path), "tiny") == ([] if recorded else ["checks/test_public.py"])
    assert (out / "checks/test_public.py").exists() != recorded


def test_releases_without_checks_share_a_folder(tmp_path):
    out, course = tmp_path / "out", tiny(write_course(tmp_path))
    put(out, course, "a", dict.fromkeys(["a.txt", "both.csv", "old.csv", "edited.csv"], b"1"))
    put(out, course, "b", {"b.txt": b"1", "both.csv": b"1"})
    with pytest.raises(UsageError, match=r"both\.csv belongs to the release of a"):
        put(out, course, "b", {"both.csv": b"2"})
    (out / "edited.csv").write_text("mine")
    assert put(out, course, "a", {"a.txt": b"2"}) == ["b.txt", "both.csv", "edited.csv"]
    assert not (out / "old.csv").exists()


def test_other_files_in_the_folder_stay_and_are_named(grader, tmp_path):
    with_variables(tmp_path)
    leak = {"old.txt": VARIABLES.encode(), ".ipynb_checkpoints/a.ipynb": notebook(VARIABLES)}
    write_files(tmp_path / "out", {"slides.txt": b"Week 1", **leak})
    status, printed = grader("release", "tiny", "--out", "out")
    assert status == 2
    for name in leak:
        assert f"out/{name} has the reference's code" in printed
        (tmp_path / "out" / name).unlink()
    status, printed = grader("release", "tiny", "--out", "out")
    assert (status, "not part of this release: out/slides.txt" in printed) == (0, True)


def test_a_release_replaces_an_untouched_one_but_never_work(engine, tmp_path):
    out = tmp_path / "out"
    release(engine, with_variables(tmp_path), out)
    reworded = with_variables(tmp_path, cell("A hint.", kind="markdown"))
    release(engine, reworded, out)
    assert "A hint." in (out / "tiny.ipynb").read_text()
    answered = (out / "tiny.ipynb").read_text().replace("raise NotImplementedError()", "slope = 1")
    (out / "tiny.ipynb").write_text(answered)
    with pytest.raises(UsageError, match="has answers in it"):
        release(engine, reworded, out)
    assert (out / "tiny.ipynb").read_text() == answered


@pytest.mark.parametrize("recorded", [True, False])
def test_an_outdated_file_is_told_from_an_edited_one(tmp_path, recorded):
    out, data = tmp_path / "out", tmp_path / "templates/tiny/data.csv"
    write_files(data.parent, {data.name: b"1"})
    earlier = student_files(with_variables(tmp_path))
    write_files(out, earlier)
    if recorded:
        OutFolder(out, tiny(tmp_path), earlier).write()
    data.write_text("2")
    files = student_files(with_variables(tmp_path, "print(xs)"))
    only_run = json.loads(earlier["tiny.ipynb"])
    only_run["cells"][0]["execution_count"] = 1
    (out / "tiny.ipynb").write_text(json.dumps(only_run))
    OutFolder(out, tiny(tmp_path), files).refuse_to_overwrite()
    for name, edited in {"tiny.ipynb": b'{"cells": [{"source": "cut', "data.csv": b"3"}.items():
        write_files(out, earlier | {name: edited})
        os.utime(out / name, (0, (out / name).stat().st_mtime + 60))
        with pytest.raises(UsageError, match=f"{name} has answers in it, or other changes"):
            OutFolder(out, tiny(tmp_path), files).refuse_to_overwrite()


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("from grader", "import helpers\nfrom grader", "checks/test_public.py:2: .*'helpers'"),
        ("(student)", "(student, one)", "tiny/checks/test_public.py:4: .*no fixture named one"),
        ("(1), 2", "(1), 3", "Q1-public: "),
    ],
)
def test_public_checks_are_tried_as_students_get_them(engine, tmp_path, old, new, reason):
    write_course(tmp_path)
    fixture = b"import pytest\n@pytest.fixture\ndef one(): return 1"
    write_files(tmp_path / "hidden_tests/tiny", {"helpers.py": b"N = 1", "conftest.py": fixture})
    (tmp_path / "templates/tiny/checks/test_public.py").write_text(TINY_CHECKS.replace(old, new))
    with pytest.raises(CourseError, match=reason):
        try_as_released(engine, tiny(tmp_path), student_files(tiny(tmp_path)))
