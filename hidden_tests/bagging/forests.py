"""The forests that the student's cells fitted, and the figures that each should give."""

from functools import cached_property

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import mean_squared_error, r2_score, root_mean_squared_error

from grader.testing import expect, prelude, run_inside

FEATURES = 8
MEASURES = (r2_score, mean_squared_error, root_mean_squared_error)
# These change no tree, apart from the seed, and max_features, which is judged by its effect.
FREE = {"random_state", "n_jobs", "verbose", "oob_score", "warm_start", "max_features"}


def fixed(params):
    return {name: value for name, value in params.items() if name not in FREE}


DEFAULTS = fixed(RandomForestRegressor().get_params())


def each_trees_predictions(forest, X):
    return [tree.predict(X) for tree in forest.estimators_]


def features_tried(forest):
    return forest.estimators_[0].max_features_


def rows_of(targets, y):
    """No two districts have the same target, so it tells the row. None if any is not a target."""
    if targets.dtype.kind != "f" or targets.ndim != 1:
        return None
    matches = np.isclose(targets[:, None], y, rtol=0, atol=2e-6)
    return matches.argmax(axis=1) if matches.any(axis=1).all() else None


class Forest:
    def __init__(self, fit, rows, X, y, splits):
        self._handle, self._y = fit["forest"], y
        params = self._handle.get_params()
        self.settings, self.max_features = fixed(params), params["max_features"]
        self.m = run_inside(self._handle, features_tried, self._handle)
        # The features may have been rescaled or reordered, so the test rows get the same change.
        X = np.c_[X, np.ones(len(X))]
        self._X = X @ np.linalg.lstsq(X[rows], fit["X"], rcond=None)[0]
        self._X[rows] = fit["X"]
        rest = np.setdiff1d(np.arange(len(y)), rows)
        own = [split for split in splits if set(split[0]) == set(rows)]
        self.saw_training_rows = bool(own) or (not splits and len(rest) > 0)
        self.train, self.test = (own or splits or [(rows, rest if len(rest) else rows)])[0]
        # Rounding in that change could move a row across a tree's threshold.
        if np.allclose(self._X, X[:, :-1]):
            self._X = X[:, :-1]

    @cached_property
    def _predictions(self):
        return np.array(run_inside(self._handle, each_trees_predictions, self._handle, self._X))

    def accuracies(self, measure):
        predicted = self._predictions.mean(axis=0)
        return [measure(self._y[rows], predicted[rows]) for rows in (self.train, self.test)]

    def correlation(self, rows):
        matrix = np.corrcoef(self._predictions[:, rows])
        return matrix[np.triu_indices_from(matrix, k=1)].mean()


def fitted_forests(student, reference):
    X, y, notes = reference.houses, reference.values, prelude(student)
    splits = []
    for call in notes.splits:
        for pair in zip(call["parts"][::2], call["parts"][1::2], strict=True):
            split = [rows_of(part[:, -1] if part.ndim == 2 else part, y) for part in pair]
            if all(rows is not None for rows in split) and sum(map(len, split)) == len(y):
                splits.append(split)
    fits = notes.forests
    expect(fits, "Your code fits no RandomForestRegressor.")
    forests = [
        Forest(fit, rows, X, y, splits)
        for fit in fits
        if (rows := rows_of(fit["y"], y)) is not None and fit["X"].shape[1] == FEATURES
    ]
    expect(forests, "The forest needs the eight features, and the targets as they are in the file.")
    return forests


def part_b(forests):
    """The forests that may be the answer to (b), so that (d) does not hide a mistake in it."""
    unset = [each for each in forests if each.max_features is None or is_all(each.max_features)]
    if unset or forests[0].m > 1:
        return unset or forests[:1]
    return [each for each in forests if each.m == FEATURES]


def is_all(max_features):
    return isinstance(max_features, float) and max_features == 1


def sweeps(forests):
    """Runs of forests for m = 1 to 8. An answer may make one run for each of its plots."""
    allowed = [DEFAULTS, *(each.settings for each in part_b(forests))]
    by_m = [
        [each for each in forests if each.m == m and each.settings in allowed]
        for m in range(1, FEATURES + 1)
    ]
    expect(
        all(by_m),
        "There should be a forest for each max_features from 1 to 8, with the settings of (b).",
    )
    return [*zip(*by_m, strict=False), *zip(*map(reversed, by_m), strict=False)]
