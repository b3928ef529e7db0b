"""An assignment that names a Python of its own, in which the grader is not installed."""

import shutil
import sysconfig
import venv
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from support import QUADRUPLE, scores, submission, write_course

from grader.course import find_course
from grader.errors import SetupError


def with_dependencies(*names):
    found = {}
    for name in (waiting := list(names)):
        distribution = metadata.distribution(name)
        if found.setdefault(distribution.name, distribution) is distribution:
            needs = map(Requirement, distribution.requires or ())
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return found.values()


def make_environment(folder, *names):
    """Packages are copied from ours, so that the test needs no network."""
    venv.create(folder, symlinks=True)
    packages = folder / sysconfig.get_path("purelib", "venv", {"base": "."})
    for distribution in with_dependencies(*names):
        for file in distribution.files:
            if file.parts[0] not in ("..", "debugpy", "jedi") and file.locate().exists():
                (packages / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file.locate(), packages / file)
    (packages / "sklearn.py").write_text("__version__ = '0.1'\nTWO = 2")
    return folder / "bin/python"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return make_environment(tmp_path_factory.mktemp("environment"), "ipykernel", "numpy")


def assignment(folder, interpreter, setup="import sklearn"):
    write_course(folder, settings=f'interpreter = "{interpreter}"', setup=setup)
    return find_course(folder).assignment("tiny")


def test_notebooks_run_on_its_libraries_and_not_on_ours(engine, python, tmp_path):
    (tmp_path / "env").symlink_to(python.parents[1])
    answer = submission("def double(x): return sklearn.TWO * x", QUADRUPLE, "import pandas")
    result = engine.grade(assignment(tmp_path, "env/bin/python"), answer)
    assert scores(result) == {"Q1": 2, "Q2": 3}
    assert result.packages["sklearn"] == "0.1"
    assert "No module named 'pandas'" in result.findings[0].message


def test_a_library_that_it_lacks_is_a_set_up_fault(engine, python, tmp_path):
    with pytest.raises(SetupError, match=f"tiny needs pandas.*{python}"):
        engine.grade(assignment(tmp_path, python, "import pandas"), submission(QUADRUPLE))


def test_it_needs_ipykernel(engine, tmp_path):
    bare = make_environment(tmp_path / "env")
    with pytest.raises(SetupError, match=f"{bare}.*pip install ipykernel numpy"):
        engine.warm(assignment(tmp_path, bare))


def test_it_must_exist_and_be_a_program(engine, tmp_path):
    tiny = assignment(tmp_path, "./python")
    with pytest.raises(SetupError, match="/python, and there is no such program"):
        engine.warm(tiny)
    (tmp_path / "python").write_text("not a program")
    (tmp_path / "python").chmod(0o755)
    with pytest.raises(SetupError, match="/python, which did not start"):
        engine.warm(tiny)
