"""OOBaggingClassifier. Each test works from the samples and the models that the class really made.

Every class has at least 24 of the 128 rows, so a sample lacks one with probability below 1e-11.
"""

import contextlib

import numpy as np

from grader.testing import (
    StudentError,
    as_number,
    as_vector,
    build,
    expect,
    keep,
    marks,
    plausible_count,
    record_fits,
    run_inside,
)

TREE = "sklearn.tree.DecisionTreeClassifier"
ROWS = 128
# Mixed leaves, so that averaging the probabilities differs from counting votes.
SETTINGS = {"min_samples_leaf": 6, "max_features": 1}
CLASS = {"functions": ["OOBaggingClassifier"], "forbid": ["sklearn.ensemble"]}


def blobs(rng, sizes=(30, 54, 44), apart=1.0):
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return rng.normal(size=(len(y), 3)) + apart * y[:, None], y


def ensemble(student, size, settings=SETTINGS):
    return keep(student.OOBaggingClassifier, build(student, TREE, **settings), size)


def fit_and_watch(student, log, X, y, size, **seed):
    model, before = ensemble(student, size), len(log())
    keep(model.fit, X, y, **seed)
    fits = log()[before:]
    expect(fits, "fit should train clones of the base estimator.")
    # A trial fit to all of X, say to count the classes, is not one of the models.
    sampled = [fit for fit in fits if fit.sample_weight is not None or not np.array_equal(fit.X, X)]
    return model, sampled or fits


def rows_in(fit, X):
    matches = np.isclose(np.reshape(fit.X, (-1, 1, X.shape[1])), X).all(axis=2)
    expect(matches.any(axis=1).all(), "Each model should be fitted to rows of X.")
    return matches.argmax(axis=1)


def times_drawn(fits, X):
    """A row for each model. A sample may be given as repeated rows, or as weights."""
    return np.array([np.bincount(rows_in(fit, X), fit.sample_weight, len(X)) for fit in fits])


def probabilities(models, X):
    return np.array([model.predict_proba(X) for model in models])


def may_win(votes):
    """Rounding can break a tie either way, so any class at the top will do."""
    return votes >= votes.max(axis=-1, keepdims=True) - 1e-5


def are_error_rates(given, winners, y):
    right = winners[:, np.arange(len(y)), y]
    least, most = 1 - right.mean(axis=1), 1 - (right & (winners.sum(axis=2) == 1)).mean(axis=1)
    return np.all((least - 1e-4 <= given) & (given <= most + 1e-4))


@marks("Q4c", 3, part="-samples", **CLASS)
def test_samples(student, rng):
    """Each of the models is a clone of the base estimator, fitted to its own bootstrap sample."""
    (X, y), size, log = blobs(rng), 40, record_fits(student, TREE)
    seed, drawn = int(rng.integers(1, 1000)), []
    for seeding in ({"random_state": seed}, {"random_state": seed}, {}):
        model, fits = fit_and_watch(student, log, X, y, size, **seeding)
        listed = list(model.estimators_)
        expect(
            len(fits) == len(listed) == size,
            "fit should train n_estimators models and list them, even once best_n is found.",
        )
        for fit in fits:
            expect(SETTINGS.items() <= fit.params.items(), "Keep the base estimator's settings.")
            expect(np.array_equal(np.ravel(fit.y), y[rows_in(fit, X)]), "Keep each row's class.")
        counts = times_drawn(fits, X)
        expect(np.allclose(counts.sum(axis=1), ROWS), "A sample should have as many rows as X.")
        # The allowance is for answers that seed each sample from a small range of numbers.
        distinct = np.unique(counts, axis=0)
        expect(len(distinct) > size / 2, "Each model needs a fresh sample, drawn with replacement.")
        expect(
            plausible_count(np.sum(distinct == 0), distinct.size, (1 - 1 / ROWS) ** ROWS)
            and all(plausible_count(n, distinct.size, 1 / ROWS) for n in distinct.sum(axis=0)),
            "The rows should be drawn with replacement, and with equal chances for all of them.",
        )
        drawn.append(counts)
    expect(np.array_equal(*drawn[:2]), "The same random_state should give the same samples.")
    expect(
        np.array_equal(probabilities(listed, X), probabilities([fit.handle for fit in fits], X)),
        "estimators_ should hold each of the fitted models, in order. Use a new clone for each.",
    )


