"""Deadline night: a class uploads ca1 while grading runs, and the service is killed half-way.

Reports how long receipts took. Exits 1 if an upload is lost or wrongly marked, or p95 is over 1 s.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import httpx2

from grader.service import accounts, roster
from grader.service.config import Config
from grader.service.database import Database
from grader.service.tables import TokenKind

ROOT = Path(__file__).resolve().parents[1]


class Night:
    def __init__(self, data: Path, students: int) -> None:
        self.data = data
        self.client = httpx2.Client(timeout=120, trust_env=False)
        logins = [f"student{number}" for number in range(students + 1)]
        self.tokens = enrol(Config(data=data), logins)
        self.notebooks = [distinct_notebook(login) for login in logins]
        self.receipts: dict[int, str] = {}
        self.seconds: dict[int, float] = {}
        self.kill_after = 0

    def start(self) -> None:
        serve = ["serve", "--course", ROOT, "--data", self.data, "--port", "0"]
        with self.data.with_suffix(".log").open("a") as log:
            self.server = subprocess.Popen(
                [sys.executable, "-m", "grader.cli", *serve],
                stdout=subprocess.PIPE,
                stderr=log,
                # Linux shares the cores out by session, and students' machines take none of them.
                start_new_session=True,
            )
        self.client.base_url = re.search(r"http://\S+", self.server.stdout.read1().decode())[0]

    def ask(self, student: int, method: str, path: str, **body: object) -> httpx2.Response:
        headers = {"Authorization": f"Bearer {self.tokens[student]}"}
        return self.client.request(method, path, headers=headers, **body).raise_for_status()

    def upload(self, student: int) -> None:
        """A student who gets no receipt tries again after the restart."""
        files, started = {"file": ("ca1.ipynb", self.notebooks[student])}, time.perf_counter()
        with suppress(httpx2.TransportError):
            receipt = self.ask(student, "POST", "/api/assignments/ca1/submissions", files=files)
            self.seconds[student] = time.perf_counter() - started
            self.receipts[student] = receipt.json()["id"]
        if self.kill_after and len(self.receipts) > self.kill_after:
            self.server.kill()

    def mark(self, student: int) -> float | None:
        path = f"/api/submissions/{self.receipts[student]}"
        while (seen := self.ask(student, "GET", path).json())["state"] != "done":
            time.sleep(0.25)
        return seen["mark"]

    def is_intact(self, student: int) -> bool:
        with suppress(httpx2.HTTPStatusError):
            stored = self.ask(student, "GET", f"/submissions/{self.receipts[student]}/files/0")
            return stored.content == self.notebooks[student]
        return False


def enrol(config: Config, logins: list[str]) -> list[str]:
    """Returns each student's API token."""
    people = roster.read_roster("class.csv", "\n".join(["login", *logins]).encode())
    with closing(Database.of(config)) as database, database.write() as session:
        roster.enrol(session, None, people)
        users = [accounts.find(session, login) for login in logins]
        return [accounts.issue(session, user, TokenKind.API) for user in users]


def distinct_notebook(login: str) -> bytes:
    solved = json.loads((ROOT / "examples/ca1.ipynb").read_bytes())
    for cell in solved["cells"]:
        if "def " in (source := "".join(cell["source"])):
            cell["source"] = f"{source}\n# draft {login.removeprefix('student')}."
    return json.dumps(solved, indent=1).encode()


def measure(night: Night, uploads: int, at_once: int, wait: bool) -> bool:
    students = range(1, uploads + 1)
    # Student 0 is not timed: their upload shows that grading is under way.
    night.upload(0)
    night.mark(0)
    with ThreadPoolExecutor(at_once) as pool:
        night.kill_after = uploads // 2
        list(pool.map(night.upload, students))
        night.server.wait()
        night.kill_after, before_kill = 0, len(night.receipts) - 1
        night.start()
        night.ask(0, "GET", "/healthz")
        list(pool.map(night.upload, [each for each in students if each not in night.receipts]))
    seconds = [night.seconds[student] for student in students]
    p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    lost = sum(not night.is_intact(student) for student in students)
    print(f"{uploads} uploads, {at_once} at a time; kill -9 after {before_kill} receipts")
    print(f"receipt: median {statistics.median(seconds):.2f} s, p95 {p95:.2f} s")
    print(f"lost or altered: {lost}")
    wrong = 0
    if wait and not lost:
        wrong = sum(night.mark(student) != 101 for student in students)
        print(f"marked 101/101: {uploads - wrong} of {uploads}")
    return p95 < 1 and not lost and not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uploads", type=int, default=300)
    parser.add_argument("--at-once", type=int, default=30)
    parser.add_argument("--no-wait", action="store_true", help="do not wait for the marks")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        night = Night(Path(folder, "data"), options.uploads)
        night.start()
        try:
            return 0 if measure(night, options.uploads, options.at_once, not options.no_wait) else 1
        finally:
            night.server.terminate()
            night.server.wait()


if __name__ == "__main__":
    sys.exit(main())
