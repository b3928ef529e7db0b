"""Checks of shapes, types and the notebook's own examples. Passing them earns no marks."""

import numpy as np

from grader.testing import (
    as_matrix,
    as_number,
    as_vector,
    assert_close,
    expect,
    figures,
    keep,
    marks,
    unpack,
)


def public(question, *functions, part=""):
    return marks(question, 0, part=f"{part}-public", functions=list(functions))


def train_constant(X_train, y_train, param):
    return np.ravel(y_train)[0]


def predict_constant(X_test, est):
    return np.full(len(X_test), est)


LEARNER = train_constant, predict_constant
PARAMS = np.array([1, 2])


def regression_data(rng):
    return rng.normal(size=(30, 2)), rng.normal(size=30)


def classification_data(rng, negative=0):
    return rng.normal(size=(30, 2)), np.resize([1, negative], 30)


def with_either_label_pair(check):
    try:
        check(0)
    except Exception:
        check(-1)


def expect_data_set(result, name, rows):
    X, y = unpack(result, 2, name)
    as_matrix(X, f"The data matrix from {name}", rows, 2)
    as_vector(y, f"The target vector from {name}", rows)


def expect_vectors(result, name, count, length):
    for vector in unpack(result, count, name):
        as_vector(vector, f"A vector from {name}", length)


def expect_predictions(student, train, test, X, y):
    model = keep(getattr(student, train), X, y, 3)
    as_vector(getattr(student, test)(X[:5], model), f"The result of {test}", 5)


def expect_drawing(student):
    expect(any(axes.lines or axes.scatters for axes in figures(student)), "Nothing was drawn.")


@public("Q1", "make_data_classification", "make_data_regression")
def test_clustered_data(student):
    """3 centres of 10 samples around [1, 1] make 30 rows and 2 columns."""
    arguments = np.array([1, 1]), 1, 3, 1, 10
    as_matrix(student.make_data_classification(*arguments), "The data matrix", 30, 2)
    expect_data_set(student.make_data_regression(*arguments), "make_data_regression", 30)


@public("Q2", "get_dataset_classification", "get_dataset_regression")
def test_data_sets(student):
    """Each data set has n_samples rows and targets."""
    for name in ("get_dataset_classification", "get_dataset_regression"):
        expect_data_set(getattr(student, name)(n_samples=600, std=30, inner_std=5), name, 600)


@public("Q3", "plot")
def test_scatter(student, rng):
    """plot draws something."""
    student.plot(*classification_data(rng))
    expect_drawing(student)


@public("Q4", "classification_error")
def test_classification_error(student):
    """classification_error returns a number."""
    as_number(student.classification_error(np.array([1, 0, 1]), np.array([1, 1, 1])), "The error")


@public("Q5", "regression_error")
def test_regression_error(student, rng):
    """regression_error returns a number."""
    as_number(student.regression_error(*rng.normal(size=(2, 5))), "The error")


@public("Q6", "make_bootstrap")
def test_bootstrap(student, rng):
    """make_bootstrap returns six values, and the replicate has the shape of the data."""
    X, y, ids, *_ = unpack(student.make_bootstrap(*regression_data(rng)), 6, "make_bootstrap")
    expect_data_set((X, y), "make_bootstrap", 30)
    as_vector(ids, "The vector of bootstrap ids", 30)


def check_classifier(student, rng, name):
    with_either_label_pair(
        lambda negative: expect_predictions(
            student, f"train_{name}", f"test_{name}", *classification_data(rng, negative)
        )
    )


@public("Q7", "train_knn", "test_knn", part="knn")
def test_nearest_neighbours(student, rng):
    """test_knn returns a prediction for each row."""
    check_classifier(student, rng, "knn")


@public("Q7", "train_ab", "test_ab", part="ab")
def test_adaboost(student, rng):
    """test_ab returns a prediction for each row."""
    check_classifier(student, rng, "ab")


@public("Q7", "train_rfc", "test_rfc", part="rfc")
def test_forest_classifier(student, rng):
    """test_rfc returns a prediction for each row."""
    check_classifier(student, rng, "rfc")


@public("Q7", "train_dt", "test_dt", part="dt")
def test_regression_tree(student, rng):
    """test_dt returns a prediction for each row."""
    expect_predictions(student, "train_dt", "test_dt", *regression_data(rng))


@public("Q7", "train_svm_1", "train_svm_2", "train_svm_3", "test_svm", part="svm")
def test_support_vector_regressors(student, rng):
    """test_svm returns a prediction for each row, from each of the three SVRs."""
    for degree in (1, 2, 3):
        expect_predictions(student, f"train_svm_{degree}", "test_svm", *regression_data(rng))


