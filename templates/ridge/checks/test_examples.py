"""The notebook's own examples, and checks of shapes. Passing them earns no marks."""

import io

import numpy as np
import pandas as pd

from grader.testing import (
    as_number,
    as_vector,
    assert_close,
    expect,
    figures,
    marks,
    read_file,
    unpack,
)

PHI = np.array([[1, 1, -1], [1, 2, 2]])
WEIGHTS = np.array([[0, 0], [1, 2], [3, 4]])


def example(question):
    return marks(question, 0, part="-example")


@example("ridge_regression_data")
def test_data_matrix(student):
    """ridge_regression_data gives the two matrices in the text."""
    assert_close(student.ridge_regression_data(np.array([2, 3]), 2), [[1, 2, 4], [1, 3, 9]])
    assert_close(student.ridge_regression_data(np.array([[1, -1], [2, 2]])), PHI)


@example("ridge_regression")
def test_fitting(student):
    """ridge_regression gives the weights in the text."""
    assert_close(student.ridge_regression(np.diag([1, 2]), np.array([4, 5]), 1), [2, 2])


@example("prediction_function")
def test_predicting(student):
    """prediction_function gives the predictions in the text."""
    assert_close(student.prediction_function(PHI, WEIGHTS), [[-2, -2], [8, 12]])


@example("prediction_error")
def test_error(student):
    """prediction_error gives 36.75 for the example."""
    assert_close(student.prediction_error(PHI, np.array([[-1, 2], [1, 3]]), WEIGHTS), 36.75)


@example("KFold_split")
def test_folds(student):
    """KFold_split(10, 3) gives chunks of 4, 3 and 3."""
    sizes = [len(as_vector(c, "A chunk")) for c in unpack(student.KFold_split(10, 3), 3, "It")]
    expect(sorted(sizes) == [3, 3, 4], f"The chunks have the sizes {sizes}.")


@example("KFold_cross_validation")
def test_cross_validation(student, rng):
    """With constant weights and errors, KFold_cross_validation returns those constants."""
    X, Y = rng.normal(size=(12, 2)), rng.normal(size=(12, 1))
    result = student.KFold_cross_validation(
        X, Y, 3, lambda X, Y: np.array([[1.0], [2.0]]), lambda X, Y, W: 0.5
    )
    weights, error = unpack(result, 2, "KFold_cross_validation")
    assert_close(weights, [1, 2], "The first value should be the mean of the weights.")
    assert_close(error, 0.5, "The second value should be the mean of the errors.")


@example("standardise")
def test_standardise(student):
    """standardise gives the three values in the text."""
    matrix, means, stds = unpack(student.standardise(np.array([[1, 10], [3, 30]])), 3, "It")
    assert_close(matrix, [[-1, -1], [1, 1]], "The standardised matrix is wrong.")
    assert_close(np.ravel(means), [2, 20], "The means are wrong.")
    assert_close(np.ravel(stds), [1, 10], "The standard deviations are wrong.")


@example("de_standardise")
def test_round_trip(student):
    """de_standardise undoes your standardise."""
    matrix = np.array([[1.0, 10.0], [3.0, 30.0]])
    three = unpack(student.standardise(matrix), 3, "standardise")
    assert_close(student.de_standardise(*three), matrix)


@example("grid_search")
def test_grid_search(student):
    """grid_search finds (3, 1) in the example."""
    best = student.grid_search(lambda p: (p[0] - 3) ** 2 + p[1], [(0, 0), (3, 1), (4, 2)])
    assert_close(best, (3, 1))


@example("bootstrap_regression")
def test_bootstrap(student):
    """bootstrap_regression returns M weight vectors."""
    X = np.array([[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]])
    result = student.bootstrap_regression(X, X[:, :1], 0.75, 5, 1.0)
    for weights in unpack(result, 5, "With M = 5, bootstrap_regression"):
        count = len(as_vector(weights, "A weight vector"))
        expect(count in (2, 3), f"Two inputs need 2 weights, or 3 with the ones, and not {count}.")


@example("optimal_alpha")
def test_variables(student):
    """optimal_alpha is a number, and optimal_weights has a weight for each input."""
    as_number(student.optimal_alpha, "optimal_alpha")
    count = len(as_vector(student.optimal_weights, "optimal_weights"))
    expect(count in (7, 8), f"Seven inputs need 7 weights, or 8 with the ones, and not {count}.")


@marks("bootstrap_regression", 0, part="-plot", functions=[])
def test_saved_and_drawn(student):
    """The bootstrapped weights are saved, and drawn as a box plot."""
    saved = pd.read_csv(io.BytesIO(read_file(student, "bootstrap_weights.csv")))
    inputs = student.houses.columns.drop("SalePrice")
    expect(set(inputs) <= set(saved.columns), f"The file needs the columns {', '.join(inputs)}.")
    expect(len(saved) >= 20, f"The file has {len(saved)} rows; it needs at least 20.")
    drawn = [median for axes in figures(student, cell="box_plot") for _, median, _ in axes.boxes]
    for name, median in saved[inputs].median().items():
        expect(np.isclose(drawn, median).any(), f"No box shows the weights of {name}.")
