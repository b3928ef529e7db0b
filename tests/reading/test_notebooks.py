"""Files as editors save them, and files that are not notebooks. No code is run here."""

import copy
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DOUBLE, QUADRUPLE, ROOT, ca1, cell, notebook, write_course

from grader.authoring.scaffold import starter, write_assignment
from grader.course import find_course
from grader.errors import Unreadable, UsageError
from grader.model import Submission
from grader.submission import source
from grader.submission.files import read_submission
from grader.submission.notebook import read_notebook
from grader.submission.prepare import prepare

SOLVED = json.loads(ca1())


@pytest.fixture(scope="module")
def paper():
    return find_course(ROOT).assignment("ca1")


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def edited(change, **top):
    document = copy.deepcopy(SOLVED) | top
    for each in document["cells"]:
        change(each)
    return json.dumps(document).encode()


def with_cells(cells):
    return json.dumps(SOLVED | {"cells": cells}).encode()


def text_of(each):
    return "".join(each["source"])


def prepared(assignment, files):
    files = {"ca1.ipynb": files} if isinstance(files, bytes) else files
    return prepare(assignment, Submission(name="s", files=files))


def code_run(result):
    (plan,) = result.plans.values()
    return [step.source.strip() for step in plan.steps]


PICTURE = {"output_type": "display_data", "data": {"image/png": "A" * 2**20}, "metadata": {}}
VERSION_3 = [
    {"cell_type": c["cell_type"], "input" if c["cell_type"] == "code" else "source": text_of(c)}
    for c in SOLVED["cells"]
]
SAVED_AS = {
    "byte order mark": b"\xef\xbb\xbf" + ca1(),
    "UTF-16": ca1().decode().encode("utf-16"),
    "Windows line ends": edited(lambda c: c.update(source=text_of(c).replace("\n", "\r\n"))),
    "Colab": edited(lambda c: c.update(metadata={"id": c.pop("id")[::-1]}), nbformat_minor=0),
    "Kaggle": edited(lambda c: c.update(id=None, metadata={"trusted": True}), nbformat_minor=4),
    "new ids": edited(lambda c: c.update(id=c["id"] + "x")),
    "one id for all": edited(lambda c: c.update(id="same")),
    "no metadata": edited(lambda c: c.pop("metadata"), metadata=None),
    "misleading tags": edited(lambda c: c.update(metadata={"tags": ["skip-execution", "setup"]})),
    "another kernel": edited(dict, metadata={"kernelspec": {"name": "mine"}, "widgets": {"a": 1}}),
    "version 3": json.dumps({"nbformat": 3, "worksheets": [{"cells": VERSION_3}]}).encode(),
    "saved pictures": edited(lambda c: c.update(outputs=[PICTURE] * 20 * (c["id"] == "q3"))),
    "a zip with clutter": {
        "work.zip": zipped(
            {
                "work/ca1.ipynb": ca1(),
                "__MACOSX/work/._ca1.ipynb": b"\0\5",
                "work/.ipynb_checkpoints/ca1-checkpoint.ipynb": ca1(q4="old"),
            }
        )
    },
    "a zip in a zip": {"a.zip": zipped({"b.zip": zipped({"x\\ca1.ipynb": ca1()})})},
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_the_same_code_is_run(paper, name):
    result = prepared(paper, SAVED_AS[name])
    assert code_run(result) == code_run(prepared(paper, ca1()))
    assert (result.findings, result.doubtful) == ([], False)


CODE = [c for c in SOLVED["cells"] if c["cell_type"] == "code"]
BREACHES = {
    "renamed": ({"ca1 (1).ipynb": ca1()}, ["file-name"]),
    "saved as JSON": ({"ca1.ipynb.json": ca1()}, ["file-name"]),
    "copied cell": (with_cells([*SOLVED["cells"], CODE[1]]), ["cell-added"]),
    "deleted set-up": (with_cells([c for c in SOLVED["cells"] if c != CODE[0]]), ["cell-removed"]),
    "reordered": (with_cells(SOLVED["cells"][::-1]), []),
    "merged": (with_cells([cell("\n\n".join(map(text_of, CODE)))]), ["cell-removed"]),
    "signed": (
        ca1(q4="# Student ID: 690012345\ndef classification_error(t, p): 0"),
        ["not-anonymous"],
    ),
    "beside the blank": (
        {"ca1.ipynb": (ROOT / "templates/ca1/ca1.ipynb").read_bytes(), "final.ipynb": ca1()},
        ["several-notebooks", "file-name"],
    ),
}


@pytest.mark.parametrize("name", BREACHES)
def test_a_breach_of_the_rules_is_a_finding(paper, name):
    files, expected = BREACHES[name]
    result = prepared(paper, files)
    assert [finding.code for finding in result.findings] == expected
    assert all(result.functions.values())
    assert not result.doubtful
    run = "\n".join(code_run(result))
    assert "import numpy as np" in run
    assert "import train_test_split" in run
    assert "load_wine(" not in run


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7", "is a PDF"),
        (b"<!DOCTYPE html>", "is a web page"),
        (b"import numpy\n", "plain text or a script"),
        (b"\x80\x81binary", "not UTF-8"),
        (ca1()[:5000], "cut short"),
        (b'{"cells": [\n<<<<<<< HEAD\n', "merge conflict"),
        (b'{"cells": [] "x"}', "not valid JSON at line 1"),
        (b"[1, 2]", "no list of cells"),
        (b'{"cells": [7]}', "cell 1 does not hold text"),
        (b"[" * 100_000, "nested more than 100"),
        (b'{"cells": [], "x": ' + b"[" * 101 + b"]" * 101 + b"}", "nested more than 100"),
        (notebook(*["1"] * 2001), "the limit is 2,000"),
        (notebook("x" * 2_000_001), "characters of code"),
        (b" " * (50 * 2**20 + 1), "the limit is 50 MB"),
        (zipped({"../ca1.ipynb": ca1()}), "leaves its folder"),
        (zipped({"/etc/ca1.ipynb": ca1()}), "leaves its folder"),
        (zipped({"big": bytes(201 * 2**20)}), "limit of 200 MB"),
        (zipped({str(n): "" for n in range(1001)}), "more than 1,000 files"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})}), "nested more than 3"),
        (zipped({"ca1.ipynb": ca1()})[:-30], "damaged zip"),
        (zipped({"a.txt": "a", "b.pdf": "b"}), "no notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(paper, data, cause):
    with pytest.raises(Unreadable, match=cause):
        prepared(paper, data)


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"tiny.ipynb": notebook("print('another course')")}, "notebook-missing"),
        ({"tiny.ipynb": notebook(QUADRUPLE, cell(DOUBLE, kind="markdown"))}, "answer-not-code"),
        ({"tiny.ipynb": b"{", "old.ipynb": notebook(DOUBLE)}, "unreadable-file"),
        ({"a.ipynb": notebook(DOUBLE), "b.ipynb": notebook(QUADRUPLE)}, "several-notebooks"),
    ],
)
def test_a_doubtful_submission_goes_to_a_person(tiny, files, code):
    result = prepared(tiny, files)
    assert result.doubtful
    assert code in [finding.code for finding in result.findings]


