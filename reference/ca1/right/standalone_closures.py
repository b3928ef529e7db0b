# %% setup
# No question reuses another. Models are closures, results are tuples, AdaBoost resamples,
# and several functions that are handed a learner predict one row at a time.
import math
import random
import statistics
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


# %% q1
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    draw = random.Random(int(random_seed)).normalvariate
    centres = [[draw(m, std) for m in mean] for _ in range(n_centres)]
    return tuple(
        tuple(draw(c, inner_std) for c in centre) for centre in centres for _ in range(n_samples)
    )


def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.Generator(np.random.Philox(random_seed))
    centres = [rng.normal(mean, std) for _ in range(n_centres)]
    pairs = [(rng.normal(c, inner_std), c) for _ in range(n_samples) for c in centres]
    return tuple(tuple(p) for p, _ in pairs), tuple(math.dist(p, c) for p, c in pairs)


# %% q2
def get_dataset_classification(n_samples, std, inner_std):
    draw = random.Random(42).gauss
    centres = [(s, draw(10 * s, std), draw(10 * s, std)) for _ in range(3) for s in (1, -1)]
    owners = [centres[i % 6] for i in range(n_samples)]
    X = tuple((draw(a, inner_std), draw(b, inner_std)) for _, a, b in owners)
    return X, tuple(sign for sign, _, _ in owners)


def get_dataset_regression(n_samples, std, inner_std):
    draw = random.Random(42).gauss
    centres = [(draw(10, std), draw(10, std)) for _ in range(3)]
    owners = [centres[i % 3] for i in range(n_samples)]
    X = tuple((draw(a, inner_std), draw(b, inner_std)) for a, b in owners)
    return X, tuple(map(math.dist, X, owners))


# %% q3
def plot(X, y):
    low, span = min(y), (max(y) - min(y)) or 1
    for (a, b), value in zip(X, y):
        plt.plot(a, b, "o", color=plt.cm.viridis(float((value - low) / span)))


# %% q4
def classification_error(targets, preds):
    return statistics.fmean(bool(t != p) for t, p in zip(targets, preds))


# %% q5
def regression_error(targets, preds):
    return statistics.fmean((float(t) - float(p)) ** 2 for t, p in zip(targets, preds))


# %% q6
def make_bootstrap(data_matrix, targets):
    def take(ids):
        return tuple(tuple(data_matrix[i]) for i in ids), tuple(targets[i] for i in ids), tuple(ids)

    everyone = range(len(targets))
    drawn = random.SystemRandom().choices(everyone, k=len(everyone))
    return take(drawn) + take(sorted(set(everyone) - set(drawn), reverse=True))


# %% q7
def train_knn(X_train, y_train, param):
    return KNeighborsClassifier(n_neighbors=param).fit(X_train, y_train).predict


def test_knn(X_test, est):
    return tuple(est([row])[0] for row in X_test)


def train_ab(X_train, y_train, param):
    X, y = np.asarray(X_train), np.asarray(y_train)
    weights = np.full(len(y), 1 / len(y))
    stages = []
    for _ in range(100):
        ids = random.choices(range(len(y)), weights, k=len(y))
        tree = DecisionTreeClassifier(max_depth=param).fit(X[ids], y[ids])
        hit = tree.predict(X) == y
        error = min(max(weights[~hit].sum(), 1e-10), 1 - 1e-10)
        # A tree worse than chance gets a negative say, which suits two classes.
        beta = error / (1 - error)
        stages.append((-math.log(beta), tree))
        weights = np.where(hit, weights * beta, weights)
        weights /= weights.sum()
    negative = y.min()

    def predict(rows):
        score = sum(say * np.where(tree.predict(rows) == 1, 1, -1) for say, tree in stages)
        return tuple(1 if s > 0 else negative for s in score)

    return predict


def test_ab(X_test, models):
    return models(X_test)


def train_rfc(X_train, y_train, param):
    def grow():
        rows, labels = zip(*random.choices(list(zip(X_train, y_train)), k=len(y_train)))
        return DecisionTreeClassifier(max_depth=param).fit(rows, labels)

    trees = [grow() for _ in range(100)]
    return lambda rows: tuple(map(statistics.mode, zip(*(t.predict(rows) for t in trees))))


def test_rfc(X_test, models):
    return models(X_test)


def train_dt(X_train, y_train, param):
    tree = DecisionTreeRegressor(max_depth=param).fit(X_train, y_train)
    return lambda rows: tuple(tree.predict(rows))


def test_dt(X_test, est):
    return est(X_test)


def svr_closure(X, y, C, degree):
    """Divide the features by their largest magnitude, then fit with a fixed gamma."""
    scale = np.abs(X).max(axis=0) + 1e-12
    svr = SVR(kernel="poly", degree=degree, gamma=1.0, coef0=0.5, C=C).fit(X / scale, y)
    return lambda rows: tuple(svr.predict(rows / scale))


def train_svm_1(X_train, y_train, param):
    return svr_closure(X_train, y_train, param, 1)


def train_svm_2(X_train, y_train, param):
    return svr_closure(X_train, y_train, param, 2)


def train_svm_3(X_train, y_train, param):
    return svr_closure(X_train, y_train, param, 3)


def test_svm(X_test, est):
    return est(X_test)


def train_rf(X_train, y_train, param):
    def grow():
        rows, values = zip(*random.choices(list(zip(X_train, y_train)), k=len(y_train)))
        return DecisionTreeRegressor(max_depth=param).fit(rows, values)

    trees = [grow() for _ in range(100)]
    return lambda rows: tuple(map(statistics.fmean, zip(*(t.predict(rows) for t in trees))))


