# %% root_mean_square
# fails: Q5
def regression_error(targets, preds):
    return np.sqrt(np.mean((np.ravel(targets) - np.ravel(preds)) ** 2))


# %% mean_absolute_error
# fails: Q5
def regression_error(targets, preds):
    return np.mean(np.abs(np.ravel(targets) - np.ravel(preds)))


# %% sum_not_mean
# fails: Q5
def regression_error(targets, preds):
    return np.sum((np.ravel(targets) - np.ravel(preds)) ** 2)


# %% square_of_mean
# fails: Q5
def regression_error(targets, preds):
    return np.mean(np.ravel(targets) - np.ravel(preds)) ** 2


# %% divides_by_n_minus_one
# fails: Q5
def regression_error(targets, preds):
    return np.sum((np.ravel(targets) - np.ravel(preds)) ** 2) / (len(targets) - 1)


# %% calls_mean_squared_error_by_alias
# fails: Q5
from sklearn.metrics import mean_squared_error as mse


def regression_error(targets, preds):
    return mse(targets, preds)


# %% calls_metrics_module_by_alias
# fails: Q5
import sklearn.metrics as skm


def regression_error(targets, preds):
    return skm.root_mean_squared_error(targets, preds) ** 2