@marks("Q4c", 4, part="-oob", **CLASS)
def test_out_of_bag_errors(student, rng):
    """oob_errors_ holds the out-of-bag error after each model."""
    log = record_fits(student, TREE)
    for sizes in [(30, 54, 44), (48, 80), (24, 40, 30, 34)]:
        X, y = blobs(rng, sizes)
        model, fits = fit_and_watch(student, log, X, y, 14, random_state=int(rng.integers(1, 1000)))
        left_out = times_drawn(fits, X) == 0
        each = probabilities([fit.handle for fit in fits], X)
        winners = may_win(np.cumsum(each * left_out[:, :, None], axis=0))
        winners[np.cumsum(left_out, axis=0) == 0, 1:] = False
        expect(
            are_error_rates(as_vector(model.oob_errors_, "oob_errors_", len(fits)), winners, y),
            "oob_errors_ is not the error over all the rows, when each is predicted from the mean"
            " probabilities of the models that left it out, or as class 0 if none has.",
        )


def sizes_allowed(errors, size):
    allowed = set()
    for n in range(10, len(errors) + 1):
        recent, earlier = errors[n - 5 : n], errors[n - 10 : n - 5]
        rise = recent.sum() - earlier.sum()
        if rise > 1e-9 or np.array_equal(recent, earlier):
            return allowed | {n}
        # Different errors with the same mean may round either way.
        if rise > -1e-9:
            allowed.add(n)
    return allowed | ({0, size} if len(errors) == size else set())


@marks("Q4c", 3, part="-best", **CLASS)
def test_chosen_size(student, rng):
    """best_n is the first size from 10 at which the smoothed error has stopped falling."""
    # The error rises from the start; settles at exactly zero; wanders; has no time to stop.
    cases = [((104, 24), 0, 14)] * 3 + [((64, 64), 20, 36)] * 2 + [((30, 54, 44), 1, 30)] * 6
    for sizes, apart, size in [*cases, ((30, 54, 44), 1, 8)]:
        model = ensemble(student, size, {"max_features": 1})
        keep(model.fit, *blobs(rng, sizes, apart), random_state=int(rng.integers(1, 1000)))
        errors = as_vector(model.oob_errors_, "oob_errors_")
        expect(len(errors) >= min(size, 10), "oob_errors_ needs an error for each model.")
        expect(
            as_number(model.best_n, "best_n") in sizes_allowed(errors, size),
            "best_n should be the first n, from 10 on, at which the mean of the last five"
            " out-of-bag errors is no lower than the mean of the five before them.",
        )


def set_models(model, models):
    model.estimators_ = models


def trained(student, rng, sizes, size=24):
    """Where fit has not made its models, the test does, so that a mistake there costs no more."""
    (X, y), model = blobs(rng, sizes), ensemble(student, size)
    with contextlib.suppress(StudentError):
        keep(model.fit, X, y, random_state=int(rng.integers(1, 1000)))
        models = list(model.estimators_)
        if len(models) == size and probabilities(models, X).shape == (size, ROWS, len(sizes)):
            return model, models
    samples = rng.integers(ROWS, size=(size, ROWS))
    models = [build(student, TREE, **SETTINGS).fit(X[rows], y[rows]) for rows in samples]
    run_inside(student, set_models, model, models)
    return model, models


@marks("Q4d", 4, part="-errors", **CLASS)
def test_staged_errors(student, rng):
    """errors gives the error rate of the first model, the first two, and so on."""
    for sizes in [(30, 54, 44), (48, 80)]:
        model, models = trained(student, rng, sizes)
        # The second set of rows lacks the last class.
        for X, y in (blobs(rng, [70] * len(sizes)), blobs(rng, [45] * (len(sizes) - 1))):
            winners = may_win(np.cumsum(probabilities(models, X), axis=0))
            given = as_vector(model.errors(X, y), "The result of errors", len(models))
            expect(
                are_error_rates(given, winners, y),
                "Entry i should be the fraction of the rows that the mean probabilities of the"
                " first i + 1 models get wrong.",
            )


@marks("Q4d", 1, part="-predict", requires=["Q4d-errors"], **CLASS)
def test_predictions(student, rng):
    """predict gives the class with the highest mean probability."""
    model, models = trained(student, rng, (30, 54, 44))
    X, _ = blobs(rng, (200, 200, 200))
    winners = may_win(probabilities(models, X).sum(axis=0))
    given = as_vector(model.predict(X), "The result of predict", len(X))
    expect(
        (winners & (given[:, None] == np.arange(3))).any(axis=1).all(),
        "predict should average the probabilities of all the models, and take the likeliest class.",
    )
