"""How alike the students' own code is. This informs a person, and never changes a mark.

Code becomes statements, without comments, layout or the names that a student chose, and those of
the template are dropped. A submission is then the set of short runs of tokens within its
statements, so order does not matter. Two sets are compared by their cosine, with a run counting
for less the more of the class has it.
"""

import builtins
import keyword
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from grader.model import Assignment, Cell, CellResult

RUN = 5
MAX_PAIRS = 20_000
MAX_CODE = 500_000

_TOKEN = r"""(?P<skip>\#[^\n]*|\\\n)
    |(?P<text>[rbfuRBFU]{0,2}(?:"{3}[\s\S]*?(?:"{3}|\Z)|'{3}[\s\S]*?(?:'{3}|\Z)
        |"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?))
    |(?P<name>NAME)
    |\d[\w.]*|[=!<>]=|\S|\n"""
_NAME, _TEXT = "<name>", "<text>"


class _Syntax(NamedTuple):
    token: re.Pattern[str]
    keywords: frozenset[str]
    # A copier can rename any function but these.
    functions: frozenset[str]
    # What ends a statement, and the brackets inside which nothing does.
    ends: tuple[str, ...]
    opening: tuple[str, ...]
    closing: tuple[str, ...]


_R_KEYWORDS = "function if else for while repeat in next break TRUE FALSE NULL NA Inf NaN"
_R_FUNCTIONS = """return c list matrix data.frame numeric rep seq length nrow ncol dim t cbind rbind
    sum mean max min abs sqrt exp log sort order which sample apply sapply lapply colMeans rowSums
    as.matrix solve runif rnorm paste print plot ggplot"""
_SYNTAXES = {
    "python": _Syntax(
        re.compile(_TOKEN.replace("NAME", r"[^\W\d]\w*"), re.VERBOSE),
        frozenset(keyword.kwlist),
        frozenset(dir(builtins)),
        ends=("\n", ";"),
        opening=("(", "[", "{"),
        closing=(")", "]", "}"),
    ),
    "r": _Syntax(
        re.compile(_TOKEN.replace("NAME", r"[^\W\d][\w.]*"), re.VERBOSE),
        frozenset(_R_KEYWORDS.split()),
        frozenset(_R_FUNCTIONS.split()),
        ends=("\n", ";", "{", "}"),
        opening=("(", "["),
        closing=(")", "]"),
    ),
}


class Pair(NamedTuple):
    a: str
    b: str
    similarity: float


class Line(NamedTuple):
    text: str
    shared: bool


class Excerpt(NamedTuple):
    label: str
    lines: list[Line]


@dataclass(frozen=True)
class _Statement:
    lines: range
    top_level: bool
    tokens: tuple[str, ...]
    # The same, with every name that a student could change replaced by one placeholder.
    shape: tuple[str, ...]


def similar_pairs(
    assignment: Assignment, works: Iterable[tuple[str, Iterable[CellResult]]]
) -> list[Pair]:
    """The most alike pairs of (name, cells), most alike first. Holds one notebook at a time."""
    given, syntax = _template_shapes(assignment), _SYNTAXES[assignment.language]
    names, features = [], []
    for name, cells in works:
        runs = {
            run
            for cell in _code(cells)
            for _, found in _own(cell.source, given, syntax)
            for run in found
        }
        names.append(name)
        features.append(np.fromiter(runs, np.int64, len(runs)))
    if len(names) < 2:
        return []
    cosines = _cosines(features)
    first, second = np.triu_indices(len(names), 1)
    scores = cosines[first, second].round(3)
    best = np.argsort(-scores, kind="stable")[:MAX_PAIRS]
    return [Pair(names[first[at]], names[second[at]], float(scores[at])) for at in best]


def side_by_side(
    assignment: Assignment, a: Iterable[CellResult], b: Iterable[CellResult]
) -> list[tuple[Excerpt, Excerpt]]:
    """Each cell of `a` beside the cell of `b` that has most in common with it."""
    given, syntax = _template_shapes(assignment), _SYNTAXES[assignment.language]
    left, right = (
        [(cell, list(_own(cell.source, given, syntax))) for cell in _code(x)] for x in (a, b)
    )
    right_shapes = [{statement.shape for statement, _ in own} for _, own in right]
    rows = []
    for cell, own in left:
        shapes = {statement.shape for statement, _ in own}
        overlaps = [sum(map(len, shapes & other)) for other in right_shapes]
        if any(overlaps):
            best = overlaps.index(max(overlaps))
            shared = shapes & right_shapes[best]
            rows.append((_excerpt(cell, own, shared), _excerpt(*right[best], shared)))
    return rows


