"""Whether a sample could have come from the distribution that a question asks for.

Each function compares the exponent of a Chernoff bound with SURPRISE, so it rejects a right answer
with probability below 2 exp(-23) = 2e-10, whatever the generator or seed. No test makes 1,000 such
comparisons, which keeps it under one false failure in a million. The bounds also hold for
negatively associated draws, such as deviations from a sample's own mean, or rows left undrawn.
"""

import math

import numpy as np

from grader.testing import plausible_count

SURPRISE = 23


def plausible_squares(total, freedom):
    """Could `total` be the sum of this many squared standard Normal draws?"""
    ratio = total / freedom
    return ratio > 0 and freedom / 2 * (ratio - 1 - math.log(ratio)) < SURPRISE


def plausibly_centred(scores):
    return np.all(len(scores) * scores.mean(axis=0) ** 2 / 2 < SURPRISE)


def plausibly_normal(scores):
    return all(
        plausible_count(np.sum(abs(scores) < limit), scores.size, math.erf(limit / math.sqrt(2)))
        for limit in (0.3, 0.8, 1.3, 1.75, 2.1, 2.6)
    ) and plausible_count(np.sum(scores > 0), scores.size, 0.5)


def plausibly_uncorrelated(scores):
    correlations = np.corrcoef(scores.T)[np.triu_indices(scores.shape[1], 1)]
    return np.all((len(scores) - 10) * correlations**2 / 2 < SURPRISE)


def plausibly_with_replacement(counts):
    """Could each row of `counts` say how often n draws with replacement picked each of n rows?"""
    rows, undrawn = counts.shape[1], np.sum(counts == 0, axis=1)
    return (
        np.allclose(counts.sum(axis=1), rows)
        and plausible_count(undrawn.sum(), counts.size, (1 - 1 / rows) ** rows)
        # In each test, all replicates leave out equally many rows with probability below 1e-13.
        and np.ptp(undrawn) > 0
    )


def plausibly_even(counts):
    """Could all those draws have been equally likely to pick any row?"""
    totals = counts.sum(axis=0)
    draws, share = totals.sum(), 1 / len(totals)
    return (
        plausible_count(totals.min(), draws, share)
        and plausible_count(totals.max(), draws, share)
        # Rounding a uniform number halves the chances of both ends, which shows best together.
        and plausible_count(totals[0] + totals[-1], draws, 2 * share)
    )


def plausibly_fresh(counts):
    """Could those replicates have been drawn one by one?

    Two bootstraps of 24 or more rows agree with probability below 1e-11. The allowance is for
    answers that seed each one from a small range of numbers.
    """
    return len({row.tobytes() for row in counts}) >= 0.75 * len(counts)