@public("Q7", "train_rf", "test_rf", part="rf")
def test_forest_regressor(student, rng):
    """test_rf returns a prediction for each row."""
    expect_predictions(student, "train_rf", "test_rf", *regression_data(rng))


@public("Q10", "compute_learning_curve")
def test_learning_curve(student, rng):
    """compute_learning_curve returns three vectors of n_steps entries."""
    result = student.compute_learning_curve(
        *LEARNER, 1, *regression_data(rng), test_size=0.3, n_steps=3, n_repetitions=2
    )
    expect_vectors(result, "compute_learning_curve", 3, 3)


def curves():
    sizes = np.arange(10, 101, 10)
    return sizes, 5 - 10 / sizes, 5 + 10 / sizes


@public("Q11", "plot_learning_curve")
def test_learning_curve_plot(student):
    """plot_learning_curve draws something."""
    student.plot_learning_curve(*curves())
    expect_drawing(student)


@public("Q12", "estimate_asymptotic_error")
def test_asymptotic_error(student):
    """estimate_asymptotic_error returns a number."""
    as_number(student.estimate_asymptotic_error(*curves()), "The estimate")


@public("Q14", "compute_bias_variance")
def test_worked_example(student):
    """compute_bias_variance reproduces the notebook's example."""
    predictions = {0: [1, 1, 1], 1: [1, -1], 2: [-1, -1, -1, 1]}
    result = student.compute_bias_variance(predictions, np.array([1, 1, -1]))
    bias2, variance = unpack(result, 2, "compute_bias_variance")
    assert_close(bias2, [0, 1, 0.25], "bias2 should be [0, 1, 0.25].")
    assert_close(variance, [0, 1, 0.75], "variance should be [0, 1, 0.75].")


@public("Q15", "bias_variance_decomposition")
def test_decomposition(student, rng):
    """bias_variance_decomposition returns two vectors, with an entry for each instance."""
    result = student.bias_variance_decomposition(*LEARNER, 1, *regression_data(rng), 50)
    expect_vectors(result, "bias_variance_decomposition", 2, 30)


@public("Q17", "compute_bias_variance_decomposition")
def test_mean_components(student, rng):
    """compute_bias_variance_decomposition returns two vectors, with an entry for each parameter."""
    result = student.compute_bias_variance_decomposition(
        *LEARNER, PARAMS, *regression_data(rng), 50
    )
    expect_vectors(result, "compute_bias_variance_decomposition", 2, 2)


@public("Q18", "plot_bias_variance_decomposition")
def test_decomposition_plot(student, rng):
    """plot_bias_variance_decomposition draws something."""
    student.plot_bias_variance_decomposition(*LEARNER, PARAMS, *regression_data(rng), 50)
    expect_drawing(student)


@public("Q19", "find_best_param_with_bias_variance_decomposition")
def test_best_by_decomposition(student, rng):
    """find_best_param_with_bias_variance_decomposition returns a single value."""
    find = student.find_best_param_with_bias_variance_decomposition
    as_number(find(*LEARNER, PARAMS, *regression_data(rng), 50), "The best parameter")


@public("Q21", "confusion_table")
def test_confusion_table(student, rng):
    """confusion_table returns a 2 x 2 array."""

    def check(negative):
        _, y = classification_data(rng, negative)
        as_matrix(student.confusion_table(y, rng.permutation(y)), "The table", 2, 2)

    with_either_label_pair(check)


@public("Q22", "error_from_confusion_table")
def test_error_from_table(student):
    """error_from_confusion_table returns a number."""
    y = np.array([1, 0, 1])
    error = student.error_from_confusion_table(lambda targets, preds: np.diag([2, 1]), y, y)
    as_number(error, "The error")


@public("Q23", "cross_validation_prediction")
def test_cross_validation(student, rng):
    """cross_validation_prediction returns two vectors, with an entry for each instance."""
    result = student.cross_validation_prediction(*LEARNER, 1, *classification_data(rng), 5)
    expect_vectors(result, "cross_validation_prediction", 2, 30)


@public("Q24", "compute_errors_with_crossvalidation")
def test_mean_errors(student, rng):
    """compute_errors_with_crossvalidation returns a vector, with an entry for each parameter."""

    def check(negative):
        X, y = classification_data(rng, negative)
        errors = student.compute_errors_with_crossvalidation(*LEARNER, PARAMS, X, y, 5, 2)
        as_vector(errors, "The vector of errors", 2)

    with_either_label_pair(check)


@public("Q25", "find_best_param_with_crossvalidation")
def test_best_by_cross_validation(student, rng):
    """find_best_param_with_crossvalidation returns a single value."""

    def check(negative):
        X, y = classification_data(rng, negative)
        best = student.find_best_param_with_crossvalidation(*LEARNER, PARAMS, X, y, 5, 2)
        as_number(best, "The best parameter")

    with_either_label_pair(check)
