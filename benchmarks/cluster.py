"""Two workers in network namespaces of their own, a web process and PostgreSQL. Run it as root.

It measures the throughput on a light lab and on ca1, and prints the tables of docs/deploy.md. Then
a class uploads the lab while one worker is killed mid-run and PostgreSQL crashes and restarts.
Exits 1 unless every upload gets its right mark, once. Nothing touches this machine's own network.
"""

import argparse
import math
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from make_lab import make_lab
from sqlalchemy import text
from uploads import ROOT, distinct_notebook, enrol

from grader.service.config import Config
from grader.service.database import Database

sys.path.append(str(ROOT / "tests"))
from service.harness import Process, Server, command, until
from service.postgres import Postgres

DATABASE_HOST = "10.0.0.1"
WORKERS = 2
PATIENCE = 1800
# The sizing: every student uploads once in the last hour, and ten times in all.
STUDENTS, UPLOADS_EACH = 10_000, 10


class Work(NamedTuple):
    notebook: bytes
    mark: float


class Speed(NamedTuple):
    per_core_minute: float
    receipts_a_second: float
    worker_megabytes: float
    stored_kilobytes: float


def ip(arguments: str) -> None:
    subprocess.run(["ip", *arguments.split()], check=True)


def new_machine(stack: ExitStack, number: int) -> str:
    """A namespace with a cable to ours."""
    name = f"grader-{os.getpid()}-{number}"
    ip(f"netns add {name}")
    stack.callback(ip, f"netns delete {name}")
    ip(f"link add cable{number} type veth peer name eth0 netns {name}")
    ip(f"address add 10.0.{number}.1/24 dev cable{number}")
    ip(f"link set cable{number} up")
    ip(f"-n {name} address add 10.0.{number}.2/24 dev eth0")
    ip(f"-n {name} link set eth0 up")
    ip(f"-n {name} route add {DATABASE_HOST} via 10.0.{number}.1")
    return name


