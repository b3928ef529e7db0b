# %% without_replacement
# fails: Q6a
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = np.random.choice(n, int(0.632 * n), replace=False)
    oob = np.setdiff1d(np.arange(n), ids)
    return X[ids], y[ids], ids, X[oob], y[oob], oob


# %% too_few_draws
# fails: Q6a
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = np.random.randint(0, n, int(0.8 * n))
    oob = np.setdiff1d(np.arange(n), ids)
    return X[ids], y[ids], ids, X[oob], y[oob], oob


# %% last_row_never_drawn
# fails: Q6a
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = np.random.randint(0, n - 1, n)
    oob = np.setdiff1d(np.arange(n), ids)
    return X[ids], y[ids], ids, X[oob], y[oob], oob


# %% same_seed_every_call
# fails: Q6a
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = np.random.RandomState(42).randint(0, n, n)
    oob = np.setdiff1d(np.arange(n), ids)
    return X[ids], y[ids], ids, X[oob], y[oob], oob


# %% targets_not_resampled
# fails: Q6a
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = np.random.randint(0, n, n)
    oob = np.setdiff1d(np.arange(n), ids)
    return X[ids], y, ids, X[oob], y[oob], oob


# %% calls_resample
# fails: Q6a
from sklearn.utils import resample


def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = resample(np.arange(n))
    oob = np.setdiff1d(np.arange(n), ids)
    return X[ids], y[ids], ids, X[oob], y[oob], oob


# %% calls_resample_through_module_alias
# fails: Q6a
import sklearn.utils as sku


def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = sku.resample(np.arange(n), n_samples=n)
    oob = np.setdiff1d(np.arange(n), ids)
    return X[ids], y[ids], ids, X[oob], y[oob], oob


# %% oob_drawn_separately
# fails: Q6b
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = np.random.randint(0, n, n)
    oob = np.random.choice(n, n - len(set(ids)), replace=False)
    return X[ids], y[ids], ids, X[oob], y[oob], oob


# %% oob_is_the_drawn_rows
# fails: Q6b
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = np.random.randint(0, n, n)
    oob = np.unique(ids)
    return X[ids], y[ids], ids, X[oob], y[oob], oob


# %% oob_skips_first_row
# fails: Q6b
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = np.random.randint(0, n, n)
    oob = np.setdiff1d(np.arange(1, n), ids)
    return X[ids], y[ids], ids, X[oob], y[oob], oob


# %% oob_targets_from_replicate
# fails: Q6b
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = np.random.randint(0, n, n)
    oob = np.setdiff1d(np.arange(n), ids)
    return X[ids], y[ids], ids, X[oob], y[ids][oob], oob


# %% oob_ids_renumbered
# fails: Q6b
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = np.random.randint(0, n, n)
    oob = np.setdiff1d(np.arange(n), ids)
    return X[ids], y[ids], ids, X[oob], y[oob], np.arange(len(oob))


# %% oob_padded_with_repeats
# fails: Q6b
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = np.random.randint(0, n, n)
    oob = np.resize(np.setdiff1d(np.arange(n), ids), n)
    return X[ids], y[ids], ids, X[oob], y[oob], oob


# %% ids_count_from_one
# fails: Q6a Q6b
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    n = len(y)
    ids = np.random.randint(0, n, n)
    oob = np.setdiff1d(np.arange(n), ids)
    return X[ids], y[ids], ids + 1, X[oob], y[oob], oob + 1


# %% stratified_draws
# fails: Q6a
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    drawn = np.array([np.random.choice(np.flatnonzero((y > 0) == (t > 0))) for t in y])
    left_out = np.flatnonzero(np.bincount(drawn, minlength=len(X)) == 0)
    return X[drawn], y[drawn], drawn, X[left_out], y[left_out], left_out


# %% oob_by_row_value
# fails: Q6b
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    drawn = np.random.randint(len(X), size=len(X))
    left_out = np.flatnonzero(~np.isin(X[:, 0], X[drawn, 0]))
    return X[drawn], y[drawn], drawn, X[left_out], y[left_out], left_out


# %% oob_skips_last_row
# fails: Q6b
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    drawn = np.random.randint(len(X), size=len(X))
    left_out = np.setdiff1d(np.arange(drawn.max()), drawn)
    return X[drawn], y[drawn], drawn, X[left_out], y[left_out], left_out


# %% uniform_numbers_rounded
# fails: Q6a
def make_bootstrap(data_matrix, targets):
    n = len(targets)
    ids = np.rint(np.random.uniform(0, n - 1, n)).astype(int)
    oob = np.setdiff1d(np.arange(n), ids)
    return data_matrix[ids], targets[ids], ids, data_matrix[oob], targets[oob], oob


# %% always_63_percent_distinct
# fails: Q6a
def make_bootstrap(data_matrix, targets):
    n = len(data_matrix)
    keep = np.random.permutation(n)[: max(1, round(0.632 * n))]
    ids = np.concatenate([keep, np.random.choice(keep, n - len(keep))])
    oob = np.setdiff1d(np.arange(n), ids)
    return data_matrix[ids], targets[ids], ids, data_matrix[oob], targets[oob], oob


# %% ids_in_set_order_rows_in_index_order
# fails: Q6b
def make_bootstrap(data_matrix, targets):
    n = len(data_matrix)
    ids = np.random.randint(0, n, size=n)
    oob = np.array(list(set(range(n)) - set(ids)), dtype=int)
    mask = ~np.isin(np.arange(n), ids)
    return data_matrix[ids], targets[ids], ids, data_matrix[mask], targets[mask], oob
