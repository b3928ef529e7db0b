"""Questions 3, 11 and 18. Only the points drawn count, not how they are split among calls."""

import numpy as np
from decomposition import Regressor

from grader.testing import expect, figures, marks


def drawn_by(student, function, *arguments, **keywords):
    before = len(figures(student))
    function(*arguments, **keywords)
    axes = figures(student)[before:]
    expect(axes, "Nothing was drawn.")
    return axes


def points_on(axes):
    return np.vstack([np.zeros((0, 2)), *(series.points for series in axes.lines + axes.scatters)])


def shows(axes, x, choices):
    """Does each x have a point at one of its own choices of height?"""
    points = points_on(axes)
    return all(
        np.isclose(points[np.isclose(points[:, 0], place), 1:], heights).any()
        for place, heights in zip(x, choices, strict=True)
    )


def rows_among(X, series):
    """Pairs of a row of X and the point of the series that is drawn there."""
    return np.argwhere(np.isclose(X[:, None], series.points).all(axis=2))


def colours_of(X, all_axes):
    """For each row, the colours of the markers drawn there."""
    colours = [() for _ in X]
    for series in (series for axes in all_axes for series in axes.scatters):
        for row, point in rows_among(X, series):
            colours[row] += (tuple(series.colours[point]),)
    expect(
        all(colours),
        "Every row should be drawn as a separate point, with column 0 across and column 1 up.",
    )
    return colours


@marks("Q3", 1, functions=["plot"])
def test_scatter(student, rng):
    """plot draws every row as a point, coloured by y."""
    for values, rows in (([0, 1], 150), ([-1, 1], 20), (rng.uniform(1.5, 30, size=16), 32)):
        X = rng.normal([3, -20], [2, 7], size=(rows, 2))
        y = rng.permutation(np.resize(values, rows))
        drawn = drawn_by(student, student.plot, X, y)
        colours = colours_of(X, drawn)
        expect(
            all(len(rows_among(X, line)) < 3 for axes in drawn for line in axes.lines),
            "The points should not be joined by lines.",
        )
        # Real numbers may share colours, but two colours would treat them as labels.
        expect(
            len(set(zip(y, colours, strict=True))) == len(values)
            and len(set(colours)) >= min(len(values), 3),
            "The points should take their colours from y, whether it holds labels or real numbers.",
        )


@marks("Q11", 1, functions=["plot_learning_curve"])
def test_learning_curve_plot(student, rng):
    """plot_learning_curve draws both errors against the sizes."""
    sizes = np.array([2, 5, 11, 24, 50, 107, 230])
    train, test = np.sort(rng.uniform(1, 9, size=7)), np.sort(rng.uniform(10, 40, size=7))[::-1]
    drawn = drawn_by(student, student.plot_learning_curve, sizes, train, test)
    for errors, name in ((train, "train"), (test, "test")):
        expect(
            any(shows(axes, sizes, errors) for axes in drawn),
            f"The {name} errors should be drawn, with sizes on the horizontal axis.",
        )


@marks("Q18", 1, functions=["plot_bias_variance_decomposition"], builds_on=["Q17"])
def test_decomposition_plot(student, rng):
    """Squared bias, variance and their sum are drawn against params, on a log axis if asked."""
    for levels, option, scale in (
        ({7: (3, 8), 2: (9, 0.5)}, {}, "linear"),
        ({0.1: (5, 2), 30: (2, 6)}, {"logscale": True}, "log"),
    ):
        regressor = Regressor(rng, levels)
        function = student.plot_bias_variance_decomposition
        drawn = drawn_by(student, function, *regressor.arguments(), **option)
        bias2, variance = zip(*(estimates.T for estimates in regressor.estimates()), strict=True)
        total = [np.add.outer(*pair).ravel() for pair in zip(bias2, variance, strict=True)]
        for curve, name in (
            (bias2, "squared bias"),
            (variance, "variance"),
            (total, "total error"),
        ):
            scales = {axes.xscale for axes in drawn if shows(axes, regressor.params, curve)}
            expect(scales, f"The {name} should be drawn, with params on the horizontal axis.")
            expect(
                scales == {scale},
                "The horizontal axis should be logarithmic if logscale is true, and linear if not.",
            )
