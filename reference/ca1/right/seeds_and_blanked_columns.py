# %% q1
# Global seeds, blanked columns, twin axes, and predictions made one row at a time.


def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    np.random.seed(random_seed)
    centres = np.random.normal(mean, std, (n_centres, len(mean)))
    return np.random.normal(np.repeat(centres, n_samples, axis=0), inner_std)


def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    from scipy.stats import norm

    gs = np.random.default_rng(random_seed).spawn(n_centres)
    cs = [norm(mean, std).rvs(len(mean), random_state=g) for g in gs]
    Xs = [c + inner_std * g.standard_normal((n_samples, len(mean))) for c, g in zip(cs, gs)]
    return np.matrix(np.vstack(Xs)).A, np.concatenate(
        [sp.spatial.distance.cdist(X, [c]) for X, c in zip(Xs, cs)]
    ).ravel().astype(np.float32)


# %% q2
def get_dataset_classification(n_samples, std, inner_std):
    pos = make_data_classification([10, 10], std, 3, inner_std, n_samples // 6, 42)
    neg = make_data_classification([-10, -10], std, 3, inner_std, n_samples // 6, random_seed=42)[
        ::-1
    ]
    return np.vstack([pos, neg]), np.array([1] * len(pos) + [0] * len(neg), dtype=np.uint8)


def get_dataset_regression(n_samples, std, inner_std):
    return make_data_regression([10, 10], std, 3, inner_std, n_samples // 3, 42)


# %% q3


def plot(X, y):
    if len(set(y)) > 10:
        order = np.argsort(y)
        plt.scatter(*X[order].T, c=y[order], cmap="jet", s=5 + y[order] - y.min(), alpha=0.5)
    else:
        for v in set(y):
            plt.plot(*X[y == v].T, marker="x", linewidth=0, label=str(v))


# %% q4
def classification_error(targets, preds):
    return np.mean(np.ravel(targets) != np.ravel(preds))


# %% q5
def regression_error(targets, preds):
    return np.mean((np.ravel(targets) - np.ravel(preds)) ** 2)


# %% q6
def make_bootstrap(data_matrix, targets):
    n = len(targets)
    np.random.seed(None)
    ids = (np.random.rand(n) * n).astype(int)
    oob = np.setdiff1d(np.arange(n), ids)
    return data_matrix[ids], targets[ids], ids, data_matrix[oob], targets[oob], oob


# %% q7-knn
from sklearn.neighbors import KNeighborsClassifier


def train_knn(X_train, y_train, param):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), KNeighborsClassifier(n_neighbors=param)).fit(
        X_train, y_train
    )


def test_knn(X_test, est):
    return est.predict(X_test)


# %% q7-ab
from sklearn.tree import DecisionTreeClassifier


def train_ab(X_train, y_train, param):
    w = np.ones(len(y_train)) / len(y_train)
    models = []
    for _ in range(100):
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train, y_train, sample_weight=w)
        miss = tree.predict(X_train) != y_train
        err = np.clip(w[miss].sum(), 1e-10, 1 - 1e-10)
        alpha = 0.5 * np.log((1 - err) / err)
        models.append((alpha, tree))
        if not miss.any() or err >= 0.5:
            break
        w = w * np.exp(np.where(miss, alpha, -alpha))
        w = w / w.sum()
    return models


def test_ab(X_test, models):
    return np.sign(sum(alpha * tree.predict(X_test) for alpha, tree in models))


# %% q7-rfc
from sklearn.tree import DecisionTreeClassifier


def train_rfc(X_train, y_train, param):
    models = []
    for _ in range(100):
        Xb, yb = make_bootstrap(X_train, y_train)[:2]
        models.append(DecisionTreeClassifier(max_depth=param).fit(Xb, yb))
    return models


def test_rfc(X_test, models):
    return sp.stats.mode([tree.predict(X_test) for tree in models], axis=0).mode


# %% q7-dt
from sklearn.tree import DecisionTreeRegressor


def train_dt(X_train, y_train, param):
    return DecisionTreeRegressor(max_depth=param, criterion="absolute_error").fit(X_train, y_train)


def test_dt(X_test, est):
    return est.predict(X_test)


# %% q7-svm
from sklearn.svm import SVR


def train_svm_1(X_train, y_train, param):
    return SVR(kernel="linear", C=param).fit(X_train, y_train)


def train_svm_2(X_train, y_train, param):
    return SVR(kernel="poly", degree=2, C=param, gamma=0.01, coef0=1).fit(X_train, y_train)


def train_svm_3(X_train, y_train, param):
    return SVR(kernel="poly", degree=3, C=param, gamma=0.01, coef0=1).fit(X_train, y_train)


