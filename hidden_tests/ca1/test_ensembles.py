"""Question 7's ensembles. What each should predict is worked out from the student's own trees.

Two are trained before either is used, to show up shared state.
"""

from itertools import product

import numpy as np
from chance import plausibly_even, plausibly_fresh, plausibly_with_replacement
from leeway import WRONG_LABELS, with_either_label_pair
from tracing import features
from trees import Trainer

from grader.testing import assert_close, expect, marks

RULES = {"builds_on": ["Q4", "Q6"], "forbid": ["sklearn.ensemble"]}
NOT_REWEIGHTED = (
    "Each round should give the last tree's mistakes more weight, by the amount that AdaBoost "
    "derives from that tree's weighted error."
)


def noisy_classes(X, rng):
    """Half of the rows are positive. The noise makes trees disagree, so that the vote matters."""
    score = X @ [0.5, -0.4, 0.3] + rng.normal(size=len(X))
    return (score > np.median(score)).astype(int)


def expect_labels(ensemble, labels):
    ranked = np.argsort(ensemble.on_pool.mean(axis=0))
    expect(set(ensemble.predict(ranked[[0, 1, 2, -3, -2, -1]])) == set(labels), WRONG_LABELS)


def follows_vote(ensemble, labels, says):
    """Hard and soft votes both count, and a near tie may go either way.

    Any other way of voting shows on the closest calls. Only a few rows are asked about, because an
    answer may consult each tree about one row at a time.
    """
    votes = ensemble.on_pool > 0.5, ensemble.on_pool
    scores = np.array([says @ (2 * vote - 1) for vote in votes]) / abs(says).sum()
    clear = np.flatnonzero(abs(scores).min(axis=0) > 0.0003)
    if len(clear) < 32:
        return False
    asked = np.union1d(clear[:8], clear[np.argsort(abs(scores[0, clear]))[:24]])
    return (labels[(scores[:, asked] > 0).astype(int)] == ensemble.predict(asked)).all(axis=1).any()


def expect_bagging(forest):
    expect(len(forest.shares) == 100, "The forest should have 100 trees.")
    counts = forest.shares * forest.shares.shape[1]
    whole = counts.round()
    expect(
        np.allclose(counts, whole, atol=1e-4)
        and plausibly_with_replacement(whole)
        and plausibly_even(whole)
        and plausibly_fresh(whole),
        "Each tree should be fitted to its own bootstrap replicate of all the training data.",
    )


@marks("Q7", 2, part="rfc", functions=["train_rfc", "test_rfc"], **RULES)
def test_forest_classifier(student, rng):
    """train_rfc bags 100 trees of depth param, and test_rfc takes their vote."""
    train = Trainer(student, "rfc", "DecisionTreeClassifier")

    def grow(labels, rows, depth):
        X = features(rng, rows)
        return train(X, labels[noisy_classes(X, rng)], depth, rng.normal(size=(1000, 3)))

    def check(labels):
        for forest in [grow(labels, 64, 6), grow(labels, 46, 2)]:
            expect_labels(forest, labels)
            expect_bagging(forest)
            expect(
                follows_vote(forest, labels, np.ones(100)),
                "test_rfc should return the class that wins an equal vote of all the trees.",
            )

    with_either_label_pair(check)


@marks("Q7", 2, part="rf", functions=["train_rf", "test_rf"], **RULES)
def test_forest_regressor(student, rng):
    """train_rf bags 100 trees of depth param, and test_rf averages them."""
    train = Trainer(student, "rf", "DecisionTreeRegressor")

    def grow(rows, depth):
        X = features(rng, rows)
        return train(X, 7 + X @ [3, -2, 1] + rng.normal(size=rows), depth, rng.normal(size=(12, 3)))

    for forest in [grow(53, 6), grow(30, 2)]:
        expect_bagging(forest)
        assert_close(
            forest.predict(np.arange(12)),
            forest.on_pool.mean(axis=0),
            "test_rf should return the mean of all the trees' predictions.",
            atol=1e-5,
        )


def log_odds(errors):
    errors = np.clip(errors, 1e-12, 1 - 1e-12)
    return np.log((1 - errors) / errors)


def reweighted(weights, missed, step):
    weights = weights * np.exp(missed * step)
    return weights / weights.sum(axis=-1, keepdims=True)


def says_if_weighted(shares, missed):
    """Each tree's say in the vote, if its weights follow from the last tree's, as a list of one.

    SAMME and the classic form give the same weights. A constant learning rate is allowed.
    """
    says = log_odds(np.sum(shares * missed, axis=1))
    rate = 1 - log_odds(shares[1] @ missed[0]) / says[0]
    due = reweighted(shares[:-1], missed[:-1], rate * says[:-1, None])
    return [says] if 0.05 < rate < 1.05 and abs(shares[1:] - due).sum(axis=1).max() < 0.01 else []


def says_if_resampled(shares, missed):
    """The weights are out of sight, so replay each usual recipe, and keep those the draws fit."""
    fitting = []
    for error_on_sample, rate in product((False, True), (1, 0.5)):
        weights, says, surplus = np.full(shares.shape[1], 1 / shares.shape[1]), [], []
        for tree, mistakes in enumerate(missed):
            says.append(log_odds((shares[tree] if error_on_sample else weights) @ mistakes))
            weights = reweighted(weights, mistakes, rate * says[-1])
            if tree + 1 < len(shares):
                surplus.append((shares[tree + 1] - weights) @ mistakes)
        # By Hoeffding, 99 rounds of even 50 draws stray this far with probability below 1e-10.
        if abs(np.mean(surplus)) < 0.05:
            fitting.append(np.array(says))
    return fitting


def boosting_fault(ensemble, classes, labels):
    if len(ensemble.shares) != 100:
        return "AdaBoost should fit 100 trees, unless a round is perfect or useless."
    missed = (ensemble.on_training > 0.5) != classes
    work_out = says_if_weighted if ensemble.shares.all() else says_if_resampled
    candidates = work_out(ensemble.shares, missed)
    if not candidates:
        return NOT_REWEIGHTED
    if not any(follows_vote(ensemble, labels, says) for says in candidates):
        return "test_ab should weight each tree's vote by the log-odds of its weighted accuracy."
    return ""


@marks("Q7", 3, part="ab", functions=["train_ab", "test_ab"], **RULES)
def test_adaboost(student, rng):
    """train_ab boosts 100 trees of depth param, and test_ab takes their weighted vote."""
    train = Trainer(student, "ab", "DecisionTreeClassifier")

    def check(labels):
        # Any stump separates these classes.
        ranks = np.repeat(rng.permutation(60)[:, None], 3, axis=1)
        separable = np.sort(features(rng, 60), axis=0)[ranks, np.arange(3)]
        halves = (ranks[:, 0] >= 30).astype(int)
        ends = np.argsort(ranks[:, 0])[[0, 2, 4, -5, -3, -1]]

        # On this data only resampling can make a round perfect or useless, in well under one run in
        # a hundred. The answer may then do as it likes, so it is tried again on fresh data.
        for _ in range(3):
            X = features(rng, 260)
            classes = noisy_classes(X, rng)
            ensemble = train(X, labels[classes], 5, rng.normal(size=(1000, 3)))
            perfect = train(separable, labels[halves], 1, separable)
            expect_labels(ensemble, labels)
            fault = boosting_fault(ensemble, classes, labels)
            if not fault or ensemble.shares.all():
                break
        expect(not fault, fault)
        expect(
            np.array_equal(perfect.predict(ends), labels[halves[ends]]),
            "The model should still predict properly when a tree makes no mistakes.",
        )

    with_either_label_pair(check)
