"""Finds solutions and hidden tests in the files that students get."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO

from grader.authoring.answers import reference_cells
from grader.authoring.readings import readings, squeezed
from grader.course.native import PUBLIC_CHECKS
from grader.course.regions import stray_marker
from grader.model import Assignment, Cell
from grader.submission import source
from grader.submission.files import files_below
from grader.submission.plan import answered

OTTER_MARKER = re.compile(
    r"^[ \t]*[^#\s][^#\n]*(?<!\.\.\. )#+ *SOLUTION(?: NO PROMPT)? *$|^#+ *HIDDEN *$", re.MULTILINE
)
# The share of a passage's lines that an outdated copy may lack, and still give it away.
_MISSING = 0.2
# Anything shorter turns up by chance.
_SHORTEST_LINE, _SHORTEST_SECRET = 6, 16
_COMPUTES = re.compile(rb"[(\[*/+@]|\w-")
_STARTED_EARLIER = (b"=", b"(", b"[", b",", b"+", b"<-", b"self.")
# Digits alone may be a listing's line number.
_ENDS_IN_WORD = re.compile(rb"[A-Za-z_]\d*\Z")
_GOES_ON = re.compile(rb"[-+*/@%<>=&|^(\[]|[.,]\w|if|(?<=\w)\w")


@dataclass(frozen=True)
class _Passage:
    what: str
    lines: list[bytes]
    # Those of its lines that the template does not hand out on purpose.
    withheld: list[bytes]
    # Of its function, which tells an outdated copy from a worked example that is much like it.
    name: str = ""

    def is_in(self, text: bytes, exactly: bool) -> bool:
        may_differ = not exactly and self.name.encode() in text
        return (
            _is_telling(self.withheld)
            and _are_in(self.withheld, text, _MISSING * may_differ)
            and _are_in(self.lines, text, _MISSING)
        )


def leaks(assignment: Assignment, files: dict[str, bytes], given: frozenset[str]) -> Iterator[str]:
    """`given` names the files, and as `notebook#id` the cells, that students are meant to have."""
    search = Search(assignment, given)
    # An nbgrader course's notebooks were cut by their markers, so only what is beside them is read.
    for name, cells in ({} if assignment.masters else assignment.notebooks).items():
        yield from search.in_notebook(name, cells)
    for name, data in files.items():
        if name not in assignment.notebooks:
            yield from search.in_file(name, io.BytesIO(data))


class Search:
    """Reports the first thing that each file or cell gives away."""

    def __init__(self, assignment: Assignment, given: frozenset[str] = frozenset()) -> None:
        self._given = given
        self._passages = [] if assignment.released else [*_answers(assignment), *_tests(assignment)]
        secret = squeezed(assignment.secret)
        self._secret = secret if len(secret) >= _SHORTEST_SECRET else secret and b"secret=" + secret

    def in_file(self, name: str, file: IO[bytes], exactly: bool = False) -> list[str]:
        for text in readings(file):
            if self._secret and self._secret in text:
                return [f"{name} has the secret from assignment.toml."]
            for passage in () if name in self._given else self._passages:
                if passage.is_in(text, exactly):
                    return [f"{name} has {passage.what}."]
        return []

    def in_notebook(self, name: str, cells: list[Cell]) -> list[str]:
        """Its worked examples and its bugs to fix may be one line away from an answer."""
        found, together = [], []
        for cell in cells:
            place, text = f"{name}#{cell.id}", cell.source.encode()
            if place not in self._given:
                together.append(text)
                otter = OTTER_MARKER.search(cell.source) if cell.kind == "code" else None
                if marker := stray_marker(cell.source) or (otter and otter[0].strip()):
                    found.append(f"{place} has the marker {marker!r}.")
            found += self.in_file(place, io.BytesIO(text), exactly=True)
        return found or self.in_file(name, io.BytesIO(b"\n".join(together)), exactly=True)


def _is_telling(lines: list[bytes]) -> bool:
    return any(len(line) >= _SHORTEST_LINE for line in lines)


def _are_in(lines: list[bytes], text: bytes, missing: float) -> bool:
    spare = int(missing * len(lines))
    for line in lines:
        spare -= not _stands_in(line, text)
        if spare < 0:
            return False
    return True


def _stands_in(line: bytes, text: bytes) -> bool:
    """In code, a comment or prose, but not as a piece of some longer expression."""
    start = text.find(line)
    while start >= 0:
        before = text[max(start - 9, 0) : start]
        began = before.endswith(_STARTED_EARLIER) or _ENDS_IN_WORD.search(before)
        if not began and not _GOES_ON.match(text, start + len(line)):
            return True
        start = text.find(line, start + 1)
    return False


def _lines(text: str, numbers: Iterable[int] | None = None) -> list[bytes]:
    """Squeezed, and without comments."""
    lines = text.split("\n")
    chosen = lines if numbers is None else [lines[number - 1] for number in numbers]
    return [bare for line in chosen if (bare := squeezed(line.partition("#")[0]))]


def _all_lines(texts: Iterable[str]) -> set[bytes]:
    return {line for text in texts for line in _lines(text)}


def _answers(assignment: Assignment) -> Iterator[_Passage]:
    tested = set(re.findall(r"student\.(\w+)", "\n".join(_test_files(assignment).values())))
    for name, cells in (assignment.masters or reference_cells(assignment)).items():
        template = assignment.notebooks[name]
        tested.update(*(re.findall(r"\w+", cell.source) for cell in cells if cell.role == "test"))
        yield from _functions(template, cells, tested)
        # A check-point is not run, so an answer there would not show in the blank's marks.
        code = [cell for cell in template if cell.kind == "code"]
        given = _all_lines(cell.source for cell in code if cell.role != "checkpoint")
        # A function's own variables answer nothing, whatever they are called.
        for cell in code:
            for part in source.statements(cell.source, cell.language):
                given.update(_lines(cell.source, part.body))
        prose = squeezed("\n".join(cell.source for cell in template if cell.kind != "code"))
        for cell in cells:
            if cell.kind != "code":
                lines = [line for line in _lines(cell.source) if line not in prose]
                if sum(map(len, lines)) > 5 * _SHORTEST_LINE:
                    yield _Passage(f"the written answer in cell {cell.id}", lines, lines)
            elif cell.role not in ("setup", "checkpoint"):
                yield from _statements(cell, given, prose, tested)


def _functions(template: list[Cell], solved: list[Cell], tested: set[str]) -> Iterator[_Passage]:
    blanks = [cell for cell in template if cell.role == "answer"]
    wanted = {name for cell in blanks for name in source.bound_names(cell.source, cell.language)}
    # The text may ask for a function that has no stub.
    wanted |= tested - answered(template)
    given = _all_lines(cell.source for cell in blanks)
    # A helper that is handed out whole, beside the stubs, is not an answer.
    helpers = {
        name
        for cell in blanks
        for part in source.statements(cell.source, cell.language)
        if source.has_stub(source.without(cell.source, [part]))
        and not source.has_stub(source.only(cell.source, part.__eq__, cell.language))
        for name in part.binds
    }
    for cell in solved:
        for part in source.statements(cell.source, cell.language) if cell.kind == "code" else ():
            lines = _lines(cell.source, part.body)
            withheld = [line for line in lines if line not in given]
            for function in part.binds & wanted:
                if withheld or function not in helpers:
                    what = f"the reference's code for {function}"
                    yield _Passage(what, lines, withheld or lines, function)


def _statements(
    cell: Cell, given: set[bytes], prose: bytes, tested: set[str]
) -> Iterator[_Passage]:
    """What the cell does outside its functions: as a whole, and for each tested variable."""
    parts = [
        part
        for part in source.statements(cell.source, cell.language)
        if part.kind != "import" and not part.body
    ]
    whole = f"the reference's code for cell {cell.grade_id or cell.id}"
    groups = {whole: parts} if cell.role != "text" else {}
    for name in tested & {name for part in parts for name in part.binds}:
        groups[f"the reference's code for {name}"] = [part for part in parts if name in part.binds]
    for what, own in groups.items():
        lines = _lines(cell.source, (number for part in own for number in part.lines))
        # A question may dictate one step of its answer, such as how to split the data.
        is_step = own != parts or len(parts) == 1
        withheld = [x for x in lines if x not in given and not (is_step and x in prose)]
        telling = [line for line in withheld if _is_telling([line])]
        if len(telling) > 2 or any(map(_COMPUTES.search, telling)):
            yield _Passage(what, withheld, withheld)


def _test_files(assignment: Assignment) -> dict[str, str]:
    folder = assignment.tests_dir
    return {
        path.relative_to(folder).as_posix(): path.read_text("utf-8-sig", "replace")
        for path in ([] if assignment.masters else files_below(folder, links=True))
        if path.suffix in (".py", ".toml")
    }


def _tests(assignment: Assignment) -> Iterator[_Passage]:
    checks = (assignment.template_dir / PUBLIC_CHECKS).rglob("*.py")
    public = [path.read_text("utf-8-sig", "replace") for path in checks]
    public += [
        c.source for cells in assignment.notebooks.values() for c in cells if c.kind == "code"
    ]
    shared = _all_lines(public)
    imported = {
        module for text in public for part in source.statements(text) for module in part.modules
    }
    for name, text in _test_files(assignment).items():
        tests = [
            (function, part)
            for part in (source.statements(text) if name.endswith(".py") else ())
            for function in part.binds
            if part.body and function.lower().startswith("test")
        ]
        for function, part in tests:
            # A public check may have the same body, but never the same @marks line.
            lines = _lines(text, part.lines)
            same_body = shared.intersection(_lines(text, part.body))
            withheld = [line for line in lines if line not in same_body]
            yield _Passage(f"the hidden test {function}", lines, withheld)
        if not tests and name.removesuffix(".py") not in imported:
            lines = _lines(text)
            withheld = sorted(line for line in set(lines) - shared if _is_telling([line]))
            yield _Passage(
                f"a copy of the hidden tests' {name}", lines, withheld * (len(withheld) > 2)
            )
