"""What a name in `forbid` covers. Objects are only looked at, never changed."""

import builtins
import inspect
import pkgutil
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from types import BuiltinMethodType, MethodType, MethodWrapperType, ModuleType
from typing import Any

import numpy as np

from grader.agent.interpreter import Unenforceable

# A ban on all of NumPy must leave a student able to read the array that the test passes in.
_NOT_A_MODULES_OWN = (np.ndarray, np.generic, np.ufunc, BaseException)
BOUND = (MethodType, BuiltinMethodType, MethodWrapperType)


@dataclass(frozen=True)
class Call:
    """A call of library code. Making an object, or calling one, is the call of a method."""

    function: Any
    receiver: Any = None
    method: str = ""
    # The class that defines the method.
    definer: type | None = None
    # The receiver's class or, if the student wrote that, the library's classes that it extends.
    kinds: tuple[type, ...] = ()


def library_call(function: Any, is_own: Callable[[Any], bool]) -> Call | None:
    """None if it is the student's own code that would run."""
    if isinstance(function, MethodType) and is_own(inspect.unwrap(function.__func__)):
        return None
    receiver: Any = function
    if isinstance(function, type):
        names = ["__init__", "__new__"]
    elif isinstance(function, BOUND) and not isinstance(function.__self__, ModuleType | None):
        receiver, names = function.__self__, [function.__name__]
    elif inspect.isroutine(function):
        receiver, names = getattr(function, "__objclass__", None), [function.__name__]
        if receiver is None:
            return Call(function)
    else:
        names = ["__call__"]
    kind = receiver if isinstance(receiver, type) else type(receiver)
    found = [(base, name) for base in kind.__mro__[:-1] for name in names if name in vars(base)]
    # A method that is bound already, and is not the student's, has been reached with super().
    if isinstance(function, BOUND):
        found = [(base, name) for base, name in found if not is_own(base)]
    if not found or is_own(found[0][0]):
        return None if is_own(kind) else Call(function, receiver, names[0])
    definer, name = found[0]
    return Call(function, receiver, name, definer, _library_classes(kind, is_own))


def _library_classes(kind: type, is_own: Callable[[Any], bool]) -> tuple[type, ...]:
    if not is_own(kind):
        return (kind,)
    return tuple(each for base in kind.__bases__ for each in _library_classes(base, is_own))


def _module_of(value: Any) -> str:
    """heapq's functions say that they come from _heapq."""
    return str(getattr(value, "__module__", None) or "").lstrip("_")


def package_of(value: Any) -> str:
    return _module_of(value).partition(".")[0]


class Ban:
    def __init__(self, name: str) -> None:
        self.name = name
        path = f"builtins.{name}" if name.partition(".")[0] in vars(builtins) else name
        owner, _, self._attribute = path.replace(":", ".").rpartition(".")
        try:
            self._target = pkgutil.resolve_name(path)
            self._owner = pkgutil.resolve_name(owner) if owner else None
        except (ImportError, AttributeError, ValueError) as error:
            raise Unenforceable(
                f"there is no module or function {name}. Give its full name, as in numpy.mean"
            ) from error
        except (Exception, SystemExit) as error:
            raise Unenforceable(f"{name} cannot be imported: {error!r}") from error
        # The one object, if any, whose methods this bans while those of its class stay allowed.
        self.receiver = self._target.__self__ if isinstance(self._target, BOUND) else self._target
        self._modules_seen, self._members = 0, dict[int, Any]()
        if isinstance(self._target, ModuleType):
            self.survey()
        elif self._attribute.startswith("__") and not isinstance(self._owner, ModuleType):
            raise Unenforceable(f"{name} is a special method, which Python calls unseen")
        elif not callable(self._target) and not _offers_methods(self._target):
            raise Unenforceable(f"{name} is not something that is called, so its use is not seen")

    def covers(self, call: Call) -> bool:
        target = self._target
        if isinstance(target, ModuleType):
            return self._is_in_module(call)
        if call.function is target or call.receiver is target:
            return True
        if isinstance(target, type):
            unbound = getattr(call.function, "__qualname__", "").rpartition(".")[0]
            named = (_module_of(call.function), unbound)
            return _is_method_of(call, target) or (
                call.receiver is None and named == (_module_of(target), target.__qualname__)
            )
        if call.method not in (self._attribute, getattr(target, "__name__", None)):
            return False
        if isinstance(self._owner, type):
            return _is_method_of(call, self._owner)
        return call.receiver is self.receiver

    def survey(self) -> None:
        """Lists what a banned module exports. Not all of that says where it comes from."""
        if not isinstance(self._target, ModuleType) or self._modules_seen == len(sys.modules):
            return
        package = self._target.__name__
        below = [each for name, each in list(sys.modules.items()) if name.startswith(f"{package}.")]
        # A ufunc is the one export of a submodule that is sure to be the package's own.
        ufuncs = [each for module in below for each in _exports(module) if type(each) is np.ufunc]
        members = _exports(self._target) + [each for each in ufuncs if not _module_of(each)]
        self._members = {id(member): member for member in members}
        self._modules_seen = len(sys.modules)

    def _is_in_module(self, call: Call) -> bool:
        self.survey()
        if call.kinds and issubclass(call.kinds[0], BaseException):
            return False
        if id(call.function) in self._members or id(call.receiver) in self._members:
            return True
        if (call.receiver is None or call.receiver is call.function) and self._holds(call.function):
            return True
        return any(
            (id(kind) in self._members or self._holds(kind))
            and _is_method_of(call, kind)
            and package_of(call.definer) == package_of(kind)
            and not issubclass(kind, _NOT_A_MODULES_OWN)
            for kind in call.kinds
        )

    def _holds(self, value: Any) -> bool:
        return f"{_module_of(value)}.".startswith(f"{self._target.__name__.lstrip('_')}.")


def _exports(module: Any) -> list[Any]:
    """To ask the module itself could import more of it, or raise."""
    with suppress(Exception):
        names = vars(module)
        return list(filter(callable, map(names.get, names["__all__"])))
    return []


def _is_method_of(call: Call, kind: type) -> bool:
    return call.definer in kind.__mro__ and any(kind in each.__mro__ for each in call.kinds)


def _offers_methods(value: Any) -> bool:
    """As an object that a library keeps ready does. A constant or a property does not."""
    is_data = package_of(type(value)) in ("builtins", "numpy")
    return not (is_data or hasattr(type(value), "__get__"))
