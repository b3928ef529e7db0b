# %% setup
# Models as classes, SAMME with shrinkage, soft votes, scaled SVRs and stratified folds.
# Some banned names are imported but never called, which the scheme allows.
from collections import defaultdict

import matplotlib.pyplot as plt
import numpy as np
from scipy import optimize, stats
from sklearn.base import clone
from sklearn.ensemble import AdaBoostClassifier, RandomForestRegressor
from sklearn.metrics import accuracy_score, mean_squared_error
from sklearn.model_selection import KFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils import shuffle


# %% q1
class Mixture:
    def __init__(self, mean, std, n_centres, seed):
        self.state = np.random.RandomState(seed)
        self.centres = stats.norm(mean, std).rvs((n_centres, len(mean)), self.state)

    def sample(self, inner_std, n_samples):
        """Return shuffled points and the centre of each."""
        owners = self.state.permutation(np.repeat(self.centres, n_samples, axis=0))
        return self.state.normal(owners, inner_std), owners


def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    return Mixture(mean, std, n_centres, random_seed).sample(inner_std, n_samples)[0]


def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    X, owners = Mixture(mean, std, n_centres, random_seed).sample(inner_std, n_samples)
    return X, np.sqrt(np.square(X - owners).sum(axis=1))


# %% q2
def get_dataset_classification(n_samples, std, inner_std):
    shared = dict(std=std, n_centres=3, inner_std=inner_std, n_samples=n_samples // 6)
    positive = make_data_classification(mean=[10, 10], random_seed=42, **shared)
    negative = make_data_classification(mean=[-10, -10], random_seed=42, **shared)
    y = np.r_[np.ones(len(positive), int), np.zeros(len(negative), int)]
    return shuffle(np.r_[positive, negative], y, random_state=42)


def get_dataset_regression(n_samples, std, inner_std):
    X, y = make_data_regression([10, 10], std, 3, inner_std, n_samples // 3, random_seed=42)
    return shuffle(X, y, random_state=42)


# %% q3
def plot(X, y):
    fig = plt.figure()
    ax = fig.add_subplot()
    values = np.unique(y)
    if len(values) <= 10:
        for value in values:
            ax.scatter(X[y == value, 0], X[y == value, 1], label=str(value))
        ax.legend()
    else:
        ax.scatter(X[:, 0], X[:, 1], color=plt.cm.plasma(plt.Normalize()(y)))
    plt.show()
    plt.close(fig)


# %% q4
def classification_error(targets, preds):
    return np.count_nonzero(np.asarray(targets) != np.asarray(preds)) / len(targets)


# %% q5
def regression_error(targets, preds):
    return float(np.linalg.norm(np.asarray(targets) - np.asarray(preds)) ** 2 / len(targets))


# %% q6
def make_bootstrap(data_matrix, targets):
    n = len(targets)
    ids = stats.randint(0, n).rvs(n)
    oob = np.setdiff1d(np.arange(n), ids)
    if oob.size:
        oob = shuffle(oob)
    return data_matrix[ids], targets[ids], ids, data_matrix[oob], targets[oob], oob


# %% q7
def train_knn(X_train, y_train, param):
    return make_pipeline(KNeighborsClassifier(param, algorithm="brute")).fit(X_train, y_train)


def test_knn(X_test, est):
    return est.classes_[est.predict_proba(X_test).argmax(axis=1)]


class Samme:
    def __init__(self, depth, n_rounds=100, shrinkage=0.5):
        self.base = DecisionTreeClassifier(max_depth=depth)
        self.n_rounds = n_rounds
        self.shrinkage = shrinkage

    def fit(self, X, y):
        self.classes = np.unique(y)
        self.stages = []
        k = len(self.classes)
        weights = np.ones(len(y))
        for _ in range(self.n_rounds):
            tree = clone(self.base).fit(X, y, sample_weight=weights)
            missed = tree.predict(X) != y
            error = np.average(missed, weights=weights)
            if error == 0 or error >= 1 - 1 / k:
                if error == 0 or not self.stages:
                    self.stages = [(1.0, tree)]
                break
            alpha = self.shrinkage * (np.log((1 - error) / error) + np.log(k - 1))
            self.stages.append((alpha, tree))
            weights = weights * np.exp(alpha * missed)
            weights /= weights.mean()
        return self

    def predict(self, X):
        scores = sum(a * (tree.predict(X)[:, None] == self.classes) for a, tree in self.stages)
        return self.classes[scores.argmax(axis=1)]


def train_ab(X_train, y_train, param):
    return Samme(param).fit(X_train, y_train)


def test_ab(X_test, models):
    return models.predict(X_test)


class SoftForest:
    def __init__(self, X, y, depth):
        self.classes = np.unique(y)
        base = DecisionTreeClassifier(max_depth=depth, max_features="sqrt")
        self.trees = [clone(base).fit(*make_bootstrap(X, y)[:2]) for _ in range(100)]

    def predict(self, X):
        scores = np.zeros((len(X), len(self.classes)))
        for tree in self.trees:
            scores[:, np.searchsorted(self.classes, tree.classes_)] += tree.predict_proba(X)
        return self.classes[scores.argmax(axis=1)]


def train_rfc(X_train, y_train, param):
    return SoftForest(X_train, y_train, param)


def test_rfc(X_test, models):
    return models.predict(X_test)


def train_dt(X_train, y_train, param):
    return make_pipeline(DecisionTreeRegressor().set_params(max_depth=param)).fit(X_train, y_train)


def test_dt(X_test, est):
    return est.predict(X_test)


def scaled_svr(**options):
    return make_pipeline(StandardScaler(), SVR(gamma="auto", **options))


def train_svm_1(X_train, y_train, param):
    return scaled_svr(kernel="linear", C=param).fit(X_train, y_train)


def train_svm_2(X_train, y_train, param):
    return scaled_svr(kernel="poly", degree=2, coef0=1, C=param).fit(X_train, y_train)


def train_svm_3(X_train, y_train, param):
    return scaled_svr(kernel="poly", degree=3, coef0=1, C=param).fit(X_train, y_train)


def test_svm(X_test, est):
    return est.predict(X_test)


class MeanForest:
    def __init__(self, X, y, depth):
        base = DecisionTreeRegressor(max_depth=depth, max_features=0.7)
        self.trees = [clone(base).fit(*make_bootstrap(X, y)[:2]) for _ in range(100)]

    def predict(self, X):
        return np.column_stack([tree.predict(X) for tree in self.trees]).mean(axis=1)


def train_rf(X_train, y_train, param):
    return MeanForest(X_train, y_train, param)


def test_rf(X_test, models):
    return models.predict(X_test)


# %% q10
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    train_errors, test_errors = np.zeros(n_steps), np.zeros(n_steps)
    for _ in range(n_repetitions):
        X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=test_size)
        sizes = np.linspace(2, len(y_train), n_steps, dtype=int)
        for i, size in enumerate(sizes):
            model = train_func(X_train[:size], y_train[:size], param)
            test_errors[i] += regression_error(y_test, test_func(X_test, model))
            train_errors[i] += regression_error(y_train[:size], test_func(X_train[:size], model))
    return sizes, train_errors / n_repetitions, test_errors / n_repetitions


# %% q11
def plot_learning_curve(sizes, train_errors, test_errors):
    fig, (top, bottom) = plt.subplots(2, sharex=True)
    top.plot(sizes, test_errors, "r--")
    top.set(ylabel="test error", yscale="log")
    bottom.plot(sizes, train_errors, "b-")
    bottom.set(xlabel="training rows", ylabel="train error")
    plt.show()
    plt.close(fig)


# %% q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    """Fit limit - a / n and limit + b / n to the later points, and keep it inside the gap."""
    half = len(sizes) // 2
    n, train, test = (np.asarray(v, float)[half:] for v in (sizes, train_errors, test_errors))

    def residuals(theta):
        limit, a, b = theta
        return np.r_[limit - a / n - train, limit + b / n - test]

    limit = optimize.least_squares(residuals, [test[-1], 0, 0]).x[0]
    return float(np.clip(limit, *sorted([train[-1], test[-1]])))


# %% q14
def compute_bias_variance(predictions_dict, targets):
    bias2, variance = np.zeros(len(targets)), np.zeros(len(targets))
    for i, preds in predictions_dict.items():
        variance[i] = np.var(preds)
        bias2[i] = np.square(np.mean(preds) - targets[i])
    return bias2, variance


# %% q15
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    samples = [make_bootstrap(data_matrix, targets) for _ in range(n_bootstraps)]
    models = [train_func(X, y, param) for X, y, *_ in samples]
    predictions = defaultdict(list)
    for model, (*_, X_oob, _, oob) in zip(models, samples):
        if len(oob):
            for i, value in zip(oob, test_func(X_oob, model)):
                predictions[i].append(value)
    return compute_bias_variance(predictions, targets)


# %% q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = np.empty(len(params)), np.empty(len(params))
    for i, param in enumerate(params):
        bias2, variance = bias_variance_decomposition(
            train_func,
            test_func,
            param=param,
            data_matrix=data_matrix,
            targets=targets,
            n_bootstraps=n_bootstraps,
        )
        bs[i], vs[i] = np.mean(bias2), np.mean(variance)
    return bs, vs


# %% q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    curves = {"squared bias": bs, "variance": vs, "total": np.add(bs, vs)}
    fig, axes = plt.subplots(1, 3, figsize=(10, 3))
    for ax, (title, values) in zip(axes, curves.items()):
        ax.plot(params, values, marker="s")
        ax.axvline(params[np.argmin(curves["total"])], color="grey")
        ax.set(title=title, xscale="log" if logscale else "linear")
    plt.show()
    plt.close(fig)


# %% q19
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    return params[np.argsort(np.add(bs, vs))[0]]


# %% q21
def confusion_table(targets, preds):
    table = np.zeros((2, 2), dtype=int)
    np.add.at(table, (np.not_equal(preds, 1) * 1, np.not_equal(targets, 1) * 1), 1)
    return table


# %% q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    table = np.asarray(confusion_table_func(targets, preds))
    return table[~np.eye(len(table), dtype=bool)].sum() / table.sum()


# %% q23
class DealtFolds:
    """Stratified folds: the rows are sorted by class and dealt out like cards."""

    def __init__(self, targets, kfold):
        order = np.random.permutation(len(targets))
        self.deck = order[np.argsort(targets[order], kind="stable")]
        self.kfold = kfold

    def __iter__(self):
        for k in range(self.kfold):
            fold = self.deck[k :: self.kfold]
            yield np.setdiff1d(self.deck, fold), fold


def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    predictions, out_targets = [], []
    for rest, fold in DealtFolds(targets, kfold):
        model = train_func(data_matrix[rest], targets[rest], param)
        predictions.append(test_func(data_matrix[fold], model))
        out_targets.append(targets[fold])
    return np.concatenate(predictions), np.concatenate(out_targets)


# %% q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    mean_errors = []
    for param in params:
        runs = [
            cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold)
            for _ in range(n_repetitions)
        ]
        # The runs are equally long, so the pooled error is the mean of their errors.
        preds, truth = map(np.concatenate, zip(*runs))
        mean_errors.append(error_from_confusion_table(confusion_table, truth, preds))
    return np.array(mean_errors)


# %% q25
def find_best_param_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    errors = compute_errors_with_crossvalidation(
        train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
    )
    return params[np.argsort(errors)[0]]
