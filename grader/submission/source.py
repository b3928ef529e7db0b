"""A cell's top-level statements, in Python or in R.

Every edit here blanks lines and moves none, so a line number always means the student's own line.
"""

import threading
from collections.abc import Callable, Iterable
from typing import NamedTuple

from cachetools import LRUCache, cached

from grader.submission import python_syntax, r_syntax
from grader.submission.python_syntax import parse
from grader.submission.statement import Statement

__all__ = ["Statement", "parse"]

_SYNTAXES = {"python": python_syntax, "r": r_syntax}
_STUBS = ("NotImplementedError", "YOUR CODE HERE", 'stop("Not implemented")')
_CACHE_BYTES, _STATEMENT_BYTES = 2**25, 250


class _Parsed(NamedTuple):
    statements: tuple[Statement, ...]
    names: frozenset[str]
    # In the cache, which has room for the largest notebook but not for a class.
    weight: int


@cached(LRUCache(_CACHE_BYTES, getsizeof=lambda parsed: parsed.weight), lock=threading.Lock())
def _parsed(source: str, language: str) -> _Parsed:
    syntax = _SYNTAXES[language]
    found = tuple(syntax.statements(source))
    bound = (part.binds for part in found if part.kind in ("definition", "assignment"))
    names = frozenset(syntax.DEFINITION.findall(source)).union(*bound)
    weight = len(source) + _STATEMENT_BYTES * (1 + len(found))
    return _Parsed(found, names, min(weight, _CACHE_BYTES * 7 // 8))


def statements(source: str, language: str = "python") -> tuple[Statement, ...]:
    return _parsed(source, language).statements


def has_stub(source: str) -> bool:
    return any(stub in source for stub in _STUBS)


def without(source: str, dropped: Iterable[Statement]) -> str:
    blank = {line for statement in dropped for line in statement.lines}
    lines = enumerate(source.split("\n"), 1)
    return "\n".join("" if number in blank else text for number, text in lines)


def only(source: str, keep: Callable[[Statement], bool], language: str = "python") -> str:
    return without(source, [part for part in statements(source, language) if not keep(part)])


def definitions(source: str, functions: Iterable[str], language: str = "python") -> str:
    """Imports, definitions, and the assignments that do not set any of `functions` to work."""
    avoided, dropped = set(functions), []
    for statement in statements(source, language):
        harmless = statement.kind == "assignment" and statement.uses.isdisjoint(avoided)
        if not statement.defines and not harmless:
            dropped.append(statement)
            avoided |= statement.binds
    return without(source, dropped)


def bound_names(source: str, language: str = "python") -> set[str]:
    """What the cell defines or assigns, counting a definition that does not parse."""
    return set(_parsed(source, language).names)
