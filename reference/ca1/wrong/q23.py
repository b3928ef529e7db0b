# %% remainder_never_predicted
# fails: Q23a
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    folds = np.random.permutation(n)[: n // kfold * kfold].reshape(kfold, -1)
    predictions, out_targets = [], []
    for fold in folds:
        rest = np.setdiff1d(np.arange(n), fold)
        model = train_func(data_matrix[rest], targets[rest], param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
        out_targets.extend(targets[fold])
    return np.array(predictions), np.array(out_targets)


# %% folds_drawn_independently
# fails: Q23a
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    folds = [np.array_split(np.random.permutation(n), kfold)[k] for k in range(kfold)]
    predictions, out_targets = [], []
    for fold in folds:
        rest = np.setdiff1d(np.arange(n), fold)
        model = train_func(data_matrix[rest], targets[rest], param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
        out_targets.extend(targets[fold])
    return np.array(predictions), np.array(out_targets)


# %% targets_in_original_order
# fails: Q23a
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    folds = np.array_split(np.random.permutation(n), kfold)
    predictions = []
    for fold in folds:
        rest = np.setdiff1d(np.arange(n), fold)
        model = train_func(data_matrix[rest], targets[rest], param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
    return np.array(predictions), targets


# %% outputs_swapped
# fails: Q23a
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    folds = np.array_split(np.random.permutation(n), kfold)
    predictions, out_targets = [], []
    for fold in folds:
        rest = np.setdiff1d(np.arange(n), fold)
        model = train_func(data_matrix[rest], targets[rest], param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
        out_targets.extend(targets[fold])
    return np.array(out_targets), np.array(predictions)


# %% calls_kfold
# fails: Q23a
from sklearn.model_selection import KFold


def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    folds = [fold for _, fold in KFold(kfold, shuffle=True).split(data_matrix)]
    predictions, out_targets = [], []
    for fold in folds:
        rest = np.setdiff1d(np.arange(n), fold)
        model = train_func(data_matrix[rest], targets[rest], param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
        out_targets.extend(targets[fold])
    return np.array(predictions), np.array(out_targets)


# %% calls_repeated_kfold_by_alias
# fails: Q23a
from sklearn.model_selection import RepeatedKFold as Splitter


def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    folds = [fold for _, fold in Splitter(n_splits=kfold, n_repeats=1).split(data_matrix)]
    predictions, out_targets = [], []
    for fold in folds:
        rest = np.setdiff1d(np.arange(n), fold)
        model = train_func(data_matrix[rest], targets[rest], param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
        out_targets.extend(targets[fold])
    return np.array(predictions), np.array(out_targets)


# %% imports_stratified_kfold_inside
# fails: Q23a
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    from sklearn import model_selection

    n = len(targets)
    strata = targets > np.median(targets)
    splitter = model_selection.StratifiedKFold(kfold)
    folds = [fold for _, fold in splitter.split(data_matrix, strata)]
    predictions, out_targets = [], []
    for fold in folds:
        rest = np.setdiff1d(np.arange(n), fold)
        model = train_func(data_matrix[rest], targets[rest], param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
        out_targets.extend(targets[fold])
    return np.array(predictions), np.array(out_targets)


# %% trains_on_all_rows
# fails: Q23b
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    folds = np.array_split(np.random.permutation(n), kfold)
    predictions, out_targets = [], []
    for fold in folds:
        model = train_func(data_matrix, targets, param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
        out_targets.extend(targets[fold])
    return np.array(predictions), np.array(out_targets)


# %% one_fold_row_leaks
# fails: Q23b
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    folds = np.array_split(np.random.permutation(n), kfold)
    predictions, out_targets = [], []
    for fold in folds:
        rest = np.setdiff1d(np.arange(n), fold[:-1])
        model = train_func(data_matrix[rest], targets[rest], param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
        out_targets.extend(targets[fold])
    return np.array(predictions), np.array(out_targets)


# %% trains_on_next_fold_only
# fails: Q23b
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    folds = np.array_split(np.random.permutation(n), kfold)
    predictions, out_targets = [], []
    for k, fold in enumerate(folds):
        rest = folds[(k + 1) % kfold]
        model = train_func(data_matrix[rest], targets[rest], param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
        out_targets.extend(targets[fold])
    return np.array(predictions), np.array(out_targets)


# %% one_fold_too_many
# fails: Q23b
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    folds = np.array_split(np.random.permutation(n), kfold + 1)
    predictions, out_targets = [], []
    for fold in folds:
        rest = np.setdiff1d(np.arange(n), fold)
        model = train_func(data_matrix[rest], targets[rest], param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
        out_targets.extend(targets[fold])
    return np.array(predictions), np.array(out_targets)


# %% param_hard_coded
# fails: Q23b
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    folds = np.array_split(np.random.permutation(n), kfold)
    predictions, out_targets = [], []
    for fold in folds:
        rest = np.setdiff1d(np.arange(n), fold)
        model = train_func(data_matrix[rest], targets[rest], 1)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
        out_targets.extend(targets[fold])
    return np.array(predictions), np.array(out_targets)


# %% training_targets_misaligned
# fails: Q23b
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    folds = np.array_split(np.random.permutation(n), kfold)
    predictions, out_targets = [], []
    for fold in folds:
        rest = np.setdiff1d(np.arange(n), fold)
        model = train_func(data_matrix[rest], targets[: len(rest)], param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], model)))
        out_targets.extend(targets[fold])
    return np.array(predictions), np.array(out_targets)


# %% calls_cross_val_predict
# fails: Q23a
from sklearn.base import BaseEstimator
from sklearn.model_selection import cross_val_predict


def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    class Wrapped(BaseEstimator):
        def __init__(self, value=None):
            self.value = value

        def fit(self, rows, values):
            self.model_ = train_func(rows, values, self.value)
            return self

        def predict(self, rows):
            return np.ravel(test_func(rows, self.model_))

    n = len(targets)
    folds = np.array_split(np.random.permutation(n), kfold)
    splits = [(np.setdiff1d(np.arange(n), fold), fold) for fold in folds]
    return cross_val_predict(Wrapped(param), data_matrix, targets, cv=splits), targets


# %% remainder_left_out_of_training
# fails: Q23b
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    X, y = np.asarray(data_matrix), np.ravel(targets)
    order = np.random.permutation(len(X))
    predictions = []
    for fold in np.array_split(order, kfold):
        rest = np.setdiff1d(order, fold)[: len(X) // kfold * (kfold - 1)]
        model = train_func(X[rest], y[rest], param)
        predictions.append(np.ravel(test_func(X[fold], model)))
    return np.concatenate(predictions), y[order]


# %% fold_size_rounded_up
# fails: Q23b
def cross_validation_prediction(train_func, test_func, param, data_matrix, targets, kfold):
    n = len(targets)
    order = np.random.permutation(n)
    folds = [order[i : i + -(-n // kfold)] for i in range(0, n, -(-n // kfold))]
    predictions, out_targets = [], []
    for k, fold in enumerate(folds):
        rest = np.setdiff1d(np.arange(n), fold)
        est = train_func(data_matrix[rest], targets[rest], param)
        predictions.extend(np.ravel(test_func(data_matrix[fold], est)))
        out_targets.extend(targets[fold])
    return np.array(predictions), np.array(out_targets)
