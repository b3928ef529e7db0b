"""Question 6. Each part looks only at its own three values, so it stands without the other."""

import numpy as np
from chance import plausibly_even, plausibly_fresh, plausibly_with_replacement

from grader.testing import as_matrix, as_vector, expect, marks, unpack


def data_sets(rng):
    """Real targets, then class labels with repeated rows, which only their ids tell apart."""
    # With 601 rows, a set of the out-of-bag ids does not happen to list them in order.
    return [
        (rng.normal(5, 3, size=(25, 3)), rng.normal(-4, 2, size=25)),
        (rng.normal(size=(280, 2))[rng.integers(280, size=601)], rng.integers(2, size=601)),
    ]


def bootstrap(student, X, y):
    return unpack(student.make_bootstrap(X, y), 6, "make_bootstrap")


def agreeing_ids(X, y, rows, targets, ids, kind):
    ids = as_vector(ids, f"The {kind} ids")
    expect(
        np.all((ids == ids.round()) & (ids >= 0) & (ids < len(X))),
        f"The {kind} ids should be indices of the given rows.",
    )
    ids = ids.astype(int)
    if len(ids):
        rows = as_matrix(rows, f"The {kind} data matrix", len(ids), X.shape[1])
        targets = as_vector(targets, f"The {kind} targets", len(ids))
        expect(
            max(abs(rows - X[ids]).max(), abs(targets - y[ids]).max()) < 1e-5,
            f"The {kind} rows, targets and ids should agree, position by position.",
        )
    return ids


@marks("Q6", 4, part="a", functions=["make_bootstrap"], forbid=["sklearn.utils.resample"])
def test_replicate(student, rng):
    """The replicate is n fresh draws, with replacement, from all n rows."""
    for (X, y), calls in zip(data_sets(rng), (150, 12), strict=True):
        draws = [
            agreeing_ids(X, y, *bootstrap(student, X, y)[:3], "bootstrap") for _ in range(calls)
        ]
        counts = np.array([np.bincount(ids, minlength=len(X)) for ids in draws])
        expect(
            np.all(counts.sum(axis=1) == len(X)), "The replicate needs as many rows as the data."
        )
        expect(counts.max() > 1, "The rows should be drawn with replacement.")
        expect(plausibly_fresh(counts), "Successive calls should give different replicates.")
        # Twelve replicates all have the same class sizes with probability below 1e-14.
        expect(
            plausibly_with_replacement(counts) and plausibly_even(counts) and np.ptp(counts @ y),
            "Every draw should be equally likely to pick any of the rows.",
        )


def left_out_of(X, rows, ids, left_out):
    """Is `left_out` what the replicate lacks? If its ids and rows disagree, either will do."""
    everything, rows = np.arange(len(X)), as_matrix(rows, "The bootstrap data matrix")
    if np.array_equal(left_out, np.setdiff1d(everything, as_vector(ids, "The bootstrap ids"))):
        return True
    kept = np.delete(X, left_out, axis=0)
    return (
        not np.array_equal(rows, X[np.ravel(ids).astype(int) % len(X)])
        and len(set(left_out)) == len(left_out)
        and set(kept[:, 0]) == set(rows[:, 0])
    )


@marks("Q6", 3, part="b", functions=["make_bootstrap"])
def test_out_of_bag(student, rng):
    """The out-of-bag rows are exactly the rows never drawn."""
    # A slip at the first or last row shows in over a third of calls, and (2/3)^40 is below 1e-7.
    for (X, y), calls in zip(data_sets(rng), (40, 2), strict=True):
        for _ in range(calls):
            rows, _, ids, *out_of_bag = bootstrap(student, X, y)
            left_out = np.sort(agreeing_ids(X, y, *out_of_bag, "out-of-bag"))
            expect(
                left_out_of(X, rows, ids, left_out),
                "The out-of-bag ids should be exactly the rows that were not drawn, once each.",
            )
