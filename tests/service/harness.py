"""The service inside the test's own process, and as the real command."""

import json
import re
import signal
import subprocess
import sys
import time

import httpx2
import pytest
from starlette.testclient import TestClient
from support import DOUBLE, QUADRUPLE, cell, notebook

from grader.cli import main
from grader.course import find_course
from grader.service import accounts, grading, intake, roster, runs
from grader.service.config import Config
from grader.service.core import Service
from grader.service.tables import TokenKind
from grader.web.app import create_app

ROSTER = b"""email,name,role
ada@example.edu,Student A,student
bo@example.edu,Student B,student
marker@example.edu,Marker M,marker
teacher@example.edu,Teacher T,instructor
"""
UPLOADS = "/api/assignments/tiny/submissions"
RULES = "[rules]\nkeep_name = true\nkeep_cells = true"


def only_on(backend):
    """For a test that is slow, or is about one database. It is "sqlite" or "postgresql"."""
    return pytest.mark.parametrize("backend", [backend])


def work(double=DOUBLE, quadruple=QUADRUPLE, note="", added=()):
    """The tiny assignment, solved. A note makes its bytes differ."""
    return notebook(
        cell("import math", "setup"),
        cell("## Question 1 [2 marks]", "q1-text", "markdown"),
        cell(f"{double}\n# v{note}.", "q1"),
        cell("## Question 2 [3 marks]", "q2-text", "markdown"),
        cell(quadruple, "q2"),
        *added,
    )


SOLVED = work()
TWO_MARKS = work(quadruple="def quadruple(x):\n    return 3 * x")


def upload(client, data=SOLVED, name="tiny.ipynb", **fields):
    return client.post(UPLOADS, files={"file": (name, data)}, data=fields)


def hand_in(client, data=SOLVED, name="tiny.ipynb", **fields):
    response = upload(client, data, name, **fields)
    assert response.status_code == 202, response.text
    return response.json()["id"]


def look(client, id):
    return client.get(f"/api/submissions/{id}").raise_for_status().json()


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"It has not happened in {seconds} seconds."
        time.sleep(0.05)
    return found


def until_done(client, id):
    return until(lambda: (seen := look(client, id))["state"] == "done" and seen)


class Site:
    """Nothing is graded until the test says so."""

    def __init__(self, course, data, engine, **settings):
        self.service = Service(Config(data=data, **settings), find_course(course))
        self.database = self.service.database
        self.app = create_app(self.service)
        self.engine = engine
        # What names its data to a command.
        url = settings.get("database")
        self.options = ["--database", url] if url else ["--data", data]

    def enrol(self, text=ROSTER):
        with self.database.write() as session:
            return roster.enrol(session, None, roster.read_roster("roster.csv", text))

    def user(self, who):
        with self.database.read() as session:
            return accounts.find(session, f"{who}@example.edu")

    def token(self, who, kind):
        with self.database.write() as session:
            return accounts.issue(session, accounts.find(session, f"{who}@example.edu"), kind)

    def client(self, who=None):
        """Signed in as a browser is, by cookie, and sending its forms' CSRF token."""
        client = TestClient(self.app, follow_redirects=False)
        if who:
            client.post(f"/sign-in/{self.token(who, TokenKind.LINK)}")
            form = client.get("/account").text
            client.headers["X-CSRF-Token"] = re.search(r'name="csrf" value="(\w+)"', form)[1]
        return client

    def hand_in_at(self, moment, who, data=SOLVED, name="tiny.ipynb", dry_run=False):
        tiny, files = self.service.assignment("tiny"), intake.gather([(name, data)])
        return intake.accept(self.service, tiny, self.user(who), files, dry_run, moment).id

    def claim(self):
        with self.database.write() as session:
            return (run_id := runs.next_ready(session)) and runs.claim(session, run_id)

    def grade(self):
        graded = 0
        while held := self.claim():
            grading.Bench(self.service, self.engine).carry_out(held, spread=False)
            graded += 1
        return graded


def command(*arguments):
    return [sys.executable, "-m", "grader.cli", *map(str, arguments)]


def grader(*arguments):
    return main(list(map(str, arguments)))


class Process:
    """A command that has printed its greeting and goes on running."""

    def __init__(self, log, arguments):
        self.log = log
        with log.open("a") as file:
            self.process = subprocess.Popen(
                arguments, stdout=subprocess.PIPE, stderr=file, start_new_session=True
            )
        self.greeting = self.process.stdout.read1().decode()
        assert self.greeting, log.read_text()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.stdout.close()
        return self.process.wait(60)

    def graded(self):
        """The runs that its log says it recorded."""
        lines = self.log.read_text().splitlines()
        return [json.loads(line)["run"] for line in lines if '"event": "graded"' in line]


class Server(Process):
    def __init__(self, data, *options):
        serve = command("serve", "--data", data, "--port", 0, *options)
        super().__init__(data.with_suffix(".log"), serve)
        self.url, *links = re.findall(r"http://\S+", self.greeting)
        self.link = links[0] if links else None
        self.client = httpx2.Client(base_url=self.url, timeout=60, trust_env=False)

    def stop(self, how=signal.SIGTERM):
        self.client.close()
        return super().stop(how)
