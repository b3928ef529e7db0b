"""The autograder zip: this package, one assignment, and the two scripts that Gradescope calls."""

import json
import os
import re
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import grader
from grader.course import Course
from grader.errors import UsageError
from grader.submission.files import files_below

_SETUP = """#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
packages=({packages})
python=python3
if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'; then
    packages+=(python3.11 python3.11-venv)
    python=python3.11
fi
if ! dpkg --status "${{packages[@]}}" >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${{packages[@]}}"
fi
"$python" -m venv .venv
.venv/bin/pip install --requirement requirements.txt
"""
_RUN = """#!/usr/bin/env bash
[ -d submission ] || cd "$(dirname "$0")"
export PATH="$PWD/source/.venv/bin:$PATH" PYTHONPATH="$PWD/source/package"
exec python3 -P -m grader.gradescope.autograder "$PWD"
"""


def _requirements() -> Iterator[str]:
    """The versions with which the assignment was verified, so that the marks are the same."""
    for requirement in metadata.requires("grader") or ():
        if "extra ==" not in requirement and (name := re.match(r"[\w-]+", requirement)):
            try:
                yield f"{name[0]}=={metadata.version(name[0])}"
            except metadata.PackageNotFoundError:
                yield requirement


def write_autograder(
    target: Path, course: Course, name: str, visibility: str, allow_unconfined: bool
) -> None:
    assignment = course.assignment(name)
    if assignment.released:
        raise UsageError("A released folder has no hidden tests. Name the course with --course.")
    if os.sep in assignment.interpreter:
        raise UsageError(
            f"{name} runs on {assignment.interpreter}, which Gradescope will not have."
        )
    system = ["libseccomp2", *["r-cran-irkernel"] * (assignment.language == "r")]
    options = {"assignment": name, "visibility": visibility, "allow_unconfined": allow_unconfined}
    package = Path(grader.__file__).parent
    files = {
        "setup.sh": _SETUP.format(packages=" ".join(system)).encode(),
        "run_autograder": _RUN.encode(),
        "requirements.txt": "".join(f"{line}\n" for line in _requirements()).encode(),
        "options.json": json.dumps(options).encode(),
    }
    for path in course.files(name):
        if not path.is_relative_to(course.root) or ".." in path.parts:
            raise UsageError(f"{path} lies outside the course, so it cannot be exported.")
        files[f"course/{path.relative_to(course.root).as_posix()}"] = path.read_bytes()
    for path in files_below(package):
        if not path.is_relative_to(package / "bundled"):
            files[f"package/grader/{path.relative_to(package).as_posix()}"] = path.read_bytes()
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w") as archive:
        for key, data in files.items():
            entry = zipfile.ZipInfo(key)
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
