# %% q1
import numpy as np


def sample_around_centres(mean, std, n_centres, inner_std, n_samples, random_seed):
    generator = np.random.RandomState(random_seed)
    centres = generator.normal(np.ravel(mean), std, size=(n_centres, np.size(mean)))
    own_centres = np.repeat(centres, n_samples, axis=0)
    return generator.normal(own_centres, inner_std), own_centres


def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    return sample_around_centres(mean, std, n_centres, inner_std, n_samples, random_seed)[0]


def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    X, centres = sample_around_centres(mean, std, n_centres, inner_std, n_samples, random_seed)
    return X, np.linalg.norm(X - centres, axis=1)


# %% q2
def get_dataset_classification(n_samples, std, inner_std):
    positive = make_data_classification([10, 10], std, 3, inner_std, n_samples // 6)
    negative = make_data_classification([-10, -10], std, 3, inner_std, n_samples // 6)
    return np.vstack([positive, negative]), np.repeat([1, -1], len(positive))


def get_dataset_regression(n_samples, std, inner_std):
    return make_data_regression([10, 10], std, 3, inner_std, n_samples // 3)


# %% q3
import matplotlib.pyplot as plt


def plot(X, y):
    X = np.asarray(X)
    plt.scatter(X[:, 0], X[:, 1], c=np.ravel(y))
    plt.show()


# %% q4
def classification_error(targets, preds):
    return np.mean(np.ravel(targets) != np.ravel(preds))


# %% q5
def regression_error(targets, preds):
    return np.mean((np.ravel(targets) - np.ravel(preds)) ** 2)


# %% q6
def make_bootstrap(data_matrix, targets):
    X, y = np.asarray(data_matrix), np.asarray(targets)
    drawn = np.random.randint(len(X), size=len(X))
    left_out = np.flatnonzero(np.bincount(drawn, minlength=len(X)) == 0)
    return X[drawn], y[drawn], drawn, X[left_out], y[left_out], left_out


# %% q7-knn
from sklearn.neighbors import KNeighborsClassifier


def train_knn(X_train, y_train, param):
    return KNeighborsClassifier(n_neighbors=param).fit(X_train, np.ravel(y_train))


def test_knn(X_test, est):
    return est.predict(X_test)


# %% q7-ab
from sklearn.tree import DecisionTreeClassifier


def train_ab(X_train, y_train, param):
    labels, classes = np.unique(np.ravel(y_train), return_inverse=True)
    weights = np.ones(len(classes))
    voters = []
    for _ in range(100):
        weights = weights / weights.sum()
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train, classes, sample_weight=weights)
        missed = tree.predict(X_train) != classes
        error = weights[missed].sum()
        if error == 0:
            return labels, [(1.0, tree)]
        odds = (1 - error) / error
        voters.append((np.log(odds), tree))
        weights = np.where(missed, weights * odds, weights)
    return labels, voters


def test_ab(X_test, models):
    labels, voters = models
    score = sum(say * (2 * tree.predict(X_test) - 1) for say, tree in voters)
    return labels[(score > 0).astype(int)]


# %% q7-rfc
def bag_trees(tree_class, X, y, depth):
    replicates = (make_bootstrap(X, np.ravel(y))[:2] for _ in range(100))
    return [tree_class(max_depth=depth).fit(*replicate) for replicate in replicates]


def train_rfc(X_train, y_train, param):
    return bag_trees(DecisionTreeClassifier, X_train, y_train, param)


def test_rfc(X_test, models):
    votes = np.array([tree.predict(X_test) for tree in models])
    labels = np.unique(votes)
    return labels[np.argmax([(votes == label).sum(axis=0) for label in labels], axis=0)]


# %% q7-dt
from sklearn.tree import DecisionTreeRegressor


def train_dt(X_train, y_train, param):
    return DecisionTreeRegressor(max_depth=param).fit(X_train, np.ravel(y_train))


def test_dt(X_test, est):
    return est.predict(X_test)


# %% q7-svm
from sklearn.svm import SVR


def train_svm_1(X_train, y_train, param):
    return SVR(kernel="linear", C=param).fit(X_train, np.ravel(y_train))


def train_svm_2(X_train, y_train, param):
    return SVR(kernel="poly", degree=2, coef0=1, C=param).fit(X_train, np.ravel(y_train))


def train_svm_3(X_train, y_train, param):
    return SVR(kernel="poly", degree=3, coef0=1, C=param).fit(X_train, np.ravel(y_train))


def test_svm(X_test, est):
    return est.predict(X_test)


# %% q7-rf
def train_rf(X_train, y_train, param):
    return bag_trees(DecisionTreeRegressor, X_train, y_train, param)


def test_rf(X_test, models):
    return np.mean([tree.predict(X_test) for tree in models], axis=0)


# %% q10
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
    train_errors, test_errors = errors.mean(axis=0).T
    return sizes, train_errors, test_errors


# %% q11
def plot_learning_curve(sizes, train_errors, test_errors):
    plt.plot(sizes, train_errors, label="train")
    plt.plot(sizes, test_errors, label="test")
    plt.xlabel("training set size")
    plt.ylabel("mean squared error")
    plt.legend()
    plt.show()


# %% q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    return (np.ravel(train_errors)[-1] + np.ravel(test_errors)[-1]) / 2


# %% q14
def compute_bias_variance(predictions_dict, targets):
    targets = np.ravel(targets)
    bias2, variance = np.full((2, len(targets)), np.nan)
    for index, predictions in predictions_dict.items():
        if len(predictions):
            bias2[index] = (np.mean(predictions) - targets[index]) ** 2
            variance[index] = np.var(predictions)
    return bias2, variance


# %% q15
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    predictions = {}
    for _ in range(n_bootstraps):
        X, y, _, X_out, _, left_out = make_bootstrap(data_matrix, np.ravel(targets))
        model = train_func(X, y, param)
        if len(left_out):
            for index, prediction in zip(left_out, np.ravel(test_func(X_out, model))):
                predictions.setdefault(int(index), []).append(float(prediction))
    return compute_bias_variance(predictions, targets)


# %% q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    components = [
        bias_variance_decomposition(
            train_func, test_func, param, data_matrix, targets, n_bootstraps
        )
        for param in params
    ]
    # An instance that was never out of bag has NaN for both.
    bs, vs = np.transpose([[np.nanmean(each) for each in pair] for pair in components])
    return bs, vs


# %% q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    plt.plot(params, bs, label="squared bias")
    plt.plot(params, vs, label="variance")
    plt.plot(params, np.add(bs, vs), label="total error")
    if logscale:
        plt.xscale("log")
    plt.xlabel("parameter")
    plt.legend()
    plt.show()


# %% q19
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    return params[np.argmin(np.add(bs, vs))]


# %% q21
def confusion_table(targets, preds):
    actual, predicted = np.ravel(targets) == 1, np.ravel(preds) == 1
    return np.array(
        [
            [np.sum(predicted & actual), np.sum(predicted & ~actual)],
            [np.sum(~predicted & actual), np.sum(~predicted & ~actual)],
        ]
    )


# %% q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    table = np.asarray(confusion_table_func(targets, preds))
    return 1 - np.trace(table) / table.sum()


# %% q23
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    X, y = np.asarray(data_matrix), np.ravel(targets)
    order = np.random.permutation(len(X))
    predictions = []
    for fold in np.array_split(order, kfold):
        model = train_func(np.delete(X, fold, axis=0), np.delete(y, fold), param)
        predictions.append(np.ravel(test_func(X[fold], model)))
    return np.concatenate(predictions), y[order]


# %% q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    def error(param):
        predictions, out_targets = cross_validation_prediction(
            train_func, test_func, param, data_matrix, targets, kfold
        )
        return error_from_confusion_table(confusion_table, out_targets, predictions)

    return np.array([np.mean([error(param) for _ in range(n_repetitions)]) for param in params])


# %% q25
def find_best_param_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    errors = compute_errors_with_crossvalidation(
        train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
    )
    return params[np.argmin(errors)]
