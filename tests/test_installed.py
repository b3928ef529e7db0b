"""The wheel, installed away from the checkout."""

import json
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

from support import ROOT, ca1


def test_the_wheel_grades_the_bundled_course_and_the_sandbox_cannot_read_it(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    venv.create(tmp_path / "env", symlinks=True)
    (packages,) = (tmp_path / "env/lib").glob("python3*/site-packages")
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(packages)
    # The libraries are shared with this environment, by hard links, to save installing them again.
    libraries = [p for p in Path(sysconfig.get_path("purelib")).iterdir() if "grader" not in p.name]
    if subprocess.run(["cp", "-al", *libraries, packages], capture_output=True).returncode:
        subprocess.run(["cp", "-a", *libraries, packages], check=True)

    hidden = [packages / "grader/bundled/hidden_tests/ca1/assignment.toml", ROOT / "pyproject.toml"]
    assert all(path.exists() for path in hidden)
    probing = json.loads(ca1())
    probing["cells"] += [{"cell_type": "code", "source": f"open({str(p)!r})"} for p in hidden]
    (tmp_path / "ca1.ipynb").write_text(json.dumps(probing))
    command = [tmp_path / "env/bin/python", "-m", "grader.cli", "grade-one", "ca1.ipynb", "--json"]
    result = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True).stdout)
    assert result["score"] == 101
    assert sum("PermissionError" in finding["message"] for finding in result["findings"]) == 2
