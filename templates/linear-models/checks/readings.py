"""What README.md leaves to the student: the form of the data, and the error function."""

import numpy as np
import pandas as pd

from grader.testing import StudentError, as_vector


def frame(values, prefix="x"):
    return pd.DataFrame(np.asarray(values)).rename(columns=lambda number: f"{prefix}{number + 1}")


def matrix(values):
    return np.reshape(values, (len(values), -1))


FORMS = [
    (frame, np.asarray),
    (matrix, np.asarray),
    (frame, lambda labels: frame(labels, "y")),
    (matrix, matrix),
]


def in_any_form(check):
    """Passes if check(as_data, as_labels) does, for one way of handing over data and labels."""
    failures = []
    for form in FORMS:
        try:
            return check(*form)
        except (AssertionError, StudentError) as failure:
            failures.append(failure)
    raise failures[0]


def numbers(value, what, length):
    """A vector, or what R's matrix algebra and lists make of one."""
    if isinstance(value, dict):
        value = list(value.values())
    if getattr(value, "shape", None) == (1, length):
        value = np.asarray(value)[0]
    return as_vector([value] if isinstance(value, int | float) else value, what, length)


def error_functions(residuals):
    """Each allowed error, over the last axis. NaN marks a row that is not counted."""
    count = np.sum(~np.isnan(residuals), axis=-1)
    squares, sizes = np.nansum(residuals**2, axis=-1), np.nansum(abs(residuals), axis=-1)
    for divisor in (1, count):
        yield from (squares / divisor, squares / divisor / 2, np.sqrt(squares / divisor))
        yield sizes / divisor
