"""Every mishap here is bounded, so that it ends by itself even if its guard has failed."""

import textwrap

import pytest
from support import DOUBLE, QUADRUPLE, codes, scores, submission, verdicts, write_course

from grader.course import find_course

SPIN = "import time\nend = time.process_time() + 20\n"
MISHAPS = {
    "loop": (SPIN + "while time.process_time() < end: pass", "1 s of CPU"),
    "loop that swallows the interrupt": (
        SPIN + "while time.process_time() < end:\n"
        "    try: sum(range(10**5))\n    except BaseException: pass",
        "1 s of CPU",
    ),
    "loop in a child": ("import os\nos.system('timeout 20 sha1sum /dev/zero')", "1 s of CPU"),
    "flood of output": (SPIN + "while time.process_time() < end: print('x' * 999)", "1 s of CPU"),
    "sleep": ("import time\ntime.sleep(20)", "waited for over the limit of 1 s"),
    "naps": ("import time\nfor _ in range(2000): time.sleep(0.01)", "limit of 1 s"),
    "stopped": ("import os\nos.kill(os.getpid(), 19)", "limit of 1 s"),
    "exit": ("exit()", "xit"),
    "sys.exit": ("import sys\nsys.exit(3)", "xit"),
    "os._exit": ("import os\nos._exit(0)", "stopped Python"),
    "segfault": ("import ctypes\nctypes.string_at(0)", "Segmentation fault"),
    "kill the group": ("import os\nos.kill(0, 9)", "Python"),
    "input": ("input('?')", "input()"),
    "memory at once": ("big = b'x' * (900 << 20)", "400 MB of memory"),
    "memory by degrees": ("big = [b'x' * (1 << 20) for _ in range(900)]", "400 MB of memory"),
    "shared memory": (
        "import mmap, time\nbig = mmap.mmap(-1, 600 << 20)\n"
        "for _ in range(600): big.write(b'x' * (1 << 20))\ntime.sleep(0.5)",
        "400 MB of memory",
    ),
    "one big file": ("open('big', 'wb').write(b'x' * (40 << 20))", "8 MB of disk"),
    "many files": ("for n in range(40): open(str(n), 'wb').write(b'x' * 2**20)", "8 MB of disk"),
    "deleted files": (
        "import tempfile, time\nheld = [tempfile.TemporaryFile() for _ in range(20)]\n"
        "sizes = [f.write(b'x' * 2**20) for f in held], time.sleep(0.5)",
        "8 MB of disk",
    ),
    "deep folders": (
        "import os\nfor _ in range(1500): os.mkdir('deep'); os.chdir('deep')",
        "8 MB of disk",
    ),
    "processes": (
        "import subprocess as s\n[p.wait() for p in [s.Popen(['sleep', '5']) for _ in [0] * 30]]",
        "8 processes",
    ),
}


@pytest.mark.parametrize("name", MISHAPS)
def test_in_a_cell_it_costs_nothing(engine, tight, name):
    code, named = MISHAPS[name]
    result = engine.grade(tight, submission(DOUBLE, f"{code}\n{QUADRUPLE}"))
    assert (result.status, result.score) == ("graded", 5)
    message = result.findings[0].message
    assert named in message
    assert message.startswith("Cell 2, line")


@pytest.mark.parametrize("name", MISHAPS)
def test_in_a_function_it_costs_that_question(engine, tight, name):
    code, named = MISHAPS[name]
    double = f"def double(x):\n{textwrap.indent(code, '    ')}\n    return 2 * x"
    result = engine.grade(tight, submission(double, QUADRUPLE))
    assert (result.status, scores(result)) == ("graded", {"Q1": 0, "Q2": 3})
    message = verdicts(result)["Q1"].message
    assert named in message
    assert "cell 1" in message


@pytest.mark.parametrize(
    "fixtures", ["student, rng", "rng, reference, student", "rng, late", "early"]
)
def test_it_does_not_reach_the_next_test_or_the_next_student(engine, tmp_path, fixtures):
    first = f"""
        import pytest
        from grader.testing import *

        @pytest.fixture
        def late(student):
            yield
            student.double(1)

        @pytest.fixture
        def early(student):
            student.double(1)

        @marks("Q1", 2, functions=["double"])
        def test_double({fixtures}):
            assert {"student.double(1) == 2" if "student" in fixtures else "True"}
    """
    write_course(tmp_path, tests=first)
    (tmp_path / "hidden_tests/tiny/test_to_follow.py").write_text(
        "from grader.testing import *\n"
        '@marks("Q2", 3, functions=["quadruple"])\n'
        "def test_quadruple(student, reference):\n"
        "    assert student.quadruple(1) == reference.quadruple(1)"
    )
    two_files = find_course(tmp_path).assignment("tiny")
    crash = "import os\ndef double(x): os._exit(0)\ndef quadruple(x): return 4 * x"
    assert scores(engine.grade(two_files, submission(crash))) == {"Q1": 0, "Q2": 3}
    assert engine.grade(two_files, submission(DOUBLE, QUADRUPLE)).score == 5


def test_something_left_running_is_not_blamed_on_an_answer(engine, tight):
    timer = "import os, threading\nthreading.Timer(0.2, os._exit, [1]).start()"
    slow_default = "import time\ndef double(x, pause=time.sleep(0.6)):\n    return 2 * x"
    assert engine.grade(tight, submission(timer, slow_default, QUADRUPLE)).score == 5


def test_a_fork_that_returns_does_not_answer_twice(engine, tiny):
    double = "def double(x):\n    return 2 * x if os.fork() else None"
    result = engine.grade(tiny, submission("import os\nos.fork()", double, QUADRUPLE))
    assert (result.score, codes(result)) == (5, [])


def test_a_file_whose_name_is_too_long_costs_nothing(engine, tiny):
    work = submission(DOUBLE, QUADRUPLE)
    work.files["é" * 200 + ".txt"] = b"notes"
    assert engine.grade(tiny, work).score == 5


def test_many_slow_cells_end_with_the_answers_marked(engine, tight):
    result = engine.grade(tight, submission(*["import os; os._exit(1)"] * 60, DOUBLE, QUADRUPLE))
    assert result.score == 5


def test_output_is_capped_with_a_notice(engine, tiny):
    flood = "for n in range(10_000): print('x' * 1000, flush=True); display(n)"
    result = engine.grade(tiny, submission(flood, DOUBLE, QUADRUPLE))
    assert result.score == 5
    assert len(str(result.cells[0].outputs)) < 100_000
    assert "left out" in result.cells[0].outputs[-1]["text"]


@pytest.mark.parametrize(
    "value", ["[0] * 10**8", "(lambda a: a.append(a) or a)([])", "'x' * 10**8", "range(10**18)"]
)
def test_a_huge_or_endless_value_fails_its_test(engine, tiny, value):
    result = engine.grade(tiny, submission(f"def double(x): return {value}", QUADRUPLE))
    assert scores(result) == {"Q1": 0, "Q2": 3}
    assert verdicts(result)["Q1"].outcome == "over_limit"


def test_one_test_does_not_see_what_another_did(engine, tiny):
    answer = """
        import os
        open("kept", "w").close()
        calls = []
        def once(x, factor):
            os.remove("kept")
            calls.append(x)
            return factor * x * len(calls)
        def double(x): return once(x, 2)
        def quadruple(x): return once(x, 4)
    """
    result = engine.grade(tiny, submission(answer))
    assert (result.score, codes(result)) == (5, [])
