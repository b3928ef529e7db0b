"""Q3b-d. Each figure is worked out from the student's own forest, so nothing is left to chance."""

import numpy as np
from forests import DEFAULTS, FEATURES, MEASURES, fitted_forests, part_b, sweeps
from showing import is_among, is_drawn, numbers_shown

from grader.testing import expect, figures, marks

M = np.arange(1, FEATURES + 1)


@marks("Q3b", 5)
def test_default_forest(student, reference):
    """A default forest is fitted to the training rows, and both its accuracies are shown."""
    forests = part_b(fitted_forests(student, reference))
    forests = [each for each in forests if each.settings == DEFAULTS and each.m == FEATURES]
    expect(forests, "The forest should have 100 trees, and its other settings at their defaults.")
    forests = [each for each in forests if each.saw_training_rows]
    expect(forests, "The forest should be fitted to the training rows, and to no others.")
    shown = numbers_shown(student)
    expect(
        any(
            all(is_among(value, shown) for value in each.accuracies(measure))
            for each in forests
            for measure in MEASURES
        ),
        "Your code does not show this forest's accuracy on both the training and the test rows.",
    )


def shows_correlation(student, forests):
    shown = numbers_shown(student)
    return any(is_among(each.correlation(each.test), shown) for each in part_b(forests))


@marks("Q3c", 5)
def test_mean_correlation(student, reference):
    """The mean correlation between different trees' test predictions is shown."""
    expect(
        shows_correlation(student, fitted_forests(student, reference)),
        "Your code does not show the mean correlation of the trees' predictions for the test rows."
        " Take every pair of different trees, and no tree with itself.",
    )


def accuracy_curves(forests):
    for sweep in sweeps(forests):
        for measure in MEASURES:
            yield np.transpose([each.accuracies(measure) for each in sweep])


@marks("Q3d", 2, part="-accuracies")
def test_accuracy_plot(student, reference):
    """The training and test accuracies are plotted against m."""
    drawn = figures(student, cell="*")
    pairs = accuracy_curves(fitted_forests(student, reference))
    expect(
        any(all(is_drawn(drawn, M, curve) for curve in pair) for pair in pairs),
        "No plot shows your forests' training and test accuracies against m, from 1 to 8.",
    )


def correlation_curves(student, forests):
    carried = not shows_correlation(student, forests)
    for sweep in sweeps(forests):
        curve = np.array([each.correlation(each.test) for each in sweep])
        yield curve
        # These slips have been charged in (c): the wrong rows, and each tree paired with itself.
        if carried:
            yield np.array([each.correlation(each.train) for each in sweep])
            yield np.array([each.correlation(slice(None)) for each in sweep])
            trees = sweep[0].settings["n_estimators"]
            yield curve + (1 - curve) / trees
            yield curve + (1 - curve) * 2 / (trees + 1)


@marks("Q3d", 2, part="-correlations")
def test_correlation_plot(student, reference):
    """The mean correlation is plotted against m."""
    drawn = figures(student, cell="*")
    curves = correlation_curves(student, fitted_forests(student, reference))
    expect(
        any(is_drawn(drawn, M, curve) for curve in curves),
        "No plot shows your forests' mean correlations on the test rows against m, from 1 to 8.",
    )


@marks("Q3d", 1, part="-table")
def test_table(student, reference):
    """Both accuracies and the mean correlation are shown for every m."""
    forests, shown = fitted_forests(student, reference), numbers_shown(student)

    def is_listed(values):
        return all(is_among(value, shown) for value in np.ravel(values))

    # A wrong column has been charged in its plot, so three columns that match the plots will do.
    drawn = [
        one for axes in figures(student, "*") for one in axes.lines + axes.scatters + axes.bars
    ]
    columns = {tuple(one.points[:, 1]) for one in drawn if len(one.points) == FEATURES}
    expect(
        (
            any(map(is_listed, accuracy_curves(forests)))
            and any(map(is_listed, correlation_curves(student, forests)))
        )
        or sum(map(is_listed, columns)) >= 3,
        "The table should show both accuracies and the mean correlation, for each m from 1 to 8.",
    )
