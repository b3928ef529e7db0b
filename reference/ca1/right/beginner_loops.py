# %% setup
# Plain loops and lists, the random module, and labels 0 and 1 only.
import math
import random

import matplotlib.pyplot as plt
import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


# %% q1
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    random.seed(random_seed)
    data = []
    for i in range(n_centres):
        centre = []
        for m in mean:
            centre.append(random.gauss(m, std))
        for j in range(n_samples):
            point = []
            for c in centre:
                point.append(random.gauss(c, inner_std))
            data.append(point)
    return np.array(data)


def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    random.seed(random_seed)
    data = []
    targets = []
    for i in range(n_centres):
        centre = []
        for m in mean:
            centre.append(random.gauss(m, std))
        for j in range(n_samples):
            point = []
            total = 0
            for c in centre:
                value = random.gauss(c, inner_std)
                point.append(value)
                total = total + (value - c) ** 2
            data.append(point)
            targets.append(math.sqrt(total))
    return np.array(data), targets


# %% q2
def get_dataset_classification(n_samples, std, inner_std):
    per_centre = int(n_samples / 6)
    positives = make_data_classification([10, 10], std, 3, inner_std, per_centre, 42)
    negatives = make_data_classification([-10, -10], std, 3, inner_std, per_centre, 42)
    data = []
    targets = []
    for row in positives:
        data.append(row)
        targets.append(1)
    for row in negatives:
        data.append(row)
        targets.append(0)
    return np.array(data), targets


def get_dataset_regression(n_samples, std, inner_std):
    data, targets = make_data_regression([10, 10], std, 3, inner_std, int(n_samples / 3), 42)
    return data, targets


# %% q3
def plot(X, y):
    xs = []
    ys = []
    for row in X:
        xs.append(row[0])
        ys.append(row[1])
    plt.scatter(xs, ys, c=y)
    plt.show()


# %% q4
def classification_error(targets, preds):
    wrong = 0
    for i in range(len(targets)):
        if targets[i] != preds[i]:
            wrong = wrong + 1
    return wrong / len(targets)


# %% q5
def regression_error(targets, preds):
    total = 0
    for i in range(len(targets)):
        total = total + (targets[i] - preds[i]) ** 2
    return total / len(targets)


# %% q6
def make_bootstrap(data_matrix, targets):
    n = len(data_matrix)
    rows = []
    labels = []
    ids = []
    for i in range(n):
        k = random.randint(0, n - 1)
        rows.append(list(data_matrix[k]))
        labels.append(targets[k])
        ids.append(k)
    oob_rows = []
    oob_labels = []
    oob_ids = []
    for k in range(n):
        if k not in ids:
            oob_rows.append(list(data_matrix[k]))
            oob_labels.append(targets[k])
            oob_ids.append(k)
    return rows, labels, ids, oob_rows, oob_labels, oob_ids


# %% q7
def train_knn(X_train, y_train, param):
    knn = KNeighborsClassifier(n_neighbors=param)
    knn.fit(X_train, y_train)
    return knn


def test_knn(X_test, est):
    return est.predict(X_test)


def train_ab(X_train, y_train, param):
    n = len(X_train)
    weights = [1 / n] * n
    models = []
    for t in range(100):
        tree = DecisionTreeClassifier(max_depth=param)
        tree.fit(X_train, y_train, sample_weight=weights)
        preds = tree.predict(X_train)
        error = 0
        for i in range(n):
            if preds[i] != y_train[i]:
                error = error + weights[i]
        alpha = 0.5 * math.log((1 - error + 1e-10) / (error + 1e-10))
        models.append([tree, alpha])
        if error == 0:
            break
        for i in range(n):
            if preds[i] != y_train[i]:
                weights[i] = weights[i] * math.exp(alpha)
            else:
                weights[i] = weights[i] * math.exp(-alpha)
        total = sum(weights)
        weights = [w / total for w in weights]
    return models


def test_ab(X_test, models):
    scores = [0] * len(X_test)
    for tree, alpha in models:
        preds = tree.predict(X_test)
        for i in range(len(X_test)):
            if preds[i] == 1:
                scores[i] = scores[i] + alpha
            else:
                scores[i] = scores[i] - alpha
    result = []
    for score in scores:
        if score > 0:
            result.append(1)
        else:
            result.append(0)
    return result


def train_rfc(X_train, y_train, param):
    models = []
    for t in range(100):
        sample = make_bootstrap(X_train, y_train)
        tree = DecisionTreeClassifier(max_depth=param)
        tree.fit(sample[0], sample[1])
        models.append(tree)
    return models


def test_rfc(X_test, models):
    votes = [0] * len(X_test)
    for tree in models:
        preds = tree.predict(X_test)
        for i in range(len(X_test)):
            votes[i] = votes[i] + preds[i]
    result = []
    for v in votes:
        if v > 50:
            result.append(1)
        else:
            result.append(0)
    return result


def train_dt(X_train, y_train, param):
    tree = DecisionTreeRegressor(max_depth=param)
    tree.fit(X_train, y_train)
    return tree


def test_dt(X_test, est):
    return est.predict(X_test)


def train_svm_1(X_train, y_train, param):
    svm = SVR(kernel="linear", C=param)
    svm.fit(X_train, y_train)
    return svm


def train_svm_2(X_train, y_train, param):
    svm = SVR(kernel="poly", degree=2, C=param)
    svm.fit(X_train, y_train)
    return svm


def train_svm_3(X_train, y_train, param):
    svm = SVR(kernel="poly", C=param)  # the default degree is 3
    svm.fit(X_train, y_train)
    return svm


