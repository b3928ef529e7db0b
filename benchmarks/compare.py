#!/usr/bin/env python3
"""Times grader, nbgrader and Otter in one run on the same submissions, and checks every mark.

    ./run python benchmarks/compare.py [--lab 100] [--ca1 24] [--peer-sample 10]

Every time is a whole command's, start-up and feedback pages included, with the sandbox on. nbgrader
and Otter take the same time for each further student, so they are given the first few only.
"""

import argparse
import compileall
import csv
import json
import os
import random
import re
import shutil
import socket
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2 as httpx
import peers
from make_lab import make_lab

ROOT = Path(__file__).resolve().parents[1]
CORES = len(os.sched_getaffinity(0))


def make_ca1_class(folder: Path, students: int, varied: bool = True) -> dict[str, int]:
    """The right solutions in turn, each pasted into the template under names of its own."""
    solutions = [ROOT / "reference/ca1/solution.py", *sorted(ROOT.glob("reference/ca1/right/*.py"))]
    solutions = solutions if varied else solutions[:1]
    template = (ROOT / "templates/ca1/ca1.ipynb").read_text()
    for number in range(students):
        notebook, text = json.loads(template), solutions[number % len(solutions)].read_text()
        cells = {cell["id"]: cell for cell in notebook["cells"]}
        answers = [cell for cell in cells.values() if cell["metadata"].get("tags") == ["answer"]]
        for cell in answers:
            cell["source"] = ""
        for name, code in re.findall(r"(?ms)^# %% (\S+)\n(.*?)(?=^# %% |\Z)", text):
            alike = (cell for cell in answers if cell["id"].startswith(f"{name}-"))
            home = cells[name] if cells.get(name) in answers else next(alike, answers[0])
            home["source"] += f"{code}v{random.Random(number).randrange(10**9)} = {number}\n"
        path = folder / f"s{number:04}" / "ca1" / "ca1.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook))
    return {f"s{number:04}": 101 for number in range(students)}


def batch(course: Path, submitted: Path, expected: dict[str, int]) -> float:
    with tempfile.TemporaryDirectory() as out:
        seconds = peers.timed("grader", "batch", submitted, "--course", course, "--out", out)
        with open(f"{out}/marks.csv", encoding="utf-8-sig") as file:
            marks = {row["submission"]: float(row["score"]) for row in csv.DictReader(file)}
    peers.check("grader", marks, expected)
    return seconds / len(expected)


@contextmanager
def service(course: Path) -> Iterator[httpx.Client]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as data:
        command = ["grader", "serve", "--course", str(course), "--data", data, "--port", str(port)]
        server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            transport = httpx.HTTPTransport(retries=8)
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", transport=transport) as client:
                yield client
        finally:
            server.terminate()
            server.wait()


def upload_to_marks(course: Path, name: str, submitted: Path, expected: dict[str, int]) -> float:
    """The median over distinct uploads, after a first one that waits for the service to warm up."""
    times, marks = [], {}
    with service(course) as client:
        for student in list(expected)[:9]:
            files = {
                "file": (
                    f"{name}.ipynb",
                    (submitted / student / name / f"{name}.ipynb").read_bytes(),
                )
            }
            start = time.perf_counter()
            receipt = client.post(f"/api/assignments/{name}/submissions", files=files).json()
            for _ in range(3000):
                answer: dict[str, Any] = client.get(f"/api/submissions/{receipt['id']}").json()
                if answer["state"] == "done":
                    break
                time.sleep(0.03)
            times.append(time.perf_counter() - start)
            marks[student] = answer["result"]["score"]
            time.sleep(1)
    peers.check("the service", marks, expected)
    return statistics.median(times[1:])


def show(work: str, ours: float, peer: str, theirs: float, target: float | None = None) -> None:
    goal = f"target {target:g}" if target else ""
    print(
        f"{work:<24}{ours:7.3f} s  {peer:<24}{theirs:7.2f} s {theirs / ours:6.1f}x  {goal}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lab", type=int, default=100, help="students in the lab")
    parser.add_argument("--ca1", type=int, default=24, help="students in ca1")
    parser.add_argument("--peer-sample", type=int, default=10, help="students given to nbgrader")
    parser.add_argument("--otter", type=Path, help="an `otter` command (default: the one on PATH)")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for folder in (ROOT / "grader", sysconfig.get_path("purelib")):
        compileall.compile_dir(folder, quiet=2, workers=0)

    with tempfile.TemporaryDirectory() as scratch:
        lab = Path(scratch, "lab")
        marks = make_lab(lab, options.lab, seed=random.randrange(10**6))
        sample = dict(list(marks.items())[: options.peer_sample])
        print(f"{CORES} cores. Seconds for each submission: ours, the peer's, and their ratio.")

        ours = batch(lab, lab / "submitted", marks)
        work = f"lab, {options.lab} students"
        show(work, ours, "nbgrader", peers.nbgrader_lab(lab, sample, 1), 20)
        show(work, ours, "one nbgrader a core", peers.nbgrader_lab(lab, sample, CORES))
        if otter := options.otter or shutil.which("otter"):
            show(
                work, ours, "otter run", peers.otter_lab(otter, lab, dict(list(sample.items())[:3]))
            )
        single = peers.nbgrader_lab(lab, dict(list(sample.items())[:1]), 1)
        show(
            "one lab upload",
            upload_to_marks(lab, "lab", lab / "submitted", marks),
            "nbgrader",
            single,
            10,
        )

        # Slow answers cost nbgrader more than us, as it runs the check-points. So show both.
        for kind, peer_sample in (("varied", 8), ("reference", 3)):
            ca1, peer = Path(scratch, kind), "nbgrader, with no tests"
            full = make_ca1_class(ca1, options.ca1, varied=kind == "varied")
            template = ROOT / "templates/ca1/ca1.ipynb"
            running = peers.nbgrader_ca1(template, ca1, list(full)[:peer_sample])
            show(f"ca1, {options.ca1} {kind}", batch(ROOT, ca1, full), peer, running, 4)
            show(f"one {kind} upload", upload_to_marks(ROOT, "ca1", ca1, full), peer, running, 3)

        ours, theirs = (
            statistics.median(peers.timed(tool, "--help") for _ in range(5))
            for tool in ("grader", "nbgrader")
        )
        show("--help", ours, "nbgrader", theirs, 5)


if __name__ == "__main__":
    main()
