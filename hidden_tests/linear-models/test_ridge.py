"""sgd.ridge, whose order of points is the student's own. A short run can try every order."""

from itertools import product

import numpy as np
from readings import in_any_form, numbers

from grader.testing import assert_close, expect, marks


def reachable(X, y, penalty, eta, updates, start):
    """The final weights for every order of the points, and every allowed form of the penalty."""
    Phi = np.c_[np.ones(len(X)), X]
    for share, on_intercept in product((1, 1 / len(X)), (1, 0)):
        decay = penalty * share * np.r_[on_intercept, np.ones(X.shape[1])]
        weights = start[None]
        for _ in range(updates):
            steps = (y - weights @ Phi.T)[:, :, None] * Phi - (decay * weights)[:, None]
            weights = (weights[:, None] + eta * steps).reshape(-1, len(start))
        yield from weights


@marks("Q5.II", 5, functions=["sgd.ridge"])
def test_sgd(student, rng):
    """sgd.ridge makes the given number of regularised steps, each on one training point."""

    def check(data, labels):
        def fit(X, y, penalty, eta, updates, start):
            result = student["sgd.ridge"](data(X), labels(y), penalty, eta, updates, start)
            return numbers(result, "The result of sgd.ridge", len(start))

        for rows, columns, penalty, eta, updates in [(3, 3, 0.8, 0.05, 6), (2, 1, 2.4, 0.02, 8)]:
            X, y = rng.normal(size=(rows, columns)), rng.normal(size=rows)
            given = X, y, penalty, eta, updates, rng.normal(size=columns + 1)
            gaps = abs(np.array(list(reachable(*given))) - fit(*given)).max(axis=1)
            expect(
                gaps.min() < 1e-8,
                "The weights are not those after `updates` gradient steps from initial.weights,"
                " each on one point's regularised error.",
            )

        # Here each step fits its own point exactly. Even with points drawn at random, the expected
        # squared error shrinks by 1/12 a step, so a right answer fails less than once in 10^14.
        X, y = np.eye(6), rng.normal(size=6)
        weights = fit(X, y, 0, 0.5, 600, np.zeros(7))
        assert_close(
            weights[0] + weights[1:], y, "Training should use all of the points.", atol=1e-3
        )

    in_any_form(check)
