# %% accuracy_of_two_classes
# fails: my_accuracy
def my_accuracy(y, pred):
    cm = confusion_matrix(y, pred)
    return (cm[0, 0] + cm[1, 1]) / cm.sum()


# %% accuracy_as_percentage
# fails: my_accuracy
def my_accuracy(y, pred):
    return 100 * np.mean(y == pred)


# %% accuracy_from_sklearn
# fails: my_accuracy
def my_accuracy(y, pred):
    return accuracy_score(y, pred)


# %% recall_over_columns
# fails: my_recall_macro
def my_recall_macro(y, pred):
    cm = confusion_matrix(y, pred)
    return np.mean(np.diag(cm) / cm.sum(axis=0))


# %% recall_of_three_classes
# fails: my_recall_macro
def my_recall_macro(y, pred):
    cm = confusion_matrix(y, pred)
    return sum(cm[i, i] / cm[i].sum() for i in range(len(cm))) / 3


# %% recall_from_sklearn
# fails: my_recall_macro
def my_recall_macro(y, pred):
    from sklearn.metrics import balanced_accuracy_score as score

    return score(y, pred)


# %% precision_over_rows
# fails: my_precision_macro
def my_precision_macro(y, pred):
    cm = confusion_matrix(y, pred)
    return np.mean(np.diag(cm) / cm.sum(axis=1))


# %% precision_weighted_by_size
# fails: my_precision_macro
def my_precision_macro(y, pred):
    cm = confusion_matrix(y, pred)
    return np.average(np.diag(cm) / cm.sum(axis=0), weights=cm.sum(axis=1))


# %% precision_from_sklearn
# fails: my_precision_macro
def my_precision_macro(y, pred):
    return precision_score(y, pred, average="macro")


# %% root_mean_square
# fails: MSE
def MSE(y, pred):
    return np.sqrt(np.mean((y - pred) ** 2))


# %% square_of_the_mean
# fails: MSE
def MSE(y, pred):
    return np.mean(y - pred) ** 2


# %% error_from_sklearn
# fails: MSE
def MSE(y, pred):
    return mean_squared_error(y, pred)


# %% squared_correlation
# fails: rsq
def rsq(y, pred):
    return np.corrcoef(y, pred)[0, 1] ** 2


# %% mean_of_the_predictions
# fails: rsq
def rsq(y, pred):
    return 1 - np.sum((y - pred) ** 2) / np.sum((y - pred.mean()) ** 2)


# %% never_negative
# fails: rsq
def rsq(y, pred):
    return max(0, 1 - MSE(y, pred) / np.var(y))
