# %% accuracy
# fails: Q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    mean_errors = []
    for param in params:
        errors = []
        for _ in range(n_repetitions):
            preds, truth = cross_validation_prediction(
                train_func, test_func, param, data_matrix, targets, kfold
            )
            errors.append(np.mean(np.ravel(preds) == np.ravel(truth)))
        mean_errors.append(np.mean(errors))
    return np.array(mean_errors)


# %% one_repetition_only
# fails: Q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    mean_errors = []
    for param in params:
        errors = []
        for _ in range(n_repetitions):
            preds, truth = cross_validation_prediction(
                train_func, test_func, param, data_matrix, targets, kfold
            )
            errors.append(np.mean(np.ravel(preds) != np.ravel(truth)))
            break
        mean_errors.append(np.mean(errors))
    return np.array(mean_errors)


# %% kfold_as_repetitions
# fails: Q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    mean_errors = []
    for param in params:
        errors = []
        for _ in range(kfold):
            preds, truth = cross_validation_prediction(
                train_func, test_func, param, data_matrix, targets, kfold
            )
            errors.append(np.mean(np.ravel(preds) != np.ravel(truth)))
        mean_errors.append(np.mean(errors))
    return np.array(mean_errors)


# %% sum_over_repetitions
# fails: Q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    mean_errors = []
    for param in params:
        errors = []
        for _ in range(n_repetitions):
            preds, truth = cross_validation_prediction(
                train_func, test_func, param, data_matrix, targets, kfold
            )
            errors.append(np.mean(np.ravel(preds) != np.ravel(truth)))
        mean_errors.append(np.sum(errors))
    return np.array(mean_errors)


# %% best_repetition_only
# fails: Q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    mean_errors = []
    for param in params:
        errors = []
        for _ in range(n_repetitions):
            order = np.random.permutation(len(targets))
            preds, truth = cross_validation_prediction(
                train_func, test_func, param, data_matrix[order], targets[order], kfold
            )
            errors.append(np.mean(np.ravel(preds) != np.ravel(truth)))
        mean_errors.append(np.min(errors))
    return np.array(mean_errors)


# %% errors_not_reset_between_params
# fails: Q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    mean_errors = []
    errors = []
    for param in params:
        for _ in range(n_repetitions):
            preds, truth = cross_validation_prediction(
                train_func, test_func, param, data_matrix, targets, kfold
            )
            errors.append(np.mean(np.ravel(preds) != np.ravel(truth)))
        mean_errors.append(np.mean(errors))
    return np.array(mean_errors)


# %% params_sorted
# fails: Q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    mean_errors = []
    for param in sorted(params):
        errors = []
        for _ in range(n_repetitions):
            preds, truth = cross_validation_prediction(
                train_func, test_func, param, data_matrix, targets, kfold
            )
            errors.append(np.mean(np.ravel(preds) != np.ravel(truth)))
        mean_errors.append(np.mean(errors))
    return np.array(mean_errors)


# %% calls_cross_val_score
# fails: Q24
from sklearn.base import BaseEstimator
from sklearn.model_selection import cross_val_score


def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    class Wrapped(BaseEstimator):
        def __init__(self, value=None):
            self.value = value

        def fit(self, rows, values):
            self.model_ = train_func(rows, values, self.value)
            return self

        def predict(self, rows):
            return np.ravel(test_func(rows, self.model_))

    def mistakes(est, rows, labels):
        return np.sum(est.predict(rows) != labels)

    n = len(targets)
    splits = []
    for _ in range(n_repetitions):
        for fold in np.array_split(np.random.permutation(n), kfold):
            splits.append((np.setdiff1d(np.arange(n), fold), fold))
    counts = [
        cross_val_score(Wrapped(p), data_matrix, targets, cv=splits, scoring=mistakes)
        for p in params
    ]
    return np.sum(counts, axis=1) / (n * n_repetitions)


# %% calls_cross_validate_by_alias
# fails: Q24
from sklearn.base import BaseEstimator
from sklearn.model_selection import cross_validate as validate


def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    class Wrapped(BaseEstimator):
        def __init__(self, value=None):
            self.value = value

        def fit(self, rows, values):
            self.model_ = train_func(rows, values, self.value)
            return self

        def predict(self, rows):
            return np.ravel(test_func(rows, self.model_))

    def mistakes(est, rows, labels):
        return np.sum(est.predict(rows) != labels)

    n = len(targets)
    splits = []
    for _ in range(n_repetitions):
        for fold in np.array_split(np.random.permutation(n), kfold):
            splits.append((np.setdiff1d(np.arange(n), fold), fold))
    counts = [
        validate(Wrapped(p), data_matrix, targets, cv=splits, scoring=mistakes)["test_score"]
        for p in params
    ]
    return np.sum(counts, axis=1) / (n * n_repetitions)


# %% median_of_repetitions
# fails: Q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    def error(param):
        predictions, out_targets = cross_validation_prediction(
            train_func, test_func, param, data_matrix, targets, kfold
        )
        return error_from_confusion_table(confusion_table, out_targets, predictions)

    return np.array([np.median([error(param) for _ in range(n_repetitions)]) for param in params])


# %% one_run_copied
# fails: Q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    def error(param):
        predictions, out_targets = cross_validation_prediction(
            train_func, test_func, param, data_matrix, targets, kfold
        )
        return error_from_confusion_table(confusion_table, out_targets, predictions)

    return np.array([np.mean([error(param)] * n_repetitions) for param in params])


# %% stops_when_two_runs_agree
# fails: Q24
def compute_errors_with_crossvalidation(
    train_func, test_func, params, data_matrix, targets, kfold, n_repetitions
):
    errors = []
    for param in params:
        runs = []
        for r in range(n_repetitions):
            preds, out = cross_validation_prediction(
                train_func, test_func, param, data_matrix, targets, kfold
            )
            runs.append(error_from_confusion_table(confusion_table, out, preds))
            if len(runs) > 1 and runs[-1] == runs[-2]:
                break
        errors.append(np.mean(runs))
    return np.array(errors)
