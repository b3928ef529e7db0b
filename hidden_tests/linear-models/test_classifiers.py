"""The perceptron and the learning curves. Neither has anything random in it."""

import numpy as np
from readings import frame, in_any_form, numbers

from grader.testing import as_matrix, assert_close, expect, marks

# R's max.col takes scores within 1e-5 of each other as tied, and then picks at random.
CLEAR_LEAD = 1e-3


def winner(weights, point):
    """The best class, counted from 0, or None if it is nearly a tie."""
    scores = weights @ np.r_[1, point]
    second, best = np.sort(scores)[-2:]
    return scores.argmax() if best - second > CLEAR_LEAD * abs(scores).max() else None


def trained(X, classes, eta, start, epochs):
    weights = start.copy()
    for point, true in list(zip(X, classes, strict=True)) * epochs:
        if (guess := winner(weights, point)) is None:
            return None
        weights[guess] -= eta * np.r_[1, point]
        weights[true] += eta * np.r_[1, point]
    return weights


@marks("Q6.II", 3, part="-predict", functions=["perceptron.predict"])
def test_perceptron_predict(student, rng):
    """perceptron.predict gives the class with the greatest score for each row."""

    def check(data, _):
        for count, columns in [(3, 4), (5, 4), (4, 1)]:
            weights = rng.normal(size=(count, columns + 1))
            X = [x for x in rng.normal(size=(60, columns)) if winner(weights, x) is not None]
            result = student["perceptron.predict"](weights, data(X))
            assert_close(
                numbers(result, "The result of perceptron.predict", len(X)),
                [winner(weights, x) + 1 for x in X],
                "These are not the numbers, from 1, of the classes with the greatest scores.",
            )

    in_any_form(check)


@marks("Q6.II", 7, part="-train", functions=["perceptron.train"], builds_on=["Q6.II-predict"])
def test_perceptron_train(student, rng):
    """perceptron.train corrects two classes' weights after each mistake."""

    def check(data, labels):
        for rows, columns, count, seen, eta, epochs in [
            (20, 4, 3, [0, 1, 2], 0.09, 3),
            (15, 1, 4, [0, 1, 2, 3], 0.3, 2),
            (5, 4, 5, [1, 3], 0.01, 1),
        ]:
            due = None
            while due is None:
                X, classes = rng.normal(size=(rows, columns)), rng.choice(seen, rows)
                start = rng.normal(size=(count, columns + 1))
                due = trained(X, classes, eta, start, epochs)
            given = data(X), labels(classes.astype("int32") + 1), eta, start, epochs
            result = student["perceptron.train"](*given)
            assert_close(
                as_matrix(result, "The result of perceptron.train", *start.shape),
                due,
                "These are not the weights after `epochs` passes through the rows in order.",
            )

    in_any_form(check)


def check_curves(student, reference, rng, kind, measured_on):
    def sample(rows):
        signs = rng.choice([-1, 1], rows)
        return (rng.normal(size=(rows, 2)) + 0.3 * signs[:, None]) * (
            1.5 + signs[:, None] / 2
        ), signs

    (X, y), (points, targets) = sample(45), sample(64)
    due = reference["learning.curves"](frame(X), y, frame(points), targets)

    def check(data, labels):
        curves = student["learning.curves"](data(X), labels(y), data(points), labels(targets))

        def column(name):
            expect(hasattr(curves, "keys") and name in curves, f"There is no column {name}.")
            return numbers(curves[name], f"The column {name}", len(due))

        assert_close(column("size"), due["size"], "The sizes should be 5, 10, 15 and so on.")
        for name in (f"bc.{kind}.error", f"lr.{kind}.error"):
            errors = column(name)
            assert_close(
                errors / (100 if errors.max() > 1 else 1),
                due[name],
                f"{name} is not the share of {measured_on} that this classifier gets wrong.",
            )

    in_any_form(check)


@marks("Q7.II", 5, part="-train", functions=["learning.curves"])
def test_training_curves(student, reference, rng):
    """learning.curves gives both classifiers' errors on the rows that they were trained on."""
    check_curves(student, reference, rng, "train", "the first `size` training rows")


@marks("Q7.II", 5, part="-test", functions=["learning.curves"])
def test_test_curves(student, reference, rng):
    """learning.curves gives both classifiers' errors on the whole test set."""
    check_curves(student, reference, rng, "test", "the test set")
