# %% test_size_as_training_fraction
# fails: Q10a
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = round(test_size * len(y))
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, train_errors.mean(axis=0), test_errors.mean(axis=0)


# %% sizes_start_at_one_step
# fails: Q10a
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(n_train / n_steps, n_train, n_steps).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, train_errors.mean(axis=0), test_errors.mean(axis=0)


# %% sizes_stop_short
# fails: Q10a
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(2, n_train, n_steps, endpoint=False).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, train_errors.mean(axis=0), test_errors.mean(axis=0)


# %% one_size_too_many
# fails: Q10a
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(2, n_train, n_steps + 1).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, train_errors.mean(axis=0), test_errors.mean(axis=0)


# %% sizes_fall
# fails: Q10a
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(n_train, 2, n_steps).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, train_errors.mean(axis=0), test_errors.mean(axis=0)


# %% always_trains_on_whole_pool
# fails: Q10a
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, train_errors.mean(axis=0), test_errors.mean(axis=0)


# %% param_hard_coded
# fails: Q10a
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], 5)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, train_errors.mean(axis=0), test_errors.mean(axis=0)


# %% train_error_on_whole_pool
# fails: Q10b
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[pool], test_func(X[pool], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, train_errors.mean(axis=0), test_errors.mean(axis=0)


# %% test_error_on_all_rows
# fails: Q10b
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool = order[:n_train]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y, test_func(X, model))
    return sizes, train_errors.mean(axis=0), test_errors.mean(axis=0)


# %% same_draw_every_repetition
# fails: Q10b
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.RandomState(42).permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, train_errors.mean(axis=0), test_errors.mean(axis=0)


# %% last_repetition_only
# fails: Q10b
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, train_errors[-1], test_errors[-1]


# %% sum_over_repetitions
# fails: Q10b
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, train_errors.sum(axis=0), test_errors.sum(axis=0)


# %% root_of_errors
# fails: Q10b
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, np.sqrt(train_errors).mean(axis=0), np.sqrt(test_errors).mean(axis=0)


# %% errors_swapped
# fails: Q10b
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - round(test_size * len(y))
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    train_errors = np.zeros((n_repetitions, len(sizes)))
    test_errors = np.zeros((n_repetitions, len(sizes)))
    for r in range(n_repetitions):
        order = np.random.permutation(len(y))
        pool, held_out = order[:n_train], order[n_train:]
        for i, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            train_errors[r, i] = regression_error(y[used], test_func(X[used], model))
            test_errors[r, i] = regression_error(y[held_out], test_func(X[held_out], model))
    return sizes, test_errors.mean(axis=0), train_errors.mean(axis=0)


# %% calls_learning_curve
# fails: Q10a
from sklearn.base import BaseEstimator
from sklearn.model_selection import learning_curve


def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    class Wrapped(BaseEstimator):
        def __init__(self, value=None):
            self.value = value

        def fit(self, rows, values):
            self.model_ = train_func(rows, values, self.value)
            return self

        def predict(self, rows):
            return np.ravel(test_func(rows, self.model_))

    def score(est, rows, values):
        return np.mean((est.predict(rows) - values) ** 2)

    n_train = len(y) - round(test_size * len(y))
    orders = [np.random.permutation(len(y)) for _ in range(n_repetitions)]
    splits = [(order[:n_train], order[n_train:]) for order in orders]
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    sizes, train, test = learning_curve(
        Wrapped(param), X, y, train_sizes=sizes, cv=splits, scoring=score
    )
    return sizes, train.mean(axis=1), test.mean(axis=1)


# %% calls_learning_curve_through_module_alias
# fails: Q10a
import sklearn.model_selection as ms
from sklearn.base import BaseEstimator


def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    class Wrapped(BaseEstimator):
        def __init__(self, value=None):
            self.value = value

        def fit(self, rows, values):
            self.model_ = train_func(rows, values, self.value)
            return self

        def predict(self, rows):
            return np.ravel(test_func(rows, self.model_))

    def score(est, rows, values):
        return np.mean((est.predict(rows) - values) ** 2)

    n_train = len(y) - round(test_size * len(y))
    orders = [np.random.permutation(len(y)) for _ in range(n_repetitions)]
    splits = [(order[:n_train], order[n_train:]) for order in orders]
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    sizes, train, test = ms.learning_curve(
        Wrapped(param), X, y, train_sizes=sizes, cv=splits, scoring=score
    )
    return sizes, train.mean(axis=1), test.mean(axis=1)


