"""Runs nbgrader and Otter on a benchmark's submissions. Each function returns seconds a student."""

import csv
import json
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from make_lab import QUESTIONS


def timed(*command: str | Path, folder: Path | None = None) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def check(tool: str, marks: Mapping[str, float], expected: Mapping[str, float]) -> None:
    if not marks or any(mark != expected[student] for student, mark in marks.items()):
        raise SystemExit(f"{tool} gave wrong marks: {marks}")


def _nbgrader_course(folder: Path, source: Path, submitted: Path, students: list[str]) -> Path:
    shutil.copytree(source, folder / "source")
    for student in students:
        shutil.copytree(submitted / student, folder / "submitted" / student)
    timed("nbgrader", "generate_assignment", next(source.iterdir()).name, folder=folder)
    return folder


def nbgrader_lab(lab: Path, expected: dict[str, int], processes: int) -> float:
    """Each process has its own copy of the course, since they cannot share a gradebook."""
    with tempfile.TemporaryDirectory() as scratch:
        shares = [list(expected)[start::processes] for start in range(processes)]
        courses = [
            _nbgrader_course(Path(scratch, str(number)), lab / "source", lab / "submitted", share)
            for number, share in enumerate(shares)
        ]
        with ThreadPoolExecutor(processes) as pool:
            seconds = max(
                pool.map(lambda c: timed("nbgrader", "autograde", "lab", folder=c), courses)
            )
        for course in courses:
            timed("nbgrader", "export", folder=course)
            with (course / "grades.csv").open() as file:
                marks = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
            check("nbgrader", marks, expected)
    return seconds / len(expected)


def nbgrader_ca1(template: Path, submitted: Path, students: list[str]) -> float:
    """It only runs the notebooks, check-points included: the course has no test."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        (source / "ca1").mkdir(parents=True)
        shutil.copy(template, source / "ca1")
        course = _nbgrader_course(Path(scratch, "course"), source, submitted, students)
        return timed("nbgrader", "autograde", "ca1", folder=course) / len(students)


def otter_lab(otter: str | Path, lab: Path, expected: dict[str, int]) -> float:
    """The lab's tests, as Otter's test files, through `otter run`, which needs no Docker."""
    with tempfile.TemporaryDirectory() as scratch:
        bundle, seconds, marks = Path(scratch, "autograder.zip"), 0.0, {}
        with zipfile.ZipFile(bundle, "w") as archive:
            archive.writestr("otter_config.json", "{}")
            for name, (points, *_, test) in QUESTIONS.items():
                text = (
                    f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n"
                    f"@test_case(points={points})\ndef test(env):\n    exec({test!r}, dict(env))\n"
                )
                archive.writestr(f"tests/{name}.py", text)
        path = os.environ["PATH"]
        for student in expected:
            notebook = lab / "submitted" / student / "lab/lab.ipynb"
            command = ["env", f"PATH={Path(otter).parent}{os.pathsep}{path}", str(otter), "run"]
            seconds += timed(*command, notebook, "-a", bundle, "-o", scratch, folder=Path(scratch))
            tests = json.loads(Path(scratch, "results.json").read_text())["tests"]
            marks[student] = sum(test.get("score", 0) for test in tests)
    check("Otter", marks, expected)
    return seconds / len(expected)
