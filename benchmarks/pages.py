"""How long the staff's pages and exports take with a large class.

A few answers are really graded, and their results are dealt out to the class, whose uploads all
differ. Every question that is marked by hand is 90% marked. Exits 1 if a page's median is over
300 ms.
"""

import argparse
import io
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import httpx2
import psutil
import structlog
from matplotlib.figure import Figure
from sqlalchemy import select

from grader.course import find_course, reference_solution
from grader.marking import Engine
from grader.model import Result, Submission
from grader.reports.exports import stream_zip
from grader.service import accounts, hand_marks, intake, queries, roster, runs, tables, viewing
from grader.service.config import Config
from grader.service.core import Service
from grader.service.rubrics import Choice
from grader.service.terms import set_released

ROOT = Path(__file__).resolve().parents[1]
VARIANTS = 4
TARGET_MS = 300


class Cohort:
    def __init__(self, folder: Path, name: str, size: int, database: str | None) -> None:
        self.name, self.course = name, folder / "course"
        for part in ("templates", "reference", "hidden_tests"):
            shutil.copytree(ROOT / part / name, self.course / part / name)
        config = Config(data=folder / "data", database=database)
        self.service = Service(config, find_course(self.course))
        self.assignment = self.service.assignment(name)
        self.logins = [f"student-{number:04}" for number in range(size)]
        lines = ["login,role", "teacher,instructor", *(f"{each},student" for each in self.logins)]
        with self.service.database.write() as session:
            roster.enrol(session, None, roster.read_roster("class.csv", "\n".join(lines).encode()))
            self.teacher = accounts.find(session, "teacher")
            self.students = [accounts.find(session, login) for login in self.logins]
            self.token = accounts.issue(session, self.teacher, tables.TokenKind.API)
            set_released(session, self.teacher, self.assignment, True)
        self.answers = [self._answer(variant) for variant in range(VARIANTS)]
        with Engine() as engine:
            self.results = [engine.grade(self.assignment, each) for each in self.answers]

    def _answer(self, variant: int) -> Submission:
        """The solution, with the first `3 * variant` of its functions' results spoiled."""
        example = ROOT / f"examples/{self.name}.ipynb"
        files = {example.name: example.read_bytes()} if example.exists() else {}
        files = files or reference_solution(self.assignment).files
        files = {
            name: data.replace(b" return ", b" return 0 * ", 3 * variant)
            for name, data in files.items()
        }
        for name in self.assignment.rules.reports:
            Figure().savefig(pdf := io.BytesIO(), format="pdf")
            files[name] = pdf.getvalue()
        return Submission(name="upload", files=files)

    def hand_in(self) -> None:
        self.ids = []
        for number, student in enumerate(self.students):
            files = self.answers[number % VARIANTS].files | {"notes.txt": str(number).encode()}
            work = Submission(name="upload", files=files)
            self.ids.append(
                intake.accept(self.service, self.assignment, student, work, False, tables.now()).id
            )

    def deal_results(self, shift: int) -> None:
        version = {"assignment_version": self.service.assignment(self.name).version}
        results: list[Result] = [each.model_copy(update=version) for each in self.results]
        with self.service.database.read() as session:
            queued = session.scalars(select(tables.Run.id).where(runs.UNFINISHED)).all()
        for number, run_id in enumerate(sorted(queued)):
            with self.service.database.write() as session:
                result = results[(number + shift) % VARIANTS]
                runs.record(session, runs.claim(session, run_id), result)

    def mark_and_query(self) -> None:
        manual = [question for question in self.assignment.questions if question.manual]
        for number, (student, id) in enumerate(zip(self.students, self.ids, strict=True)):
            with self.service.database.write() as session:
                work = session.get_one(tables.Submission, id)
                for question in manual if number % 10 else []:
                    choice = Choice((1 + number % 2,), comment=f"Comment {number % 30}")
                    hand_marks.save(
                        session, self.teacher, self.assignment, question, work, choice, 0
                    )
                if number % 10 == 1:
                    seen = viewing.view(self.service, session, student, id)
                    queries.ask(session, student, seen, self.assignment.questions[0].id, "Why?")

    def download(self) -> tuple[str, bytes]:
        files = (
            (f"{login}_{number}_assignsubmission_file/{name}", data)
            for number, login in enumerate(self.logins, 1)
            for name, data in (self.answers[0].files | {"notes.txt": login.encode()}).items()
        )
        return "download.zip", b"".join(stream_zip(files))

    def sheet(self) -> bytes:
        rows = [f"Participant {n},{login},{login},,100" for n, login in enumerate(self.logins, 1)]
        return "\n".join(["Identifier,Full name,Username,Grade,Maximum grade", *rows]).encode()


