"""The wire format: JSON for structure, then the bytes of each array in the order they appear.

None, booleans, numbers, strings and lists are plain JSON. Every other value is an object whose
one key names its kind, such as {"tuple": [1, 2]}. Decoding builds only the kinds listed here, so
nothing that a sandbox sends is ever unpickled or evaluated.
"""

import json
import math
import re
import sys
from collections.abc import Callable, Container
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

MAX_DEPTH = 50
MAX_STRUCTURE_BYTES = 32 * 2**20
MAX_ARRAY_BYTES = 256 * 2**20

_PLAIN = {type(None), bool, float, str}
_NESTED = {list, dict}
_NUMPY = (np.generic, np.ndarray)
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset}
_VIEWS: tuple[type, ...] = (range, type({}.keys()), type({}.values()))
_DTYPE = re.compile(r"[<>|][biufcSUMm][1-9]\d{0,6}(\[\w{1,8}\])?")


class CodecError(Exception):
    """A value is too large or too deep to send, or bytes do not decode."""


class _Encoder:
    def __init__(self, refer: Callable[[Any], Any], only: Container[str]) -> None:
        self.refer = refer
        self.only = only
        self.arrays: list[bytes] = []
        self.array_room = MAX_ARRAY_BYTES
        self.item_room = MAX_STRUCTURE_BYTES // 2

    def encode(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind in _PLAIN:
            return value
        if depth > MAX_DEPTH:
            raise CodecError(f"a value is nested more than {MAX_DEPTH} deep")
        if kind is list:
            return self.each(value, depth)
        if kind is tuple:
            return {"tuple": self.each(value, depth)}
        if self.only and kind.__module__.partition(".")[0] not in self.only:
            return {"ref": self.refer(value)}
        if issubclass(kind, _NUMPY):
            return self.array(value, depth)
        if issubclass(kind, int):
            number = int.__index__(value)
            return number if number.bit_length() < 64 else {"int": hex(number)}
        if issubclass(kind, float | Decimal | Fraction):
            return float(value)
        if issubclass(kind, str):
            return str.__str__(value)
        if issubclass(kind, complex):
            return {"complex": [value.real, value.imag]}
        if issubclass(kind, bytes | bytearray):
            return {"bytes": self.attach(bytes(value))}
        if issubclass(kind, (list, *_VIEWS)):
            return self.each(value, depth)
        if issubclass(kind, dict):
            return {"dict": [self.each(value.keys(), depth), self.each(value.values(), depth)]}
        for name, collection in _COLLECTIONS.items():
            if issubclass(kind, collection):
                return {name: self.each(value, depth)}
        return self.table(value, depth) or {"ref": self.refer(value)}

    def each(self, items: Any, depth: int) -> list[Any]:
        self.item_room -= len(items)
        if self.item_room < 0:
            raise CodecError("a value has too many items")
        return [item if type(item) in _PLAIN else self.encode(item, depth + 1) for item in items]

    def attach(self, data: bytes) -> int:
        self.reserve(len(data))
        self.arrays.append(data)
        return len(data)

    def reserve(self, size: int) -> None:
        self.array_room -= size
        if self.array_room < 0:
            raise CodecError(f"a value holds more than {MAX_ARRAY_BYTES >> 20} MB of arrays")

    def array(self, value: Any, depth: int) -> Any:
        if issubclass(type(value), np.ndarray) and hasattr(value, "mask") and np.any(value.mask):
            value = value.astype(float).filled(np.nan)
        array = np.asarray(value)
        if not (name := _name_of(array.dtype)):
            return {"objects": [array.shape, self.each(array.ravel().tolist(), depth)]}
        self.reserve(array.nbytes)
        self.arrays.append(array.tobytes())
        kind = "scalar" if issubclass(type(value), np.generic) else "array"
        return {kind: [name, array.shape]}

    def table(self, value: Any, depth: int) -> Any:
        pandas = sys.modules.get("pandas")
        if pandas is None:
            return None
        if _is_factor(value):
            return {"factor": self.each([value.codes, list(value.categories)], depth)}
        if issubclass(type(value), pandas.Index | pandas.api.extensions.ExtensionArray):
            return self.array(np.asarray(value), depth)
        if issubclass(type(value), pandas.Series):
            return {"series": self.each([value.to_numpy(), value.index, value.name], depth)}
        if issubclass(type(value), pandas.DataFrame):
            columns = [c.array if _is_factor(c.array) else c.to_numpy() for _, c in value.items()]
            return {"frame": self.each([columns, value.index, value.columns], depth)}
        return None


@lru_cache
def _name_of(dtype: np.dtype[Any]) -> str | None:
    return dtype.str if _DTYPE.fullmatch(dtype.str) else None


@lru_cache
def _dtype_named(name: str) -> np.dtype[Any]:
    if not _DTYPE.fullmatch(name):
        raise CodecError("an array has an unknown type")
    return np.dtype(name)


def _is_factor(value: Any) -> bool:
    is_categorical = issubclass(type(value), sys.modules["pandas"].Categorical)
    return is_categorical and all(type(level) is str for level in value.categories)


class _Decoder:
    def __init__(self, arrays: bytes | memoryview, resolve: Callable[[Any], Any]) -> None:
        self.arrays = memoryview(arrays)
        self.resolve = resolve

    def decode(self, node: Any, depth: int) -> Any:
        if type(node) not in _NESTED:
            return node
        if depth > MAX_DEPTH:
            raise CodecError(f"a value is nested more than {MAX_DEPTH} deep")
        if type(node) is list:
            return self.each(node, depth)
        ((kind, body),) = node.items()
        match kind:
            case "array":
                return self.array(*body)
            case "scalar":
                return self.array(*body)[()]
            case "ref":
                return self.resolve(body)
            case "dict":
                keys, values = body
                return dict(zip(self.each(keys, depth), self.each(values, depth), strict=True))
            case "objects":
                shape, items = body
                return np.fromiter(self.each(items, depth), object).reshape(_shape(shape))
            case "int":
                return int(body, 16)
            case "complex":
                return complex(*body)
            case "bytes":
                return bytes(self.take(body))
            case "factor":
                return _factor(*self.each(body, depth))
            case "series" | "frame":
                return _table(kind, *self.each(body, depth))
        return _COLLECTIONS[kind](self.each(body, depth))

    def each(self, nodes: list[Any], depth: int) -> list[Any]:
        return [self.decode(node, depth + 1) if type(node) in _NESTED else node for node in nodes]

    def take(self, size: int) -> memoryview:
        if not 0 <= size <= len(self.arrays):
            raise CodecError("an array is cut short")
        taken, self.arrays = self.arrays[:size], self.arrays[size:]
        return taken

    def array(self, name: str, shape: list[int]) -> Any:
        dtype = _dtype_named(name)
        data = self.take(math.prod(_shape(shape)) * dtype.itemsize)
        if dtype.kind == "U" and np.frombuffer(data, f"{name[0]}u4").max(initial=0) > 0x10FFFF:
            raise CodecError("an array holds text that is not Unicode")
        return np.frombuffer(data, dtype).reshape(shape).copy()


def _shape(shape: list[int]) -> list[int]:
    # An empty array costs no bytes, yet a test could loop over its 10**18 rows.
    sound = len(shape) <= 32 and all(type(side) is int and side >= 0 for side in shape)
    if not sound or math.prod(filter(None, shape)) > MAX_ARRAY_BYTES:
        raise CodecError("an array has an impossible shape")
    return shape


def _factor(codes: Any, levels: list[Any]) -> Any:
    import pandas

    if codes.ndim != 1:
        raise CodecError("a factor is not a vector")
    return pandas.Categorical.from_codes(codes, [str(level) for level in levels])


def _table(kind: str, values: Any, index: Any, names: Any) -> Any:
    import pandas

    columns = [values] if kind == "series" else values
    kinds = (np.ndarray, pandas.Categorical)
    if any(type(part) not in kinds or part.shape != index.shape for part in [index, *columns]):
        raise CodecError("a table's columns differ in length")
    if kind == "series":
        return pandas.Series(values, index=index, name=names)
    frame = pandas.DataFrame(dict(enumerate(columns)), index=index)
    return frame.set_axis(names, axis="columns")


def encode(
    value: Any, refer: Callable[[Any], Any], only: Container[str] = ()
) -> tuple[bytes, bytes]:
    """`refer` names what is not data. Given `only`, so is any type from another package."""
    encoder = _Encoder(refer, only)
    structure = _to_json(encoder.encode(value, 0)).encode()
    if len(structure) > MAX_STRUCTURE_BYTES:
        raise CodecError(f"a value takes more than {MAX_STRUCTURE_BYTES >> 20} MB")
    return structure, b"".join(encoder.arrays)


def decode(structure: bytes, arrays: bytes | memoryview, resolve: Callable[[Any], Any]) -> Any:
    try:
        return _Decoder(arrays, resolve).decode(json.loads(structure.decode()), 0)
    except CodecError:
        raise
    except Exception as error:
        raise CodecError(f"the data is malformed ({type(error).__name__})") from error