def test_svm(X_test, est):
    return est.predict(X_test)


def train_rf(X_train, y_train, param):
    models = []
    for t in range(100):
        sample = make_bootstrap(X_train, y_train)
        tree = DecisionTreeRegressor(max_depth=param)
        tree.fit(sample[0], sample[1])
        models.append(tree)
    return models


def test_rf(X_test, models):
    result = [0] * len(X_test)
    for tree in models:
        preds = tree.predict(X_test)
        for i in range(len(X_test)):
            result[i] = result[i] + preds[i] / len(models)
    return result


# %% q10
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n = len(X)
    n_test = int(n * test_size)
    n_train = n - n_test
    sizes = []
    train_errors = []
    test_errors = []
    for step in range(n_steps):
        size = 2 + int(step * (n_train - 2) / max(n_steps - 1, 1))
        train_total = 0
        test_total = 0
        for r in range(n_repetitions):
            ids = list(range(n))
            random.shuffle(ids)
            X_train = np.array([X[i] for i in ids[:size]])
            y_train = np.array([y[i] for i in ids[:size]])
            X_test = np.array([X[i] for i in ids[n_train:]])
            y_test = np.array([y[i] for i in ids[n_train:]])
            model = train_func(X_train, y_train, param)
            train_total += regression_error(y_train, test_func(X_train, model))
            test_total += regression_error(y_test, test_func(X_test, model))
        sizes.append(size)
        train_errors.append(train_total / n_repetitions)
        test_errors.append(test_total / n_repetitions)
    return sizes, train_errors, test_errors


# %% q11
def plot_learning_curve(sizes, train_errors, test_errors):
    plt.plot(sizes, train_errors, label="train")
    plt.plot(sizes, test_errors, label="test")
    plt.legend()
    plt.show()


# %% q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    return (train_errors[-1] + test_errors[-1]) / 2


# %% q14
def compute_bias_variance(predictions_dict, targets):
    bias2 = []
    variance = []
    for i in range(len(targets)):
        if i not in predictions_dict or len(predictions_dict[i]) == 0:
            bias2.append(0)
            variance.append(0)
            continue
        preds = predictions_dict[i]
        average = sum(preds) / len(preds)
        total = 0
        for p in preds:
            total = total + (p - average) ** 2
        bias2.append((average - targets[i]) ** 2)
        variance.append(total / len(preds))
    return bias2, variance


# %% q15
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    predictions = {}
    for b in range(n_bootstraps):
        rows, labels, ids, oob_rows, oob_labels, oob_ids = make_bootstrap(data_matrix, targets)
        model = train_func(np.array(rows), np.array(labels), param)
        if len(oob_ids) > 0:
            preds = test_func(np.array(oob_rows), model)
            for j in range(len(oob_ids)):
                if oob_ids[j] not in predictions:
                    predictions[oob_ids[j]] = []
                predictions[oob_ids[j]].append(preds[j])
    return compute_bias_variance(predictions, targets)


# %% q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs = []
    vs = []
    for param in params:
        b, v = bias_variance_decomposition(
            train_func, test_func, param, data_matrix, targets, n_bootstraps
        )
        bs.append(sum(b) / len(b))
        vs.append(sum(v) / len(v))
    return bs, vs


# %% q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    total = []
    for i in range(len(params)):
        total.append(bs[i] + vs[i])
    plt.plot(params, bs, label="bias squared")
    plt.plot(params, vs, label="variance")
    plt.plot(params, total, label="total")
    if logscale:
        plt.xscale("log")
    plt.legend()
    plt.show()


# %% q19
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    best = 0
    for i in range(len(params)):
        if bs[i] + vs[i] < bs[best] + vs[best]:
            best = i
    return params[best]


# %% q21
def confusion_table(targets, preds):
    tp = 0
    fp = 0
    fn = 0
    tn = 0
    for i in range(len(targets)):
        if preds[i] == 1 and targets[i] == 1:
            tp += 1
        if preds[i] == 1 and targets[i] == 0:
            fp += 1
        if preds[i] == 0 and targets[i] == 1:
            fn += 1
        if preds[i] == 0 and targets[i] == 0:
            tn += 1
    return [[tp, fp], [fn, tn]]


# %% q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    table = confusion_table_func(targets, preds)
    wrong = table[0][1] + table[1][0]
    right = table[0][0] + table[1][1]
    return wrong / (wrong + right)


# %% q23
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(data_matrix)
    fold_size = n // kfold
    predictions = []
    out_targets = []
    for k in range(kfold):
        start = k * fold_size
        end = start + fold_size
        if k == kfold - 1:
            end = n  # the last fold takes what is left over
        X_train = []
        y_train = []
        X_test = []
        for i in range(n):
            if i >= start and i < end:
                X_test.append(data_matrix[i])
                out_targets.append(targets[i])
            else:
                X_train.append(data_matrix[i])
                y_train.append(targets[i])
        model = train_func(np.array(X_train), np.array(y_train), param)
        for p in test_func(np.array(X_test), model):
            predictions.append(p)
    return predictions, out_targets


# %% q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    mean_errors = []
    for param in params:
        total = 0
        for r in range(n_repetitions):
            preds, out_targets = cross_validation_prediction(
                train_func, test_func, param, data_matrix, targets, kfold
            )
            total += error_from_confusion_table(confusion_table, out_targets, preds)
        mean_errors.append(total / n_repetitions)
    return mean_errors


# %% q25
def find_best_param_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    errors = compute_errors_with_crossvalidation(
        train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
    )
    best = 0
    for i in range(len(params)):
        if errors[i] < errors[best]:
            best = i
    return params[best]
