# %% setup
# Whole-array NumPy, unseeded default_rng, models as dicts, and labels -1 and 1 only.
import matplotlib.pyplot as plt
import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


# %% q1
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    noise = inner_std * rng.standard_normal((n_samples, n_centres, len(mean)))
    centres = np.asarray(mean) + std * rng.standard_normal((n_centres, len(mean)))
    return (centres + noise).reshape(-1, len(mean))  # the clusters are interleaved


def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    # The same seed with no inner spread gives each row's centre.
    X = make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed)
    centres = make_data_classification(mean, std, n_centres, 0, n_samples, random_seed)
    return X, np.linalg.norm(X - centres, axis=1)


# %% q2
def get_dataset_classification(n_samples, std, inner_std):
    blocks = [
        make_data_classification(np.full(2, 10.0 * sign), std, 3, inner_std, n_samples // 6)
        for sign in (-1, 1)
    ]
    return np.vstack(blocks), np.repeat([-1.0, 1.0], n_samples // 6 * 3)


def get_dataset_regression(n_samples, std, inner_std):
    return make_data_regression(np.full(2, 10.0), std, 3, inner_std, n_samples // 3)


# %% q3
def plot(X, y):
    fig, ax = plt.subplots(figsize=(5, 4))
    fig.colorbar(ax.scatter(*X.T, c=y, cmap="coolwarm", s=12, edgecolors="k"), ax=ax)
    ax.set_aspect("equal")


# %% q4
def classification_error(targets, preds):
    return 1 - np.mean(np.asarray(targets) == np.asarray(preds))


# %% q5
def regression_error(targets, preds):
    residuals = np.subtract(targets, preds, dtype=float)
    return residuals @ residuals / residuals.size


# %% q6
def make_bootstrap(data_matrix, targets):
    n = len(targets)
    counts = np.random.default_rng().multinomial(n, np.full(n, 1 / n))
    ids, oob = np.repeat(np.arange(n), counts), np.flatnonzero(counts == 0)
    return data_matrix[ids], targets[ids], ids, data_matrix[oob], targets[oob], oob


# %% q7
def train_knn(X_train, y_train, param):
    return {"X": X_train.copy(), "y": y_train.copy(), "k": param}


def test_knn(X_test, est):
    distances = np.linalg.norm(X_test[:, None] - est["X"][None], axis=2)
    neighbours = est["y"][np.argsort(distances, axis=1)[:, : est["k"]]]
    labels = np.unique(est["y"])
    return labels[(neighbours[:, :, None] == labels).sum(axis=1).argmax(axis=1)]


def train_ab(X_train, y_train, param):
    margins = np.zeros(len(y_train))
    model = {"trees": [], "alphas": []}
    for _ in range(100):
        w = np.exp(margins.min() - margins)
        w /= w.sum()
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train, y_train, w)
        agreement = y_train * tree.predict(X_train)
        error = np.clip(w[agreement < 0].sum(), 1e-12, 1 - 1e-12)
        alpha = np.arctanh(1 - 2 * error)
        margins += alpha * agreement
        model["trees"].append(tree)
        model["alphas"].append(alpha)
    return model


def test_ab(X_test, models):
    votes = np.array([tree.predict(X_test) for tree in models["trees"]])
    return np.where(np.array(models["alphas"]) @ votes >= 0, 1.0, -1.0)


def train_rfc(X_train, y_train, param):
    n = len(y_train)
    counts = np.random.default_rng().multinomial(n, np.full(n, 1 / n), size=100)
    return {
        i: DecisionTreeClassifier(max_depth=param).fit(X_train, y_train, sample_weight=c)
        for i, c in enumerate(counts)
    }


def test_rfc(X_test, models):
    return np.sign(sum(tree.predict(X_test) for tree in models.values()) + 0.5)


def train_dt(X_train, y_train, param):
    return {"tree": DecisionTreeRegressor(max_depth=param, random_state=0).fit(X_train, y_train)}


def test_dt(X_test, est):
    return est["tree"].predict(X_test)


def train_svm_1(X_train, y_train, param):
    return {"svr": SVR(kernel="poly", degree=1, C=param).fit(X_train, y_train)}


def train_svm_2(X_train, y_train, param):
    return {"svr": SVR(kernel="poly", degree=2, C=param).fit(X_train, y_train)}


def train_svm_3(X_train, y_train, param):
    return {"svr": SVR(kernel="poly", degree=3, C=param).fit(X_train, y_train)}


def test_svm(X_test, est):
    return est["svr"].predict(X_test)


def train_rf(X_train, y_train, param):
    n = len(y_train)
    counts = np.random.default_rng().multinomial(n, np.full(n, 1 / n), size=100)
    return {
        i: DecisionTreeRegressor(max_depth=param).fit(X_train, y_train, sample_weight=c)
        for i, c in enumerate(counts)
    }


def test_rf(X_test, models):
    return np.mean([tree.predict(X_test) for tree in models.values()], axis=0)


# %% q10
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    rng = np.random.default_rng()
    held_out, pool = np.split(rng.permutation(len(y)), [round(test_size * len(y))])
    sizes = np.rint(np.geomspace(2, len(pool), n_steps)).astype(int)
    errors = np.empty((2, n_steps, n_repetitions))
    for step, repetition in np.ndindex(n_steps, n_repetitions):
        ids = rng.choice(pool, sizes[step], replace=False)
        preds = test_func(X, train_func(X[ids], y[ids], param))
        preds = np.asarray(preds)
        errors[:, step, repetition] = [regression_error(y[i], preds[i]) for i in (ids, held_out)]
    return sizes, *errors.mean(axis=2)


# %% q11
def plot_learning_curve(sizes, train_errors, test_errors):
    _, ax = plt.subplots()
    ax.semilogx(sizes, np.column_stack([train_errors, test_errors]), "o-")
    ax.legend(["train", "test"])
    ax.fill_between(sizes, train_errors, test_errors, alpha=0.1)
    ax.axhline((train_errors[-1] + test_errors[-1]) / 2, linestyle=":")


# %% q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    return np.mean([train_errors[-2:], test_errors[-2:]])


# %% q14
def compute_bias_variance(predictions_dict, targets):
    table = np.full((len(targets), max(map(len, predictions_dict.values()))), np.nan)
    for i, preds in predictions_dict.items():
        table[i, : len(preds)] = preds
    return (np.nanmean(table, axis=1) - targets) ** 2, np.nanvar(table, axis=1)


# %% q15
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    preds = np.empty((len(targets), n_bootstraps))
    unseen = np.zeros(preds.shape, dtype=bool)
    for b in range(n_bootstraps):
        X, y, *_, oob = make_bootstrap(data_matrix, targets)
        preds[:, b] = test_func(data_matrix, train_func(X, y, param))
        unseen[oob, b] = True
    kept = {i: list(row[mask]) for i, (row, mask) in enumerate(zip(preds, unseen))}
    return compute_bias_variance(kept, targets)


# %% q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    parts = [
        bias_variance_decomposition(train_func, test_func, p, data_matrix, targets, n_bootstraps)
        for p in params
    ]
    return tuple(np.nanmean(parts, axis=2).T)


# %% q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    order = np.argsort(params)
    _, ax = plt.subplots()
    draw = ax.semilogx if logscale else ax.plot
    draw(np.asarray(params)[order], np.column_stack([np.add(bs, vs), vs, bs])[order], ".-")
    ax.legend(["total", "variance", "squared bias"])


# %% q19
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    parts = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    return np.asarray(params)[np.sum(parts, axis=0).argmin()]


# %% q21
def confusion_table(targets, preds):
    labels = np.array([[1], [-1]])
    return (preds == labels).astype(float) @ (targets == labels).T


# %% q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    table = confusion_table_func(targets, preds)
    return 1 - np.trace(table) / np.sum(table)


# %% q23
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    fold = np.random.default_rng().permutation(len(targets)) % kfold
    predictions = np.empty(len(targets))
    for k in range(kfold):
        model = train_func(data_matrix[fold != k], targets[fold != k], param)
        predictions[fold == k] = test_func(data_matrix[fold == k], model)
    return predictions, targets


# %% q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    errors = np.empty((n_repetitions, len(params)))
    for r, i in np.ndindex(errors.shape):
        preds, truth = cross_validation_prediction(
            train_func, test_func, params[i], data_matrix, targets, kfold
        )
        errors[r, i] = error_from_confusion_table(confusion_table, truth, preds)
    return errors.mean(axis=0)


# %% q25
def find_best_param_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    errors = compute_errors_with_crossvalidation(
        train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
    )
    return np.asarray(params)[np.argmin(errors)]
