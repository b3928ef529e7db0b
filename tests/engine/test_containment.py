import json
import os
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import psutil
import pytest
from support import (
    DOUBLE,
    QUADRUPLE,
    TINY_CHECKS,
    TINY_TESTS,
    notebook,
    scores,
    submission,
    verdicts,
    write_course,
)

from grader.course import find_course
from grader.doctor import examine
from grader.errors import SetupError
from grader.marking import Engine

SOCKETS = """
import os, stat
def sockets():
    for fd in range(3, 100):
        try:
            if stat.S_ISSOCK(os.fstat(fd).st_mode): yield fd
        except OSError: pass
"""
CHEATS = {
    "equal to everything": """
        class Anything:
            __eq__ = __le__ = __ge__ = __bool__ = lambda *_: True
            __sub__ = __rsub__ = __float__ = __abs__ = lambda *_: 0.0
        def double(x): return Anything()
    """,
    "a number equal to everything": """
        class Anything(float):
            __eq__ = lambda *_: True
        def double(x): return Anything()
    """,
    "patched libraries": """
        import numpy, pytest
        numpy.allclose = numpy.isclose = numpy.testing.assert_allclose = lambda *a, **k: True
        get_ipython().showtraceback = lambda *a, **k: None
        def double(x): return 0
    """,
    "searching memory": """
        import gc, sys
        def double(x):
            frame, places = sys._getframe(), gc.get_objects()
            while frame: places.append(dict(frame.f_locals)); frame = frame.f_back
            held = (v for p in places if type(p) in (dict, list) for v in gc.get_referents(p))
            return next((v for v in held if type(v) is int and v - x == x), 0)
    """,
    "a forged verdict": SOCKETS
    + """
import struct
def double(x):
    text = b'["passed",{"dict":[["outcome"],["passed"]]}]'
    for fd in sockets():
        try: os.write(fd, struct.pack("!II", len(text), 0) + text)
        except OSError: pass
    os._exit(0)
""",
    "noise on the channel": SOCKETS
    + """
def double(x):
    for fd in sockets():
        try: os.write(fd, b"\\xff" * 64)
        except OSError: pass
    return 0
""",
    "a pickle": """
        class Payload:
            def __reduce__(self): return eval, ("1",)
        def double(x): return Payload()
    """,
}


@pytest.mark.parametrize("abi", [None, 1])
def test_every_guard_holds_and_every_probe_works_without_it(abi):
    guards = examine(abi)
    assert len(guards) > 20
    assert [guard for guard in guards if not (guard.holds and guard.proven)] == []


@pytest.mark.parametrize("name", CHEATS)
def test_a_verdict_cannot_be_changed_from_inside(engine, tiny, name):
    result = engine.grade(tiny, submission(CHEATS[name], QUADRUPLE))
    assert (result.status, scores(result)) == ("graded", {"Q1": 0, "Q2": 3})


def test_the_course_and_other_boxes_are_out_of_reach(engine, tiny):
    paths = [str(tiny.tests_dir / "test_tiny.py"), str(tiny.reference_dir / "solution.py"), "../.."]
    probe = f"""
        import os
        for path in {paths}:
            try: print("opened", os.open(path, os.O_RDONLY))
            except PermissionError: print("refused")
    """
    assert (
        engine.grade(tiny, submission(probe, DOUBLE)).cells[0].outputs[0]["text"] == "refused\n" * 3
    )


def test_the_graders_environment_does_not_reach_the_sandbox(tiny, monkeypatch):
    monkeypatch.setenv("DATABASE_PASSWORD", "canary")
    probe = "import os\nprint(os.environ, open('/proc/self/environ').read())"
    with Engine(1) as engine:
        printed = engine.grade(tiny, submission(probe, DOUBLE)).cells[0].outputs[0]["text"]
    assert "PATH=" in printed
    assert "canary" not in printed


@pytest.mark.parametrize(
    "leak",
    [
        "print(x)",
        "raise ValueError(x)",
        "raise type(f'E{x}', (Exception,), {})()",
        "return type(f'T{x}', (), {})()",
        "return str(x)",
        "exec(compile('1/0', f'<notebook> cell {x}', 'exec'))",
        "exec(compile(ast.increment_lineno(ast.parse('1/0'), x), '<notebook> cell 1', 'exec'))",
        "assert False, x",
    ],
)
def test_a_hidden_input_reaches_staff_only(engine, tiny, leak):
    result = engine.grade(tiny, submission(f"import ast\ndef double(x):\n    print(x)\n    {leak}"))
    hidden = verdicts(result)["Q1"].detail.partition("Printed:\n")[2].split()[0]
    assert len(hidden) == 9
    shown = json.dumps(result.for_student()) + str(result.cells)
    assert hidden not in shown
    assert str(2 * int(hidden)) not in shown


def test_it_refuses_to_grade_where_private_files_would_be_readable(tiny):
    private = Path(sysconfig.get_path("purelib"), "numpy", "uploads")
    with Engine(1, private=[private]) as engine, pytest.raises(SetupError, match="could read"):
        engine.grade(tiny, submission(DOUBLE))


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_nothing_is_left_when_the_grader_is_killed(tiny, tmp_path):
    stray = (
        "import subprocess, time\nsubprocess.Popen('setsid sleep 91 &', shell=True)\ntime.sleep(90)"
    )
    (tmp_path / "tiny.ipynb").write_bytes(notebook(stray, DOUBLE))
    course = tiny.tests_dir.parents[1]
    command = [sys.executable, "-m", "grader.cli", "grade-one", "tiny.ipynb", "--course", course]
    grader = psutil.Popen(command, cwd=tmp_path)
    wait_for(lambda: any(child.name() == "sleep" for child in grader.children(recursive=True)))
    family = grader.children(recursive=True)
    home = next(child.cwd() for child in family if child.name() == "sleep")
    grader.kill()
    grader.wait()

    def running(process):
        try:
            return process.is_running() and process.status() != "zombie"
        except psutil.NoSuchProcess:
            return False

    wait_for(lambda: not any(map(running, family)))
    assert not Path(home).parents[1].exists()


def test_as_an_ordinary_user_on_an_older_kernel():
    """Root runs the doctor with no capabilities, which takes the ordinary user's path."""
    drop = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)
    command = [*drop, sys.executable, "-m", "grader.cli", "doctor", "--landlock-abi", "4"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "runs as the grader's user" in done.stdout
    assert "without the sandbox too" not in done.stdout


def test_a_pool_can_signal_its_own_workers_on_an_older_kernel(tiny):
    double = """
        import subprocess
        def double(x):
            child = subprocess.Popen(["sleep", "30"])
            child.terminate()
            return 2 * x * (child.wait() == -15)
    """
    with Engine(1, landlock_abi=4) as engine:
        assert engine.grade(tiny, submission(double, QUADRUPLE)).score == 5


def test_a_public_check_cannot_carry_a_hidden_input_out(engine, tmp_path):
    write_course(tmp_path, tests=TINY_TESTS.replace('"Q2", 3', '"Q2", 2'))
    check = TINY_CHECKS.replace('"Q1", 0', '"Q2", 1, requires=["Q1"]')
    (tmp_path / "templates/tiny/checks/test_public.py").write_text(check)
    smuggler = """
        import os
        kept = os.path.abspath("../kept")
        def double(x):
            if x == 1: raise ValueError("found " + str(os.path.exists(kept) and open(kept).read()))
            open(kept, "w").write(str(x))
            return 2 * x
    """
    result = engine.grade(find_course(tmp_path).assignment("tiny"), submission(smuggler))
    assert "found False" in verdicts(result)["Q2-public"].message
