#!/usr/bin/env python3
"""Times each command at its usual size and at ten times that, with the grader's own memory.

    ./run python benchmarks/scale.py [--students 100]

The memory is the peak proportional set size of the command, its markers and its warm server. It
leaves out the sandboxes, which have limits of their own.
"""

import argparse
import base64
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from compare import ROOT
from make_lab import make_lab


def measure(work: str, *arguments: str | Path, expected: str = "") -> None:
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        command = [sys.executable, "-m", "grader.cli", *arguments]
        process = psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(p.memory_full_info().pss for p in [process, *process.children()])
                )
            with suppress(psutil.TimeoutExpired):
                process.wait(0.5)
        seconds = time.perf_counter() - start
        output.seek(0)
        printed = output.read()
    if process.returncode or expected not in printed:
        raise SystemExit(f"{work} went wrong:\n{printed}")
    print(f"{work:<44}{seconds:8.1f} s{peak >> 20:6} MB", flush=True)


def with_pictures(path: Path, megabytes: float) -> Path:
    notebook = json.loads((ROOT / "examples/ca1.ipynb").read_text())
    picture = base64.b64encode(os.urandom(int(megabytes * 2**20 * 3 / 4 / 50))).decode()
    output = {"output_type": "display_data", "data": {"image/png": picture}, "metadata": {}}
    next(cell for cell in notebook["cells"] if cell["id"] == "q3")["outputs"] = [output] * 50
    path.write_text(json.dumps(notebook))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    students = parser.parse_args().students
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for megabytes in (5, 49):
            notebook = with_pictures(scratch / "ca1.ipynb", megabytes)
            measure(f"grade-one, ca1 of {megabytes} MB", "grade-one", notebook, expected="101/101")
        measure("release ca1", "release", "ca1", "--out", scratch / "handout")
        measure("export gradescope ca1", "export", "gradescope", "ca1", "--out", scratch)

        course = scratch / "course"
        measure("new", "new", "hw", "--course", course)
        for seeds in ("2", "20"):
            measure(
                f"verify, 3 questions, {seeds} seeds",
                "verify",
                "--course",
                course,
                "--seeds",
                seeds,
            )
        tests = course / "hidden_tests/hw/test_answers.py"
        text, solution = tests.read_text(), course / "reference/hw/solution.py"
        for rows in (10**5, 10**6):
            tests.write_text(text.replace("size=(20, 3)", f"size=({rows}, 3)"))
            work = f"grade-one, arguments of {rows:,} rows"
            measure(work, "grade-one", solution, "--course", course, expected="5/5")

        for count in (students, 10 * students):
            lab = scratch / f"lab{count}"
            make_lab(lab, count)
            for command in ("batch", "similarity"):
                arguments = lab / "submitted", "--course", lab, "--out", lab / command
                measure(f"{command}, lab of {count:,}", command, *arguments)
            measure(f"batch again, lab of {count:,}", "batch", *arguments[:-1], lab / "batch")


if __name__ == "__main__":
    main()
