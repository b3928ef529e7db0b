"""Lets code in one sandbox use objects in another, as nearly as it can as if they were its own.

Each of the two forks has a Bridge, and the test's process only passes their messages on. Data
crosses as copies, and any change to an argument is copied back. Other objects cross as proxies.
Both sides draw from one stream of global random numbers.
"""

import copy
import random
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import numpy as np

from grader.agent import codec
from grader.agent.changes import Part, is_table, parts_of, update_in_place, with_parts
from grader.agent.channel import Reference
from grader.agent.proxies import Proxy, make_proxy, operators_of

Peer = Callable[..., Any]
_SPECIAL: dict[str, Peer] = {"getattr": getattr, "setattr": setattr, "deepcopy": copy.deepcopy}
_bridge: "Bridge"


class Bridge:
    """Subclasses say how objects leave and arrive, and what may be done to those that stay."""

    def __init__(self, turn: AbstractContextManager[Any]) -> None:
        global _bridge
        _bridge = self
        self._turn = turn
        self._own: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._proxies: dict[tuple[Any, ...], Proxy] = {}
        self.door = self._serve

    def __reduce__(self) -> tuple[Any, ...]:
        """A student's worker process is a fork, so it has the bridge already."""
        return _this_bridge, ()

    def proxy(self, peer: Peer, number: int, operators: list[str]) -> Proxy:
        made = make_proxy(partial(self._ask, peer), number, operators)
        return self._proxies.setdefault((number, *operators), made)

    def _ask(self, peer: Peer, proxy: Proxy, operation: str, arguments: Any, named: Any) -> Any:
        values = [*arguments, *named.values()]
        with self._turn:
            packed = [self._pack(value) for value in values]
            result, changes, chance, *drawn = peer(
                self.door, proxy._number, operation, packed, list(named), _random_state()
            )
            _set_random_state(*chance)
            self._note_drawn(drawn)
            result, *updates = [self._unpack(peer, each, values) for each in (result, *changes)]
            for old, new in updates:
                update_in_place(old, new)
            return result

    def _serve(
        self, peer: Peer, number: int, operation: str, packed: Any, names: list[str], chance: Any
    ) -> Any:
        values = [self._unpack(peer, each) for each in packed]
        parts = list(parts_of(values))
        known = {id(value): part for part, value in parts}

        def states() -> list[Any]:
            # A table's pickle can change while its contents do not.
            return [
                codec.encode(value, id) if is_table(value) else self._pack(with_parts(value, known))
                for _, value in parts
            ]

        before = states()
        split = len(values) - len(names)
        _set_random_state(*chance)
        result = self._perform(
            self._own[number],
            operation,
            values[:split],
            dict(zip(names, values[split:], strict=True)),
        )
        changes = [
            self._pack((part, with_parts(value, known)))
            for (part, value), old, new in zip(parts, before, states(), strict=True)
            if old != new
        ]
        (result,) = with_parts([result], known)
        return self._pack(result), changes, _random_state()

    def _perform(self, target: Any, operation: str, arguments: Any, keywords: Any) -> Any:
        function = _SPECIAL.get(operation) or getattr(type(target), operation)
        return function(target, *arguments, **keywords)

    def _pack(self, value: Any, tables: bool = False) -> Any:
        objects: list[Any] = []

        def refer(each: Any) -> int:
            objects.append({"part": each.path} if type(each) is Part else self._describe(each))
            return len(objects) - 1

        return *codec.encode(value, refer, () if tables else ("builtins", "numpy")), objects

    def _unpack(self, peer: Peer, packed: Any, arguments: Sequence[Any] = ()) -> Any:
        structure, arrays, objects = packed

        def resolve(index: int) -> Any:
            match objects[index]:
                case {"part": path}:
                    return Part(path).among(arguments)
                case {"table": table, "names": names}:
                    return _with_names(self._unpack(peer, table), names)
            return self._rebuild(peer, objects[index])

        return codec.decode(structure, arrays, resolve)

    def _describe(self, value: Any) -> Any:
        if issubclass(type(value), Reference):
            return value
        if issubclass(type(value), Proxy):
            return [value._number]
        if self._numbers.setdefault(id(value), len(self._own)) == len(self._own):
            self._own.append(value)
        return [self._numbers[id(value)], self._operators(value)]

    def _rebuild(self, peer: Peer, description: Any) -> Any:
        match description:
            case [number]:
                return self._own[number]
            case [number, operators, *_]:
                return self.proxy(peer, number, operators)
        return description

    def _operators(self, value: Any) -> list[str]:
        return operators_of(value)

    def _note_drawn(self, axes: list[Any]) -> None:
        """Takes the figures that a call drew on the other side."""


def _with_names(table: Any, names: list[list[Any]]) -> Any:
    """The codec keeps an axis's labels, but neither its names nor its levels."""
    import pandas

    for number, (axis, own) in enumerate(zip(table.axes, names, strict=True)):
        levels = pandas.MultiIndex.from_tuples(axis) if len(own) > 1 else axis
        table = table.set_axis(levels.set_names(own), axis=number)
    return table


def _this_bridge() -> Bridge:
    return _bridge


def _random_state() -> tuple[Any, ...]:
    version, words, spare = random.getstate()
    return np.random.get_state(), version, np.array(words, dtype=np.uint32), spare


def _set_random_state(numpys: Any, version: int, words: Any, spare: float | None) -> None:
    kind, key, position, *normal = numpys
    # NumPy does not check the position, and would read beyond the key.
    np.random.set_state((kind, key, min(abs(position), 624), *normal))  # type: ignore[arg-type]
    random.setstate((version, tuple(words.tolist()), spare))
