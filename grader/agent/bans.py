"""Notices when the student's own code calls something that a test forbids.

Libraries are never changed, and the cells run as they were written. Only in the fork of a test that
has a ban do the student's functions get their twins' code, which shows each call before making it.
What a library calls inside is never seen, so it cannot count.

Nothing here keeps an object of the student's alive: a file must still close when it is dropped.
"""

import ast
import functools
import re
import sys
import traceback
from contextlib import suppress
from enum import Flag, auto
from types import CodeType
from typing import Any

import numpy as np

from grader.agent.ban_targets import BOUND, Ban, library_call, package_of
from grader.agent.call_sites import CallSites
from grader.agent.errors import innermost_cell
from grader.agent.twins import Twins

# These call what they are handed. The standard library's others, such as print, do not.
_CALLERS = re.compile(
    "i?map|filter|sort(ed)?|min|max|reduce|accumulate|starmap|groupby|filterfalse|(take|drop)while"
    "|defaultdict|nlargest|nsmallest|submit|apply|agg(regate)?|transform|pipe|delayed|call"
    "|imap_unordered|(apply|map|starmap)_async|Thread|Process|timeit"
)
_STANDARD = {*sys.stdlib_module_names, "", "IPython", "grader"}
_CONTAINERS = (list, tuple, dict)
_LONGEST_LIST_OF_FUNCTIONS = 20
_DEEPEST_WRAPPING = 5


class _Takes(Flag):
    """What a function will run, of the things that it is handed."""

    CALLABLES = auto()
    # Other libraries call a function. A class is a dtype or the like.
    FUNCTIONS = auto()
    EVAL = auto()
    EXEC = auto()
    BYTECODE = auto()


class Bans:
    def __init__(self) -> None:
        self.breach: tuple[str, tuple[str, int] | None] | None = None
        self.installed: dict[str, Ban] = {}
        self._active: list[Ban] = []
        self._sites = CallSites()
        self.twins = Twins(self._sites)
        self._named: set[int] = set()
        self._judged: dict[tuple[int, int, str], _Takes | None] = {}
        self._takes: dict[str, _Takes | None] = {}

    def install(self, ban: str) -> None:
        if ban not in self.installed:
            self.installed[ban] = Ban(ban)

    def prepare(self) -> None:
        if self.installed:
            self.twins.prepare()
            for ban in self.installed.values():
                ban.survey()

    def begin(self, forbid: list[str]) -> None:
        self._active = [self.installed[ban] for ban in sorted(forbid)]
        if self._active:
            self._named = {id(ban.receiver) for ban in self._active}
            self._sites.connect(self._called, self._handed)
            self.twins.swap_in()

    def compiled(self, tree: ast.AST, code: CodeType, flags: int) -> CodeType:
        """A magic, such as %time, compiles its code during the test."""
        if self._active:
            return self._sites.compile(tree, code.co_filename, flags)
        self.twins.remember(tree, code, flags)
        return code

    def call(self, function: Any, arguments: Any, keywords: Any) -> Any:
        """A test's call of an answer, which may be just another name for a banned function."""
        if self._active:
            self._notice(function)
        return function(*arguments, **keywords)

    def _called(self, site: str, function: Any) -> Any:
        if left := self._sites.looks_left[site]:
            self._sites.looks_left[site] = left - 1 or False
            takes = self._takes[site] = self._notice(function) if left > 1 else None
            if takes is _Takes.BYTECODE:
                return functools.partial(self.twins.call_with_plain_code, function)
        return function

    def _handed(self, site: str, value: Any) -> Any:
        takes = self._takes.get(site)
        if takes is None:
            return value
        if takes is _Takes.EVAL or takes is _Takes.EXEC:
            if type(value) is str and site in self._sites.with_one_argument:
                text, mode = (
                    (value.lstrip(" \t"), "eval") if takes is _Takes.EVAL else (value, "exec")
                )
                with suppress(Exception):
                    return self._sites.compile(ast.parse(text, mode=mode), "<string>")
        elif callable(value):
            if _Takes.CALLABLES in takes or not issubclass(type(value), type):
                self._notice(value)
        elif type(value) in _CONTAINERS and takes == _Takes.FUNCTIONS | _Takes.CALLABLES:
            for function in _functions_in(value):
                self._notice(function)
        return value

    def _notice(self, function: Any) -> _Takes | None:
        """An object's own __getattr__ may raise anything, and that must not reach the student."""
        takes = None
        try:
            for _ in range(_DEEPEST_WRAPPING):
                if self.twins.is_own_function(function):
                    return None
                key = self._key(function)
                if key not in self._judged:
                    self._judged[key] = self._judge(function)
                takes = self._judged[key]
                if (function := _wrapped_by(function)) is None:
                    break
        except Exception:
            return None
        return takes

    def _key(self, function: Any) -> tuple[int, int, str]:
        """One verdict serves for a method of every ordinary object of a class."""
        if not isinstance(function, BOUND):
            return id(function), id(type(function)), ""
        receiver = function.__self__
        if callable(receiver) or id(receiver) in self._named or type(receiver) is type(sys):
            return id(receiver), id(type(receiver)), function.__name__
        return id(getattr(function, "__func__", None)), id(type(receiver)), function.__name__

    def _judge(self, function: Any) -> _Takes | None:
        call = library_call(function, self.twins.is_own)
        if call is None:
            return None
        for ban in self._active:
            if self.breach is None and ban.covers(call):
                frames = traceback.walk_stack(sys._getframe())
                self.breach = ban.name, innermost_cell(reversed(list(frames)))
        package = package_of(call.definer or function)
        if function is eval or function is exec:
            return _Takes[function.__name__.upper()]
        if package == "numba":
            return _Takes.BYTECODE
        takes = _Takes(0) if package in _STANDARD else _Takes.FUNCTIONS
        if _CALLERS.fullmatch(getattr(function, "__name__", "")):
            takes |= _Takes.CALLABLES
        return takes or None


def _wrapped_by(function: Any) -> Any:
    if isinstance(function, functools.partial):
        return function.func
    if isinstance(function, (type, *BOUND)):
        return None
    if isinstance(function, np.vectorize):
        return function.pyfunc
    return getattr(function, "__dict__", {}).get("__wrapped__")


def _functions_in(value: Any, depth: int = 2) -> list[Any]:
    """As in df.agg({"age": [np.min, np.max]})."""
    if type(value) not in _CONTAINERS:
        return [value] if callable(value) and not issubclass(type(value), type) else []
    if not depth or len(value) > _LONGEST_LIST_OF_FUNCTIONS:
        return []
    parts = list(value.values() if type(value) is dict else value)
    return [function for part in parts for function in _functions_in(part, depth - 1)]
