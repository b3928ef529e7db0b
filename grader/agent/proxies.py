"""Objects that stay in another sandbox."""

from collections.abc import Callable
from functools import cache
from typing import Any

_ARITHMETIC = "add sub mul matmul truediv floordiv mod pow and or xor"
_OTHERS = """
    call len iter next getitem setitem delitem contains eq ne lt le gt ge hash bool int float index
    neg abs invert str repr array enter exit instancecheck
"""
OPERATORS = {f"__{name}__" for name in _OTHERS.split()} | {
    f"__{side}{name}__" for name in _ARITHMETIC.split() for side in ("", "r", "i")
}


class Proxy:
    """Whatever is done to it becomes `ask(proxy, operation, arguments, keywords)`."""

    __slots__ = ("_ask", "_number", "__signature__")
    _ask: Callable[..., Any]
    _number: int

    def __getattr__(self, name: str) -> Any:
        # These describe an object of this process: NumPy would take the answers for addresses.
        if name in (*Proxy.__slots__, "__dict__", "__wrapped__") or name.startswith("__array_"):
            raise AttributeError(name)
        return self._ask(self, "getattr", (name,), {})

    def __setattr__(self, name: str, value: Any) -> None:
        self._ask(self, "setattr", (name, value), {})

    def __deepcopy__(self, memo: Any) -> Any:
        return self._ask(self, "deepcopy", (), {})

    def __reduce__(self) -> tuple[Any, ...]:
        return make_proxy, (self._ask, self._number, operators_of(self))


def operators_of(value: Any) -> list[str]:
    """Those that it has beyond what every object has, so that its proxy claims no others."""
    classes = [vars(kind) for kind in type(value).__mro__ if kind not in (object, Proxy)]
    return sorted({name for own in classes for name in OPERATORS & own.keys() if own[name]})


def make_proxy(ask: Callable[..., Any], number: int, operators: list[str]) -> Proxy:
    proxy = _proxy_class(frozenset(operators))()
    object.__setattr__(proxy, "_ask", ask)
    object.__setattr__(proxy, "_number", number)
    return proxy


@cache
def _proxy_class(operators: frozenset[str]) -> type[Proxy]:
    def forward(name: str) -> Callable[..., Any]:
        return lambda self, /, *arguments, **keywords: self._ask(self, name, arguments, keywords)

    methods = {name: forward(name) for name in OPERATORS & operators}
    return type("Proxy", (Proxy,), {"__slots__": (), **methods})
