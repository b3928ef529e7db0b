"""Follow-through: the reference lends its functions to the student's code, and keeps their source.

A library's object, such as a fitted model, reaches the student as a pickle. The reference's side
trusts nothing. It never unpickles, and of what stays with it, it offers only calls, iteration, and
the public attributes and operators of classes that the reference itself defines. So nothing leads
to its source, or to a function that it was not asked to lend.
"""

import inspect
import io
import pickle
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from functools import _lru_cache_wrapper
from types import FunctionType
from typing import Any

from grader.agent.bridge import Bridge, Peer
from grader.agent.changes import PLAIN, is_table, update_in_place
from grader.agent.channel import Reference
from grader.agent.figures import Figures
from grader.agent.proxies import Proxy, operators_of

_BUILT_IN = PLAIN | {tuple, list, dict}
# Each name, with its default if that is plain.
Parameters = dict[str, list[Any]]

_OFFERED_FOR_ANYTHING = ["__call__", "__iter__", "__next__", "__instancecheck__"]


class Lender(Bridge):
    def __init__(
        self,
        turn: AbstractContextManager[Any],
        figures: Figures,
        lent: list[tuple[Any, Parameters]],
    ) -> None:
        """`lent` has each function, and the parameters of the student's version."""
        super().__init__(turn)
        self._figures = figures
        self._own += [function for function, _ in lent]
        self._theirs = {id(function): parameters for function, parameters in lent}

    def _serve(self, *message: Any) -> Any:
        drawn = self._figures.drawn.setdefault(None, [])
        known = len(drawn)
        reply = super()._serve(*message)
        self._figures.show()
        new, drawn[known:] = drawn[known:], []
        return *reply, *new

    def _perform(self, target: Any, operation: str, arguments: Any, keywords: Any) -> Any:
        if operation in ("getattr", "setattr"):
            name, is_class = arguments[0], inspect.isclass(target)
            opened = _is_own(target) and not inspect.isroutine(target) and not name.startswith("_")
            readable = opened or name == "__name__"
            if not (readable if operation == "getattr" else opened and not is_class):
                raise AttributeError(name)
        elif operation not in ["deepcopy", *self._operators(target)]:
            raise TypeError(operation)
        if operation == "__call__" and id(target) in self._theirs:
            arguments, keywords = _fitted(target, self._theirs[id(target)], arguments, keywords)
        return super()._perform(target, operation, arguments, keywords)

    def _operators(self, value: Any) -> list[str]:
        found = operators_of(value)
        return found if _is_own(type(value)) else [n for n in found if n in _OFFERED_FOR_ANYTHING]

    def _describe(self, value: Any) -> Any:
        description = super()._describe(value)
        if not _stays(value):
            parts: list[Any] = []

            def refer(part: Any) -> int:
                parts.append(Bridge._describe(self, part))
                return len(parts) - 1

            with suppress(Exception):
                return [*description, _pickled(value, refer), parts]
        return description


