"""Checks on values. Their messages say what kind of thing is wrong, and quote no data."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from grader.runtime.remote import Handle, StudentError

Floats = NDArray[np.float64]


class Failure(AssertionError):
    """`message` is for the student, and `detail` for staff."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(f"{message}\n{detail}".strip())
        self.message = message


def expect(condition: Any, message: str) -> None:
    if isinstance(condition, Handle) or not condition:
        raise Failure(message)


def _refuse(message: str, value: Any) -> NoReturn:
    raise Failure(message, f"Got: {_brief(value)}")


def _brief(value: Any) -> str:
    with np.printoptions(threshold=40, edgeitems=4):
        return repr(value[:50] if isinstance(value, list | tuple | str | bytes) else value)[:1000]


def _numbers(value: Any, what: str, due: str) -> Floats:
    if value is None:
        _refuse(f"{what} is None, where {due} is due; is a return statement missing?", value)
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O" and all(_is_real(item) for item in array.flat):
            array = array.astype(float)
    except (TypeError, ValueError, OverflowError):
        _refuse(f"{what} is not {due}.", value)
    if array.dtype.kind not in "biuf":
        _refuse(f"{what} is not {due}.", value)
    return array.astype(float)


def _is_real(item: Any) -> bool:
    return isinstance(item, int | float | np.integer | np.floating | np.bool_)


def _finite(array: Floats, what: str) -> Floats:
    if not np.isfinite(array).all():
        _refuse(f"{what} holds NaN or an infinite value.", array)
    return array


def as_number(value: Any, what: str = "The result") -> float:
    array = _numbers(value, what, "a number")
    if array.size != 1:
        _refuse(f"{what} is not a single number.", value)
    return float(_finite(array, what).item())


def as_vector(value: Any, what: str = "The result", length: int | None = None) -> Floats:
    array = _numbers(value, what, "a vector of numbers")
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        _refuse(f"{what} is not one-dimensional.", value)
    if length is not None and len(array) != length:
        raise Failure(f"{what} has the wrong length.", f"Got {len(array)}, expected {length}.")
    return _finite(array, what)


def as_matrix(
    value: Any, what: str = "The result", rows: int | None = None, columns: int | None = None
) -> Floats:
    array = _numbers(value, what, "a matrix of numbers")
    if array.ndim != 2:
        _refuse(f"{what} is not two-dimensional.", value)
    for side, due, name in zip(array.shape, (rows, columns), ("rows", "columns"), strict=True):
        if due is not None and side != due:
            raise Failure(f"{what} has the wrong number of {name}.", f"Got {side}, expected {due}.")
    return _finite(array, what)


def unpack(value: Any, count: int, what: str = "The function") -> list[Any]:
    wrong = f"{what} should give {count} values"
    if value is None:
        _refuse(f"{wrong}, but gives None; is a return statement missing?", value)
    is_sequence = isinstance(value, list | tuple | Handle) or getattr(value, "ndim", 0) > 0
    try:
        values = list(iter(value)) if is_sequence else []
    except StudentError:
        values = []
    if len(values) != count:
        _refuse(f"{wrong}, in the order that the question lists them.", value)
    return values


def assert_close(
    actual: Any, expected: Any, message: str = "", rtol: float = 1e-6, atol: float = 1e-9
) -> None:
    detail = f"Got: {_brief(actual)}\nExpected: {_brief(expected)}"
    wrong = Failure(message or "The result does not have the right value.", detail)
    if isinstance(expected, Handle):
        raise TypeError(f"assert_close compares data, and the expected value is {expected!r}")
    if isinstance(expected, dict):
        if not isinstance(actual, dict) or actual.keys() != expected.keys():
            raise Failure("The result is not a dictionary with the right keys.", detail)
        pairs = [(actual[key], expected[key]) for key in expected]
    elif isinstance(expected, list | tuple) and not all(map(_is_real, expected)):
        pairs = list(zip(_parts_like(actual, expected, detail), expected, strict=True))
    elif isinstance(expected, str | bytes | set | frozenset | None):
        if not isinstance(actual, str | bytes | set | frozenset | None) or actual != expected:
            raise wrong
        return
    elif np.asarray(expected).dtype.kind not in "biuf":
        if isinstance(actual, Handle) or np.shape(actual) != np.shape(expected):
            raise Failure("The result has the wrong shape.", detail)
        pairs = list(zip(np.ravel(actual).tolist(), np.ravel(expected).tolist(), strict=True))
        if np.asarray(expected).dtype.kind != "O":
            pairs = [] if np.array_equal(actual, expected) else [(None, "")]
    else:
        due = np.asarray(expected, dtype=float)
        given = _numbers(actual, "The result", "an array of numbers" if due.ndim else "a number")
        single_column = due.ndim == 1 and given.shape == (len(due), 1)
        if given.shape != due.shape and not single_column and (due.ndim or given.size != 1):
            raise Failure("The result has the wrong shape.", detail)
        if not np.allclose(given.reshape(due.shape), due, rtol=rtol, atol=atol, equal_nan=True):
            raise wrong
        return
    for actual_part, expected_part in pairs:
        assert_close(actual_part, expected_part, message, rtol, atol)


def _parts_like(actual: Any, expected: Any, detail: str) -> list[Any]:
    is_sequence = isinstance(actual, list | tuple) or getattr(actual, "ndim", 0) > 0
    if not is_sequence or len(actual) != len(expected):
        raise Failure("The result does not have the right number of parts.", detail)
    return list(np.asarray(actual) if hasattr(actual, "columns") else actual)
