"""Questions 10 and 12. Part (a) looks at what was trained, and part (b) at the errors reported."""

from itertools import product

import numpy as np
from leeway import in_any
from spying import expect_param, unseen_rows

from grader.testing import SpyLearner, as_number, as_vector, expect, marks, unpack

CURVE = {"functions": ["compute_learning_curve"], "builds_on": ["Q5"]}
BANNED = [f"sklearn.model_selection.{name}" for name in ("learning_curve", "LearningCurveDisplay")]


def learning_curve(student, spy, param, X, y, **settings):
    result = student.compute_learning_curve(spy.train, spy.test, param, X, y, **settings)
    spy.expect_sound()
    return unpack(result, 3, "compute_learning_curve")


@marks("Q10", 5, part="a", forbid=BANNED, **CURVE)
def test_sizes(student, rng):
    """Models are trained on n_steps sizes, from 2 rows to all the training rows."""
    # No split is exact, so less than 2 from it is either rounding, give or take one row.
    for rows, test_size, n_steps, param in ((147, 0.15, 7, 0.37), (71, 0.6, 12, 6)):
        X, y = rng.normal(size=(rows, 3)), rng.normal(size=rows)
        spy = SpyLearner(X, y)
        sizes, _, _ = learning_curve(
            student, spy, param, X, y, test_size=test_size, n_steps=n_steps, n_repetitions=2
        )
        sizes = as_vector(sizes, "The sizes")
        expect(len(sizes) == n_steps, "There should be n_steps sizes.")
        expect(
            np.all(np.diff(sizes) >= 0) and len(set(sizes)) > n_steps / 2,
            "The sizes should grow from step to step.",
        )
        expect(np.isclose(sizes[0], 2), "The first size should be 2.")
        expect(
            abs(sizes[-1] - rows * (1 - test_size)) < 2,
            "The last size should be the number of rows left after holding out test_size of them.",
        )
        trained_on = np.array([len(set(model.rows)) for model in spy.models])
        matches = abs(trained_on[:, None] - sizes) < 1
        expect(
            matches.any(axis=0).all() and matches.any(axis=1).all(),
            "For each size, models should be trained on that many different rows.",
        )
        expect_param(spy, param)


def ways_to_group(models, sizes):
    """Which models lie behind each step. If their sizes do not tell, their order has to."""
    models, steps = np.array(models, dtype=object), len(sizes)
    by_size = models[np.argsort([len(model.rows) for model in models], kind="stable")]
    if len({len(model.rows) for model in models}) == steps:
        return [by_size.reshape(steps, -1)[np.argsort(np.argsort(sizes))]]
    return [models.reshape(steps, -1), models.reshape(-1, steps).T]


@marks("Q10", 5, part="b", **CURVE)
def test_errors(student, rng):
    """Both errors are mean squared errors on the right rows, averaged over the repetitions."""
    rows, test_size, n_repetitions = 130, 0.3, 6
    X, y = rng.normal(size=(rows, 2)), rng.normal(3, 2, size=rows)
    # A model misses its own rows by little, and all others by a large and nearly equal amount. So
    # its test error is known even if it predicts every row and the answer then picks some out.
    on_own = rng.normal(size=(64, rows))
    on_others = rng.uniform(10, 20, size=(64, 1)) * rng.uniform(1, 1.0002, size=(64, rows))
    on_others *= rng.choice([-1, 1], size=(64, rows))

    def misses(model, asked):
        own = np.isin(asked, model.rows)
        return np.where(own, on_own[model.number % 64, asked], on_others[model.number % 64, asked])

    def agree(errors, groups, rows_of, rtol=1e-7):
        due = [np.mean([np.mean(misses(m, rows_of(m)) ** 2) for m in group]) for group in groups]
        return np.allclose(errors, due, rtol=rtol, atol=0)

    spy = SpyLearner(X, y, lambda model, asked: y[asked] + misses(model, asked))
    sizes, train_errors, test_errors = learning_curve(
        student, spy, 3, X, y, test_size=test_size, n_steps=4, n_repetitions=n_repetitions
    )
    sizes = as_vector(sizes, "The sizes")
    train_errors = as_vector(train_errors, "The train errors", len(sizes))
    test_errors = as_vector(test_errors, "The test errors", len(sizes))
    expect(
        len(spy.models) == len(sizes) * n_repetitions,
        "Each size should have n_repetitions models trained for it.",
    )
    groups = next(
        (
            way
            for way in ways_to_group(spy.models, sizes)
            if agree(train_errors, way, lambda m: m.rows)
        ),
        None,
    )
    expect(
        groups is not None,
        "A train error should be the mean squared error on the rows trained on, averaged over the "
        "repetitions.",
    )

    counts = [len(unseen_rows(model)) for model in spy.models]
    largest = max(len(model.rows) for model in spy.models)
    if all(n == rows - len(set(model.rows)) for n, model in zip(counts, spy.models, strict=True)):
        # An exact match means that the unused training rows were counted as test rows.
        held_out = agree(test_errors, groups, unseen_rows, rtol=5e-4) and (
            np.ptp(counts) == 0 or not agree(test_errors, groups, unseen_rows, rtol=1e-9)
        )
    else:
        held_out = (
            min(counts) > 0
            and np.ptp(counts) == 0
            and counts[0] > min(rows * test_size, rows - largest) - 2
            and agree(test_errors, groups, unseen_rows)
        )
    expect(
        held_out,
        "A test error should be the mean squared error on the held-out rows, none of them trained "
        "on, averaged over the repetitions.",
    )
    # Six draws of a small share of the rows all agree with probability below 1e-18.
    expect(
        all(
            len({frozenset(model.rows) for model in group}) > 1
            for group in groups
            if len(group[0].rows) < largest
        ),
        "Each repetition should train on a different random draw of rows.",
    )


# How fast the curves close, then for each pair of curves its first size and the heights of the
# test curve above the limit and of the train curve below it.
KINDS_OF_CURVE = [
    (lambda x: 1 / x, [(2, 0.03, 0.0009), (100, 0.02, 0.03)]),
    (lambda x: x**-0.5, [(2, 0.07, 0.012), (20, 0.01, 0.06)]),
    (lambda x: np.exp(-6 * x), [(2, 3, 0.9), (100, 0.6, 1)]),
]


@marks("Q12", 3, functions=["estimate_asymptotic_error"])
def test_asymptotic_error(student, rng):
    """Where the curves have nearly met, the estimate lies between their last points."""
    scales = [(rng.uniform(20, 40), 12), (rng.uniform(0.33, 0.37), 10), (730, 11)]

    def check(kind):
        decay, pairs = kind
        for (first, above, below), (limit, steps) in product(pairs, scales):
            sizes = np.linspace(first, 2000, steps).astype(int)
            shape = decay(sizes / sizes[-1])
            train, test = limit * (1 - below * shape), limit * (1 + above * shape)
            estimate = student.estimate_asymptotic_error(sizes, train, test)
            estimate = as_number(estimate, "The result of estimate_asymptotic_error")
            expect(
                0.98 * train[-1] <= estimate <= 1.02 * test[-1],
                "When the curves have nearly met, the estimate should lie between the last train "
                "error and the last test error.",
            )

    # A fitted limit is only as good as its model, so it may pass on any one kind of curve. On each
    # kind, an average over the whole curves falls outside.
    in_any(KINDS_OF_CURVE, check)