class Borrower(Bridge):
    def __init__(self, turn: AbstractContextManager[Any], figures: Figures) -> None:
        super().__init__(turn)
        self._figures = figures
        # Whether a failure could be the bridge's doing, and not the student's.
        self.inexact = False
        self._sent_objects = False
        self._copies: dict[int, Any] = {}
        # By the id of a copy: the number of its original, and its pickle when it arrived.
        self._originals: dict[int, tuple[int, bytes]] = {}

    def swap(self, namespace: dict[str, Any], lenders: dict[str, Peer]) -> list[Parameters]:
        """Returns the parameters of each of the student's functions."""
        parameters: list[Parameters] = []
        for number, (name, lender) in enumerate(lenders.items()):
            own = namespace.get(name)
            stand_in = self.proxy(lender, number, ["__call__", "__instancecheck__"])
            namespace[name] = stand_in
            parameters.append({})
            with suppress(TypeError, ValueError):
                signature = inspect.signature(own)  # type: ignore[arg-type]
                object.__setattr__(stand_in, "__signature__", signature)
                parameters[-1] = {
                    name: [each.default] * (type(each.default) in PLAIN)
                    for name, each in signature.parameters.items()
                }
            # A subclass keeps the student's own class as its base.
            self.inexact |= isinstance(own, type) and bool(own.__subclasses__())
            # Aliases and default arguments still hold the student's function object.
            for each in (own, getattr(own, "__wrapped__", None)):
                if isinstance(each, FunctionType) and each.__globals__ is namespace:
                    with suppress(ValueError):
                        each.__code__ = _forward.__code__
                        each.__defaults__, each.__kwdefaults__ = None, {"_stand_in": stand_in}
        for value in namespace.values():
            # What the cells cached was worked out with the student's own functions.
            if isinstance(value, _lru_cache_wrapper):
                value.cache_clear()
        return parameters

    def _ask(self, *call: Any) -> Any:
        try:
            return super()._ask(*call)
        except StopIteration:
            raise
        except Exception:
            self.inexact |= self._sent_objects
            raise

    def _note_drawn(self, axes: list[Any]) -> None:
        self._figures.drawn.setdefault(None, []).extend(axes)

    def _describe(self, value: Any) -> Any:
        number, as_it_arrived = self._originals.get(id(value), (0, None))
        with suppress(Exception):
            if as_it_arrived and as_it_arrived == _pickled(value, id):
                return [number]
        self._sent_objects |= not (inspect.isroutine(value) or _is_remote(value))
        if is_table(value):
            names = [list(axis.names) for axis in value.axes]
            return {"table": self._pack(value, tables=True), "names": names}
        return super()._describe(value)

    def _rebuild(self, peer: Peer, description: Any) -> Any:
        match description:
            case [number, _, bytes(pickled), parts]:
                with suppress(Exception):
                    value = _unpickled(pickled, lambda index: self._rebuild(peer, parts[index]))
                    return self._keep_copy(number, value)
            case [_, operators]:
                # It is not of the class that the student knows, and its attributes are copies.
                self.inexact |= not {"__call__", "__next__"} & {*operators}
        return super()._rebuild(peer, description)

    def _keep_copy(self, number: int, value: Any) -> Any:
        kept = self._copies.setdefault(number, value)
        if kept is not value:
            # The reference has sent it before, and may have changed it since.
            if not isinstance(getattr(kept, "__dict__", None), dict):
                return value
            vars(kept).update(vars(value))
            update_in_place(kept, value)
        self._originals[id(kept)] = number, _pickled(kept, id)
        return kept


def _forward(*arguments: Any, _stand_in: Any, **keywords: Any) -> Any:
    return _stand_in(*arguments, **keywords)


def _is_own(value: Any) -> bool:
    return getattr(value, "__module__", None) == "__main__"


def _is_remote(value: Any) -> bool:
    return issubclass(type(value), Proxy | Reference)


def _stays(value: Any) -> bool:
    """A pickle would name what the notebook defines, and find the student's of that name."""
    return _is_remote(value) or issubclass(type(value), Iterator) or _is_own(value)


def _pickled(value: Any, refer: Callable[[Any], int]) -> bytes:
    class Pickler(pickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            return refer(part) if type(part) not in _BUILT_IN and _stays(part) else None

    buffer = io.BytesIO()
    Pickler(buffer).dump(value)
    return buffer.getvalue()


def _unpickled(data: bytes, resolve: Callable[[int], Any]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, index: int) -> Any:
            return resolve(index)

    return Unpickler(io.BytesIO(data)).load()


def _fitted(function: Any, theirs: Parameters, arguments: Any, keywords: Any) -> tuple[Any, Any]:
    """A call may rely on parameters that the student renamed, added or gave a default."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        return arguments, keywords
    with suppress(TypeError):
        signature.bind(*arguments, **keywords)
        return arguments, keywords
    given = dict(zip(theirs, arguments, strict=False)) | keywords
    if len(given) < len(arguments) + len(keywords) or not given.keys() <= theirs.keys():
        return arguments, keywords
    ours, fitted = signature.parameters, {}
    renamed = (name for name in theirs if name not in ours)
    for name, parameter in ours.items():
        their_name = name if name in theirs else next(renamed, "")
        if their_name in given:
            fitted[name] = given[their_name]
        elif parameter.default is parameter.empty and theirs.get(their_name):
            fitted[name] = theirs[their_name][0]
    return (), fitted
