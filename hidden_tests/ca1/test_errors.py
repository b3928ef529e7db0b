"""Questions 4, 5, 21 and 22: measures of error."""

import numpy as np
from leeway import with_either_label_pair

from grader.testing import as_matrix, as_number, assert_close, marks


@marks("Q4", 1, functions=["classification_error"], forbid=["sklearn.metrics"])
def test_classification_error(student, rng):
    """classification_error is the fraction of predictions that differ from their targets."""
    for labels in ([0, 1], [-1, 1], [0, 2, 3, 7], [0.25, 0.5, 1.5], ["ash", "elm", "oak"]):
        for size, wrong in ((37, rng.integers(5, 16)), (53, rng.integers(30, 50)), (6, 0), (3, 3)):
            classes = rng.integers(len(labels), size=size)
            slips = rng.integers(1, len(labels), size=size) * (rng.permutation(size) < wrong)
            targets, preds = np.take(labels, [classes, classes + slips], mode="wrap")
            error = student.classification_error(targets, preds)
            assert_close(
                as_number(error, "The result of classification_error"),
                wrong / size,
                "The result should be the fraction of entries that differ, whatever the labels.",
            )


@marks("Q5", 2, functions=["regression_error"], forbid=["sklearn.metrics"])
def test_regression_error(student, rng):
    """regression_error is the mean of the squared differences."""
    for targets, preds in (
        rng.normal([[4], [6]], 3, size=(2, 41)),
        rng.normal(0, 0.02, size=(2, 7)),
        rng.integers(-20, 20, size=(2, 13)),
        (rng.integers(9, size=11), rng.normal(4, 2, size=11)),
    ):
        assert_close(
            as_number(student.regression_error(targets, preds), "The result of regression_error"),
            np.mean((targets - preds) ** 2),
            "The result is not the mean of the squared differences.",
        )


def outcomes_counted_by(table, labels, rng):
    """Targets and predictions, in random order, that have this confusion table."""
    cells = rng.permutation(np.repeat(np.arange(4), np.ravel(table)))
    return labels[1 - cells % 2], labels[1 - cells // 2]


@marks("Q21", 5, functions=["confusion_table"], forbid=["sklearn.metrics"])
def test_confusion_table(student, rng):
    """confusion_table has predictions in rows and targets in columns, with positives first."""
    mixed = [rng.choice(np.arange(2, 30), (2, 2), replace=False) for _ in range(8)]
    mixed.append([[270, 3], [8, 300]])
    lopsided = [[3, 5], [0, 0]], [[0, 0], [4, 2]], [[6, 0], [1, 0]], [[0, 2], [0, 7]]
    one_class = [[5, 0], [0, 0]], [[0, 0], [0, 4]]

    def check(labels):
        for tables, message in (
            (mixed, "The counts are wrong: rows are predictions, columns targets, label 1 first."),
            (lopsided + one_class, "The table must be right even if one class does not occur."),
        ):
            for table in tables:
                result = student.confusion_table(*outcomes_counted_by(table, labels, rng))
                result = as_matrix(result, "The result of confusion_table", 2, 2)
                assert_close(result, np.array(table), message)

    with_either_label_pair(check)


@marks("Q22", 1, functions=["error_from_confusion_table"])
def test_error_from_table(student, rng):
    """error_from_confusion_table is the off-diagonal share of the given function's table."""
    # Each table counts the same 47 instances, but none agrees with what the labels say.
    targets, preds = outcomes_counted_by([[20, 1], [2, 24]], np.array([0, 1]), rng)
    for table in np.array([[[19, 4], [9, 15]], [[3, 22], [14, 8]], [[30, 0], [0, 17]]]):
        error = student.error_from_confusion_table(
            lambda targets, preds, table=table: table, targets, preds
        )
        assert_close(
            as_number(error, "The result of error_from_confusion_table"),
            1 - np.trace(table) / 47,
            "The result should be the off-diagonal share of the table that the given function "
            "returns.",
        )
