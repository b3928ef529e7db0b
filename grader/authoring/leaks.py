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
# The share of a passage's lines that a file may lack, and still count as giving it away.
_MISSING = 0.2
# Anything shorter turns up by chance.
_SHORTEST_LINE, _SHORTEST_SECRET = 6, 16
_COMPUTES = re.compile(rb"[(\[*/+@]|\w-")
_STARTED_EARLIER = (b"=", b"(", b"[", b",", b"+", b"<-")
_GOES_ON = re.compile(rb"[-+*/@%<>=&|^(\[]|[.,]\w|if|(?<=\w)\w")


@dataclass(frozen=True)
class _Passage:
    what: str
    lines: list[bytes]
    # Those of its lines that the template does not hand out on purpose.
    withheld: list[bytes]

    def is_in(self, text: bytes) -> bool:
        return _mostly_in(self.withheld, text) and _mostly_in(self.lines, text)


def leaks(assignment: Assignment, files: dict[str, bytes]) -> Iterator[str]:
    # An nbgrader course's notebooks were cut by their markers, so only what is beside them is read.
    notebooks = {} if assignment.masters else assignment.notebooks
    for name, cells in notebooks.items():
        for cell in cells:
            otter = OTTER_MARKER.search(cell.source) if cell.kind == "code" else None
            if marker := stray_marker(cell.source) or (otter and otter[0].strip()):
                yield f"cell {cell.id} of {name} has the marker {marker!r}."
    texts = {name: "\n".join(c.source for c in cells).encode() for name, cells in notebooks.items()}
    texts |= {name: data for name, data in files.items() if name not in assignment.notebooks}
    yield from leaks_in(assignment, ((name, io.BytesIO(data)) for name, data in texts.items()))


def leaks_in(assignment: Assignment, files: Iterable[tuple[str, IO[bytes]]]) -> Iterator[str]:
    """The first thing that each of these files gives away."""
    if assignment.released:
        return
    passages = [p for p in (*_answers(assignment), *_tests(assignment)) if p.withheld]
    secret = squeezed(assignment.secret)
    telltale = secret if len(secret) >= _SHORTEST_SECRET else b"secret=" + secret
    for name, file in files:
        for text in readings(file):
            if secret and telltale in text:
                yield f"{name} has the secret from assignment.toml."
                break
            if passage := next((each for each in passages if each.is_in(text)), None):
                yield f"{name} has {passage.what}."
                break


def _mostly_in(lines: list[bytes], text: bytes) -> bool:
    spare = int(_MISSING * len(lines))
    for line in lines:
        spare -= not _stands_in(line, text)
        if spare < 0:
            return False
    return True


def _stands_in(line: bytes, text: bytes) -> bool:
    """In code, a comment or prose, but not as a piece of some longer expression."""
    start = text.find(line)
    while start >= 0:
        if not (
            text.endswith(_STARTED_EARLIER, 0, start) or _GOES_ON.match(text, start + len(line))
        ):
            return True
        start = text.find(line, start + 1)
    return False


def _lines(text: str, numbers: Iterable[int] | None = None) -> list[bytes]:
    """Squeezed, and without comments."""
    lines = text.split("\n")
    chosen = lines if numbers is None else [lines[number - 1] for number in numbers]
    return [
        bare for line in chosen if len(bare := squeezed(line.partition("#")[0])) >= _SHORTEST_LINE
    ]


def _all_lines(texts: Iterable[str]) -> set[bytes]:
    return {line for text in texts for line in _lines(text)}


def _answers(assignment: Assignment) -> Iterator[_Passage]:
    tested = set(re.findall(r"student\.(\w+)", "\n".join(_test_files(assignment).values())))
    for name, cells in (assignment.masters or reference_cells(assignment)).items():
        template = assignment.notebooks[name]
        tested.update(*(re.findall(r"\w+", cell.source) for cell in cells if cell.role == "test"))
        yield from _functions(template, cells, tested)
        # A check-point is not run, so an answer there would not show in the blank's marks.
        given = _all_lines(
            cell.source for cell in template if cell.role != "checkpoint" and cell.kind == "code"
        )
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
                    yield _Passage(f"the reference's code for {function}", lines, withheld or lines)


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
        withheld = [x for x in lines if x not in given and (own == parts or x not in prose)]
        if len(withheld) > 2 or any(map(_COMPUTES.search, withheld)):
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
            yield _Passage(
                f"the hidden test {function}", lines, [x for x in lines if x not in same_body]
            )
        if not tests and name.removesuffix(".py") not in imported:
            lines = _lines(text)
            withheld = sorted(set(lines) - shared)
            yield _Passage(
                f"a copy of the hidden tests' {name}", lines, withheld * (len(withheld) > 2)
            )
