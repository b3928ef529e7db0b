"""Checks that your answers can be found, and have the right shapes. They earn no marks."""

import numpy as np

from grader.testing import as_number, as_vector, build, expect, figures, keep, marks, prelude

X = np.arange(80.0).reshape(-1, 1)
Y = np.repeat([0, 1], 40)


def public(question):
    return marks(question, 0, part="-public")


def twelve_trees(student):
    tree = build(student, "sklearn.tree.DecisionTreeClassifier")
    model = keep(student.OOBaggingClassifier, tree, 12)
    model.fit(X, Y, random_state=1)
    return model


@public("Q3b")
def test_forest(student):
    """A random forest is fitted to 280 rows of 8 features."""
    shapes = sorted({fit["X"].shape for fit in prelude(student).forests})
    expect(shapes, "Your code fits no RandomForestRegressor.")
    expect(
        any(abs(rows - 280) <= 1 and columns == 8 for rows, columns in shapes),
        f"Your forests were fitted to data with the shapes {shapes}.",
    )


@public("Q3d")
def test_plots(student):
    """Three curves of eight points are drawn."""
    drawn = [
        one for axes in figures(student, "*") for one in axes.lines + axes.scatters + axes.bars
    ]
    count = sum(len(one.points) == 8 for one in drawn)
    expect(count >= 3, f"Your plots have {count} such curves.")


@public("Q4c")
def test_fit(student):
    """With n_estimators=12, fit leaves 12 models, 12 errors and best_n."""
    model = twelve_trees(student)
    expect(len(model.estimators_) == 12, f"estimators_ has {len(model.estimators_)} models.")
    as_vector(model.oob_errors_, "oob_errors_", 12)
    best_n = as_number(model.best_n, "best_n")
    expect(best_n in (0, 10, 11, 12), f"best_n is {best_n:g}; the rule starts at 10.")


@public("Q4d")
def test_errors_and_predict(student):
    """On two rows that are easy to classify, predict is right and every error is 0."""
    model, ends = twelve_trees(student), [0, -1]
    predicted = as_vector(model.predict(X[ends]), "The result of predict", 2)
    expect(predicted.tolist() == [0, 1], f"predict gives {predicted}, and should give [0, 1].")
    errors = as_vector(model.errors(X[ends], Y[ends]), "The result of errors", 12)
    expect(not errors.any(), f"errors gives {errors}.")
