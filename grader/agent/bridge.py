"""Lets code in one sandbox use objects in another, as nearly as it can as if they were its own.

Each of the two forks has a Bridge, and the test's process only passes their messages on. Data
crosses as copies, and any change to an argument is copied back. Other objects cross as proxies.
Both sides draw from one stream of global random numbers.
"""

import copy
import random
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import numpy as np

from grader.agent import codec
from grader.agent.channel import Reference
from grader.agent.proxies import Proxy, make_proxy, operators_of, update_in_place

Peer = Callable[..., Any]
_SPECIAL: dict[str, Peer] = {"getattr": getattr, "setattr": setattr, "deepcopy": copy.deepcopy}
current: "Bridge"


class Bridge:
    """Subclasses say how objects leave and arrive, and what may be done to those that stay."""

    # Whether a subclass of a data type, such as a Counter, counts as an object.
    exact = False

    def __init__(self, turn: AbstractContextManager[Any]) -> None:
        global current
        current = self
        self._turn = turn
        self._own: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._proxies: dict[tuple[Any, ...], Proxy] = {}
        self.door = self._serve

    def __reduce__(self) -> str:
        """A student's worker process is a fork, so it has the bridge already."""
        return "current"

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
            for index, change in changes.items():
                update_in_place(values[index], self._unpack(peer, change))
            return self._unpack(peer, result)

    def _serve(
        self, peer: Peer, number: int, operation: str, packed: Any, names: list[str], chance: Any
    ) -> Any:
        values = [self._unpack(peer, each) for each in packed]
        before = [self._pack(value) for value in values]
        split = len(values) - len(names)
        _set_random_state(*chance)
        result = self._perform(
            self._own[number],
            operation,
            values[:split],
            dict(zip(names, values[split:], strict=True)),
        )
        after = enumerate(map(self._pack, values))
        changes = {index: each for index, each in after if each != before[index]}
        return self._pack(result), changes, _random_state()

    def _perform(self, target: Any, operation: str, arguments: Any, keywords: Any) -> Any:
        function = _SPECIAL.get(operation) or getattr(type(target), operation)
        return function(target, *arguments, **keywords)

    def _pack(self, value: Any) -> Any:
        objects: list[Any] = []

        def refer(each: Any) -> int:
            objects.append(self._describe(each))
            return len(objects) - 1

        return *codec.encode(value, refer, self.exact), objects

    def _unpack(self, peer: Peer, packed: Any) -> Any:
        structure, arrays, objects = packed
        return codec.decode(structure, arrays, lambda index: self._rebuild(peer, objects[index]))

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


def _random_state() -> tuple[Any, ...]:
    version, words, spare = random.getstate()
    return np.random.get_state(), version, np.array(words, dtype=np.uint32), spare


def _set_random_state(numpys: Any, version: int, words: Any, spare: float | None) -> None:
    kind, key, position, *normal = numpys
    # NumPy does not check the position, and would read beyond the key.
    np.random.set_state((kind, key, min(abs(position), 624), *normal))  # type: ignore[arg-type]
    random.setstate((version, tuple(words.tolist()), spare))
