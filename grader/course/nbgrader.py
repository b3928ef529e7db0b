"""An nbgrader course, as it is: source/<assignment>/ holds notebooks with tests in their cells."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from grader.course.native import read_template
from grader.course.nbgrader_config import Config, read_config
from grader.course.regions import replace_regions, stray_marker
from grader.errors import CourseError
from grader.model import Assignment, Cell, Limits, Question, fingerprint
from grader.submission.files import files_below, is_clutter

_NO_TIMEOUT = 3600


def _source(config: Config, name: str) -> str:
    parts = {"nbgrader_step": config.source_directory, "student_id": ".", "assignment_id": name}
    return re.sub(
        r"\{(\w+)\}", lambda match: parts.get(match[1], match[0]), config.directory_structure
    )


def _assignments(root: Path) -> dict[str, Path]:
    config = read_config(root)
    pattern = Path(_source(config, "*"))
    base = Path(pattern.anchor) if pattern.is_absolute() else root
    parts = pattern.parts[pattern.is_absolute() :]
    if "*" not in parts:
        raise CourseError(f"{root}: directory_structure must give each assignment its own folder.")
    found = {
        folder.relative_to(base).parts[parts.index("*")]: folder
        for folder in base.glob("/".join(parts))
        if folder.is_dir() and any(folder.glob("*.ipynb"))
    }
    return {name: found[name] for name in sorted(found) if not is_clutter(name)}


def holds(root: Path) -> bool:
    return bool(_assignments(root))


def names(root: Path) -> list[str]:
    return list(_assignments(root))


def watched(root: Path, name: str) -> Iterator[Path]:
    config = read_config(root)
    yield from files_below(_assignments(root)[name], links=True)
    for extra in ("nbgrader_config.py", config.header, config.footer):
        yield from [root / extra] if (root / extra).is_file() else ()


def load(root: Path, name: str) -> Assignment:
    config, folder = read_config(root), _assignments(root)[name]
    files = {
        path.relative_to(folder).as_posix(): path
        for path in files_below(folder, links=True)
        if any(fnmatch(path.name, pattern) for pattern in config.include)
        and not any(
            fnmatch(part, glob) for part in path.relative_to(folder).parts for glob in config.ignore
        )
    }
    paths = {key: path for key, path in files.items() if key.endswith(".ipynb") and "/" not in key}
    languages = {_language(path) for path in paths.values()}
    if len(languages) != 1:
        raise CourseError(f"{folder} must have notebooks, all in one language.")
    language = languages.pop()
    masters = {key: _master(root, config, path) for key, path in paths.items()}
    notebooks = {
        key: [
            _released(config, cell, language, f"{paths[key]}, cell {cell.grade_id or cell.id}")
            for cell in cells
        ]
        for key, cells in masters.items()
    }
    questions = [
        q for key, cells in masters.items() for q in _questions(key, cells, len(paths) > 1)
    ]
    if not questions:
        raise CourseError(f"No cell in {folder} carries marks.")
    seconds = min(
        config.timeout if config.timeout and config.timeout > 0 else _NO_TIMEOUT, _NO_TIMEOUT
    )
    return Assignment(
        name=name,
        title=name,
        language=language,
        limits=Limits(cpu_seconds=seconds, wait_seconds=seconds),
        questions=questions,
        template_dir=folder,
        tests_dir=folder,
        reference_dir=folder,
        notebooks=notebooks,
        masters=masters,
        data_files={key: path for key, path in files.items() if key not in paths},
        replaceable=config.exclude_overwriting.get(name, []),
        unreleasable=next(_misspelt_markers(config, masters), ""),
        version=fingerprint(
            {f"{n}/{p.name}": p.read_bytes() for n, p in enumerate(watched(root, name))}
        )[:16],
    )


def _language(path: Path) -> Any:
    read_template(path, lambda _, cell: cell)
    kernel = (json.loads(path.read_bytes(), strict=False).get("metadata") or {}).get("kernelspec")
    language = str((kernel or {}).get("language", "python")).lower()
    if language not in ("python", "r"):
        raise CourseError(f"{path} is in {language}. Only Python and R can be graded.")
    return language


def _annotated(entry: dict[str, Any], cell: Cell) -> Cell:
    given = (entry.get("metadata") or {}).get("nbgrader") or {}
    # Before version 1 any flag could be absent, and the points could be text.
    flags: dict[str, Any] = {
        key: bool(given.get(key)) for key in ("grade", "solution", "locked", "task")
    }
    is_code = cell.kind == "code"
    role = "text"
    if flags["solution"]:
        role = "answer"
    elif is_code and (flags["grade"] or flags["locked"]):
        role = "test" if flags["grade"] else "setup"
    extras: dict[str, Any] = {"attachments": entry.get("attachments") or {}}
    if any(flags.values()):
        points = {"points": given.get("points") or 0} if flags["grade"] or flags["task"] else {}
        own = {**flags, **points, "grade_id": cell.grade_id, "schema_version": 3}
        extras["metadata"] = {"nbgrader": own, "deletable": False, "editable": flags["solution"]}
    return cell.model_copy(update={"role": role, "extras": extras})


def _flags(cell: Cell) -> dict[str, Any]:
    return cell.extras.get("metadata", {}).get("nbgrader", {})


def _master(root: Path, config: Config, path: Path) -> list[Cell]:
    parts = [
        *[root / config.header] * bool(config.header),
        path,
        *[root / config.footer] * bool(config.footer),
    ]
    for missing in (part for part in parts if not part.is_file()):
        raise CourseError(f"nbgrader_config.py names {missing}, which is not there.")
    cells = [cell for part in parts for cell in read_template(part, _annotated)]
    ids = Counter(cell.id for cell in cells)
    for number, cell in enumerate(cells):
        where, flags = f"{path}, cell {cell.grade_id or number + 1}", _flags(cell)
        if not cell.id or ids[cell.id] > 1:
            cells[number] = cell.model_copy(update={"id": f"unnamed-{number + 1}"})
        if cell.grade_id and any(other.grade_id == cell.grade_id for other in cells[:number]):
            raise CourseError(f"{where}: another cell has the same grade_id.")
        if "points" in flags:
            if not re.fullmatch(r"\w[\w-]*", cell.grade_id):
                raise CourseError(
                    f"{where}: a cell with points needs a grade_id of letters, digits, _ and -."
                )
            flags["points"] = _points(flags["points"], where)
        autotest = rf"^\s*#.*\b{re.escape(config.autotest_delimiter)}\b"
        if cell.role == "test" and re.search(autotest, cell.source, re.MULTILINE):
            raise CourseError(
                f"{where}: {config.autotest_delimiter} lines are not expanded here, and would"
                " always pass. Run `nbgrader generate_assignment --source_with_tests` once, and"
                " use the notebooks that it writes to source_with_tests/."
            )
    return cells


def _points(given: Any, where: str) -> float:
    try:
        points = float(given)
    except (TypeError, ValueError):
        points = math.nan
    if not 0 <= points <= 1e9:
        raise CourseError(f"{where}: {given!r} is not a number of points.")
    return points


def _markers(config: Config) -> dict[str, tuple[str, str]]:
    """By the flag of the cells in which each pair is allowed."""
    return {
        "solution": (config.begin_solution_delimeter, config.end_solution_delimeter),
        "grade": (config.begin_test_delimeter, config.end_test_delimeter),
        "task": (config.begin_mark_scheme_delimeter, config.end_mark_scheme_delimeter),
    }


def _released(config: Config, cell: Cell, language: str, where: str) -> Cell:
    text, stub = cell.source, config.stub(cell.kind, language)
    for flag, markers in _markers(config).items():
        found = markers[0] in text
        if found and config.enforce_metadata and not _flags(cell).get(flag):
            raise CourseError(f"{where}: {markers[0]} is in a cell that is not a {flag} cell.")
        if found:
            text = replace_regions(text, markers, stub if flag == "solution" else (), where)
        elif flag == "solution" and cell.role == "answer":
            text = "\n".join(stub)
    return cell.model_copy(update={"source": text})


def _misspelt_markers(config: Config, masters: dict[str, list[Cell]]) -> Iterator[str]:
    for name, cells in masters.items():
        for cell in cells:
            text = cell.source
            for markers in (pair for pair in _markers(config).values() if pair[0] in cell.source):
                text = replace_regions(text, markers, (), name)
            if marker := stray_marker(text):
                yield f"cell {cell.grade_id or cell.id} of {name} has the stray marker {marker!r}."


def _questions(notebook: str, cells: list[Cell], several: bool) -> Iterator[Question]:
    answers: list[str] = []
    tested = False
    for cell in cells:
        flags = _flags(cell)
        if cell.role == "answer" and "points" not in flags:
            answers, tested = [*([] if tested else answers), cell.id], False
        if "points" in flags:
            tested |= cell.role == "test"
            prefix = re.sub(r"[^\w.-]+|^\W", "_", Path(notebook).stem) + "/" if several else ""
            yield Question(
                id=prefix + cell.grade_id,
                marks=flags["points"],
                manual=cell.role != "test",
                notebook=notebook,
                cells=answers if cell.role == "test" else [cell.id],
            )
