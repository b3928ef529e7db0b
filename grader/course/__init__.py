"""Finds a course, loads its assignments, and tells which one a submission answers."""

import itertools
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

import grader
from grader.course import native, nbgrader, released
from grader.course.native import reference_solution
from grader.errors import CourseError, Unreadable, UsageError
from grader.model import Assignment, Cell, Submission
from grader.submission.files import unpack
from grader.submission.prepare import likeness, read_notebooks

__all__ = ["Course", "bundled_course", "find_course", "reference_solution"]

# Each kind of course says whether a folder is one, and lists and loads its assignments.
_LAYOUTS = (native, released, nbgrader)
_SAMPLE = 10


def bundled_course() -> Path:
    package = Path(grader.__file__).resolve().parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent


def find_course(path: Path | None = None) -> "Course":
    if path is None:
        here = Path.cwd()
        path = here if any(layout.holds(here) for layout in _LAYOUTS) else bundled_course()
    return Course(path)


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        layouts = [layout for layout in _LAYOUTS if layout.holds(self.root)]
        if not layouts:
            raise UsageError(
                f"{root} is not a course: it needs templates/, reference/ and hidden_tests/,"
                " or nbgrader's source/."
            )
        self._layout = layouts[0]
        self._loaded: dict[str, tuple[object, Assignment]] = {}

    @property
    def names(self) -> list[str]:
        return self._layout.names(self.root)

    def files(self, name: str) -> list[Path]:
        return list(self._layout.watched(self.root, name))

    def assignment(self, name: str) -> Assignment:
        if name not in self.names:
            known = ", ".join(self.names) or "none"
            raise UsageError(f"There is no assignment named {name!r}. The course has: {known}.")
        state = [
            (file, (status := file.stat()).st_mtime_ns, status.st_size) for file in self.files(name)
        ]
        if name not in self._loaded or self._loaded[name][0] != state:
            self._loaded[name] = state, self._layout.load(self.root, name)
        return self._loaded[name][1]

    def choose(self, submissions: Iterable[Submission], name: str | None = None) -> Assignment:
        """Raises Unreadable if nothing can be read, and the files' names do not decide either."""
        if name is not None or len(self.names) == 1:
            return self.assignment(self.names[0] if name is None else name)
        try:
            assignments = [self.assignment(known) for known in self.names]
        except CourseError as error:
            # The submission may be an answer to that very one, so no other can be assumed.
            raise CourseError(f"{error} To grade another assignment, name it with -a.") from error
        votes: Counter[str] = Counter()
        problems: list[Unreadable | None] = []
        for submission in itertools.islice(submissions, 10 * _SAMPLE):
            evidence, problem = _evidence(assignments, submission)
            problems.append(problem)
            if winner := _clear_winner(evidence):
                votes[winner] += 1
            if votes.total() == _SAMPLE:
                break
        if winner := _clear_winner(votes):
            return self.assignment(winner)
        if problems and all(problems):
            raise problems[0] or Unreadable()
        known = ", ".join(self.names) or "none"
        raise UsageError(f"It is not clear which assignment this is. Name one with -a: {known}.")


def _evidence(
    assignments: list[Assignment], submission: Submission
) -> tuple[dict[str, float], Unreadable | None]:
    notebooks: dict[str, list[Cell]] = {}
    problem, paths = None, list(submission.files)
    try:
        files = unpack(submission)
        paths += files
        notebooks, _ = read_notebooks(files, scripts=True)
    except Unreadable as error:
        problem = error
    stems = [PurePosixPath(path).stem.lower() for path in paths]
    evidence = {}
    for assignment in assignments:
        pairs = itertools.product(assignment.notebooks.values(), notebooks.values())
        named = any(stem.startswith(assignment.name.lower()) for stem in stems)
        content = max((likeness(*pair) for pair in pairs), default=0)
        evidence[assignment.name] = content + 0.3 * named
    return evidence, problem


def _clear_winner(scores: dict[str, float] | Counter[str]) -> str | None:
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    best, second, *_ = [*(scores[name] for name in ranked), 0, 0]
    return ranked[0] if best > 1.5 * second else None