def _excerpt(
    cell: CellResult, own: list[tuple[_Statement, set[int]]], shared: set[tuple[str, ...]]
) -> Excerpt:
    marked = {line for each, _ in own if each.shape in shared for line in each.lines}
    lines = cell.source.rstrip().split("\n")
    return Excerpt(cell.label, [Line(text, at in marked) for at, text in enumerate(lines)])


def _cosines(features: Sequence[np.ndarray]) -> np.ndarray:
    _, columns, holders = np.unique(
        np.concatenate(features), return_inverse=True, return_counts=True
    )
    weights = np.sqrt(np.log((len(features) + 1) / holders))
    starts = np.cumsum([0, *map(len, features)])
    shape = len(features), max(1, len(holders))
    matrix = sparse.csr_array((weights[columns], columns, starts), shape=shape)
    products = (matrix @ matrix.T).toarray()
    lengths = np.sqrt(products.diagonal()).clip(min=1e-9)
    return products / np.outer(lengths, lengths)


def _code(cells: Iterable[CellResult]) -> Iterator[CellResult]:
    room = MAX_CODE
    for cell in cells:
        if cell.kind == "code" and len(cell.source) <= room:
            room -= len(cell.source)
            yield cell


def _template_shapes(assignment: Assignment) -> set[tuple[str, ...]]:
    cells: list[Cell] = [cell for cells in assignment.notebooks.values() for cell in cells]
    code = [cell.source for cell in cells if cell.kind == "code"]
    syntax = _SYNTAXES[assignment.language]
    return {statement.shape for source in code for statement in _statements(source, syntax)}


def _own(
    source: str, given: set[tuple[str, ...]], syntax: _Syntax
) -> Iterator[tuple[_Statement, set[int]]]:
    """The statements that the template does not have, each with the hashes of its runs."""
    origins: dict[str, int] = {}
    in_function = False
    for statement in _statements(source, syntax):
        if statement.top_level:
            starts_function = (
                statement.shape[0] in ("def", "class") or "function" in statement.shape
            )
            if starts_function or in_function:
                origins = {}
            in_function = starts_function
        # Calling a name after where it first appears tells apart code that only looks the same.
        whole = hash(statement.shape)
        traced = tuple(
            origins.setdefault(token, whole + at) if kind == _NAME else kind
            for at, (token, kind) in enumerate(zip(statement.tokens, statement.shape, strict=True))
        )
        if statement.shape not in given:
            starts = range(max(1, len(traced) - RUN + 1))
            forms = statement.shape, traced
            yield statement, {hash(form[at : at + RUN]) for form in forms for at in starts}


def _statements(source: str, syntax: _Syntax) -> Iterator[_Statement]:
    """Tolerant, unlike Python's own tokenizer: cells hold magics, mistakes and other languages."""
    found: list[re.Match[str]] = []
    depth = line = counted = 0
    if syntax is _SYNTAXES["r"]:
        # The same length, so that every position still holds.
        source = source.replace("<-", "= ")
    for match in syntax.token.finditer(source + "\n"):
        token = match[0]
        if token in syntax.ends and (depth <= 0 or match.end() > len(source)):
            if any(each.lastgroup != "text" for each in found):
                start, end = found[0].start(), found[-1].end()
                line += source.count("\n", counted, start)
                counted = start
                yield _Statement(
                    lines=range(line, line + source.count("\n", start, end) + 1),
                    top_level=start == 0 or source[start - 1] == "\n",
                    tokens=tuple(each[0] for each in found),
                    shape=_shape(found, syntax),
                )
            found, depth = [], 0
        elif match.lastgroup != "skip" and token != "\n":
            depth += (token in syntax.opening) - (token in syntax.closing)
            found.append(match)


def _shape(found: list[re.Match[str]], syntax: _Syntax) -> tuple[str, ...]:
    tokens = ["", *(match[0] for match in found), ""]
    return tuple(
        _TEXT
        if match.lastgroup == "text"
        else _NAME
        if match.lastgroup == "name" and not _is_fixed(before, match[0], after, syntax)
        else match[0]
        for match, before, after in zip(found, tokens, tokens[2:], strict=False)
    )


def _is_fixed(before: str, name: str, after: str, syntax: _Syntax) -> bool:
    """Whether the language or a library chose this name, so that a copier cannot change it."""
    return name in syntax.keywords or before == "." or (after == "(" and name in syntax.functions)