# %% sizes_start_at_one
# fails: Q10a
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    X, y = np.asarray(X), np.ravel(y)
    n_test = round(len(X) * test_size)
    sizes = np.linspace(1, len(X) - n_test, n_steps).astype(int)
    errors = np.empty((n_repetitions, n_steps, 2))
    for repetition in range(n_repetitions):
        held_out, pool = np.split(np.random.permutation(len(X)), [n_test])
        for step, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            errors[repetition, step] = [
                regression_error(y[rows], test_func(X[rows], model)) for rows in (used, held_out)
            ]
    train_errors, test_errors = errors.mean(axis=0).T
    return sizes, train_errors, test_errors


# %% draws_with_replacement
# fails: Q10a
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    X, y = np.asarray(X), np.ravel(y)
    n_test = round(len(X) * test_size)
    sizes = np.linspace(2, len(X) - n_test, n_steps).astype(int)
    errors = np.empty((n_repetitions, n_steps, 2))
    for repetition in range(n_repetitions):
        held_out, pool = np.split(np.random.permutation(len(X)), [n_test])
        for step, size in enumerate(sizes):
            used = np.random.choice(pool, size)
            model = train_func(X[used], y[used], param)
            errors[repetition, step] = [
                regression_error(y[rows], test_func(X[rows], model)) for rows in (used, held_out)
            ]
    train_errors, test_errors = errors.mean(axis=0).T
    return sizes, train_errors, test_errors


# %% repeated_sizes_dropped
# fails: Q10a
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    X, y = np.asarray(X), np.ravel(y)
    n_test = round(len(X) * test_size)
    sizes = np.linspace(2, len(X) - n_test, n_steps).astype(int)
    sizes = np.unique(np.geomspace(2, sizes[-1], n_steps).astype(int))
    errors = np.empty((n_repetitions, len(sizes), 2))
    for repetition in range(n_repetitions):
        held_out, pool = np.split(np.random.permutation(len(X)), [n_test])
        for step, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            errors[repetition, step] = [
                regression_error(y[rows], test_func(X[rows], model)) for rows in (used, held_out)
            ]
    train_errors, test_errors = errors.mean(axis=0).T
    return sizes, train_errors, test_errors


# %% tests_on_every_unused_row
# fails: Q10b
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    X, y = np.asarray(X), np.ravel(y)
    n_test = round(len(X) * test_size)
    sizes = np.linspace(2, len(X) - n_test, n_steps).astype(int)
    errors = np.empty((n_repetitions, n_steps, 2))
    for repetition in range(n_repetitions):
        held_out, pool = np.split(np.random.permutation(len(X)), [n_test])
        for step, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            errors[repetition, step] = [
                regression_error(y[rows], test_func(X[rows], model))
                for rows in (used, np.setdiff1d(np.arange(len(X)), used))
            ]
    train_errors, test_errors = errors.mean(axis=0).T
    return sizes, train_errors, test_errors


# %% trains_on_held_out_rows
# fails: Q10b
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    X, y = np.asarray(X), np.ravel(y)
    n_test = round(len(X) * test_size)
    sizes = np.linspace(2, len(X) - n_test, n_steps).astype(int)
    errors = np.empty((n_repetitions, n_steps, 2))
    for repetition in range(n_repetitions):
        held_out, pool = np.split(np.random.permutation(len(X)), [n_test])
        for step, size in enumerate(sizes):
            used = np.random.permutation(len(X))[:size]
            model = train_func(X[used], y[used], param)
            errors[repetition, step] = [
                regression_error(y[rows], test_func(X[rows], model)) for rows in (used, held_out)
            ]
    train_errors, test_errors = errors.mean(axis=0).T
    return sizes, train_errors, test_errors


# %% median_of_repetitions
# fails: Q10b
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    X, y = np.asarray(X), np.ravel(y)
    n_test = round(len(X) * test_size)
    sizes = np.linspace(2, len(X) - n_test, n_steps).astype(int)
    errors = np.empty((n_repetitions, n_steps, 2))
    for repetition in range(n_repetitions):
        held_out, pool = np.split(np.random.permutation(len(X)), [n_test])
        for step, size in enumerate(sizes):
            used = pool[:size]
            model = train_func(X[used], y[used], param)
            errors[repetition, step] = [
                regression_error(y[rows], test_func(X[rows], model)) for rows in (used, held_out)
            ]
    train_errors, test_errors = np.median(errors, axis=0).T
    return sizes, train_errors, test_errors
