"""The notebooks' own examples, and checks of shapes. Passing them earns no marks."""

import numpy as np
from readings import error_functions, in_any_form, numbers

from grader.testing import assert_close, expect, marks

X, Y = np.array([0.0, 1, 2, 10]), np.array([1.0, 3, 8, 20])
WEIGHTS = np.array([[0.0, 1], [0, -1]])


@marks("Q1.I", 0, part="-example")
def test_knn(student):
    """knn gives the predictions in the text."""

    def check(data, labels):
        result = student.knn(data(X), labels(Y), data([0.2, 9]), 2)
        assert_close(numbers(result, "The result of knn", 2), [2, 14])

    in_any_form(check)


@marks("Q2.I", 0, part="-example")
def test_cv(student):
    """cv gives one error for each fold, and each is zero if all the labels are equal."""

    def check(data, labels):
        result = student.cv(data(np.arange(12.0)), labels(np.full(12, 7.0)), 2, 3)
        assert_close(numbers(result, "The result of cv", 3), np.zeros(3))

    in_any_form(check)


@marks("Q3.I", 0, part="-example")
def test_bootstrap(student):
    """boot.knn gives one error for each sample, from an allowed error function."""

    def check(data, labels):
        result = student["boot.knn"](data(X), labels(np.ones(4)), data(X), labels(Y), 2, 5, 3)
        errors = numbers(result, "The result of boot.knn", 5)
        expect(
            any(np.allclose(errors, due) for due in error_functions(Y - 1)),
            "With every training label 1, each error should be that of predicting 1.",
        )

    in_any_form(check)


@marks("Q5.II", 0, part="-example")
def test_sgd(student):
    """With no penalty, sgd.ridge finds the line through points that lie on one."""
    x = np.array([-1.0, 0, 1, 2])

    def check(data, labels):
        result = student["sgd.ridge"](data(x), labels(3 + 2 * x), 0, 0.1, 800, np.zeros(2))
        assert_close(numbers(result, "The result of sgd.ridge", 2), [3, 2], atol=0.01)

    in_any_form(check)


@marks("Q6.II", 0, part="-predict-example")
def test_perceptron_predict(student):
    """perceptron.predict gives the classes in the text."""

    def check(data, _):
        result = student["perceptron.predict"](WEIGHTS, data([2.0, -3]))
        assert_close(numbers(result, "The result of perceptron.predict", 2), [1, 2])

    in_any_form(check)


@marks("Q6.II", 0, part="-train-example")
def test_perceptron_train(student):
    """perceptron.train gives the weights in the text."""

    def check(data, labels):
        result = student["perceptron.train"](data([2.0, -3]), labels([2, 2]), 0.1, WEIGHTS, 1)
        assert_close(result, np.array([[-0.1, 0.8], [0.1, -0.8]]))

    in_any_form(check)


@marks("Q7.II", 0, part="-example")
def test_learning_curves(student, rng):
    """learning.curves gives the five columns, and the sizes 5, 10 and 15 for 15 rows."""
    signs = np.resize([1, -1], 15)
    points = rng.normal(size=(15, 2)) + signs[:, None]
    wanted = ["size", "bc.train.error", "lr.train.error", "bc.test.error", "lr.test.error"]

    def check(data, labels):
        curves = student["learning.curves"](*[data(points), labels(signs)] * 2)
        for name in wanted:
            expect(hasattr(curves, "keys") and name in curves, f"There is no column {name}.")
        assert_close(curves["size"], [5, 10, 15])

    in_any_form(check)
