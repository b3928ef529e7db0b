"""For questions where an answer needs to work in only one of several settings."""

import numpy as np

from grader.testing import StudentError

WRONG_LABELS = "The model should predict the two labels that it was trained on."


def in_any(settings, check):
    failures = []
    for setting in settings:
        try:
            return check(setting)
        except (AssertionError, StudentError) as failure:
            failures.append(failure)
    # A crash or a stray label most likely comes from a setting that the answer was not meant for.
    raise min(failures, key=lambda f: isinstance(f, StudentError) or WRONG_LABELS in str(f))


def with_either_label_pair(check):
    """`check` is given the pair as an array: the negative label, then the positive one."""
    in_any(np.array([[0, 1], [-1, 1]]), check)
