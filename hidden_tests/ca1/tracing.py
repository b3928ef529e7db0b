"""Works out which rows and columns of the training data a tree was given, rescaled or not."""

from dataclasses import dataclass

import numpy as np

from grader.testing import expect


@dataclass
class Trace:
    # The tree was given X[rows][:, columns] * scale + shift.
    rows: np.ndarray
    columns: np.ndarray
    scale: np.ndarray | float = 1.0
    shift: np.ndarray | float = 0.0


def features(rng, rows):
    """Standardised columns, each of which holds the same evenly spaced values in its own order."""
    X = np.array([rng.permutation(rows) for _ in range(3)]).T
    return (X - X.mean(axis=0)) / X.std(axis=0)


def spread(X):
    """Moves the columns apart, so that a value names its row and column, and rescaling shows."""
    return X * [2, 3, 1.5] + [-12, 1, 14]


class Tracer:
    def __init__(self, X, y):
        self._X, self._y = X, y
        order = np.argsort(X, axis=None)
        self._values = X.flat[order]
        self._rows, self._columns = np.unravel_index(order, X.shape)

    def __call__(self, fit):
        given = np.asarray(fit.X, dtype=float)
        # Blanking a column is one way to hide it from a tree, which can never split on it.
        used = np.ptp(given, axis=0) > 0
        trace = used.any() and (self._as_given(given, used) or self._rescaled(given, used, fit.y))
        expect(trace, "Each tree should be fitted to rows of the training data.")
        return trace

    def _if_it_fits(self, trace, given, used):
        due = self._X[trace.rows][:, trace.columns] * trace.scale + trace.shift
        close = abs(given - due).max(axis=0) <= 1e-5 * np.ptp(given, axis=0)
        return trace if close[used].all() else None

    def _as_given(self, given, used):
        rows = np.searchsorted(self._values, given[:, used.argmax()] - 1e-4)
        columns = np.searchsorted(self._values, given[0] - 1e-4)
        trace = Trace(self._rows.take(rows, mode="clip"), self._columns.take(columns, mode="clip"))
        return self._if_it_fits(trace, given, used)

    def _rescaled(self, given, used, targets):
        """Even spacing gives away a column's ranks, but for where they start and in which column.

        The right guess is the one that also explains the other columns and the targets.
        """
        first = given[:, used.argmax()]
        ranks = np.round((first - first.min()) / np.diff(np.unique(first)).min())
        starts = range(len(self._X) - int(ranks.max()))
        guesses = [
            order[ranks.astype(int) + start] for order in self._X.argsort(0).T for start in starts
        ]
        if not guesses:
            return None
        seen = np.column_stack([given, _ranked(targets)])

        def likeness(rows):
            own = np.column_stack([self._X[rows], _ranked(self._y[rows])])
            return abs(_unit(seen).T @ _unit(own))

        rows = max(guesses, key=lambda rows: likeness(rows).max(axis=1).sum())
        columns = likeness(rows)[:-1, :-1].argmax(axis=1)
        own = self._X[rows][:, columns]
        scale = given.std(axis=0) / own.std(axis=0)
        trace = Trace(rows, columns, scale, given.mean(axis=0) - scale * own.mean(axis=0))
        return self._if_it_fits(trace, given, used)


def _ranked(values):
    return np.unique(np.ravel(values), return_inverse=True)[1]


def _unit(columns):
    centred = columns - columns.mean(axis=0)
    return centred / (np.linalg.norm(centred, axis=0) + 1e-300)
