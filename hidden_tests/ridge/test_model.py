"""The functions that have one right value."""

import numpy as np

from grader.testing import StudentError, as_matrix, assert_close, marks, unpack


def problems(rng):
    """Data matrices with outputs and weights: vectors, single columns, then wider matrices."""
    for rows, columns, outputs in [(17, 4, ()), (9, 3, (1,)), (20, 5, (3,)), (6, 4, (4,))]:
        Phi = np.c_[np.ones(rows), rng.normal(1, 2, size=(rows, columns - 1))]
        yield Phi, rng.normal(3, 2, (rows, *outputs)), rng.normal(size=(columns, *outputs))
    whole = rng.integers(1, 4, size=(8, 3)) + 20 * np.eye(8, 3, dtype=int)
    yield whole, rng.integers(9, size=(8, 2)), rng.integers(-4, 5, size=(3, 2))


def flat_if_single(array):
    """So that a vector and a single column are both accepted for one output."""
    return array[:, 0] if array.shape[1:] == (1,) else array


@marks("ridge_regression_data", 3, part="-powers")
def test_powers(student, reference, rng):
    """A one-dimensional input gives the columns 1, x, ..., x^degree."""
    wrong = "The columns should be the powers of x, from 0 up to and including the degree."
    x = rng.uniform(-2, 3, size=11)
    for arguments in [(x,), (x, 1), (x, 2), (x[:3], 7), (rng.integers(-5, 9, size=6), 3)]:
        due = reference.ridge_regression_data(*arguments)
        assert_close(student.ridge_regression_data(*arguments), due, wrong)


@marks("ridge_regression_data", 2, part="-columns")
def test_columns(student, reference, rng):
    """A two-dimensional input gets a column of ones in front."""
    wrong = "The result should be a column of ones, followed by the input's own columns."
    for shape in [(9, 4), (3, 3), (2, 5), (6, 1), (1, 3)]:
        X = rng.normal(size=shape)
        due = reference.ridge_regression_data(X)
        assert_close(student.ridge_regression_data(X), due, wrong)
        assert_close(student.ridge_regression_data(X, 1), due, wrong)


@marks("ridge_regression", 5)
def test_weights(student, reference, rng):
    """The weights solve the regularised normal equations."""
    cases = [(Phi, Y, *alpha) for Phi, Y, _ in problems(rng) for alpha in [(), (0.37,), (25,)]]
    cases.append((rng.normal(size=(3, 7)), rng.normal(size=3), 1.5))
    for case in cases:
        assert_close(
            student.ridge_regression(*case),
            flat_if_single(reference.ridge_regression(*case)),
            "The weights do not solve the equation in the question. Check the penalty term.",
            rtol=1e-5,
            atol=1e-7,
        )


@marks("prediction_function", 2)
def test_predictions(student, rng):
    """The predictions are the data matrix times the weights."""
    for Phi, _, W in problems(rng):
        wrong = "The predictions should be the matrix product of the data matrix and the weights."
        assert_close(student.prediction_function(Phi, W), flat_if_single(Phi @ W), wrong)


@marks("prediction_error", 4, builds_on=["prediction_function"])
def test_error(student, reference, rng):
    """The error is the sum of the squared residuals, over twice the number of rows."""
    wrong = "The error is not the sum of all the squared residuals, divided by twice the rows."
    for case in problems(rng):
        assert_close(student.prediction_error(*case), reference.prediction_error(*case), wrong)


def matrices(rng):
    yield rng.normal([5, -300, 0.02], [2, 40, 0.001], size=(14, 3))
    yield rng.normal(2, 3, size=(4, 4))
    yield rng.normal(7, 2, size=(9, 1))
    yield rng.permutation(40)[:14].reshape(7, 2)


@marks("standardise", 4)
def test_standardise(student, reference, rng):
    """Each column is standardised, and its mean and standard deviation are returned."""
    for X in matrices(rng):
        matrix, means, stds = unpack(student.standardise(X), 3, "standardise")
        due_matrix, due_means, due_stds = reference.standardise(X)
        assert_close(np.ravel(means), due_means, "The second value should be the columns' means.")
        assert_close(
            np.ravel(stds),
            due_stds,
            "The third value should be the columns' population standard deviations.",
            atol=1e-7,
        )
        assert_close(
            as_matrix(matrix, "The standardised matrix"),
            due_matrix,
            "Each column should be centred on its mean, then divided by its standard deviation.",
            rtol=1e-4,
            atol=1e-6,
        )


@marks("de_standardise", 2)
def test_de_standardise(student, reference, rng):
    """The original matrix comes back, from the means and deviations that are given."""

    def check(shape):
        for X in matrices(rng):
            matrix, means, stds = reference.standardise(X)
            for rows in (slice(None), slice(1, 3)):
                result = student.de_standardise(
                    matrix[rows], means.reshape(shape), stds.reshape(shape)
                )
                assert_close(result, X[rows], "The result is not the original matrix.", atol=1e-6)

    # The student's own standardise may give them as a matrix of one row.
    try:
        check((1, -1))
    except (AssertionError, StudentError):
        check(-1)
