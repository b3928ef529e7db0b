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


def runs_of(spy, param, length, message):
    """The models trained with `param`, in runs of `length`. An answer may repeat its work."""
    models = [model for model in spy.models if has_param(model, param)]
    expect(models and len(models) % length == 0, message)
    return [models[start : start + length] for start in range(0, len(models), length)]
