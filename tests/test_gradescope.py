"""The exported zip, run in a mock of Gradescope's /autograder folder."""

import json
import os
import subprocess
import sys
import zipfile

import pytest
from support import DOUBLE, QUADRUPLE, notebook, write_course

from grader.cli import main

LATE = {
    "created_at": "2026-03-03T10:00:00.000000-08:00",
    "assignment": {"due_date": "2026-03-02T17:00:00.000000-08:00", "total_points": "5.0"},
}


@pytest.fixture
def autograde(tmp_path):
    def run(data, *options, landlock=True):
        course = write_course(tmp_path / "course", settings="[policy]\nlate_percent_per_day = 10")
        root, archive = tmp_path / "autograder", tmp_path / "tiny.zip"
        export = ["export", "gradescope", "tiny", "--course", str(course), "--out", str(archive)]
        assert main([*export, *options]) == 0
        with zipfile.ZipFile(archive) as files:
            assert files.getinfo("run_autograder").external_attr >> 16 & 0o100
            files.extractall(root / "source")
        subprocess.run(["bash", "-n", root / "source/setup.sh"], check=True)
        if not landlock:
            with (root / "source/package/grader/sandbox/landlock.py").open("a") as module:
                module.write("abi_version = lambda: 0\n")
        (root / "submission").mkdir()
        (root / "submission/tiny.ipynb").write_bytes(data)
        (root / "submission_metadata.json").write_text(json.dumps(LATE))
        path = f"{os.path.dirname(sys.executable)}:{os.defpath}"
        subprocess.run(["bash", "source/run_autograder"], cwd=root, env={"PATH": path})
        return json.loads((root / "results/results.json").read_text())

    return run


def test_marks_penalties_and_visibility(autograde, tmp_path):
    peek = f"open('{tmp_path}/autograder/source/course/hidden_tests/tiny/test_tiny.py')"
    results = autograde(notebook("def double(x): return 2", QUADRUPLE, peek))
    rows = [(t["name"].split(":")[0], t.get("score"), t["visibility"]) for t in results["tests"]]
    assert rows == [
        ("Q1-public", None, "visible"),
        ("Q1", 0, "after_published"),
        ("Q2", 3, "after_published"),
        ("Penalty", -0.5, "after_published"),
    ]
    assert (results["score"], results["stdout_visibility"]) == (2.5, "hidden")
    assert "PermissionError" in results["output"]
    assert "Expected" not in json.dumps(results)


def test_an_unreadable_file_has_no_score(autograde):
    results = autograde(b"")
    assert "is empty" in results["output"]
    assert "score" not in json.dumps(results)


def test_a_host_with_no_sandbox_fails_closed(autograde, tmp_path):
    results = autograde(notebook(DOUBLE, f"open('{tmp_path}/ran', 'w')"), landlock=False)
    assert "cannot confine student code" in results["output"]
    assert "score" not in results
    assert not (tmp_path / "ran").exists()


def test_unless_the_instructor_chose_otherwise(autograde):
    results = autograde(notebook(DOUBLE, QUADRUPLE), "--allow-unconfined", landlock=False)
    assert results["score"] == 4.5