def test_links_in_a_students_folder_are_not_followed(tmp_path, tiny):
    (tmp_path / "tiny.ipynb").write_bytes(notebook(DOUBLE))
    (tmp_path / "stolen.py").symlink_to(tiny.reference_dir / "solution.py")
    (tmp_path / "tests").symlink_to(tiny.tests_dir)
    assert list(read_submission("s", [tmp_path]).files) == ["tiny.ipynb"]


def test_the_submission_decides_the_assignment(tmp_path):
    write_assignment(write_course(tmp_path), "other", starter())
    course = find_course(tmp_path)
    misnamed = Submission(name="s", files={"other.ipynb": notebook(DOUBLE, QUADRUPLE)})
    assert course.choose([misnamed]).name == "tiny"
    with pytest.raises(UsageError, match="Name one with -a: other, tiny"):
        course.choose([Submission(name="s", files={"x.ipynb": notebook("1")})])
    with pytest.raises(Unreadable, match="is empty"):
        course.choose([Submission(name="s", files={"x.ipynb": b""})])


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.sampled_from(["code", "markdown"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["cells", "worksheets", "source", "input", "cell_type", "id"]), inner
        )
    ),
)
LINES = [
    "def f(x):",
    "    return (",
    ")",
    "@g",
    "!ls",
    "%%time",
    "'''",
    "x = 1",
    "else:",
    "\t1",
    "",
]


@given(JSON.map(lambda value: json.dumps({"cells": value}).encode()) | st.binary())
def test_any_file_gives_cells_or_a_refusal(data):
    try:
        assert all(each.role == "text" for each in read_notebook("x.ipynb", data))
    except Unreadable as error:
        assert str(error).startswith("x.ipynb ")


@given(st.lists(st.sampled_from(LINES), max_size=12).map("\n".join))
def test_trimming_a_cell_moves_no_line(text):
    trimmed = source.only(text, lambda statement: statement.kind != "broken")
    pairs = zip(trimmed.split("\n"), text.split("\n"), strict=True)
    assert all(kept in ("", line) for kept, line in pairs)
