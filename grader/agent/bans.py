"""Notices when the student's own code calls something that a test forbids.

The warm server wraps every forbidden function before any cell runs, so each alias and import style
gets the wrapper. A call counts only while its ban is active, and if the caller is student code.
"""

import functools
import inspect
import pkgutil
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import FrameType, FunctionType, ModuleType
from typing import Any

from grader.agent.errors import innermost_cell

# These call a function for whoever handed it over.
_MESSENGERS = ("joblib", "numpy.lib._function_base_impl", "numpy.lib._shape_base_impl")


class Bans:
    def __init__(self) -> None:
        self.active: set[str] = set()
        self.breach: tuple[str, tuple[str, int] | None] | None = None
        self.is_student: Callable[[FrameType], bool] = lambda frame: False
        self._installed: set[str] = set()
        self._bans_of_wrapper: dict[int, set[str]] = {}

    def begin(self, forbid: list[str], box: str) -> None:
        self.active = set(forbid)
        self.is_student = lambda frame: (
            frame.f_globals is vars(sys.modules["__main__"])
            or frame.f_code.co_filename.startswith(box)
            or frame.f_code is Bans.call.__code__
        )

    def call(self, function: Any, arguments: Any, keywords: Any) -> Any:
        """A test's call of an answer, which may be just another name for a banned function."""
        return function(*arguments, **keywords)

    def install(self, ban: str) -> None:
        if ban in self._installed:
            return
        target = pkgutil.resolve_name(ban)
        members = _members(target) if isinstance(target, ModuleType) else [target]
        wrappers = {}
        for member in members:
            if inspect.isclass(member):
                self._wrap_methods(member, ban)
            else:
                wrappers[id(member)] = self._wrap(member, ban)
        for module in _loaded_below(ban.partition(".")[0]):
            for name, value in list(vars(module).items()):
                if id(value) in wrappers:
                    setattr(module, name, wrappers[id(value)])
        owner, _, name = ban.rpartition(".")
        if id(target) in wrappers:
            setattr(pkgutil.resolve_name(owner), name, wrappers[id(target)])
        self._installed.add(ban)

    def _wrap_methods(self, kind: type, ban: str) -> None:
        for name in dir(kind):
            method = inspect.getattr_static(kind, name, None)
            if isinstance(method, FunctionType) and (name == "__init__" or name[0] != "_"):
                with suppress(TypeError):
                    setattr(kind, name, self._wrap(method, ban, inherited=name not in vars(kind)))

    def _wrap(self, function: Any, ban: str, inherited: bool = False) -> Any:
        if id(function) in self._bans_of_wrapper:
            if not inherited:
                self._bans_of_wrapper[id(function)].add(ban)
                return function
            function = function.__wrapped__
        bans = {ban}

        @functools.wraps(function)
        def wrapper(*arguments: Any, **keywords: Any) -> Any:
            if self.active and not self.active.isdisjoint(bans):
                self._notice(min(self.active & bans), sys._getframe(1))
            return function(*arguments, **keywords)

        # A ufunc's methods, such as np.add.reduce.
        for name in dir(function):
            if name[0] != "_":
                setattr(wrapper, name, getattr(function, name))
        self._bans_of_wrapper[id(wrapper)] = bans
        return wrapper

    def _notice(self, ban: str, caller: FrameType) -> None:
        while caller.f_back and caller.f_globals.get("__name__", "").startswith(_MESSENGERS):
            caller = caller.f_back
        if self.breach is None and self.is_student(caller):
            self.breach = ban, innermost_cell(reversed(list(traceback.walk_stack(caller))))


def _loaded_below(package: str) -> list[ModuleType]:
    return [
        module
        for name, module in list(sys.modules.items())
        if isinstance(module, ModuleType) and f"{name}.".startswith(f"{package}.")
    ]


def _members(package: ModuleType) -> list[Any]:
    exported = [getattr(package, name, None) for name in getattr(package, "__all__", [])]
    defined = [
        value
        for module in _loaded_below(package.__name__)
        for name, value in vars(module).items()
        if name[0] != "_"
        and f"{getattr(value, '__module__', '')}.".startswith(f"{package.__name__}.")
    ]
    return list({id(value): value for value in exported + defined if callable(value)}.values())
