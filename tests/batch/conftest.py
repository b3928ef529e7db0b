import csv
from contextlib import nullcontext

import pytest
from support import write_course

import grader.marking
from grader.cli import main


class Class:
    """A folder of submissions for the tiny course, and its report."""

    def __init__(self, root):
        self.path, self.out = root / "class", root / "out"
        self.course = write_course(root / "course")
        self.path.mkdir()

    def add(self, files):
        for name, data in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(data)

    def arguments(self, *more, command="batch"):
        return list(
            map(str, [command, self.path, "--out", self.out, "--course", self.course, *more])
        )

    def run(self, *more, command="batch"):
        return main(self.arguments(*more, command=command))

    def table(self, name="marks.csv"):
        with (self.out / name).open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file))

    def scores(self):
        return {row[0]: row[2] for row in self.table()[1:]}


@pytest.fixture
def group(tmp_path):
    return Class(tmp_path)


@pytest.fixture
def graded(engine, monkeypatch):
    """Lends the command the tests' running engine, and lists whom it is asked to grade."""
    names, grade = [], engine.grade

    def recording(assignment, submission):
        names.append(submission.name)
        return grade(assignment, submission)

    monkeypatch.setattr(engine, "grade", recording)
    monkeypatch.setattr(grader.marking, "Engine", lambda **_: nullcontext(engine))
    return names
