"""Question 7's single models. All are trained before any is used, to show up shared state."""

import numpy as np

from grader.testing import as_vector, estimators, expect, keep, marks, record_fits

SVR_FUNCTIONS = ["train_svm_1", "train_svm_2", "train_svm_3", "test_svm"]


def outvoted(predictions, tallies):
    """Which predictions are not the clear winner of their row. A tie may go any way."""
    ranked = np.sort(tallies, axis=1)
    return (predictions != tallies.argmax(axis=1)) & (ranked[:, -1] > ranked[:, -2])


def telling_places(rng, places, y):
    """Sixty at random, and twenty where a seventh neighbour changes the vote of six."""
    pool = rng.uniform(size=800)
    tallies = np.eye(3)[y[np.argsort(abs(pool[:, None] - places))[:, :7]]].cumsum(axis=1)
    changed = outvoted(tallies[:, 6].argmax(axis=1), tallies[:, 5])
    return np.append(pool[np.argsort(~changed)[:20]], rng.uniform(size=60))


@marks("Q7", 1, part="knn", functions=["train_knn", "test_knn"])
def test_nearest_neighbours(student, rng):
    """train_knn and test_knn classify by the param nearest neighbours."""
    # Points on a line have the same neighbours under any metric and any scaling of the features.
    places, y = rng.uniform(size=210), rng.permutation(210) % 3
    asked = telling_places(rng, places, y)
    X, X_asked = (np.outer(along, [3, -2]) + [5, 1] for along in (places, asked))
    distances = abs(asked[:, None] - places)
    models = {k: keep(student.train_knn, X, y, k) for k in (1, 6, 13)}
    for k, model in models.items():
        predictions = as_vector(student.test_knn(X_asked, model), "The result of test_knn", 80)
        nearest = np.argsort(distances)[:, :k]
        votes = np.eye(3)[y[nearest]]
        weighted = votes / np.take_along_axis(distances, nearest, axis=1)[..., None]
        # A few misses are allowed, for neighbours that are tied to within rounding.
        expect(
            any(outvoted(predictions, vote.sum(axis=1)).sum() <= 2 for vote in (votes, weighted)),
            "The predictions are not the vote of the param nearest neighbours.",
        )

    corners, classes = np.array([[4, 4], [4, 9], [9, 4], [9, 9]]), np.array([2, 0, 1, 2])
    X = np.repeat(corners, 8, axis=0) + rng.uniform(-1, 1, size=(32, 2))
    model = keep(student.train_knn, X, np.repeat(classes, 8), 4)
    expect(
        np.array_equal(
            as_vector(student.test_knn(corners + 0.1, model), "The result of test_knn", 4), classes
        ),
        "The classifier should use every feature, and work for any number of classes.",
    )


@marks("Q7", 1, part="dt", functions=["train_dt", "test_dt"])
def test_regression_tree(student, rng):
    """train_dt and test_dt fit and use a regression tree of depth param."""
    X = rng.uniform(2, 8, size=(150, 3))
    y = X @ [1.0, -2.0, 3.0] + rng.normal(size=150)
    order = rng.permutation(150)
    models = {depth: keep(student.train_dt, X, y, depth) for depth in (1, 4, 7)}
    for depth, model in models.items():
        trees = estimators(model, "sklearn.tree.DecisionTreeRegressor")
        expect(
            [tree.params["max_depth"] for tree in trees] == [depth],
            "train_dt should return one fitted DecisionTreeRegressor of maximum depth param.",
        )
        predictions = as_vector(student.test_dt(X[order], model), "The result of test_dt", 150)
        leaves = {value: y[order][predictions == value] for value in np.unique(predictions)}
        expect(
            depth < len(leaves) <= 2**depth
            and any(
                np.allclose([typical(leaf) for leaf in leaves.values()], list(leaves), atol=1e-5)
                for typical in (np.mean, np.median)
            ),
            "test_dt should return the predictions of a tree fitted to all the training data.",
        )
    expect(trees[0].handle.n_features_in_ == 3, "The tree should be fitted to all of the features.")


def has_degree(steps, values, degree):
    def misfit(tried):
        return np.ptp(values - np.polyval(np.polyfit(steps, values, tried), steps))

    return misfit(degree) < 1e-3 * misfit(degree - 1) and misfit(degree - 1) > 1e-9 * np.ptp(values)


@marks("Q7", 1, part="svm", functions=SVR_FUNCTIONS)
def test_support_vector_regressors(student, rng):
    """The three SVRs use C=param, with kernels of degree 1, 2 and 3."""
    X = rng.uniform(-1, 2, size=(30, 2)) * [1, 0.6]
    trend = X @ [1.0, 0.7]
    y = 2 + trend + trend**2 + trend**3 / 2
    recorders = [record_fits(student, f"sklearn.svm.{kind}") for kind in ("SVR", "LinearSVR")]
    trained = []
    for degree, C in ((1, 0.37), (2, 2.6), (3, 0.81), (1, 4.2), (2, 0.45), (3, 1.7)):
        before = [len(fits()) for fits in recorders]
        model = keep(getattr(student, f"train_svm_{degree}"), X, y, C)
        new = [fit for fits, seen in zip(recorders, before, strict=True) for fit in fits()[seen:]]
        expect(
            new and new[-1].params["C"] == C, f"train_svm_{degree} should fit an SVR with C=param."
        )
        trained.append((degree, model, new[-1]))

    def predict(rows, model):
        return as_vector(student.test_svm(rows, model), "The result of test_svm", len(rows))

    steps, some = np.linspace(-40, 40, 15), rng.permutation(30)[:9]
    for degree, model, fit in trained:
        # Along a line, the prediction is a polynomial of the kernel's degree, however it is scaled.
        expect(
            has_degree(steps, predict(np.outer(steps, [1, 0.6]) + [0.5, 0], model), degree),
            f"The model from train_svm_{degree} should have a polynomial kernel of degree {degree}."
            if degree > 1
            else "The model from train_svm_1 should have a linear kernel.",
        )
        expect(
            len(fit.y) == len(y) and np.shape(fit.X)[1] >= X.shape[1],
            f"train_svm_{degree} should fit all of the training data.",
        )
        # The targets may have been rescaled for the fit.
        unscale = np.polyfit(np.sort(np.ravel(fit.y)), np.sort(y), 1)
        due = np.polyval(unscale, fit.handle.predict(fit.X))
        predictions = predict(X, model)
        expect(
            np.allclose(np.polyval(unscale, np.sort(np.ravel(fit.y))), np.sort(y), atol=1e-4)
            and np.allclose(np.sort(predictions), np.sort(due), atol=1e-4)
            and np.allclose(predict(X[some], model), predictions[some], atol=1e-4),
            "test_svm should return the given SVR's predictions, with the rows prepared exactly as "
            "they were for training.",
        )
