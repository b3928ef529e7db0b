"""The variables and the figure of part 2.

Part 3 reuses X and Xtest, so each check takes the notebook as it stands when the next question's
text is reached. Each goes on from the student's own earlier results, so a mistake costs one mark.
"""

import numpy as np
from naming import named_or_found

from grader.testing import as_number, as_vector, expect, figures, marks

LINEAR_REGRESSION = "sklearn.linear_model.LinearRegression"


def targets_of(student, inputs):
    X, Y = as_vector(student.X, "X"), as_vector(student.Y, "Y")
    return np.interp(inputs, X, Y)


def same(given, due):
    return np.size(given) == np.size(due) and np.allclose(np.ravel(given), due, atol=1e-4)


def points(student, part):
    inputs = as_vector(student[f"X{part}"], f"X{part}")
    due = targets_of(student, inputs)
    targets = named_or_found(
        student,
        f"Y{part}",
        "numpy.ndarray",
        lambda array: array.dtype.kind == "f" and same(array, due),
    )
    return inputs, as_vector(targets, f"Y{part}")


def fitted_line(student):
    model = named_or_found(student, "model", LINEAR_REGRESSION, lambda m: hasattr(m, "coef_"))
    expect(hasattr(model, "coef_"), "model should be a LinearRegression on which fit was called.")
    slope = as_number(model.coef_, "model.coef_")
    return np.poly1d([slope, as_number(model.intercept_, "model.intercept_")])


@marks("split", 1, after="fit-text")
def test_split(student):
    """A tenth of the points are held back, and each keeps its target."""
    train, test = as_vector(student.Xtrain, "Xtrain"), as_vector(student.Xtest, "Xtest")
    expect(
        len(test) in (10, 11),
        f"Xtest has {len(test)} values, and a tenth of 101 is 10 or 11. train_test_split returns"
        " the training inputs, the test inputs, the training targets, then the test targets.",
    )
    expect(
        same(np.sort(np.r_[train, test]), np.linspace(0, 10, 101)),
        "Each of the 101 values of X should be in Xtrain or in Xtest, and not in both.",
    )
    for part in ("train", "test"):
        inputs, targets = points(student, part)
        expect(
            same(targets, targets_of(student, inputs)),
            f"Y{part} does not hold the targets of X{part}. Split X and Y in the same call.",
        )


@marks("fit", 1, after="fit_plot-text")
def test_fit(student):
    """The model is the least-squares line through the training points."""
    line = fitted_line(student)
    inputs, targets = points(student, "train")
    expect(len(inputs) == len(targets), "Xtrain and Ytrain should have the same length.")
    due = np.polyfit(inputs, targets, 1)
    expect(
        same([line[1], line[0]], due),
        f"Your model has slope {line[1]:.4f} and intercept {line[0]:.4f}, but your training points"
        f" give {due[0]:.4f} and {due[1]:.4f}. Fit Ytrain to Xtrain, with the default settings.",
    )


def shows_data(axes, student):
    dots = np.vstack([np.empty((0, 2)), *(scatter.points for scatter in axes.scatters)])
    on_target = np.isclose(dots[:, 1], targets_of(student, dots[:, 0]), atol=1e-4)
    # The training points alone will do.
    return len(set(dots[on_target, 0])) > 50


def follows(series, line):
    x, y = series.points.T
    # The slack is for coefficients that were copied by hand, to two decimal places.
    return len(set(x)) > 1 and np.allclose(y, line(x), rtol=0, atol=0.005 * (1 + abs(x)))


@marks("fit_plot", 1, after="ypred-text")
def test_line_over_data(student):
    """The fitted line is drawn over the data."""
    drawn = figures(student, cell="fit_plot") or figures(student, cell="*")
    line = fitted_line(student)
    expect(any(axes.lines for axes in drawn), "No line was drawn. Try ax.plot(xs, ys).")
    with_line = [axes for axes in drawn if any(follows(series, line) for series in axes.lines)]
    expect(
        with_line,
        f"No line in your figure has your model's slope, {line[1]:.3f}, and intercept,"
        f" {line[0]:.3f}. Work out its heights from model.coef_ and model.intercept_.",
    )
    expect(
        any(shows_data(axes, student) for axes in with_line),
        "The line is right, but the data is not on the same axes. In a new cell, plt.plot starts"
        " a new figure, while ax.plot adds to the old one.",
    )


@marks("ypred", 1, after="MSE-text")
def test_predictions(student):
    """ypred holds the model's predictions for Xtest."""
    given, inputs = as_vector(student.ypred, "ypred"), as_vector(student.Xtest, "Xtest")
    expect(
        len(given) == len(inputs),
        f"ypred has {len(given)} values, but there are {len(inputs)} points in Xtest.",
    )
    due = fitted_line(student)(inputs)
    expect(
        same(given, due),
        f"ypred begins {given[:3].round(3)}, but for Xtest your model predicts {due[:3].round(3)}.",
    )
