"""The five functions, against scikit-learn's own."""

from functools import partial

import numpy as np
from sklearn import metrics

from grader.testing import as_number, expect, marks

READY_MADE = [
    "sklearn.metrics.accuracy_score",
    "sklearn.metrics.balanced_accuracy_score",
    "sklearn.metrics.classification_report",
    "sklearn.metrics.precision_recall_fscore_support",
    "sklearn.metrics.precision_score",
    "sklearn.metrics.recall_score",
    "sklearn.metrics.zero_one_loss",
]


def labellings(rng):
    """A case that can be worked by hand, then classes of very different sizes."""
    yield np.array([0, 0, 0, 0, 1, 1, 2]), np.array([0, 0, 1, 2, 1, 2, 2])
    # Class 1 is never predicted rightly, and still counts.
    yield np.array([0, 0, 0, 1, 2, 2]), np.array([0, 0, 1, 2, 2, 0])
    for classes in (2, 3, 5, 12):
        y = rng.permutation(np.repeat(np.arange(classes), 7 + 9 * rng.permutation(classes)))
        pred = np.where(rng.random(len(y)) < 0.6, y, rng.integers(classes, size=len(y)))
        pred[:classes] = np.arange(classes)
        yield y, pred


def measurements(rng):
    yield np.array([1.0, 2.0, 6.0]), np.array([2.0, 2.0, 3.0])
    yield np.array([1.0, 2.0, 6.0]), np.array([9.0, 4.0, 0.5])
    y = rng.normal(5, 3, size=40)
    yield y, 0.8 * y + rng.normal(size=40)


def compare(student, name, score, cases, hint):
    for y, pred in cases:
        given = as_number(student[name](y, pred), f"The result of {name}")
        due = score(y, pred)
        case = f"y={y.tolist()} and pred={pred.tolist()}"
        if len(y) > 10:
            case = f"{len(y)} points with {len(set(y))} different targets"
        expect(
            np.isclose(given, due, rtol=1e-6),
            f"For {case}, {name} gives {given:.7g}, and should give {due:.7g}. {hint}",
        )


@marks("my_accuracy", 1, forbid=READY_MADE)
def test_accuracy(student, rng):
    """my_accuracy is the fraction of predictions that are right."""
    hint = "Count the right predictions in every class, and divide by the number of points."
    compare(student, "my_accuracy", metrics.accuracy_score, labellings(rng), hint)


@marks("my_recall_macro", 1, forbid=READY_MADE, builds_on=["my_accuracy"])
def test_recall(student, rng):
    """my_recall_macro is the mean of the classes' recalls."""
    hint = "A class's true members are a row of the confusion matrix, and each class counts once."
    score = partial(metrics.recall_score, average="macro")
    compare(student, "my_recall_macro", score, labellings(rng), hint)


@marks("my_precision_macro", 1, forbid=READY_MADE, builds_on=["my_recall_macro"])
def test_precision(student, rng):
    """my_precision_macro is the mean of the classes' precisions."""
    hint = "A class's predictions are a column of the confusion matrix, and each class counts once."
    score = partial(metrics.precision_score, average="macro")
    compare(student, "my_precision_macro", score, labellings(rng), hint)


@marks("MSE", 1, forbid=["sklearn.metrics"])
def test_mean_squared_error(student, rng):
    """MSE is the mean of the squared differences."""
    hint = "Square each difference first, then take their mean."
    compare(student, "MSE", metrics.mean_squared_error, measurements(rng), hint)


@marks("rsq", 1, forbid=["sklearn.metrics"], builds_on=["MSE"])
def test_r_squared(student, rng):
    """rsq compares the model's squared error with that of the targets' mean."""
    hint = "The denominator uses only the targets, and the result can be negative."
    compare(student, "rsq", metrics.r2_score, measurements(rng), hint)
