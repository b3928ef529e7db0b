"""What the tests that hand a SpyLearner to the student's code have in common."""

import numpy as np

from grader.testing import expect


def unseen_rows(model):
    """The rows that a model predicted without having been trained on them."""
    tested = np.concatenate([np.zeros(0, dtype=int), *model.tested])
    return np.setdiff1d(tested, model.rows)


def has_param(model, param):
    return np.isscalar(model.param) and model.param == param


def expect_param(spy, param):
    expect(
        all(has_param(model, param) for model in spy.models),
        "Every model should be trained with the given param.",
    )


def resampled(models, param, rows):
    """Those trained with `param`, leaving out any that an answer fits to all rows, to report on."""
    return [model for model in models if has_param(model, param) and len(set(model.rows)) < rows]


def runs_of(models, length, message):
    """An answer may repeat its work."""
    expect(models and len(models) % length == 0, message)
    return [models[start : start + length] for start in range(0, len(models), length)]
