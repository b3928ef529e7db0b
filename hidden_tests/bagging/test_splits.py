"""The two 70/30 splits, from the notes that checks/prelude.py took as the cells ran."""

import numpy as np
from sklearn.datasets import load_digits

from grader.testing import as_matrix, expect, marks, plausible_count, prelude

SIZES = "70% of the rows should be for training, and 30% for testing."
ORDER = "The rows should be divided at random, and not in the order that they come in."


def is_share(count, total, share):
    return abs(count - share * total) <= 1


def expect_split(student, name, whole, fits):
    named = [getattr(student, f"{name}_{part}", None) for part in ("train", "test")]
    total = len(whole)
    calls = [c for c in prelude(student).splits if sum(map(len, c["parts"][:2])) == total]
    if calls:
        calls = [call for call in calls if is_share(len(call["parts"][0]), total, 0.7)]
        expect(calls, SIZES)
        calls = [call for call in calls if call["shuffled"]]
        expect(calls, ORDER)
        expect(any(call["seeded"] for call in calls), "Fix a seed, so that the split repeats.")
    elif all(part is not None for part in named):
        train, test = (as_matrix(part, f"A part of the {name}") for part in named)
        expect(is_share(len(test), total, 0.3), SIZES)
        expect_random_rows(train, whole)
        together = np.unique(np.vstack([train, test]), axis=0)
        expect(len(together) == total, "Each row should be in just one of the two parts.")
    else:
        expect(fits, f"Your code does not split the {name}.")
        expect_random_rows(fits[0]["X"], whole)


def expect_random_rows(train, whole):
    """For a split that was made by hand, whose seed cannot be seen."""
    expect(is_share(len(train), len(whole), 0.7), SIZES)
    taken = {row.tobytes() for row in train.astype(np.float32)}
    expect(len(taken) == len(train), "No row should be drawn twice.")
    chosen = np.array([row.tobytes() in taken for row in whole.astype(np.float32)])
    # Features that were rescaled cannot be traced to their rows.
    if chosen.any():
        ends = chosen[: len(whole) // 4], chosen[-len(whole) // 4 :]
        expect(all(plausible_count(end.sum(), len(end), 0.7) for end in ends), ORDER)


@marks("Q3a", 5)
def test_housing_split(student, reference):
    """The housing data is split 70/30, at random, with a fixed seed."""
    expect_split(student, "houses", reference.houses, prelude(student).forests)


@marks("Q4a", 5)
def test_digits_split(student):
    """The digits are split 70/30, at random, with a fixed seed."""
    fits = [fit for fit in prelude(student).ensembles if fit["X"].shape[1:] == (64,)]
    expect_split(student, "digits", load_digits().data, fits)
