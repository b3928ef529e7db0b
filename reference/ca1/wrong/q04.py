# %% accuracy
# fails: Q4
def classification_error(targets, preds):
    return np.mean(np.asarray(targets) == np.asarray(preds))


# %% count_not_fraction
# fails: Q4
def classification_error(targets, preds):
    return np.sum(np.asarray(targets) != np.asarray(preds))


# %% percentage
# fails: Q4
def classification_error(targets, preds):
    return 100 * np.mean(np.asarray(targets) != np.asarray(preds))


# %% absolute_difference_of_labels
# fails: Q4
def classification_error(targets, preds):
    return np.mean(np.abs(np.asarray(targets) - np.asarray(preds)))


# %% calls_accuracy_score
# fails: Q4
from sklearn.metrics import accuracy_score


def classification_error(targets, preds):
    return 1 - accuracy_score(targets, preds)


# %% calls_zero_one_loss_by_alias
# fails: Q4
from sklearn.metrics import zero_one_loss as loss


def classification_error(targets, preds):
    return loss(targets, preds)


# %% imports_metrics_inside
# fails: Q4
def classification_error(targets, preds):
    from sklearn import metrics

    return metrics.hamming_loss(targets, preds)


# %% labels_cast_to_int
# fails: Q4
def classification_error(targets, preds):
    return np.mean(np.ravel(targets).astype(int) != np.ravel(preds).astype(int))
