# %% q1
# Unusual but legal readings: shuffled rows, shrinkage, per-tree columns, work that is done twice.
import copy
import itertools

from joblib import Parallel, delayed
from scipy.optimize import curve_fit
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import make_blobs
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    X, _ = make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed)
    return X[np.argsort(X[:, 0])]


def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    state = np.random.RandomState(random_seed)
    centres = state.multivariate_normal(mean, std**2 * np.eye(len(mean)), n_centres)
    sizes = [n_samples] * n_centres
    X, owner = make_blobs(sizes, centers=centres, cluster_std=inner_std, random_state=state)
    return X, np.sqrt(((X - centres[owner]) ** 2).sum(axis=1))


# %% q2
def get_dataset_classification(n_samples, std, inner_std):
    positive = make_data_classification([10, 10], std, 3, inner_std, n_samples // 6)
    return np.r_[-positive, positive], np.arange(n_samples) >= n_samples // 2


def get_dataset_regression(n_samples, std, inner_std):
    return make_data_regression([10, 10], std, 3, inner_std, n_samples // 3)


# %% q3
def plot(X, y):
    for value in np.unique(y):
        plt.plot(*X[y == value].T, "x")
    plt.scatter(*X.mean(axis=0), c="black", marker="*")


# %% q4
def classification_error(targets, preds):
    return 1 - sum(t == p for t, p in zip(targets, preds)) / len(targets)


# %% q5
def regression_error(targets, preds):
    return np.linalg.norm(np.subtract(targets, preds)) ** 2 / len(targets)


# %% q6
def make_bootstrap(data_matrix, targets):
    n = len(targets)
    counts = np.random.multinomial(n, [1 / n] * n)
    ids, oob = np.repeat(np.arange(n), counts), np.where(counts == 0)[0][::-1]
    return [data_matrix[ids], targets[ids], ids, data_matrix[oob], targets[oob], oob]


# %% q7-knn
def train_knn(X_train, y_train, param):
    classifier = KNeighborsClassifier(param, weights="distance", p=1)
    return make_pipeline(MinMaxScaler(), classifier).fit(X_train, y_train)


def test_knn(X_test, est):
    return est.predict(X_test)


# %% q7-ab
def train_ab(X_train, y_train, param):
    classes = np.unique(y_train)
    signs = np.where(y_train == classes[0], 1, -1)
    weights = np.ones(len(signs))
    tree, voters = DecisionTreeClassifier(max_depth=param), []
    for _ in range(100):
        ids = np.random.choice(len(signs), len(signs), p=weights / weights.sum())
        preds = tree.fit(X_train[ids], signs[ids]).predict(X_train)
        error = classification_error(signs[ids], preds[ids])
        if error >= 0.5:
            break
        alpha = 0.5 * np.log((1 - error) / max(error, 1e-10))
        voters.append((alpha, copy.deepcopy(tree)))
        if error == 0:
            break
        weights[preds != signs] *= np.exp(alpha)
    return classes, voters


def test_ab(X_test, models):
    classes, voters = models
    return np.where(sum(alpha * tree.predict(X_test) for alpha, tree in voters) > 0, *classes)


# %% q7-rfc
def grow(kind, X, y, depth, seed):
    rng = np.random.default_rng(seed)
    shares = np.bincount(rng.integers(len(y), size=len(y)), minlength=len(y)) / len(y)
    columns = rng.choice(X.shape[1], max(1, int(np.sqrt(X.shape[1]))), replace=False)
    return columns, kind(max_depth=depth).fit(X[:, columns], y, sample_weight=shares)


def train_rfc(X_train, y_train, param):
    return [grow(DecisionTreeClassifier, X_train, y_train, param, seed) for seed in range(100)]


def test_rfc(X_test, models):
    return [np.sign(sum(tree.predict([x[seen]])[0] for seen, tree in models)) for x in X_test]


# %% q7-dt
def train_dt(X_train, y_train, param):
    tree = DecisionTreeRegressor(max_depth=param, criterion="absolute_error", min_samples_leaf=2)
    return make_pipeline(MinMaxScaler(), tree).fit(X_train, y_train)


def test_dt(X_test, est):
    return est.predict(X_test)


# %% q7-svm
def train_svm_1(X_train, y_train, param):
    svr = SVR(kernel="poly", degree=1, C=param)
    return TransformedTargetRegressor(svr, transformer=StandardScaler()).fit(X_train, y_train)


def train_svm_2(X_train, y_train, param):
    return make_pipeline(PolynomialFeatures(2), SVR(kernel="linear", C=param)).fit(X_train, y_train)


def train_svm_3(X_train, y_train, param):
    return SVR(kernel="poly", gamma=0.01, coef0=1, C=param).fit(X_train, y_train)


def test_svm(X_test, est):
    return est.predict(X_test)


# %% q7-rf
def train_rf(X_train, y_train, param):
    return Parallel(n_jobs=2)(
        delayed(grow)(DecisionTreeRegressor, X_train, y_train, param, seed) for seed in range(100)
    )


def test_rf(X_test, models):
    return sum(tree.predict(X_test[:, columns]) for columns, tree in models) / 100


# %% q10
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    rng = np.random.default_rng(0)
    n_train = int(len(y) * (1 - test_size))
    sizes = np.geomspace(2, n_train, n_steps)
    errors = np.zeros((2, n_steps))
    for step, _ in itertools.product(reversed(range(n_steps)), range(n_repetitions)):
        used = rng.choice(n_train, int(sizes[step]), replace=False)
        preds = test_func(X, train_func(X[used], y[used], param))
        errors[0, step] += regression_error(y[used], preds[used])
        errors[1, step] += regression_error(y[n_train:], preds[n_train:])
    return sizes, *errors / n_repetitions


# %% q11
def plot_learning_curve(sizes, train_errors, test_errors):
    _, (left, right) = plt.subplots(1, 2)
    left.errorbar(sizes, train_errors, 0.1)
    right.scatter(sizes, test_errors)
    right.axhline(test_errors[-1])


# %% q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    def decay(x, limit, height, rate):
        return limit + height * np.exp(-rate * x)

    start = test_errors[-1], test_errors[0], 5
    return curve_fit(decay, sizes / sizes[-1], test_errors, start, maxfev=10000)[0][0]


# %% q14
def compute_bias_variance(predictions_dict, targets):
    lists = [np.array(predictions_dict.get(i, [t])) for i, t in enumerate(targets)]
    variance = np.array([np.mean(p**2) - np.mean(p) ** 2 for p in lists])
    return np.array([np.mean((p - t) ** 2) for p, t in zip(lists, targets)]) - variance, variance


# %% q15
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    predictions = {}
    for _ in range(n_bootstraps):
        X, y, *_, oob = make_bootstrap(data_matrix, targets)
        preds = test_func(X_test=data_matrix, est=train_func(X_train=X, y_train=y, param=param))
        for i in oob:
            predictions.setdefault(i, []).append(preds[i])
    return compute_bias_variance(predictions, targets)


# %% q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    def mean_of(part, param):
        data = data_matrix, targets, n_bootstraps
        return np.mean(bias_variance_decomposition(train_func, test_func, param, *data)[part])

    return np.array([[mean_of(part, param) for param in params] for part in (0, 1)])


# %% q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    params = np.sort(params)
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    (plt.loglog if logscale else plt.semilogy)(params, np.c_[bs, vs, bs + vs], "o-")


# %% q19
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    return params[bs + vs == min(bs + vs)]


# %% q21
def confusion_table(targets, preds):
    table = np.zeros((2, 2))
    np.add.at(table, ((1 - np.asarray(preds)) // 2, (1 - np.asarray(targets)) // 2), 1)
    return table


# %% q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    table = confusion_table_func(targets=targets, preds=preds)
    return (table[0][1] + table[1][0]) / len(targets)


# %% q23
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    folds = np.zeros(len(targets), dtype=int)
    for label in np.unique(targets):
        members = np.flatnonzero(targets == label)
        folds[members] = np.minimum(np.arange(len(members)) // (len(members) // kfold), kfold - 1)
    predictions = np.zeros_like(targets)
    for fold in range(kfold):
        model = train_func(data_matrix[folds != fold], targets[folds != fold], param)
        predictions[folds == fold] = test_func(data_matrix, model)[folds == fold]
    return predictions, targets


# %% q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    errors = np.zeros(len(params))
    for _ in range(n_repetitions):
        folds = np.random.permutation(len(targets)) % kfold
        for fold, (i, param) in itertools.product(range(kfold), enumerate(params)):
            inside = folds == fold
            model = train_func(data_matrix[~inside], targets[~inside], param)
            preds = test_func(data_matrix[inside], model)
            errors[i] += error_from_confusion_table(confusion_table, targets[inside], preds)
    return errors / (kfold * n_repetitions)


# %% q25
def find_best_param_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    def error(param):
        return compute_errors_with_crossvalidation(
            train_func, test_func, [param], data_matrix, targets, kfold, n_repetitions
        )[0]

    return min(params, key=error)
