"""bootstrap_regression, judged from its weights alone.

With more inputs than rows, a weight vector tells how often each row was drawn. If C holds those
counts on its diagonal and r is the residual, ridge regression solves Phi' C r = alpha W.
"""

import numpy as np

from grader.testing import StudentError, as_vector, expect, marks, plausible_count, unpack

ROWS, INPUTS, ALPHA = 30, 37, 6.5


def draws_behind(weights, X, y):
    """How often each row was drawn, or None if no sample gives these weights."""
    Phi = X if len(weights) == INPUTS else np.c_[np.ones(ROWS), X]
    residuals = y - Phi @ weights
    pulls = np.linalg.lstsq(X.T, ALPHA * weights[-INPUTS:], rcond=1e-9)[0]
    # Centred columns fix C r only up to a constant, but it is zero at any row that was not drawn.
    candidates = [np.round((pulls - pull) / residuals) for pull in pulls] + [np.ones(ROWS)]
    for counts in candidates:
        if counts.min() >= 0 and np.allclose(
            Phi.T @ (counts * residuals), ALPHA * weights, atol=1e-6
        ):
            return counts
    return None


def bootstrap(student, X, y, fraction, M):
    try:
        result = student.bootstrap_regression(X, y[:, None], fraction, M, ALPHA)
    except StudentError as error:
        # An answer written for a vector of outputs is as good.
        try:
            result = student.bootstrap_regression(X, y, fraction, M, ALPHA)
        except StudentError:
            raise error from None
    vectors = [as_vector(w, "A weight vector") for w in unpack(result, M, "bootstrap_regression")]
    expect(
        all(len(weights) in (INPUTS, INPUTS + 1) for weights in vectors),
        "Each vector needs a weight for every input, and may have one for the column of ones.",
    )
    counts = [draws_behind(weights, X, y) for weights in vectors]
    expect(
        all(each is not None for each in counts),
        "The weights are not those of ridge regression, with the given alpha, on a sample of the"
        " rows and their own outputs.",
    )
    return np.array(counts)


@marks("bootstrap_regression", 6, builds_on=["ridge_regression_data", "ridge_regression"])
def test_bootstrap(student, rng):
    """Each of the M vectors is a ridge fit to its own sample, drawn with replacement."""
    data = rng.normal(size=(ROWS, INPUTS + 1))
    data = (data - data.mean(axis=0)) / data.std(axis=0)
    for fraction, M in [(0.59, 90), (1.0, 12)]:
        counts, size = (
            bootstrap(student, data[:, 1:], data[:, 0], fraction, M),
            int(fraction * ROWS),
        )
        expect(
            np.all(counts.sum(axis=1) == size), "Each sample should have int(fraction * n) rows."
        )
        expect(
            plausible_count(np.sum(counts == 0), counts.size, (1 - 1 / ROWS) ** size)
            and all(plausible_count(total, M * size, 1 / ROWS) for total in counts.sum(axis=0)),
            "The rows should be drawn with replacement, and with equal chances for all n rows.",
        )
        # Two samples agree with probability below 1e-10. The allowance is for answers that seed
        # each one from a small range of numbers.
        expect(len(np.unique(counts, axis=0)) > M / 2, "Each vector needs a fresh sample.")
