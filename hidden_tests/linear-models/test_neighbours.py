"""knn, and the cross-validation and the bootstrap that are built on it.

The folds and the samples are the student's own. With so few rows, every possible one can be listed,
and each has an error of its own, so an error that is returned tells which rows it came from.
"""

from itertools import combinations, combinations_with_replacement, product

import numpy as np
from readings import error_functions, in_any_form, numbers

from grader.testing import assert_close, expect, marks, plausible_count

SAME = 1e-7


def distances(points, X):
    return np.linalg.norm(points[:, None] - X, axis=-1)


def predictions(apart, y, K):
    """The last axis of `apart` has the distance to each training row, and that of y its label."""
    nearest = apart.argsort(axis=-1)[..., :K]
    return np.take_along_axis(np.broadcast_to(y, apart.shape), nearest, -1).mean(axis=-1)


def check_knn(student, rng):
    def check(data, labels):
        for rows, columns, tested, K in [(30, 3, 40, 5), (9, 1, 4, 1), (6, 2, 3, 6), (12, 2, 5, 0)]:
            X = rng.normal(size=(rows, columns)) * [1, 3, 0.5][:columns]
            y = rng.normal(size=rows)
            points = np.r_[X[:2], rng.normal(size=(tested - 2, columns))]
            result = student.knn(data(X), labels(y), data(points), *[K] if K else [])
            assert_close(
                numbers(result, "The result of knn", tested),
                predictions(distances(points, X), y, K or 4),
                "The predictions are not the mean labels of the K nearest training rows."
                if K
                else "K should be 4 when it is not given.",
            )

    in_any_form(check)


@marks("Q1.I", 5, functions=["knn"])
def test_knn(student, rng):
    """knn averages the labels of the K nearest training rows."""
    check_knn(student, rng)


# Follow-through must go by the copy that a notebook really calls, whatever Question 1 has.
@marks("Q2.I", 0, part="-knn", functions=["knn"])
def test_knn_beside_cv(student, rng):
    """This notebook's copy of knn is right."""
    check_knn(student, rng)


@marks("Q3.I", 0, part="-knn", functions=["knn"])
def test_knn_beside_bootstrap(student, rng):
    """This notebook's copy of knn is right."""
    check_knn(student, rng)


def possible_folds(errors, X, y, K):
    """Each list of folds, as masks of the rows, that has these errors by one error function."""
    rows = np.arange(len(X))
    sizes = range(1, len(X) - K + 1)
    held = np.array([np.isin(rows, fold) for size in sizes for fold in combinations(rows, size)])
    apart = np.where(held[:, None], np.inf, distances(X, X))
    for due in error_functions(np.where(held, y - predictions(apart, y, K), np.nan)):
        yield from product(*(held[np.isclose(due, error, SAME, 0)] for error in errors))


@marks("Q2.I", 5, part="-cv", functions=["cv"], builds_on=["Q2.I-knn"])
def test_cross_validation(student, rng):
    """cv gives each fold's error when the other rows are trained on."""

    def check(data, labels):
        for rows, columns, K, count in [(12, 2, 3, 4), (11, 1, 2, 3), (10, 3, 2, 5), (10, 2, 3, 2)]:
            X, y = rng.normal(size=(rows, columns)), rng.normal(size=rows)
            errors = numbers(student.cv(data(X), labels(y), K, count), "The result of cv", count)
            found = list(possible_folds(errors, X, y, K))
            expect(
                found,
                "The errors are not those of KNN, with this K, tested on a fold and trained on all"
                " the other rows. Is the error function one of those allowed?",
            )
            found = [folds for folds in found if np.all(np.sum(folds, axis=0) == 1)]
            expect(found, "Every row should be in exactly one fold.")
            expect(
                rows % count or any(np.ptp(np.sum(folds, axis=1)) == 0 for folds in found),
                "The folds should be equal in size when numFold divides the number of rows.",
            )

    in_any_form(check)


def samples_behind(errors, X, y, points, targets, K, size):
    """The row numbers of the sample for each error, or None if no samples give these errors."""
    samples = np.array(list(combinations_with_replacement(range(len(X)), size)))
    apart = distances(points, X)[:, samples].swapaxes(0, 1)
    for due in error_functions(targets - predictions(apart, y[samples][:, None], K)):
        closest = abs(due - errors[:, None]).argmin(axis=1)
        if np.allclose(due[closest], errors, SAME, 0):
            return samples[closest]
    return None


@marks("Q3.I", 5, part="-boot", functions=["boot.knn"], builds_on=["Q3.I-knn"])
def test_bootstrap(student, rng):
    """boot.knn gives the test error for each of its samples, drawn with replacement."""

    def check(data, labels):
        for rows, columns, K, times, size in [(7, 2, 3, 60, 5), (6, 1, 2, 8, 4)]:
            X, y = rng.normal(size=(rows, columns)), rng.normal(size=rows)
            # Every training row is the nearest to a test row, so its presence shows in the error.
            points = np.r_[X, X[:2]] + rng.normal(0, 1e-6, (rows + 2, columns))
            targets = rng.normal(size=rows + 2)
            arguments = data(X), labels(y), data(points), labels(targets), K, times, size
            errors = numbers(student["boot.knn"](*arguments), "The result of boot.knn", times)
            samples = samples_behind(errors, X, y, points, targets, K, size)
            expect(
                samples is not None,
                "The errors are not those of KNN, with this K, trained on `size` rows and tested on"
                " the whole test set. Is the error function one of those allowed?",
            )
            drawn = (samples[:, :, None] == np.arange(rows)).any(axis=1)
            # There are 15 counts in all, so a right answer fails less than once in 10^8.
            chance = 1 - (1 - 1 / rows) ** size
            expect(
                all(plausible_count(count, times, chance) for count in drawn.sum(axis=0)),
                "Each error needs a fresh sample, in which every training row has the same chance.",
            )
            no_repeat = np.prod(1 - np.arange(size) / rows)
            expect(
                plausible_count(np.sum(drawn.sum(axis=1) == size), times, no_repeat),
                "The rows should be drawn with replacement.",
            )

    in_any_form(check)
