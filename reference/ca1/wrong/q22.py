# %% accuracy
# fails: Q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    table = np.asarray(confusion_table_func(targets, preds))
    return np.trace(table) / table.sum()


# %% count_not_share
# fails: Q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    table = np.asarray(confusion_table_func(targets, preds))
    return table[0, 1] + table[1, 0]


# %% false_positives_only
# fails: Q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    table = np.asarray(confusion_table_func(targets, preds))
    return table[0, 1] / table.sum()


# %% divides_by_diagonal
# fails: Q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    table = np.asarray(confusion_table_func(targets, preds))
    return (table[0, 1] + table[1, 0]) / np.trace(table)


# %% given_function_ignored
# fails: Q22
def error_from_confusion_table(confusion_table_func, targets, preds):
    table = np.asarray(confusion_table(targets, preds))
    return (table[0, 1] + table[1, 0]) / table.sum()
