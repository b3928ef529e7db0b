# %% rows_are_targets
# fails: Q21
def confusion_table(targets, preds):
    t, p = np.ravel(targets) == 1, np.ravel(preds) == 1
    tp, fp = np.sum(p & t), np.sum(p & ~t)
    fn, tn = np.sum(~p & t), np.sum(~p & ~t)
    return np.array([[tp, fn], [fp, tn]])


# %% true_negatives_first
# fails: Q21
def confusion_table(targets, preds):
    t, p = np.ravel(targets) == 1, np.ravel(preds) == 1
    tp, fp = np.sum(p & t), np.sum(p & ~t)
    fn, tn = np.sum(~p & t), np.sum(~p & ~t)
    return np.array([[tn, fn], [fp, tp]])


# %% sklearn_layout
# fails: Q21
def confusion_table(targets, preds):
    t, p = np.ravel(targets) == 1, np.ravel(preds) == 1
    tp, fp = np.sum(p & t), np.sum(p & ~t)
    fn, tn = np.sum(~p & t), np.sum(~p & ~t)
    return np.array([[tn, fp], [fn, tp]])


# %% second_row_reversed
# fails: Q21
def confusion_table(targets, preds):
    t, p = np.ravel(targets) == 1, np.ravel(preds) == 1
    tp, fp = np.sum(p & t), np.sum(p & ~t)
    fn, tn = np.sum(~p & t), np.sum(~p & ~t)
    return np.array([[tp, fp], [tn, fn]])


# %% shares_not_counts
# fails: Q21
def confusion_table(targets, preds):
    t, p = np.ravel(targets) == 1, np.ravel(preds) == 1
    tp, fp = np.sum(p & t), np.sum(p & ~t)
    fn, tn = np.sum(~p & t), np.sum(~p & ~t)
    return np.array([[tp, fp], [fn, tn]]) / len(t)


# %% flat_not_square
# fails: Q21
def confusion_table(targets, preds):
    t, p = np.ravel(targets) == 1, np.ravel(preds) == 1
    tp, fp = np.sum(p & t), np.sum(p & ~t)
    fn, tn = np.sum(~p & t), np.sum(~p & ~t)
    return np.array([tp, fp, fn, tn])


# %% calls_confusion_matrix
# fails: Q21
from sklearn.metrics import confusion_matrix


def confusion_table(targets, preds):
    return confusion_matrix(np.ravel(preds) == 1, np.ravel(targets) == 1, labels=[True, False])


# %% calls_confusion_matrix_by_full_name
# fails: Q21
import sklearn.metrics


def confusion_table(targets, preds):
    t, p = np.ravel(targets) == 1, np.ravel(preds) == 1
    return sklearn.metrics.confusion_matrix(t, p, labels=[True, False]).T


# %% shrinks_without_a_class
# fails: Q21
def confusion_table(targets, preds):
    labels = np.union1d(targets, preds)[::-1]
    return np.array([[np.sum((preds == p) & (targets == t)) for t in labels] for p in labels])
