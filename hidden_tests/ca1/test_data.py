"""Questions 1 and 2. Rows may come in any order, so clusters are made far enough apart to find."""

import numpy as np
from chance import (
    plausible_squares,
    plausibly_centred,
    plausibly_normal,
    plausibly_uncorrelated,
)

from grader.testing import as_matrix, as_vector, expect, marks, unpack

NOT_DISTANCES = "The targets are not the Euclidean distances to the generating centres."


def find_clusters(X, n_centres, inner_std):
    """Row numbers, in an array of shape (centre, point).

    Two points of one cluster are over 16 inner_std apart with probability below 1e-24. Callers make
    std so much larger that any two centres come within 30 inner_std with probability below 1e-7.
    """
    clusters, left = [], np.arange(len(X))
    while len(left) and len(clusters) < n_centres:
        near = np.linalg.norm(X[left] - X[left[0]], axis=1) < 16 * inner_std
        clusters.append(left[near])
        left = left[~near]
    expect(
        [len(cluster) for cluster in clusters] == [len(X) // n_centres] * n_centres,
        "The rows should form one equally large cluster for each centre, with the centres spread "
        "by std and the points by inner_std.",
    )
    return np.array(clusters)


def expect_standard_normal(scores, what, spread):
    expect(
        all(plausible_squares(np.sum(part**2), part.size) for part in (scores, *scores.T)),
        f"The {what} should have standard deviation {spread} in every coordinate.",
    )
    expect(plausibly_uncorrelated(scores), f"Each coordinate of the {what} needs its own draw.")
    expect(plausibly_normal(scores), f"The {what} should follow a Normal distribution.")


def offsets_in(clusters):
    return clusters - clusters.mean(axis=1, keepdims=True)


def expect_clustered_data(make, rng):
    """`make` takes the arguments of Question 1 and returns the data matrix."""
    seed = int(rng.integers(1, 10**6))

    for mean, n_centres, n_samples in (([-40], 4, 3), ([30, -70], 1, 7), (range(0, 70, 10), 2, 5)):
        # 0.2 is nine standard deviations, and shows up draws that are cut to the type of mean.
        X = make(np.array(mean), 0.02, n_centres, 0.01, n_samples, seed)
        expect(
            np.all(abs(X - mean) < 0.2),
            "The data should lie around mean, as closely as std and inner_std say.",
        )

    mean, std = rng.uniform(20, 60, 5) * [1, -1, 1, 1, -1], 6.0
    X = make(mean, std, 400, 0.001, 2, seed)
    centres = (X[find_clusters(X, 400, 0.001)].mean(axis=1) - mean) / std
    expect(plausibly_centred(centres), "The centres should be drawn around mean.")
    expect_standard_normal(centres, "centres", "std")

    inner_std = 2.5
    X = make(mean, 4000.0, 4, inner_std, 400, seed)
    offsets = offsets_in(X[find_clusters(X, 4, inner_std)]) / inner_std
    expect_standard_normal(offsets.reshape(X.shape), "points around a centre", "inner_std")
    expect(
        not np.allclose(np.sort(offsets[0], axis=0), np.sort(offsets[1], axis=0), atol=1e-3),
        "Each centre needs its own draw of points.",
    )

    seeds = [(), (0,), (seed,)]
    first, again = ([make(mean, 4000.0, 3, 2.0, 6, *given) for given in seeds] for _ in range(2))
    expect(np.array_equal(first, again), "The same random_seed should give the same data.")
    expect(
        np.array_equal(first[0], make(mean, 4000.0, 3, 2.0, 6, 42)),
        "random_seed should default to 42.",
    )
    one, other = (X[find_clusters(X, 3, 2.0)] for X in first[1:])
    expect(
        np.linalg.norm(one[:, 0] - other[0, 0], axis=1).min() > 30
        and not np.isclose(offsets_in(one).std(), offsets_in(other).std(), rtol=1e-9),
        "Another random_seed should give other centres and other points.",
    )


def expect_distances(X, y, n_centres, inner_std):
    clusters = find_clusters(X, n_centres, inner_std)
    drift = []
    for points, distances in zip(offsets_in(X[clusters]), y[clusters], strict=True):
        # |x - c|^2 = y^2 is linear in c and |c|^2, so the distances give the centre away.
        terms = np.column_stack([2 * points, np.ones(len(points))])
        centre = np.linalg.lstsq(terms, np.sum(points**2, axis=1) - distances**2)[0][:-1]
        due = np.linalg.norm(points - centre, axis=1)
        expect(np.allclose(distances, due, atol=inner_std / 100), NOT_DISTANCES)
        drift.append(centre * np.sqrt(len(points)) / inner_std)
    # The true centre is near its points' mean, but is not that mean.
    expect(plausible_squares(np.sum(np.square(drift)), np.size(drift)), NOT_DISTANCES)


def expect_own_centres(X, y, inner_std):
    """Where clusters overlap, the nearest centre is often not the one that made the point."""
    expect(plausible_squares(np.sum((y / inner_std) ** 2), X.size), NOT_DISTANCES)


def data_and_targets(result, name, rows, columns):
    X, y = unpack(result, 2, f"{name}")
    return (
        as_matrix(X, f"The data matrix from {name}", rows, columns),
        as_vector(y, f"The target vector from {name}", rows),
    )


@marks("Q1", 3, part="a", functions=["make_data_classification"])
def test_clustered_data(student, rng):
    """make_data_classification draws Normal points around Normal centres, repeatably."""

    def make(mean, std, n_centres, inner_std, n_samples, *seed):
        X = student.make_data_classification(mean, std, n_centres, inner_std, n_samples, *seed)
        what = "The result of make_data_classification"
        return as_matrix(X, what, n_centres * n_samples, len(mean))

    expect_clustered_data(make, rng)


@marks("Q1", 3, part="b", functions=["make_data_regression"], builds_on=["Q1a"])
def test_distance_targets(student, rng):
    """make_data_regression gives each point its distance to the centre that generated it."""

    def make(mean, std, n_centres, inner_std, n_samples, *seed):
        result = student.make_data_regression(mean, std, n_centres, inner_std, n_samples, *seed)
        return data_and_targets(result, "make_data_regression", n_centres * n_samples, len(mean))

    expect_clustered_data(lambda *arguments: make(*arguments)[0], rng)
    seed = int(rng.integers(10**6))
    expect_distances(*make(rng.normal(size=5), 4000.0, 4, 2.5, 30, seed), 4, 2.5)
    expect_own_centres(*make(rng.normal(size=2), 3.0, 20, 4.0, 30, seed), 4.0)


@marks(
    "Q2", 2, functions=["get_dataset_classification", "get_dataset_regression"], builds_on=["Q1"]
)
def test_data_sets(student):
    """The two data sets have the stated size, means, centres and targets, and are repeatable."""

    def get(name, n_samples, std, inner_std):
        result = getattr(student, name)(n_samples=n_samples, std=std, inner_std=inner_std)
        return data_and_targets(result, name, n_samples, 2)

    def get_twice(name, *arguments):
        (X, y), (X_again, y_again) = get(name, *arguments), get(name, *arguments)
        expect(
            np.array_equal(X, X_again) and np.array_equal(y, y_again),
            f"The same call of {name} should always give the same data.",
        )
        return X, y

    std, inner_std = 2e6, 3.0

    def expect_three_clusters(X):
        clusters = X[find_clusters(X, 3, inner_std)]
        squares = np.sum((offsets_in(clusters) / inner_std) ** 2)
        expect(
            plausible_squares(squares, X.size - 6)
            and plausible_squares(np.sum((clusters[:, 0] / std) ** 2), 6),
            "The centres should have standard deviation std, and the points inner_std.",
        )

    def get_classes(*arguments):
        X, y = get_twice("get_dataset_classification", *arguments)
        expect(set(y) in ({0, 1}, {-1, 1}), "The labels should be 0 and 1, or -1 and 1.")
        expect(np.sum(y == 1) == len(y) / 2, "The two classes should be equally large.")
        return X[y == 1], X[y != 1]

    # 0.2 is nine standard deviations.
    positive, negative = get_classes(42, 0.01, 0.02)
    expect(
        np.all(abs(positive - 10) < 0.2) and np.all(abs(negative + 10) < 0.2),
        "Class 1 should lie around [10, 10], and the other class around [-10, -10].",
    )
    for X in get_classes(714, std, inner_std):
        expect_three_clusters(X)

    X, y = get_twice("get_dataset_regression", 78, 0.01, 0.02)
    expect(np.all(abs(X - 10) < 0.2), "The regression data should lie around [10, 10].")
    X, y = get("get_dataset_regression", 354, std, inner_std)
    expect_three_clusters(X)
    expect_distances(X, y, 3, inner_std)
    expect_own_centres(*get("get_dataset_regression", 1200, 3.0, 4.0), 4.0)