class Timer:
    """The server's CPU time is given too, since it hardly depends on the machine's other load."""

    def __init__(self, client: httpx2.Client, server: psutil.Process, repeats: int) -> None:
        self.client, self.server, self.repeats, self.slow = client, server, repeats, []

    def once(self, method: str, path: str, **body: object) -> tuple[float, float, httpx2.Response]:
        started, used = time.perf_counter(), sum(self.server.cpu_times()[:2])
        response = self.client.request(method, path, **body)
        assert response.status_code < 400, (path, response.status_code, response.text[:2000])
        return time.perf_counter() - started, sum(self.server.cpu_times()[:2]) - used, response

    def page(self, label: str, path: str, method: str = "GET", **body: object) -> httpx2.Response:
        *first, response = self.once(method, path, **body)
        later = [self.once(method, path, **body)[:2] for _ in range(self.repeats)]
        medians = [statistics.median(each) for each in zip(*later, strict=True)]
        figures = "".join(f"{1000 * seconds:8.0f}" for seconds in (*first, *medians))
        print(f"{label:22}{figures}{len(response.content) / 1000:8.0f}", flush=True)
        self.slow += [label] * (1000 * medians[0] > TARGET_MS)
        return response

    def job(self, label: str, path: str, method: str = "POST", **body: object) -> None:
        seconds, cpu, _ = self.once(method, path, **body)
        print(f"{label:22}{1000 * seconds:8.0f}{1000 * cpu:8.0f}", flush=True)


def measure(cohort: Cohort, timer: Timer) -> None:
    here, (one, other) = f"/staff/assignments/{cohort.name}", cohort.ids[1:3]
    questions = cohort.assignment.questions
    timer.once("GET", "/")
    print(f"{'ms':22}{'first':>8}{'CPU':>8}{'median':>8}{'CPU':>8}{'kB':>8}")
    timer.page("class", here)
    timer.page("marks API", f"/api/assignments/{cohort.name}/marks")
    timer.page("one submission", f"/submissions/{one}")
    timer.page("one student", f"{here}/students/{cohort.students[1].id}")
    for name in ("marking", "queries", "history", "transfer", "policy"):
        timer.page(name, f"{here}/{name}")
    timer.page("roster", "/staff/roster")
    drawn = max(cohort.results[0].questions, key=lambda each: _picture_bytes(cohort, each.cells))
    timer.page("gallery", f"{here}/gallery?question={drawn.id}")
    for question in [each for each in questions if each.manual][-1:]:
        asked = f"?question={question.id}"
        timer.page("rubric and answers", f"{here}/question{asked}")
        timer.page("one answer", f"/staff/submissions/{one}/marking{asked}")
        form = {"revision": 1, "item": 1, "then": "unmarked"}
        timer.page("save and next", f"/staff/submissions/{one}/marking{asked}", "POST", data=form)
    timer.page("marks.csv", f"{here}/marks.csv")
    sheet = {"sheet": ("grades.csv", cohort.sheet())}
    timer.job("grade sheet", f"{here}/sheet", files=sheet)
    timer.job("feedback.zip", f"{here}/feedback.zip", "GET")
    timer.job("compare the class", f"{here}/similarity")
    timer.page("similarity", f"{here}/similarity")
    timer.page("side by side", f"/staff/submissions/{one}/beside/{other}")

    with next((cohort.course / "hidden_tests" / cohort.name).glob("test_*.py")).open("a") as test:
        test.write("\n# Mended.\n")
    timer.job("queue a regrade", f"{here}/regrade")
    timer.page("regrade, waiting", f"{here}/regrade")
    cohort.deal_results(shift=1)
    preview = timer.page("regrade preview", f"{here}/regrade")
    token = re.search(r'name="token" value="(\w+)"', preview.text)[1]
    timer.job("apply the regrade", f"{here}/regrade/apply", data={"token": token})
    timer.job("import a download", f"{here}/import", files=sheet | {"file": cohort.download()})


def _picture_bytes(cohort: Cohort, labels: list[str]) -> int:
    return len(json.dumps([c.outputs for c in cohort.results[0].cells if c.label in labels]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-a", "--assignment", default="ca1", help="bagging has marking by hand")
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--database", help="an empty PostgreSQL database; SQLite by default")
    options = parser.parse_args()
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    with tempfile.TemporaryDirectory() as folder:
        cohort = Cohort(Path(folder), options.assignment, options.students, options.database)
        cohort.hand_in()
        cohort.deal_results(shift=0)
        cohort.mark_and_query()
        data = (
            ["--database", options.database] if options.database else ["--data", f"{folder}/data"]
        )
        serve = ["serve", "--course", cohort.course, *data, "--port", "0", "--workers", "0"]
        with (
            closing(cohort.service.database),
            Path(folder, "log").open("w") as log,
            subprocess.Popen(
                [sys.executable, "-m", "grader.cli", *serve], stdout=subprocess.PIPE, stderr=log
            ) as server,
        ):
            try:
                address = re.search(r"http://\S+", server.stdout.read1().decode())[0]
                headers = {"Authorization": f"Bearer {cohort.token}"}
                client = httpx2.Client(
                    base_url=address, headers=headers, timeout=600, trust_env=False
                )
                print(f"{options.assignment}, {options.students} students")
                timer = Timer(client, psutil.Process(server.pid), options.repeats)
                measure(cohort, timer)
            finally:
                server.terminate()
    print(f"over {TARGET_MS} ms: {', '.join(timer.slow) or 'none'}")
    return 1 if timer.slow else 0


if __name__ == "__main__":
    sys.exit(main())
