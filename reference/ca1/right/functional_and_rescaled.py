# %% setup
# Generators and closures, rescaled forests, a subclass of SVR, and a last fit to report on.
import matplotlib.pyplot as plt
import numpy as np
import scipy as sp


# %% q1
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import chain, islice, product, starmap
from operator import itemgetter, ne


@dataclass(frozen=True)
class Cluster:
    centre: np.ndarray
    points: np.ndarray

    @property
    def radii(self):
        return np.sqrt(np.einsum("ij,ij->i", self.points - self.centre, self.points - self.centre))


def clusters(mean, std, inner_std, n_samples, seed):
    """An endless stream of clusters, each with a random stream of its own."""
    root = np.random.SeedSequence(seed)
    while True:
        rng = np.random.Generator(np.random.Philox(root.spawn(1)[0]))
        centre = rng.normal(mean, std)
        yield Cluster(centre, rng.normal(centre, inner_std, (n_samples, len(mean))))


def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    return np.vstack(
        [
            c.points
            for c in islice(clusters(mean, std, inner_std, n_samples, random_seed), n_centres)
        ]
    )


def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    pairs = (
        (c.points, c.radii)
        for c in islice(clusters(mean, std, inner_std, n_samples, random_seed), n_centres)
    )
    return tuple(map(np.concatenate, zip(*pairs)))


# %% q2
from collections import namedtuple

Dataset = namedtuple("Dataset", "X y")


def get_dataset_classification(n_samples, std, inner_std):
    make = partial(
        make_data_classification,
        std=std,
        n_centres=3,
        inner_std=inner_std,
        n_samples=n_samples // 6,
        random_seed=42,
    )
    rows = list(chain.from_iterable(zip(make([-10, -10]), make([10, 10]))))
    return Dataset(np.array(rows), np.arange(n_samples) % 2)


