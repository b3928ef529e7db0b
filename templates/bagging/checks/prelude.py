"""Runs before the first cell when your work is marked, and notes what your code splits and fits.

That is how the tests find your results, whatever you name them.
"""

import builtins
import contextlib
import copy
import functools

import numpy as np
import pandas as pd
import sklearn.datasets
import sklearn.model_selection
from sklearn.ensemble import RandomForestRegressor
from sklearn.utils import Bunch

housing = pd.read_csv("housing.csv")
seeds, splits, forests, ensembles, scorings = [], [], [], [], []


def fetch_stand_in(*, return_X_y=False, as_frame=False, **_):
    frame = housing.copy()
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    if not as_frame:
        X, y, frame = X.to_numpy(copy=True), y.to_numpy(copy=True), None
    *features, target = housing.columns
    names = {"feature_names": features, "target_names": [target], "DESCR": "A stand-in."}
    return (X, y) if return_X_y else Bunch(data=X, target=y, frame=frame, **names)


def watch(owner, name, log, describe):
    original = getattr(owner, name)

    @functools.wraps(original)
    def watched(*arguments, **keywords):
        result = original(*arguments, **keywords)
        # A call that cannot be described must still work. The cap bounds the memory.
        with contextlib.suppress(Exception):
            if len(log) < 200:
                log.append(describe(result, *arguments, **keywords))
        return result

    setattr(owner, name, watched)


def describe_split(parts, *_, shuffle=True, random_state=None, **__):
    return {
        "parts": [np.array(part) for part in parts],
        "shuffled": bool(shuffle),
        "seeded": random_state is not None or any(seeds),
    }


def describe_forest(_, forest, X, y, *__, **___):
    return {"forest": copy.copy(forest), "X": np.array(X, dtype=float), "y": np.ravel(y).copy()}


def describe_ensemble(_, model, X, *__, **___):
    return {
        "X": np.array(X, dtype=float),
        "n_estimators": model.n_estimators,
        "kind": type(model.estimators_[0]).__name__,
        "oob_errors": np.array(model.oob_errors_, dtype=float),
        "best_n": getattr(model, "best_n", None),
    }


def describe_scoring(errors, _, X, *__, **___):
    return {"X": np.array(X, dtype=float), "errors": np.array(errors, dtype=float)}


def build_class(body, name, *bases, build=builtins.__build_class__, **keywords):
    made = build(body, name, *bases, **keywords)
    if name == "OOBaggingClassifier":
        with contextlib.suppress(AttributeError):
            watch(made, "fit", ensembles, describe_ensemble)
            watch(made, "errors", scorings, describe_scoring)
    return made


sklearn.datasets.fetch_california_housing = fetch_stand_in
watch(np.random, "seed", seeds, lambda _, seed=None: seed is not None)
watch(sklearn.model_selection, "train_test_split", splits, describe_split)
watch(RandomForestRegressor, "fit", forests, describe_forest)
builtins.__build_class__ = build_class
