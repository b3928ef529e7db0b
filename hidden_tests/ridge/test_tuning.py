"""Folds, cross-validation and grid search."""

import numpy as np

from grader.testing import (
    Spy,
    as_matrix,
    as_number,
    as_vector,
    assert_close,
    expect,
    marks,
    plausible_count,
    unpack,
)


def chunks_of(student, size, K):
    chunks = unpack(student.KFold_split(size, K), K, "KFold_split")
    return [as_vector(chunk, "A chunk") for chunk in chunks]


def expect_partition(chunks, size, what):
    expect(
        np.array_equal(np.sort(np.concatenate(chunks)), np.arange(size)),
        f"Every row should be in exactly one {what}, also when K does not divide their number.",
    )
    expect(np.ptp(list(map(len, chunks))) <= 1, f"The {what}s' sizes should differ by at most one.")


@marks("KFold_split", 3, part="-partition")
def test_partition(student):
    """The K chunks hold every index once, and their sizes differ by at most one."""
    for size, K in [(20, 4), (23, 5), (29, 10), (13, 6), (7, 7), (3, 2)]:
        expect_partition(chunks_of(student, size, K), size, "chunk")


@marks("KFold_split", 2, part="-random")
def test_shuffled(student):
    """Which indices share a chunk is random."""
    size, K = 3000, 5
    home = np.full(size, -1)
    for number, chunk in enumerate(chunks_of(student, size, K)):
        home[np.isin(np.arange(size), chunk)] = number
    expect(np.mean(home >= 0) > 0.9, "The chunks should hold the indices.")
    # Only every other pair is counted, so that no two of them share an index. Blocks put
    # neighbours together, and dealing in turn does the same for indices K apart.
    for gap in (1, K):
        first, second = home.reshape(-1, 2, gap).transpose(1, 0, 2)
        expect(
            plausible_count(np.sum(first == second), size // 2, 1 / K),
            "The chunks follow the order of the indices. Shuffle them before dividing them up.",
        )


class Validation:
    """One run of KFold_cross_validation, with callbacks whose results tell which rows they got.

    The results depend on nothing else, so an answer may repeat a call or reorder the rows.
    """

    def __init__(self, student, rng, rows, K, outputs):
        self.X, self.Y = rng.normal(size=(rows, 3)), rng.normal(size=(rows, *outputs))
        self._row_weights = rng.normal(size=(rows, 3, *outputs))
        self._row_errors = rng.uniform(1, 9, size=rows)
        train = Spy(lambda X, Y: self.weights_for(self.rows(X)))
        score = Spy(lambda X, Y, W: self._row_errors[self.rows(X)].sum() + np.sum(np.square(W)))
        self.result = student.KFold_cross_validation(self.X, self.Y, K, train, score)
        expect(train.calls and score.calls, "Both of the functions passed in should be called.")
        self.trainings, self.scorings = train.calls, score.calls
        self.folds = {frozenset(self.rows(call.args[0])): call for call in score.calls}

    def rows(self, X):
        X = as_matrix(X, "The X that a function was called with", columns=3)
        matches = np.isclose(X[:, None], self.X).all(axis=2)
        expect(matches.any(axis=1).all(), "The functions should be given rows of the data matrix.")
        return matches.argmax(axis=1)

    def weights_for(self, rows):
        return self._row_weights[rows].sum(axis=0)


def validations(student, rng):
    for rows, K, outputs in [(20, 4, (1,)), (23, 5, ()), (17, 3, (2,)), (9, 2, (1,)), (6, 6, ())]:
        yield Validation(student, rng, rows, K, outputs), K


def same(given, due):
    return np.size(given) == np.size(due) and np.allclose(np.ravel(given), np.ravel(due))


@marks("KFold_cross_validation", 4, part="-folds", builds_on=["KFold_split"])
def test_folds(student, rng):
    """Each fold is scored with weights that were fitted to all the other rows."""
    for run, K in validations(student, rng):
        for X, Y, *_ in (call.args for call in run.trainings + run.scorings):
            expect(same(Y, run.Y[run.rows(X)]), "Each row should be passed with its own outputs.")
        expect(len(run.folds) == K, "The error should be evaluated on K different folds.")
        expect_partition(
            [run.rows(call.args[0]) for call in run.folds.values()], len(run.X), "fold"
        )
        for fold, call in run.folds.items():
            expect(
                same(call.args[2], run.weights_for(list(set(range(len(run.X))) - fold))),
                "A fold's error should use the weights fitted to all the rows outside that fold.",
            )


@marks("KFold_cross_validation", 4, part="-means", builds_on=["KFold_split"])
def test_means(student, rng):
    """The weights and the validation error are each averaged over the folds."""
    for run, _ in validations(student, rng):
        weights, error = unpack(run.result, 2, "KFold_cross_validation")
        due = np.mean([call.args[2] for call in run.folds.values()], axis=0)
        assert_close(
            weights,
            due[:, 0] if due.shape[1:] == (1,) else due,
            "The first value should be the mean of the folds' weights.",
        )
        assert_close(
            as_number(error, "The second value"),
            np.mean([call.result for call in run.folds.values()]),
            "The second value should be the mean of the folds' validation errors.",
        )


def objective_over(grid, values):
    table = {tuple(np.ravel(point)): value for point, value in zip(grid, values, strict=True)}

    def objective(*point):
        key = tuple(np.ravel(point))
        expect(key in table, "The objective should be called on points of the grid.")
        return float(table[key])

    return objective


@marks("grid_search", 4)
def test_grid_search(student, rng):
    """The result is the grid point with the least objective."""
    numbers = rng.uniform(-5, 5, size=7)
    pairs, triples = (list(map(tuple, rng.normal(size=(7, n)).tolist())) for n in (2, 3))
    for grid in (numbers, numbers.tolist(), pairs, triples):
        for best, (low, high) in zip(
            (0, 6, 4, 2), [(1, 2), (2, 9), (-9, -1), (1e18, 2e18)], strict=True
        ):
            values = rng.permutation(np.linspace(low, high, 7))
            values = np.roll(values, best - values.argmin())
            assert_close(
                student.grid_search(objective_over(grid, values), grid),
                grid[best],
                "The result should be the point of the grid at which the objective is least.",
            )