def get_dataset_regression(n_samples, std, inner_std):
    return Dataset(*make_data_regression([10, 10], std, 3, inner_std, n_samples // 3, 42))


# %% q3
from contextlib import contextmanager


@contextmanager
def canvas(**settings):
    fig, ax = plt.subplots()
    yield ax
    ax.set(**settings)
    plt.show()
    plt.close(fig)


def plot(X, y):
    order = np.argsort(y)
    with canvas(xlabel="$x_0$", ylabel="$x_1$") as ax:
        ax.scatter(
            *X[order].T, color=plt.get_cmap("coolwarm")(plt.Normalize()(y[order].astype(float)))
        )


# %% q4
from statistics import fmean


def classification_error(targets, preds):
    return fmean(map(ne, np.ravel(targets).tolist(), np.ravel(preds).tolist()))


# %% q5
from statistics import fmean


def regression_error(targets, preds):
    return fmean((t - p) ** 2 for t, p in zip(np.ravel(targets).tolist(), np.ravel(preds).tolist()))


# %% q6
from typing import NamedTuple


class Bootstrap(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    ids: np.ndarray
    oob_X: np.ndarray
    oob_y: np.ndarray
    oob_ids: np.ndarray


def make_bootstrap(data_matrix, targets):
    n = len(targets)
    counts = np.random.default_rng().multinomial(n, [1 / n] * n)

    def take(ids):
        return (data_matrix[ids], targets[ids], ids)

    return Bootstrap(*take(np.repeat(np.arange(n), counts)), *take(np.flatnonzero(counts == 0)))


# %% q7-knn
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier

KNN = KNeighborsClassifier(algorithm="brute")


def train_knn(X_train, y_train, param):
    return clone(KNN).set_params(n_neighbors=param).fit(X_train, y_train).predict


def test_knn(X_test, est):
    return est(X_test)


# %% q7-ab
import copy
from sklearn.tree import DecisionTreeClassifier


@dataclass(frozen=True)
class Voter:
    tree: object
    say: float

    def __call__(self, X):
        return self.say * np.where(self.tree.predict(X) == 1, 1.0, -1.0)


def boosting_rounds(X, y, depth):
    tree = DecisionTreeClassifier(max_depth=depth)  # refitted every round, then copied
    w = np.ones(len(y))
    while True:
        miss = tree.fit(X, y, sample_weight=w).predict(X) != y
        err = np.average(miss, weights=w)
        if err == 0 or err >= 0.5:
            yield Voter(copy.deepcopy(tree), 1e6 if err == 0 else 1e-12)
            return
        yield Voter(copy.deepcopy(tree), np.log((1 - err) / err))
        w = np.where(miss, w / (2 * err), w / (2 * (1 - err)))


def train_ab(X_train, y_train, param):
    return tuple(islice(boosting_rounds(X_train, y_train, param), 100))


def test_ab(X_test, models):
    return (reduce(np.add, (vote(X_test) for vote in models)) > 0).astype(int)


# %% q7-rfc
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier


def train_rfc(X_train, y_train, param):
    prototype = make_pipeline(MinMaxScaler(), DecisionTreeClassifier(max_depth=param))
    bags = (make_bootstrap(X_train, y_train)[:2] for _ in range(100))
    return Parallel(n_jobs=2, prefer="threads")(delayed(clone(prototype).fit)(*bag) for bag in bags)


def test_rfc(X_test, models):
    from statistics import mode

    return np.array(list(map(mode, zip(*(m.predict(X_test) for m in models)))))


# %% q7-dt
from sklearn.tree import DecisionTreeRegressor


def train_dt(X_train, y_train, param):
    tree = DecisionTreeRegressor(max_depth=param).fit(X_train, y_train)
    return lambda X: tree.predict(X)


def test_dt(X_test, est):
    return est(X_test)


# %% q7-svm
from sklearn.svm import SVR


class ScaledSVR(SVR):
    def fit(self, X, y):
        self.centre_, self.spread_ = X.mean(0), X.std(0) + 1e-12
        return super().fit((X - self.centre_) / self.spread_, y)

    def predict(self, X):
        return super().predict((X - self.centre_) / self.spread_)


def svr_trainer(**settings):
    return lambda X_train, y_train, param: ScaledSVR(C=param, **settings).fit(X_train, y_train)


train_svm_1 = svr_trainer(kernel="linear")
train_svm_2 = svr_trainer(kernel="poly", degree=2, coef0=1)
train_svm_3 = svr_trainer(kernel="poly", degree=3, coef0=1)


def test_svm(X_test, est):
    return est.predict(X_test)


# %% q7-rf
import copy
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor


def train_rf(X_train, y_train, param):
    scale, level = StandardScaler().fit(X_train).transform, y_train.mean()
    Z, tree = scale(X_train), DecisionTreeRegressor(max_depth=param)
    forest = [copy.deepcopy(tree.fit(*make_bootstrap(Z, y_train - level)[:2])) for _ in range(100)]
    return scale, lambda Z: level + sum(t.predict(Z) for t in forest) / len(forest)


def test_rf(X_test, models):
    return reduce(lambda value, step: step(value), models, X_test)


# %% q10
from joblib import Parallel, delayed

Curve = namedtuple("Curve", "sizes train_errors test_errors")


def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    rng = np.random.default_rng()
    n_train = round(len(y) * (1 - test_size))
    sizes = tuple(int(round(s)) for s in np.linspace(2, n_train, n_steps))

    def run(size, order):
        used, held = order[:size], order[n_train:]
        est = train_func(X[used], y[used], param)
        return [regression_error(y[i], test_func(X[i], est)) for i in (used, held)]

    orders = [rng.permutation(len(y)) for _ in range(n_repetitions)]
    runs = Parallel(n_jobs=1)(starmap(delayed(run), product(sizes, orders)))
    return Curve(sizes, *np.reshape(runs, (n_steps, n_repetitions, 2)).mean(axis=1).T)


# %% q11
def plot_learning_curve(sizes, train_errors, test_errors):
    with canvas(xlabel="training rows", ylabel="MSE") as ax:
        ax.legend(
            ax.plot(sizes, np.column_stack([train_errors, test_errors]), ".-"), ["train", "test"]
        )


# %% q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    *_, (train, test) = zip(train_errors, test_errors)
    return (train * test) ** 0.5


# %% q14
from statistics import fmean, pvariance


def compute_bias_variance(predictions_dict, targets):
    def moments(i, preds):
        preds = list(map(float, preds))
        return ((fmean(preds) - targets[i]) ** 2, pvariance(preds)) if preds else (np.nan, np.nan)

    bias2, variance = zip(*starmap(moments, sorted(predictions_dict.items(), key=itemgetter(0))))
    return np.array(bias2), np.array(variance)


# %% q15
import copy


def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    bags = [make_bootstrap(data_matrix, targets) for _ in range(n_bootstraps)]
    fitted = ((train_func(bag[0], bag[1], copy.deepcopy(param)), bag) for bag in bags)
    pairs = chain.from_iterable(
        zip(bag[5], np.ravel(test_func(bag[3], est))) for est, bag in fitted if len(bag[5])
    )

    def collect(acc, pair):
        acc[pair[0]].append(pair[1])
        return acc

    return compute_bias_variance(
        reduce(collect, pairs, {i: [] for i in range(len(targets))}), targets
    )


# %% q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    decompose = partial(
        bias_variance_decomposition,
        train_func,
        test_func,
        data_matrix=data_matrix,
        targets=targets,
        n_bootstraps=n_bootstraps,
    )
    bs, vs = zip(*(map(np.nanmean, decompose(p)) for p in params))
    return bs, vs


# %% q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    curves = {"total": list(map(sum, zip(bs, vs))), "variance": vs, "squared bias": bs}
    with canvas(xscale="log" if logscale else "linear", xlabel="parameter") as ax:
        for name, values in curves.items():
            ax.plot(*zip(*sorted(zip(params, values))), label=name)
        ax.legend()


# %% q19
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    def total(p):
        (b,), (v,) = compute_bias_variance_decomposition(
            train_func, test_func, [p], data_matrix, targets, n_bootstraps
        )
        return b + v

    best = min(params, key=total)
    model = train_func(data_matrix, targets, best)
    print("Train error:", regression_error(targets, test_func(data_matrix, model)))
    return best


# %% q21
from collections import Counter


def confusion_table(targets, preds):
    seen = Counter(zip(np.ravel(preds).tolist(), np.ravel(targets).tolist()))
    return np.reshape([seen[cell] for cell in product((1, 0), repeat=2)], (2, 2))


# %% q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    (tp, fp), (fn, tn) = confusion_table_func(targets, preds)
    return (fp + fn) / (tp + fp + fn + tn)


# %% q23
def folds(n, k):
    order = np.random.default_rng().permutation(n)
    for f in range(k):
        inside = order[f::k]
        yield np.setdiff1d(order, inside), inside


def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    def run(outside, inside):
        return test_func(
            data_matrix[inside], train_func(data_matrix[outside], targets[outside], param)
        ), targets[inside]

    return tuple(map(np.concatenate, zip(*starmap(run, folds(len(targets), kfold)))))


# %% q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    score = partial(error_from_confusion_table, confusion_table)

    def repetitions(p):
        while True:
            yield score(
                *reversed(
                    cross_validation_prediction(
                        train_func, test_func, p, data_matrix, targets, kfold
                    )
                )
            )

    return np.fromiter((fmean(islice(repetitions(p), n_repetitions)) for p in params), float)


# %% q25
def find_best_param_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    errors = compute_errors_with_crossvalidation(
        train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
    )
    best = min(zip(params, errors), key=itemgetter(1))[0]
    print(confusion_table(targets, test_func(data_matrix, train_func(data_matrix, targets, best))))
    return best
