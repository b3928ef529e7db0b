# %% setup
# pandas for bookkeeping and plots, NumPy's global generator, vectors returned as single
# columns, and models as tuples or object arrays.
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


# %% q1
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    np.random.seed(random_seed)
    identity = np.eye(len(mean))
    centres = np.random.multivariate_normal(mean, std**2 * identity, n_centres)
    return np.vstack(
        [np.random.multivariate_normal(c, inner_std**2 * identity, n_samples) for c in centres]
    )


def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    np.random.seed(random_seed)
    columns, squares = [], 0
    for m in mean:  # one coordinate at a time
        offsets = inner_std * np.random.randn(n_centres * n_samples, 1)
        columns.append(np.repeat(m + std * np.random.randn(n_centres, 1), n_samples, 0) + offsets)
        squares = squares + offsets**2
    return np.hstack(columns), np.sqrt(squares)


# %% q2
def get_dataset_classification(n_samples, std, inner_std):
    frames = [
        pd.DataFrame(make_data_classification([m, m], std, 3, inner_std, n_samples // 6)).assign(
            label=label
        )
        for m, label in [(-10, 0), (10, 1)]
    ]
    frame = pd.concat(frames).sample(frac=1, random_state=42)
    return frame[[0, 1]].to_numpy(), frame[["label"]].to_numpy()


def get_dataset_regression(n_samples, std, inner_std):
    X, y = make_data_regression((10, 10), std, 3, inner_std, n_samples // 3)
    return X, np.reshape(y, (-1, 1))


# %% q3
def plot(X, y):
    frame = pd.DataFrame({"x0": X[:, 0], "x1": X[:, 1], "target": np.ravel(y)})
    frame.sort_values("target").plot.scatter("x0", "x1", c="target", colormap="viridis")
    plt.show()


# %% q4
def classification_error(targets, preds):
    return pd.Series(np.ravel(targets)).ne(np.ravel(preds)).mean()


# %% q5
def regression_error(targets, preds):
    return pd.Series(np.ravel(targets)).sub(np.ravel(preds)).pow(2).mean()


# %% q6
def make_bootstrap(data_matrix, targets):
    rows = pd.Series(range(len(data_matrix)))
    ids = rows.sample(frac=1, replace=True).to_numpy()
    oob = rows[~rows.isin(ids)].to_numpy()
    column = np.reshape(targets, (-1, 1))
    return [data_matrix[ids], column[ids], ids, data_matrix[oob], column[oob], oob]


# %% q7
def train_knn(X_train, y_train, param):
    return KNeighborsClassifier(n_neighbors=int(param)).fit(X_train, np.ravel(y_train)), param


def test_knn(X_test, est):
    return est[0].predict(X_test)[:, None]


def train_ab(X_train, y_train, param):
    signs = np.where(np.ravel(y_train) == 1, 1, -1)  # labels are 0 and 1
    weights = np.full(len(signs), 1 / len(signs))
    stages = np.empty((100, 2), dtype=object)
    for t in range(100):
        tree = DecisionTreeClassifier(max_depth=param, criterion="entropy")
        missed = tree.fit(X_train, signs, sample_weight=weights).predict(X_train) != signs
        error = weights @ missed
        stages[t] = tree, np.log((1 - error + 1e-12) / (error + 1e-12))
        if error == 0 or error >= 0.5:
            return stages[: t + 1]
        # The mistakes and the rest each get half of the weight.
        weights = weights / np.where(missed, 2 * error, 2 * (1 - error))
    return stages


def test_ab(X_test, models):
    score = sum(alpha * tree.predict(X_test) for tree, alpha in models)
    return (score > 0).astype(int)[:, None]


def train_rfc(X_train, y_train, param):
    n_features = X_train.shape[1]
    forest = np.empty(100, dtype=object)
    for t in range(100):
        X, y = make_bootstrap(X_train, y_train)[:2]
        features = np.random.permutation(n_features)[: int(np.ceil(0.75 * n_features))]
        tree = DecisionTreeClassifier(max_depth=param).fit(X[:, features], np.ravel(y))
        forest[t] = (features, tree)
    return forest


def test_rfc(X_test, models):
    votes = pd.DataFrame([tree.predict(X_test[:, features]) for features, tree in models])
    return (votes.mean() >= 0.5).astype(int).to_numpy()[:, None]


def train_dt(X_train, y_train, param):
    return (DecisionTreeRegressor(max_depth=int(param)).fit(X_train, np.reshape(y_train, (-1, 1))),)


def test_dt(X_test, est):
    return est[0].predict(X_test)[:, None]


def fit_scaler_and_svr(X, y, svr):
    scaler = MinMaxScaler((-1, 1)).fit(X)
    return scaler, svr.fit(scaler.transform(X), np.ravel(y))


def train_svm_1(X_train, y_train, param):
    return fit_scaler_and_svr(X_train, y_train, SVR(kernel="linear", C=float(param)))


def train_svm_2(X_train, y_train, param):
    return fit_scaler_and_svr(X_train, y_train, SVR(kernel="poly", degree=2, C=float(param)))


def train_svm_3(X_train, y_train, param):
    return fit_scaler_and_svr(X_train, y_train, SVR(kernel="poly", degree=3, C=float(param)))


def test_svm(X_test, est):
    scaler, svr = est
    return svr.predict(scaler.transform(X_test))[:, None]


def train_rf(X_train, y_train, param):
    forest = np.empty(100, dtype=object)
    for t in range(100):
        counts = np.bincount(make_bootstrap(X_train, y_train)[2], minlength=len(X_train))
        drawn = counts > 0
        forest[t] = DecisionTreeRegressor(max_depth=param, random_state=t).fit(
            X_train[drawn], np.ravel(y_train)[drawn], sample_weight=counts[drawn]
        )
    return forest


def test_rf(X_test, models):
    return np.column_stack([tree.predict(X_test) for tree in models]).mean(axis=1, keepdims=True)


# %% q10
def compute_learning_curve(train_func, test_func, param, X, y, test_size, n_steps, n_repetitions):
    y = np.ravel(y)
    held_out = pd.Series(range(len(y))).sample(frac=test_size).to_numpy()
    pool = np.delete(np.arange(len(y)), held_out)
    sizes = np.logspace(1, np.log2(len(pool)), n_steps, base=2).astype(int)
    records = []
    for _ in range(n_repetitions):
        order = np.random.permutation(pool)
        for step in reversed(range(n_steps)):
            used = order[: sizes[step]]
            model = train_func(X[used], y[used], param)
            train = regression_error(y[used], test_func(X[used], model))
            test = regression_error(y[held_out], test_func(X[held_out], model))
            records.append({"step": step, "train": train, "test": test})
    means = pd.DataFrame(records).groupby("step").mean()
    return sizes[:, None], means[["train"]].to_numpy(), means[["test"]].to_numpy()


# %% q11
def plot_learning_curve(sizes, train_errors, test_errors):
    curves = {"train": np.ravel(train_errors), "test": np.ravel(test_errors)}
    pd.DataFrame(curves, index=np.ravel(sizes)).plot(style=["o-", "s--"], grid=True)
    plt.show()


# %% q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    last = np.argmax(sizes)
    return np.sqrt(np.ravel(train_errors)[last] * np.ravel(test_errors)[last])


# %% q14
def compute_bias_variance(predictions_dict, targets):
    table = pd.DataFrame({i: pd.Series(p, dtype=float) for i, p in predictions_dict.items()})
    table = table.reindex(columns=range(len(targets)))
    bias2 = (table.mean() - np.ravel(targets)) ** 2
    return bias2.to_numpy()[:, None], table.var(ddof=0).to_numpy()[:, None]


# %% q15
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    records = []
    for _ in range(n_bootstraps):
        X, y, _, X_oob, _, oob = make_bootstrap(data_matrix, targets)
        model = train_func(X, np.ravel(y), param)
        if len(oob):
            records.extend(zip(oob, np.ravel(test_func(X_oob, model))))
    frame = pd.DataFrame(records, columns=["row", "pred"])
    return compute_bias_variance(frame.groupby("row")["pred"].agg(list).to_dict(), targets)


# %% q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    means = np.empty((len(params), 2))
    for i, param in enumerate(params):
        parts = bias_variance_decomposition(
            train_func, test_func, param, data_matrix, targets, n_bootstraps
        )
        means[i] = [np.nanmean(part) for part in parts]
    return means[:, :1], means[:, 1:]


# %% q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    frame = pd.DataFrame({"bias2": np.ravel(bs), "variance": np.ravel(vs)}, index=params)
    frame.assign(total=frame.sum(axis=1)).sort_index().plot(logx=bool(logscale), marker="o")
    plt.show()


# %% q19
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    return pd.Series(np.ravel(bs) + np.ravel(vs), index=params).idxmin()


# %% q21
def confusion_table(targets, preds):
    table = pd.crosstab(np.ravel(preds), np.ravel(targets))
    return table.reindex(index=[1, 0], columns=[1, 0], fill_value=0).to_numpy(dtype=float)


# %% q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    table = np.array(confusion_table_func(targets, preds))
    return np.fliplr(table / table.sum()).trace()


# %% q23
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    y = np.ravel(targets)
    folds = np.array_split(np.random.permutation(len(y)), kfold)
    blocks = []
    for k, fold in enumerate(folds):
        rest = np.concatenate(folds[:k] + folds[k + 1 :])
        model = train_func(data_matrix[rest], y[rest], param)
        blocks.append(np.ravel(test_func(data_matrix, model))[fold])
    return np.concatenate(blocks)[:, None], y[np.concatenate(folds), None]


# %% q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    records = []
    for _ in range(n_repetitions):
        for i, param in enumerate(params):
            preds, truth = cross_validation_prediction(
                train_func, test_func, param, data_matrix, targets, kfold
            )
            error = error_from_confusion_table(confusion_table, np.ravel(truth), np.ravel(preds))
            records.append((i, error))
    return pd.DataFrame(records).groupby(0).mean().to_numpy()


# %% q25
def find_best_param_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    errors = compute_errors_with_crossvalidation(
        train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
    )
    return pd.Series(np.ravel(errors), index=params).idxmin()
