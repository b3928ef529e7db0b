"""Finds the student's functions, and gives them the code that shows its calls."""

import ast
import gc
import glob
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from grader.agent.ban_targets import package_of
from grader.agent.call_sites import CallSites, compile_quietly, inner_code

_TEXT = "<string>"
# Code from two files can be equal.
_Key = tuple[str, CodeType]


def _key(code: CodeType) -> _Key:
    return code.co_filename, code


def _pairs(plain: CodeType, twin: CodeType) -> Iterator[tuple[CodeType, CodeType]]:
    """By name and line, since the compiler may drop unreachable code from only one of them."""
    unpaired = [each for each in twin.co_consts if isinstance(each, CodeType)]
    for own in (each for each in plain.co_consts if isinstance(each, CodeType)):
        place = own.co_name, own.co_firstlineno
        if its := next((c for c in unpaired if (c.co_name, c.co_firstlineno) == place), None):
            unpaired.remove(its)
            yield own, its
            yield from _pairs(own, its)


class Twins:
    def __init__(self, sites: CallSites) -> None:
        self.box = ""
        self._sites = sites
        self._sources: dict[_Key, tuple[ast.AST, CodeType, int]] = {}
        self._twins: dict[_Key, CodeType] = {}
        self._ready: list[FunctionType] = []

    def remember(self, tree: ast.AST, code: CodeType, flags: int = 0) -> None:
        self._sources |= dict.fromkeys(map(_key, inner_code(code)), (tree, code, flags))

    def is_own_function(self, value: Any) -> bool:
        return type(value) is FunctionType and (
            value.__globals__.get("__name__") == "__main__"
            or value.__code__.co_filename.startswith(self.box)
        )

    def is_own(self, value: Any) -> bool:
        """Whether it is a function or class from a cell, or from a file beside the notebook."""
        if not isinstance(value, type):
            return self.is_own_function(value)
        file = getattr(sys.modules.get(value.__module__), "__file__", None) or ""
        return value.__module__ == "__main__" or file.startswith(self.box)

    def prepare(self) -> None:
        """Before a snapshot, which hides its objects from gc, and for all its tests at once."""
        objects = gc.get_objects()
        functions = set(filter(self.is_own_function, objects))
        if "numba" in sys.modules:
            jitted = (each for each in objects if package_of(type(each)) == "numba")
            functions -= {getattr(each, "__dict__", {}).get("py_func") for each in jitted}
        files = {function.__code__.co_filename for function in functions}
        files -= {file for file, _ in self._twins}
        sources = [(file, file) for file in files if os.path.isfile(file)]
        if _TEXT in files:
            # As after exec(open("helper.py").read()).
            sources += [(file, _TEXT) for file in glob.glob(f"{glob.escape(self.box)}/home/*.py")]
        for file, name in sources:
            with suppress(Exception):
                self._compile_file(file, name)
        for key in (_key(function.__code__) for function in functions):
            if key in self._sources and key not in self._twins:
                # An expression can be too deeply nested to copy. It then runs unwatched.
                with suppress(RecursionError):
                    self._compile(*self._sources[key])
        self._ready = [each for each in functions if _key(each.__code__) in self._twins]

    def _compile(self, tree: ast.AST, plain: CodeType, flags: int = 0) -> CodeType:
        twin = self._sites.compile(tree, plain.co_filename, flags)
        self._twins |= {_key(own): its for own, its in _pairs(plain, twin)}
        return twin

    def _compile_file(self, file: str, name: str) -> CodeType:
        tree = ast.parse(Path(file).read_bytes())
        return self._compile(tree, compile_quietly(tree, name))

    def swap_in(self) -> None:
        """Also for a file in the box that is first imported from now on."""
        for function in self._ready:
            function.__code__ = self._twins.get(_key(function.__code__), function.__code__)
        get_code = SourceFileLoader.get_code

        def get_watched_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if loader.path.startswith(self.box):
                with suppress(Exception):
                    return self._compile_file(loader.path, loader.path)
            return get_code(loader, name)

        SourceFileLoader.get_code = get_watched_code  # type: ignore[method-assign,assignment]

    def call_with_plain_code(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """For Numba, which compiles a function's bytecode and could not compile the hooks."""
        for own in filter(self.is_own_function, arguments):
            plain = (code for (_, code), twin in self._twins.items() if twin is own.__code__)
            own.__code__ = next(plain, own.__code__)
        return function(*arguments, **keywords)
