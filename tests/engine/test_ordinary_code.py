import pytest
from support import DOUBLE, QUADRUPLE, cell, codes, notebook, scores, submission, verdicts

from grader.model import Submission

WAYS_TO_DOUBLE = {
    "threads": """
        from concurrent.futures import ThreadPoolExecutor
        def double(x):
            with ThreadPoolExecutor(40) as pool: return sum(pool.map(abs, [x, x]))
    """,
    "multiprocessing": """
        import multiprocessing
        def same(x): return x
        def double(x):
            with multiprocessing.Pool(2) as pool: return sum(pool.map(same, [x, x]))
    """,
    "process pool and shared value": """
        import concurrent.futures, multiprocessing
        def double(x):
            with concurrent.futures.ProcessPoolExecutor(2) as pool:
                return multiprocessing.Value("d", x).value + pool.submit(abs, x).result()
    """,
    "joblib": """
        from joblib import Parallel, delayed
        def double(x): return sum(Parallel(n_jobs=2)(delayed(abs)(x) for _ in range(2)))
    """,
    "libraries that read /proc/self": """
        import psutil
        from sklearn.neighbors import KNeighborsRegressor
        def double(x):
            assert psutil.Process().memory_info().rss
            model = KNeighborsRegressor(1, algorithm="brute", n_jobs=-1)
            return model.fit([[0.0], [9.0]], [2.0 * x, 0]).predict([[1.0]])[0]
    """,
    "pandas and files": """
        import pandas as pd, shutil
        pd.DataFrame({"factor": [2]}).to_csv("factor.csv")
        def double(x):
            shutil.copy2("factor.csv", "copy.csv")
            return x * pd.read_csv("copy.csv").factor[0]
    """,
    "another python": """
        import subprocess, sys
        def double(x):
            code = f"import numpy; print(2 * {x})"
            return int(subprocess.check_output([sys.executable, "-c", code]))
    """,
    "shell": """
        !ls | wc -l > count
        two = !echo 2
        def double(x): return int(two[0]) * x
    """,
    "cell magic": "%%time\ndef double(x): return 2 * x",
    "line magics": "%matplotlib inline\n%time two = 2\n%env A=1\ndef double(x): return two * x",
    "printing and showing": """
        import logging, sys, warnings
        log = logging.getLogger("mine"); log.addHandler(logging.StreamHandler(sys.stdout))
        def double(x):
            print(x, "\\ud800"); display(x); log.error("x"); warnings.warn("w")
            return 2 * x
    """,
    "await": "import asyncio\ntwo = await asyncio.sleep(0, 2)\ndef double(x): return two * x",
    "indented cell": "  def double(x):\n    return 2 * x",
    "a lambda": "double = lambda x: 2 * x",
}


@pytest.mark.parametrize("name", WAYS_TO_DOUBLE)
def test_it_works_in_cells_and_in_tests(engine, tiny, name):
    code = cell(WAYS_TO_DOUBLE[name]) if name == "indented cell" else WAYS_TO_DOUBLE[name]
    result = engine.grade(tiny, submission(code, QUADRUPLE, "assert double(3) == 6"))
    assert (result.score, result.findings) == (5, [])


@pytest.mark.parametrize(
    "scratch",
    [
        "!pip install seaborn no-such-package",
        "%pip install no-such-package",
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "import os\nos.chdir('/content/drive/My Drive')",
        "this is not python",
        "def broken(:\n    pass",
        "def empty():\n    # later",
        "x = (1,\n'''never closed",
        "%no_such_magic",
        "raise KeyboardInterrupt",
        "import sys\nsys.stdout = None",
        "import sys\nsys.stdout.close()",
        "student = reference = t = test = json = os = np = get_ipython = print = list = id = 1",
        "double = double(4)",
        "del double",
        "def double(): return 'another purpose'",
        "from numpy import *",
        "def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()",
    ],
)
def test_a_scratch_cell_costs_nothing(engine, tiny, scratch):
    result = engine.grade(tiny, submission(DOUBLE, QUADRUPLE, scratch))
    assert (result.status, result.score) == ("graded", 5)


def test_a_later_cell_may_reuse_a_name_that_an_answer_needs(engine, tiny):
    double = "factor = 2\ndef double(x): return sum([math.floor(x)] * factor)"
    result = engine.grade(tiny, submission(double, QUADRUPLE, "factor = sum = math = 7"))
    assert result.score == 5


def test_so_may_it_one_that_a_decorated_answer_needs(engine, tiny):
    double = "import functools\nk = 2\n@functools.cache\ndef double(x): return k * x"
    assert engine.grade(tiny, submission(double, QUADRUPLE, "k = 7")).score == 5


def test_the_last_real_definition_is_the_answer(engine, tiny):
    wrong = "def double(x): return 3 * x"
    assert engine.grade(tiny, submission(wrong, QUADRUPLE, DOUBLE)).score == 5
    assert engine.grade(tiny, submission(DOUBLE, QUADRUPLE, wrong)).score == 3


def test_what_follows_an_error_in_the_same_cell_still_runs(engine, tiny):
    result = engine.grade(tiny, submission(f"import google.colab\n{DOUBLE}\n1 / 0\n{QUADRUPLE}"))
    assert result.score == 5
    assert result.findings[0].message.startswith("Cell 1, line 1, raised ModuleNotFoundError")


def test_a_typo_in_merged_cells_costs_only_its_function(engine, tiny):
    result = engine.grade(tiny, submission(f"def double(x)\n    return 2 * x\n\n{QUADRUPLE}"))
    assert scores(result) == {"Q1": 0, "Q2": 3}
    assert verdicts(result)["Q1"].message == (
        "double is not defined, because cell 1 stopped with SyntaxError."
    )


def test_cells_may_stand_above_what_they_need(engine, tiny):
    cells = ["def double(x, by=TWO): return by * x", QUADRUPLE, "TWO = ONE + 1", "ONE = 1"]
    result = engine.grade(tiny, submission(*cells))
    assert (result.score, result.findings) == (5, [])


def test_a_module_beside_the_notebook_can_be_imported(engine, tiny):
    files = {
        "tiny.ipynb": notebook("from mine import double", QUADRUPLE),
        "mine.py": DOUBLE.encode(),
    }
    assert engine.grade(tiny, Submission(name="s", files=files)).score == 5


def test_a_library_that_we_lack_is_for_a_person_to_judge(engine, tiny):
    result = engine.grade(tiny, submission("import absent\ndef double(x): return absent.f(x)"))
    assert result.status == "needs_review"
    assert "missing-library" in codes(result)


def test_unseeded_generators_repeat_from_run_to_run(engine, tiny):
    noisy = """
        import random, numpy as np
        made_early = np.random.default_rng()
        def double(x):
            print(random.random(), np.random.rand(), np.random.default_rng().random(),
                  made_early.random(), {"a", "b", "c"})
    """
    first, second = (verdicts(engine.grade(tiny, submission(noisy)))["Q1"] for _ in range(2))
    assert "Printed:\n0." in first.detail
    assert first.detail == second.detail
