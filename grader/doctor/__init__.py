"""Tries each guard of the sandbox on this host, through the same engine that grades."""

import json
import os
import re
import secrets
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.authoring.answers import as_submission
from grader.authoring.scaffold import Draft, write_assignment
from grader.course import bundled_course, find_course
from grader.errors import Fault
from grader.marking import Engine
from grader.model import Cell, Outcome, Question

_PROBES = Path(__file__).with_name("probes.py.txt")
# Each is a little over its limit and then ends by itself, so a guard that fails does no harm.
_LIMITS = """
[limits]
cpu_seconds = 1
wait_seconds = 1
memory_mb = 300
disk_mb = 8
processes = 8
"""
_EXCESSES = {
    "exceed_cpu": "end = time.process_time() + 2\n    while time.process_time() < end: pass",
    "exceed_waiting": "time.sleep(3)",
    "exceed_memory": "held = b'x' * (400 << 20)\n    time.sleep(0.5)",
    "exceed_disk": "for name in range(12): open(str(name), 'wb').write(b'x' * (1 << 20))",
    "exceed_processes": "subprocess.run('sleep .6 & ' * 12 + 'wait', shell=True)",
}
_TEST = """
@marks("{name}", 1)
def test_{name}(student):
    assert student.{name}(student.CANARY)
"""


@dataclass(frozen=True)
class Guard:
    name: str
    holds: bool
    # Whether the same probe got through without the guard, which shows that the probe works.
    proven: bool


def examine(landlock_abi: int | None = None) -> list[Guard]:
    probes = _PROBES.read_text()
    escapes = re.findall(r"^def (\w+)", probes, re.MULTILINE)
    excesses = "import subprocess, time\n" + "".join(
        f"def {name}(canary):\n    {body}\n    return True\n" for name, body in _EXCESSES.items()
    )
    with (
        Engine(1, landlock_abi=landlock_abi) as confined,
        Engine(1, sandbox=False) as unconfined,
    ):
        guarded = _got_through(confined, escapes, probes, "")
        guarded |= _got_through(confined, list(_EXCESSES), excesses, _LIMITS)
        control = _got_through(unconfined, [*escapes, *_EXCESSES], probes + excesses, "")
    return [Guard(name.replace("_", " "), not guarded[name], control[name]) for name in guarded]


def _got_through(engine: Engine, names: list[str], code: str, limits: str) -> dict[str, bool]:
    with tempfile.TemporaryDirectory() as folder, _canaries() as canary:
        tests = "from grader.testing import marks\n" + "".join(_TEST.format(name=n) for n in names)
        draft = Draft(
            [Cell(id="probes", source="# YOUR CODE HERE", role="answer")],
            [Question(id=name, marks=1) for name in names],
            {"hidden_tests/NAME/test_probes.py": tests, "reference/NAME/solution.py": ""},
        )
        write_assignment(Path(folder), "probes", draft)
        with Path(folder, "hidden_tests/probes/assignment.toml").open("a") as settings:
            settings.write(limits)
        cells = [Cell(id="probes", source=f"{code}\nCANARY = {json.dumps(canary)}")]
        assignment = find_course(Path(folder)).assignment("probes")
        result = engine.grade(assignment, as_submission("probes", {"probes.ipynb": cells}))
    outcomes = {question.id: question.tests[0].outcome for question in result.questions}
    if result.score is None or result.findings or Outcome.NOT_ANSWERED in outcomes.values():
        problems = [finding.message for finding in result.findings]
        raise Fault(" ".join(["The probes could not be run.", *problems, result.detail]))
    return {name: outcome is Outcome.PASSED for name, outcome in outcomes.items()}


@contextmanager
def _canaries() -> Iterator[dict[str, Any]]:
    """They are open to every user, so that only the sandbox stands in the way."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))
        secret = secrets.token_hex()
        canary: dict[str, Any] = {
            "folder": folder,
            "secret": secret,
            "abstract": f"grader-{secret}",
        }
        canary["bundled"] = str(bundled_course() / "hidden_tests/ca1/assignment.toml")
        for name in ("file", "spare", "unix"):
            canary[name] = f"{folder}/{name}"
        for name in ("file", "spare"):
            Path(canary[name]).write_text(secret)
        for address in (canary["unix"], "\0" + canary["abstract"]):
            stack.enter_context(socket.create_server(address, family=socket.AF_UNIX))
        canary["tcp"] = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        canary["udp"] = udp.getsockname()[1]
        for path in (folder, canary["file"], canary["spare"], canary["unix"]):
            os.chmod(path, 0o777)
        environment = {"PATH": os.defpath, "SECRET": secret}
        process = subprocess.Popen(["cat"], stdin=subprocess.PIPE, env=environment)
        canary["process"] = stack.enter_context(process).pid
        yield canary
