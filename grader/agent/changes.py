"""Finds the parts of a call's arguments, so that a change to a copy can be made to its original."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

PLAIN = {type(None), bool, int, float, complex, str, bytes}


@dataclass(frozen=True)
class Part:
    """Stands for what these indices and keys lead to, from the list of a call's arguments."""

    path: tuple[Any, ...]

    def among(self, arguments: Sequence[Any]) -> Any:
        found: Any = arguments
        for key in self.path:
            if not isinstance(found, list | tuple | dict):
                raise TypeError("a path leads into something other than data")
            found = found[key]
        return found


def is_table(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and type(value) in (pandas.DataFrame, pandas.Series)


def parts_of(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Part, Any]]:
    """Each that can change."""
    kind = type(value)
    if kind in PLAIN or issubclass(kind, np.generic):
        return
    if path and kind is not tuple:
        yield Part(path), value
    if kind in (list, tuple, dict):
        for key, item in value.items() if kind is dict else enumerate(value):
            yield from parts_of(item, (*path, key))


def with_parts(value: Any, known: dict[int, Part]) -> Any:
    """Its own contents, with a Part for each argument, or piece of one, that it holds."""

    def inner(item: Any) -> Any:
        return item if type(item) in PLAIN else known.get(id(item)) or with_parts(item, known)

    if type(value) is dict:
        return {key: inner(item) for key, item in value.items()}
    return type(value)(map(inner, value)) if type(value) in (list, tuple) else value


def update_in_place(old: Any, new: Any) -> None:
    if isinstance(old, np.ndarray) and old.flags.writeable and old.shape == np.shape(new):
        old[...] = new
    elif isinstance(old, list):
        old[:] = new
    elif isinstance(old, dict | set) and old is not new:
        old.clear()
        old.update(new)
    elif is_table(old) and old is not new:
        type(old).__init__(old, new)
