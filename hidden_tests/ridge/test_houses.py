"""optimal_alpha and optimal_weights, which come from random folds.

The validation curve is flat for small alpha, so the folds decide among those values, and the test
asks only that the student's alpha is on the flat part and that the weights go with it.
"""

import numpy as np

from grader.testing import as_number, as_vector, expect, follow_through, marks

USES = ["ridge_regression_data", "ridge_regression", "prediction_error", "KFold_cross_validation"]
# In 20,000 simulated splits, the validation error had a standard deviation of 0.46% and was at most
# 2.5% above its mean, and no mean weight was further than 0.0027 from the fit below. Both tails are
# exponential, which puts one in a million at 3.5% and 0.0038. One fold's weights are 0.015 away.
ERROR_SLACK = 1.08
WEIGHT_SLACK = 0.0045


def ridge(X, y, alpha):
    return np.linalg.solve(X.T @ X + alpha * np.eye(X.shape[1]), X.T @ y)


def expected_error(X, y, alpha):
    """Leave-one-out error, with alpha scaled as if a fifth of the rows were held out."""
    hat = ridge(X, np.eye(len(X)), alpha * 5 / 4)
    leverage = np.einsum("ij,ji->i", X, hat)
    return np.mean(((y - X @ (hat @ y)) / (1 - leverage)) ** 2)


@marks("optimal_alpha", 5, builds_on=[*USES, "standardise", "grid_search"])
def test_tuned_model(student, reference):
    """optimal_alpha has about the least validation error, and optimal_weights go with it."""
    follow_through(student, after="houses-text")
    alpha = as_number(student.optimal_alpha, "optimal_alpha")
    weights = as_vector(student.optimal_weights, "optimal_weights")
    houses = reference.houses
    standardised = (houses - houses.mean()) / houses.std(ddof=0)
    y, X = standardised.pop("SalePrice").to_numpy(), standardised.to_numpy()

    least = min(expected_error(X, y, other) for other in (0, 10))
    expect(
        alpha >= 0 and expected_error(X, y, alpha) < ERROR_SLACK * least,
        "Other values of alpha have a clearly lower validation error than optimal_alpha.",
    )
    expect(len(weights) in (7, 8), "optimal_weights should have a weight for each input.")
    if len(weights) == 8:
        X = np.c_[np.ones(len(X)), X]
    # The mean of five fits to four fifths of the rows is nearly one fit with 5/4 of the penalty.
    fits = [ridge(X, y, alpha * scale) for scale in (1, 5 / 4)]
    expect(
        any(np.allclose(weights, fit, rtol=0, atol=WEIGHT_SLACK) for fit in fits),
        "optimal_weights are not the weights for optimal_alpha on the standardised data.",
    )
