"""Questions 16 and 20, which run the student's Questions 15 and 19 with their own learners.

Question 20's data sets are fixed, so that their margins are known: with the usual learners, every
rival trails the best parameter by more than seven standard deviations of the bootstrap's noise.
"""

import numpy as np

from grader.testing import as_number, as_vector, expect, keep, marks, run_inside, unpack

# Of 150 rows, one is never out of bag with probability 150 * 0.632^46 = 1e-7.
BOOTSTRAPS = 46


def load_iris():
    from sklearn.datasets import load_iris

    return load_iris(return_X_y=True)


@marks("Q16", 2, requires=["Q15"], builds_on=["Q7svm", "Q6", "Q14"])
def test_iris_bias(student):
    """With a linear SVR on the iris problem, class 1 has the higher mean squared bias."""
    X, species = run_inside(student, load_iris)
    y = np.where(species == 1, 1, -1)
    result = student.bias_variance_decomposition(
        student.train_svm_1,
        student.test_svm,
        param=2,
        data_matrix=X[:, [0, 2]],
        targets=y,
        n_bootstraps=BOOTSTRAPS,
    )
    bias2, _ = unpack(result, 2, "bias_variance_decomposition")
    bias2 = as_vector(bias2, "The squared bias", len(y))
    expect(
        bias2[y == 1].mean() > bias2[y == -1].mean(),
        "With your linear SVR, class 1 should have the higher mean squared bias.",
    )


def expect_best(student, reference, train, test, params, X, y, designed):
    best = student.find_best_param_with_bias_variance_decomposition(
        train, test, np.array(params), X, y, BOOTSTRAPS
    )
    best = as_number(best, "The result of find_best_param_with_bias_variance_decomposition")
    expect(best in params, "The result should be an element of params.")
    if best == designed:
        return
    # The choices that Question 7 leaves open can move the optimum, or bring a rival close to it.
    totals = np.add(
        *reference.compute_bias_variance_decomposition(
            lambda *arguments: keep(train, *arguments),
            lambda *arguments: test(*arguments),
            np.array(params),
            X,
            y,
            BOOTSTRAPS,
        )
    )
    expect(
        totals[params.index(best)] <= 1.25 * totals.min(),
        "The parameter found is not the best one for your learner on this data set.",
    )


@marks("Q20", 3, part="dt", builds_on=["Q17", "Q7dt"])
def test_best_depth(student, reference):
    """The best depth is found for your regression tree."""
    rng = np.random.default_rng(5)
    step = rng.permutation(120) % 4
    X = (step + rng.uniform(0, 0.5, size=120))[:, None]
    y = np.take([0, 2.5, 9, 11.5], step) + rng.normal(size=120)
    # The best depth is not first or last, and no slip with its index lands on it.
    expect_best(student, reference, student.train_dt, student.test_dt, [12, 1, 6, 2, 9], X, y, 2)


@marks("Q20", 3, part="svm", builds_on=["Q17", "Q7svm"])
def test_best_regularisation(student, reference):
    """The best C is found for your cubic SVR."""
    rng = np.random.default_rng(3)
    X = rng.normal(size=(60, 5))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    y = X @ [1, -1, 0.5, 0.5, -0.5] + rng.normal(0, 0.5, size=60)
    # With a larger C, a legal gamma can stall the fits.
    grid = [10, 0.3, 1e-5, 1e-3]
    expect_best(student, reference, student.train_svm_3, student.test_svm, grid, X, y, 0.3)
