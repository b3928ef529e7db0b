"""Lets a test see a function's globals as they stood before later cells reused their names."""

import builtins
import inspect
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

_ABSENT = object()


class Names:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        # The template's functions, with the number of arguments that each takes.
        self.asked_for: dict[str, int] = {}
        self._when_defined: dict[str, dict[str, Any]] = {}

    def after_statement(self) -> None:
        for name, arguments in self.asked_for.items():
            value = self._namespace.get(name)
            earlier = self._when_defined.get(name, {}).get(name)
            if value is earlier or not callable(value):
                continue
            if earlier is None or (self._is_own(value) and _accepts(value, arguments)):
                self._when_defined[name] = dict(self._namespace)

    def reused(self, name: str) -> dict[str, Any]:
        """The earlier values of the names, used by the student's functions, that have changed."""
        then = self._when_defined.get(name, {})
        changed = {}
        for used in self._used_by(then[name], then, {name}) if then else ():
            old = then.get(used, getattr(builtins, used, _ABSENT))
            now = self._namespace.get(used, getattr(builtins, used, _ABSENT))
            if used in self._when_defined:
                old = self._when_defined[used][used]
            if old is not _ABSENT and old is not now:
                changed[used] = old
        return changed

    def _used_by(self, function: Any, then: dict[str, Any], used: set[str]) -> set[str]:
        parts = vars(function).values() if inspect.isclass(function) else [function]
        for part in map(_undecorated, parts) if self._is_own(function) else ():
            for name in _names_in(part.__code__) if isinstance(part, FunctionType) else ():
                if name not in used:
                    used.add(name)
                    scope = self._when_defined.get(name, then)
                    self._used_by(scope.get(name, self._namespace.get(name)), then, used)
        return used

    @staticmethod
    def _is_own(value: Any) -> bool:
        return getattr(value, "__module__", None) == "__main__" and callable(value)


def _undecorated(part: Any) -> Any:
    with suppress(Exception):
        return inspect.unwrap(part)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _accepts(function: Any, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(arguments))
    except (TypeError, ValueError):
        return inspect.isclass(function)
    return True