def test_rf(X_test, models):
    return models(X_test)


# %% q10
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    X, y = np.asarray(X), np.asarray(y)
    n_train = math.ceil(len(y) * (1 - test_size))
    sizes = tuple(round(s) for s in np.linspace(2, n_train, n_steps))

    def run(size):
        order = random.sample(range(len(y)), len(y))
        used, held_out = order[:size], order[n_train:]
        model = train_func(X[used], y[used], param)
        return [
            statistics.fmean((test_func(X[[i]], model)[0] - y[i]) ** 2 for i in ids)
            for ids in (used, held_out)
        ]

    means = [np.mean([run(size) for _ in range(n_repetitions)], axis=0) for size in sizes]
    return sizes, *zip(*means)


# %% q11
def plot_learning_curve(sizes, train_errors, test_errors):
    plt.scatter(sizes, test_errors, marker="x", label="test")
    plt.scatter(sizes, train_errors, marker="+", label="train")
    plt.legend()


# %% q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    return test_errors[-1]


# %% q14
def compute_bias_variance(predictions_dict, targets):
    def parts(i):
        preds = [float(p) for p in predictions_dict[i]]
        return (statistics.fmean(preds) - targets[i]) ** 2, statistics.pvariance(preds)

    return tuple(zip(*map(parts, sorted(predictions_dict))))


# %% q15
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    bags = [random.choices(range(len(y)), k=len(y)) for _ in range(n_bootstraps)]
    fitted = [(set(bag), train_func(X[bag], y[bag], param)) for bag in bags]

    def parts(i):
        preds = [test_func(X[[i]], model)[0] for seen, model in fitted if i not in seen]
        return ((np.mean(preds) - y[i]) ** 2, np.var(preds)) if preds else (math.nan, math.nan)

    return tuple(zip(*map(parts, range(len(y)))))


# %% q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    # Every parameter is tried on the same bootstraps.
    bags = [random.choices(range(len(y)), k=len(y)) for _ in range(n_bootstraps)]
    seen = [np.isin(range(len(y)), bag) for bag in bags]

    def parts(param):
        preds = [test_func(X, train_func(X[bag], y[bag], param)) for bag in bags]
        preds = np.ma.array(preds, mask=seen, dtype=float)
        return ((preds.mean(axis=0) - y) ** 2).mean(), preds.var(axis=0).mean()

    return tuple(zip(*map(parts, params)))


# %% q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    X, y = np.asarray(data_matrix), np.asarray(targets)

    def parts(param):
        bags = [random.choices(range(len(y)), k=len(y)) for _ in range(n_bootstraps)]
        preds = [test_func(X, train_func(X[bag], y[bag], param)) for bag in bags]
        preds = np.ma.array(preds, mask=[np.isin(range(len(y)), bag) for bag in bags], dtype=float)
        bias2, variance = ((preds.mean(axis=0) - y) ** 2).mean(), preds.var(axis=0).mean()
        return bias2, variance, bias2 + variance

    for values, name in zip(zip(*map(parts, params)), ("squared bias", "variance", "total")):
        plt.scatter(params, values, label=name)
    plt.gca().set_xscale("log" if logscale else "linear")
    plt.legend()


# %% q19
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    X, y = np.asarray(data_matrix), np.asarray(targets)

    def total(param):
        # An instance's squared bias plus variance is its mean squared out-of-bag error.
        bags = [random.choices(range(len(y)), k=len(y)) for _ in range(n_bootstraps)]
        losses = [(test_func(X, train_func(X[bag], y[bag], param)) - y) ** 2 for bag in bags]
        seen = [np.isin(range(len(y)), bag) for bag in bags]
        return np.ma.array(losses, mask=seen).mean(axis=0).mean()

    return min(params, key=total)


# %% q21
def confusion_table(targets, preds):
    counts = Counter((p > 0, t > 0) for t, p in zip(targets, preds))
    return tuple(tuple(counts[p, t] for t in (True, False)) for p in (True, False))


# %% q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    (tp, fp), (fn, tn) = confusion_table_func(targets, preds)
    return (fp + fn) / (tp + fp + fn + tn)


# %% q23
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    fold_of = np.arange(len(y)) % kfold
    models = [train_func(X[fold_of != k], y[fold_of != k], param) for k in range(kfold)]
    return tuple(test_func(X[[i]], models[k])[0] for i, k in enumerate(fold_of)), tuple(y)


# %% q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    X, y = np.asarray(data_matrix), np.asarray(targets)

    def error(param):
        fold_of = np.array(random.sample(range(len(y)), len(y))) % kfold
        models = [train_func(X[fold_of != k], y[fold_of != k], param) for k in range(kfold)]
        return np.mean([test_func(X[[i]], models[k])[0] != y[i] for i, k in enumerate(fold_of)])

    return tuple(statistics.fmean(error(p) for _ in range(n_repetitions)) for p in params)


# %% q25
def find_best_param_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    X, y = np.asarray(data_matrix), np.asarray(targets)

    def mistakes(param):
        count = 0
        for _ in range(n_repetitions):
            fold_of = np.array(random.sample(range(len(y)), len(y))) % kfold
            for inside in (fold_of == k for k in range(kfold)):
                model = train_func(X[~inside], y[~inside], param)
                count += np.sum(test_func(X[inside], model) != y[inside])
        return count

    return min(params, key=mistakes)
