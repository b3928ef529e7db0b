"""Trains a student's ensemble, and works out what each of its trees saw and says."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from tracing import Tracer, spread

from grader.testing import as_vector, expect, keep, record_fits, run_inside


@dataclass
class Ensemble:
    # The arrays have one row for each tree, in the order of fitting.
    shares: np.ndarray  # of the tree's training weight, on each training row
    on_training: np.ndarray  # its value, or its probability of class 1, for each training row
    on_pool: np.ndarray  # the same for each row of the pool
    predict: Callable  # asks the student's test function about some row numbers of the pool


def _fit_in_this_process():
    import joblib

    joblib.parallel_config(backend="threading")


def _consult(trees, views, rows):
    import numpy as np

    def say(tree, columns, scale, shift):
        seen = np.ascontiguousarray(rows[:, columns] * scale + shift, dtype=np.float32)
        values = tree.tree_.predict(seen)
        if not hasattr(tree, "classes_"):
            return values[:, 0]
        # The nudge puts an evenly split leaf on the side that the tree itself would choose.
        return values[:, -1] / values.sum(axis=1) + 1e-9 * (2 * values.argmax(axis=1) - 1)

    return np.array([say(tree, *view) for tree, view in zip(trees, views, strict=True)])


class Trainer:
    def __init__(self, student, name, tree_class):
        self.student, self.name, self.tree_class = student, name, tree_class
        run_inside(student, _fit_in_this_process)

    def __call__(self, X, y, depth, pool):
        X, pool = spread(X), spread(pool)
        recorded = record_fits(self.student, f"sklearn.tree.{self.tree_class}")
        model = keep(getattr(self.student, f"train_{self.name}"), X, y, depth)
        fits = recorded()
        expect(
            fits and all(fit.params["max_depth"] == depth for fit in fits),
            f"train_{self.name} should fit {self.tree_class} trees of maximum depth param.",
        )
        traces = list(map(Tracer(X, y), fits))
        rows = [trace.rows for trace in traces]
        views = [(trace.columns, trace.scale, trace.shift) for trace in traces]
        shares = np.array(
            [
                np.bincount(seen, fit.sample_weight, len(X))
                for fit, seen in zip(fits, rows, strict=True)
            ]
        )
        said = run_inside(
            self.student, _consult, [fit.handle for fit in fits], views, np.vstack([X, pool])
        )
        given, due = np.concatenate([np.ravel(fit.y) for fit in fits]), y[np.concatenate(rows)]
        if self.tree_class == "DecisionTreeClassifier":
            # The classes may have been renamed, in either order.
            given, due = given == np.unique(given)[-1], due == 1
            if given[0] != due[0]:
                given, said = ~given, 1 - said
        elif np.ptp(given):
            # The targets may have been rescaled for the fit.
            scale = due.std() / given.std()
            given, said = ((each - given.mean()) * scale + due.mean() for each in (given, said))
        expect(
            np.allclose(given, due, atol=1e-5), "Each tree's rows should keep their own targets."
        )

        def predict(chosen):
            predictions = getattr(self.student, f"test_{self.name}")(pool[chosen], model)
            return as_vector(predictions, f"The result of test_{self.name}", len(chosen))

        shares = shares / shares.sum(axis=1, keepdims=True)
        return Ensemble(shares, *np.hsplit(said, [len(X)]), predict)