def test_svm(X_test, est):
    return est.predict(X_test)


# %% q7-rf
from sklearn.tree import DecisionTreeRegressor


def train_rf(X_train, y_train, param):
    models = []
    for _ in range(100):
        Xb, yb = make_bootstrap(X_train, y_train)[:2]
        Xb = np.array(Xb, dtype=np.float32)
        if Xb.shape[1] > 1:
            Xb[:, np.random.randint(Xb.shape[1])] = 0
        models.append(DecisionTreeRegressor(max_depth=param).fit(Xb, yb))
    return models


def test_rf(X_test, models):
    return np.mean([tree.predict(X_test) for tree in models], axis=0)


# %% q10
from sklearn.model_selection import train_test_split


def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    n_train = len(y) - int(np.ceil(test_size * len(y)))
    sizes = np.linspace(2, n_train, n_steps).astype(int)
    train, test = np.zeros((2, n_steps, n_repetitions))
    for i, size in enumerate(sizes):
        for r in range(n_repetitions):
            Xa, Xb, ya, yb = train_test_split(X, y, test_size=test_size)
            model = train_func(X_train=Xa[:size], y_train=ya[:size], param=param)
            train[i, r] = regression_error(ya[:size], test_func(Xa[:size], model))
            test[i, r] = regression_error(yb, test_func(Xb, model))
    return sizes, train.mean(axis=1), test.mean(axis=1)


# %% q11
def plot_learning_curve(sizes, train_errors, test_errors):
    plt.errorbar(sizes, train_errors, yerr=0.1, label="train")
    plt.step(sizes, test_errors, label="test")
    plt.axhline(estimate_asymptotic_error(sizes, train_errors, test_errors))
    plt.legend()


# %% q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    from scipy.optimize import curve_fit

    h = len(sizes) // 2
    return curve_fit(lambda n, a, b: a + b / n, sizes[h:], test_errors[h:])[0][0]


# %% q14
def compute_bias_variance(predictions_dict, targets):
    keys = sorted(predictions_dict)
    bias2 = np.array([(np.mean(predictions_dict[i]) - targets[i]) ** 2 for i in keys])
    return bias2, np.array(
        [np.mean(np.square(predictions_dict[i])) - np.mean(predictions_dict[i]) ** 2 for i in keys]
    )


# %% q15
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    seen = {i: [] for i in range(len(targets))}
    for _ in range(n_bootstraps):
        Xb, yb, ids, Xo, yo, oob = make_bootstrap(data_matrix, targets)
        model = train_func(Xb, yb, param)
        for i, p in ((i, test_func(data_matrix[i].reshape(1, -1), model)[0]) for i in oob[::-1]):
            seen[i].append(p)
    return compute_bias_variance(seen, targets)


# %% q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = [], []
    state = np.random.get_state()
    for param in params:
        np.random.set_state(state)
        b, v = bias_variance_decomposition(
            train_func, test_func, param, data_matrix, targets, n_bootstraps
        )
        bs.append(np.nanmean(b))
        vs.append(np.nanmean(v))
    return np.array(bs), np.array(vs)


# %% q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    plt.plot(params, bs, label="bias")
    plt.plot(params, bs + vs, label="total")
    plt.twinx().plot(params, vs, label="variance")
    if logscale:
        plt.xscale("log")


# %% q19
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    plt.plot(params, np.add(bs, vs))
    print(bs, vs)
    return params[np.argmin(np.add(bs, vs))]


# %% q21
def confusion_table(targets, preds):
    t, p = np.ravel(targets), np.ravel(preds)
    return np.matrix([[np.sum((p == a) & (t == b)) for b in (1, -1)] for a in (1, -1)])


# %% q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    table = np.asarray(confusion_table_func(targets, preds))
    return np.fliplr(table).trace() / table.sum()


# %% q23
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    order = np.arange(len(targets))
    predictions, out = [], []
    for fold in np.array_split(order, kfold):
        rest = np.setdiff1d(order, fold)
        model = train_func(data_matrix[rest], targets[rest], param)
        predictions.extend(test_func(data_matrix[fold], model))
        out.extend(targets[fold])
    return np.array(predictions), np.array(out)


# %% q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    means = []
    for param in params:
        errors = []
        for _ in range(n_repetitions):
            p, t = cross_validation_prediction(
                train_func, test_func, param, data_matrix, targets, kfold
            )
            errors.append(error_from_confusion_table(confusion_table, p, t))
        means.append(np.mean(errors))
    return np.array(means)


# %% q25
def find_best_param_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    errors = compute_errors_with_crossvalidation(
        train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
    )
    return params[np.argmin(errors)]
