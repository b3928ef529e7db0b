"""Functions to hand to student code, which record how they are used."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.testing.values import Failure, expect

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Call:
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    result: Any


class Spy:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.calls: list[Call] = []

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.calls.append(Call(args, kwargs, self._function(*args, **kwargs)))
        return self.calls[-1].result


@dataclass(eq=False)
class Model:
    number: int
    param: Any
    rows: Rows
    tested: list[Rows] = field(default_factory=list)

    @property
    def leaked(self) -> Rows:
        return np.intersect1d(self.rows, np.concatenate([self.rows[:0], *self.tested]))


class SpyLearner:
    def __init__(self, X: Any, y: Any, predict: Callable[[Model, Rows], Any] | None = None) -> None:
        self.models: list[Model] = []
        self._X, self._y = np.asarray(X, dtype=float), np.asarray(y)
        self._predict = predict or (lambda model, rows: self._y[rows])
        self._row_numbers = {key: number for number, key in enumerate(_keys(self._X))}
        self._problems: list[str] = []
        if len(self._row_numbers) < len(self._X):
            raise ValueError("SpyLearner needs the rows of X to be distinct")

    def train(self, *args: Any, **kwargs: Any) -> Model:
        X, y, param = self._arguments("training", args, kwargs, 3)
        rows = self._rows(X, "training")
        try:
            targets = np.asarray(y).ravel()
            agree = targets.shape == rows.shape and _same(targets, self._y[rows])
        except (TypeError, ValueError):
            agree = False
        if not agree:
            self._problems.append(
                "The training function got targets that are not those of its rows."
            )
        self.models.append(Model(len(self.models), param, rows))
        return self.models[-1]

    def test(self, *args: Any, **kwargs: Any) -> Any:
        X, model = self._arguments("test", args, kwargs, 2)
        if not isinstance(model, Model):
            raise self._misuse("The test function takes the data, then the model that was trained.")
        model.tested.append(self._rows(X, "test"))
        return np.asarray(self._predict(model, model.tested[-1]))

    def expect_sound(self) -> None:
        if self._problems:
            raise Failure(self._problems[0])
        expect(self.models, "The training function that was passed in is never called.")

    def _misuse(self, message: str) -> Failure:
        self._problems.append(message)
        return Failure(message)

    def _arguments(self, role: str, args: Any, kwargs: dict[str, Any], count: int) -> list[Any]:
        """Papers differ on keyword names, but the data starts with X and the targets with y."""
        order = {"x": 0, "d": 0, "y": 1, "t": 1}
        names = sorted(kwargs, key=lambda name: order.get(name[:1].lower(), 2))
        if len(args) + len(names) != count:
            raise self._misuse(f"The {role} function takes {count} arguments.")
        return [*args, *(kwargs[name] for name in names)]

    def _rows(self, X: Any, role: str) -> Rows:
        try:
            matrix = np.asarray(X, dtype=float)
            if matrix.ndim == self._X.ndim or not matrix.size:
                return np.array([self._row_numbers[key] for key in _keys(matrix)], dtype=np.intp)
        except (TypeError, ValueError, KeyError):
            pass
        raise self._misuse(f"The {role} function got something other than rows of the data matrix.")


def _keys(matrix: NDArray[np.float64]) -> list[bytes]:
    # Single precision, so that an answer may store the data as float32.
    data = (matrix.astype(np.float32) + np.float32(0)).tobytes()
    width = len(data) // (len(matrix) or 1)
    return [data[row * width : (row + 1) * width] for row in range(len(matrix))]


def _same(given: Any, due: Any) -> bool:
    return bool((given == due).all() or (due.dtype.kind in "biuf" and np.allclose(given, due)))