class Cluster:
    def __init__(
        self,
        stack: ExitStack,
        url: str,
        machines: list[str],
        course: Path,
        name: str,
        work: list[Work],
    ) -> None:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.name, self.work, self.receipts = name, work, {}
        config = Config(database=url)
        self.tokens = enrol(config, [f"student{number}" for number in range(len(work))])
        self.database = stack.enter_context(closing(Database.of(config)))
        web = Server(folder / "web", "--course", course, "--database", url, "--workers", 0)
        self.client = stack.enter_context(web).client
        self.workers = []
        for machine in machines:
            copy = shutil.copytree(course, folder / machine, copy_function=shutil.copy)
            worker = command("worker", "--course", copy, "--database", url, "--workers", 1)
            inside = ["ip", "netns", "exec", machine, *worker]
            self.workers.append(stack.enter_context(Process(folder / f"{machine}.log", inside)))

    def ask(self, query: str) -> list:
        with self.database.read() as session:
            return list(session.scalars(text(query)))

    def runs(self, state: str) -> set[int]:
        return set(self.ask(f"SELECT id FROM runs WHERE state = '{state}'"))

    def request(self, student: int, method: str, path: str, **body: object) -> dict | None:
        headers = {"Authorization": f"Bearer {self.tokens[student]}"}
        response = self.client.request(method, path, headers=headers, **body)
        return None if response.status_code == 503 else response.raise_for_status().json()

    def upload(self, students: range) -> None:
        """A student who is told that the service is away tries again."""

        def send(student: int) -> None:
            files = {"file": (f"{self.name}.ipynb", self.work[student].notebook)}
            path = f"/api/assignments/{self.name}/submissions"
            receipt = until(lambda: self.request(student, "POST", path, files=files))
            self.receipts[student] = receipt["id"]

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(send, students))

    def finish(self) -> None:
        while self.ask("SELECT 1 FROM runs WHERE state != 'DONE' LIMIT 1"):
            assert any(worker.process.poll() is None for worker in self.workers)
            time.sleep(0.25)

    def right(self, students: range) -> int:
        seen = [self.request(n, "GET", f"/api/submissions/{self.receipts[n]}") for n in students]
        return sum(one["mark"] == self.work[n].mark for one, n in zip(seen, students, strict=True))

    def speed(self, students: range) -> Speed:
        """The students before these warm the workers up."""
        self.upload(range(students.start))
        self.finish()
        processes = [psutil.Process(worker.process.pid) for worker in self.workers]
        family = [each for one in processes for each in (one, *one.children(recursive=True))]
        memory = 0
        for process in family:
            with suppress(psutil.NoSuchProcess):
                memory += process.memory_full_info().pss
        size = "SELECT pg_database_size(current_database())"
        before, started = self.ask(size)[0], time.perf_counter()
        self.upload(students)
        received = time.perf_counter()
        self.finish()
        seconds, count = time.perf_counter() - started, len(students)
        if self.right(students) != count:
            sys.exit(f"Some of the marks for {self.name} are wrong.")
        stored = (self.ask(size)[0] - before) / count
        rate = 60 * count / seconds / WORKERS
        return Speed(rate, count / (received - started), memory / WORKERS / 1e6, stored / 1e3)

    def kill_mid_run(self) -> int:
        """Returns the run that the worker held. It is frozen first, to be sure that it has one."""
        victim = self.workers[0]
        while self.runs("QUEUED"):
            victim.process.send_signal(signal.SIGSTOP)
            running, enough = self.runs("RUNNING"), len(self.runs("DONE")) + 3
            until(lambda enough=enough: len(self.runs("DONE")) >= enough)
            if held := running & self.runs("RUNNING"):
                victim.stop(signal.SIGKILL)
                return held.pop()
            victim.process.send_signal(signal.SIGCONT)
            time.sleep(0.5)
        sys.exit("The queue emptied before a worker could be killed. Use more uploads.")

    def survive(self, postgres: Postgres, students: range) -> bool:
        half = len(students) // 2
        self.upload(students[:half])
        orphan, killed = self.kill_mid_run(), time.perf_counter()
        with ThreadPoolExecutor(1) as pool:
            arriving = pool.submit(self.upload, students[half:])
            until(lambda: len(self.receipts) >= students[half * 5 // 4])
            postgres.stop()
            time.sleep(3)
            postgres.start()
            until(lambda: orphan in self.runs("DONE"), PATIENCE)
            taken_up = time.perf_counter() - killed
            arriving.result()
        self.finish()
        logged = [run for worker in self.workers for run in worker.graded()]
        twice = len(logged) - len(set(logged))
        twice += self.ask("SELECT count(*) FROM run_results")[0] - len(self.work)
        right = self.right(students)
        print(f"One worker killed mid-run, and PostgreSQL crashed: {len(students)} uploads")
        print(f"  right marks: {right}; recorded twice: {twice}")
        print(f"  the killed worker's run had its mark {taken_up:.0f} s after the kill\n")
        return right == len(students) and not twice and taken_up < 60


def report(speeds: dict[str, Speed]) -> None:
    rows = {
        "Uploads graded a minute, per core": lambda s: f"{s.per_core_minute:.0f}",
        "Receipts a second, from one web process": lambda s: f"{s.receipts_a_second:.0f}",
        "Memory of an idle worker of one core": lambda s: f"{s.worker_megabytes:.0f} MB",
        "Database, per upload": lambda s: f"{s.stored_kilobytes:.0f} kB",
        f"Estimate: cores to grade {STUDENTS:,} uploads in an hour": lambda s: math.ceil(
            STUDENTS / 60 / s.per_core_minute
        ),
        f"Estimate: database for {STUDENTS * UPLOADS_EACH:,} uploads": lambda s: (
            f"{STUDENTS * UPLOADS_EACH * s.stored_kilobytes / 1e6:.1f} GB"
        ),
    }
    print(f"| | {' | '.join(speeds)} |\n|---|{'---|' * len(speeds)}")
    for title, figure in rows.items():
        print(f"| {title} | {' | '.join(str(figure(each)) for each in speeds.values())} |")
    print(f"\nCores: {len(os.sched_getaffinity(0))}. Load average: {os.getloadavg()[1]:.1f}.")


def measure(stack: ExitStack, options: argparse.Namespace) -> bool:
    # So that the namespaces and servers are put away.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    ip("link set lo up")
    ip(f"address add {DATABASE_HOST}/32 dev lo")
    machines = [new_machine(stack, number) for number in range(1, WORKERS + 1)]
    postgres = stack.enter_context(Postgres(DATABASE_HOST, durable=True))
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    warm_up, speeds = 2 * WORKERS, {}

    calm = range(warm_up, warm_up + options.timed)
    stormy = range(calm.stop, calm.stop + options.uploads)
    work = [
        Work((folder / "lab/submitted" / student / "lab/lab.ipynb").read_bytes(), mark)
        for student, mark in make_lab(folder / "lab", stormy.stop).items()
    ]
    with ExitStack() as inner:
        lab = Cluster(inner, postgres.empty_database(), machines, folder / "lab", "lab", work)
        speeds["light lab"] = lab.speed(calm)
        survived = lab.survive(postgres, stormy)
    if options.ca1:
        for part in ("templates", "reference", "hidden_tests"):
            shutil.copytree(ROOT / part / "ca1", folder / "ca1" / part / "ca1")
        work = [Work(distinct_notebook(str(n)), 101) for n in range(warm_up + options.ca1)]
        ca1 = Cluster(stack, postgres.empty_database(), machines, folder / "ca1", "ca1", work)
        speeds["ca1"] = ca1.speed(range(warm_up, len(work)))
    report(speeds)
    return survived


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uploads", type=int, default=200, help="of the lab, among the failures")
    parser.add_argument("--timed", type=int, default=100, help="of the lab, undisturbed")
    parser.add_argument("--ca1", type=int, default=30, help="of ca1, undisturbed")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if os.geteuid() != 0:
        parser.error("it needs root, to make network namespaces")
    if not options.inside:
        os.execvp("unshare", ["unshare", "--net", sys.executable, *sys.argv, "--inside"])
    with ExitStack() as stack:
        return 0 if measure(stack, options) else 1


if __name__ == "__main__":
    sys.exit(main())
