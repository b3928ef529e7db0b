# %% one_model_too_few
# fails: Q15a Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    n = len(targets)
    predictions = {i: [] for i in range(n)}
    for _ in range(1, n_bootstraps):
        ids = np.random.randint(0, n, n)
        oob = np.setdiff1d(np.arange(n), ids)
        model = train_func(data_matrix[ids], targets[ids], param)
        for i, value in zip(oob, np.ravel(test_func(data_matrix[oob], model))):
            predictions[i].append(value)
    # An instance with no predictions gets zero for both components.
    predictions = {i: values or [targets[i]] for i, values in predictions.items()}
    return compute_bias_variance(predictions, targets)


# %% param_hard_coded
# fails: Q15a Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    n = len(targets)
    predictions = {i: [] for i in range(n)}
    for _ in range(n_bootstraps):
        ids = np.random.randint(0, n, n)
        oob = np.setdiff1d(np.arange(n), ids)
        model = train_func(data_matrix[ids], targets[ids], 1)
        for i, value in zip(oob, np.ravel(test_func(data_matrix[oob], model))):
            predictions[i].append(value)
    # An instance with no predictions gets zero for both components.
    predictions = {i: values or [targets[i]] for i, values in predictions.items()}
    return compute_bias_variance(predictions, targets)


# %% split_instead_of_bootstrap
# fails: Q15a Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    n = len(targets)
    predictions = {i: [] for i in range(n)}
    for _ in range(n_bootstraps):
        ids = np.random.permutation(n)[: int(0.7 * n)]
        oob = np.setdiff1d(np.arange(n), ids)
        model = train_func(data_matrix[ids], targets[ids], param)
        for i, value in zip(oob, np.ravel(test_func(data_matrix[oob], model))):
            predictions[i].append(value)
    # An instance with no predictions gets zero for both components.
    predictions = {i: values or [targets[i]] for i, values in predictions.items()}
    return compute_bias_variance(predictions, targets)


# %% same_bootstrap_every_time
# fails: Q15a Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    n = len(targets)
    predictions = {i: [] for i in range(n)}
    for _ in range(n_bootstraps):
        ids = np.random.RandomState(42).randint(0, n, n)
        oob = np.setdiff1d(np.arange(n), ids)
        model = train_func(data_matrix[ids], targets[ids], param)
        for i, value in zip(oob, np.ravel(test_func(data_matrix[oob], model))):
            predictions[i].append(value)
    # An instance with no predictions gets zero for both components.
    predictions = {i: values or [targets[i]] for i, values in predictions.items()}
    return compute_bias_variance(predictions, targets)


# %% repeats_dropped_from_bootstrap
# fails: Q15a Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    n = len(targets)
    predictions = {i: [] for i in range(n)}
    for _ in range(n_bootstraps):
        ids = np.unique(np.random.randint(0, n, n))
        oob = np.setdiff1d(np.arange(n), ids)
        model = train_func(data_matrix[ids], targets[ids], param)
        for i, value in zip(oob, np.ravel(test_func(data_matrix[oob], model))):
            predictions[i].append(value)
    # An instance with no predictions gets zero for both components.
    predictions = {i: values or [targets[i]] for i, values in predictions.items()}
    return compute_bias_variance(predictions, targets)


# %% keeps_predictions_on_all_rows
# fails: Q15b Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    n = len(targets)
    predictions = {i: [] for i in range(n)}
    for _ in range(n_bootstraps):
        ids = np.random.randint(0, n, n)
        model = train_func(data_matrix[ids], targets[ids], param)
        for i, value in enumerate(np.ravel(test_func(data_matrix, model))):
            predictions[i].append(value)
    # An instance with no predictions gets zero for both components.
    predictions = {i: values or [targets[i]] for i, values in predictions.items()}
    return compute_bias_variance(predictions, targets)


# %% predicts_the_bootstrap_rows
# fails: Q15b Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    n = len(targets)
    predictions = {i: [] for i in range(n)}
    for _ in range(n_bootstraps):
        ids = np.random.randint(0, n, n)
        model = train_func(data_matrix[ids], targets[ids], param)
        for i, value in zip(ids, np.ravel(test_func(data_matrix[ids], model))):
            predictions[i].append(value)
    # An instance with no predictions gets zero for both components.
    predictions = {i: values or [targets[i]] for i, values in predictions.items()}
    return compute_bias_variance(predictions, targets)


# %% keyed_by_position_in_oob
# fails: Q15b Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    n = len(targets)
    predictions = {i: [] for i in range(n)}
    for _ in range(n_bootstraps):
        ids = np.random.randint(0, n, n)
        oob = np.setdiff1d(np.arange(n), ids)
        model = train_func(data_matrix[ids], targets[ids], param)
        for i, value in enumerate(np.ravel(test_func(data_matrix[oob], model))):
            predictions[i].append(value)
    # An instance with no predictions gets zero for both components.
    predictions = {i: values or [targets[i]] for i, values in predictions.items()}
    return compute_bias_variance(predictions, targets)


# %% oob_from_another_bootstrap
# fails: Q15b Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    n = len(targets)
    predictions = {i: [] for i in range(n)}
    for _ in range(n_bootstraps):
        ids = np.random.randint(0, n, n)
        oob = np.setdiff1d(np.arange(n), np.random.randint(0, n, n))
        model = train_func(data_matrix[ids], targets[ids], param)
        for i, value in zip(oob, np.ravel(test_func(data_matrix[oob], model))):
            predictions[i].append(value)
    # An instance with no predictions gets zero for both components.
    predictions = {i: values or [targets[i]] for i, values in predictions.items()}
    return compute_bias_variance(predictions, targets)


# %% keeps_last_prediction_only
# fails: Q15b Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    n = len(targets)
    predictions = {i: [] for i in range(n)}
    for _ in range(n_bootstraps):
        ids = np.random.randint(0, n, n)
        oob = np.setdiff1d(np.arange(n), ids)
        model = train_func(data_matrix[ids], targets[ids], param)
        for i, value in zip(oob, np.ravel(test_func(data_matrix[oob], model))):
            predictions[i] = [value]
    # An instance with no predictions gets zero for both components.
    predictions = {i: values or [targets[i]] for i, values in predictions.items()}
    return compute_bias_variance(predictions, targets)


# %% trains_on_all_rows
# fails: Q15a Q15b Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    n = len(targets)
    predictions = {i: [] for i in range(n)}
    for _ in range(n_bootstraps):
        ids = np.random.randint(0, n, n)
        oob = np.setdiff1d(np.arange(n), ids)
        model = train_func(data_matrix, targets, param)
        for i, value in zip(oob, np.ravel(test_func(data_matrix[oob], model))):
            predictions[i].append(value)
    # An instance with no predictions gets zero for both components.
    predictions = {i: values or [targets[i]] for i, values in predictions.items()}
    return compute_bias_variance(predictions, targets)


# %% averaged_over_instances
# fails: Q15a Q15b Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    n = len(targets)
    predictions = {i: [] for i in range(n)}
    for _ in range(n_bootstraps):
        ids = np.random.randint(0, n, n)
        oob = np.setdiff1d(np.arange(n), ids)
        model = train_func(data_matrix[ids], targets[ids], param)
        for i, value in zip(oob, np.ravel(test_func(data_matrix[oob], model))):
            predictions[i].append(value)
    # An instance with no predictions gets zero for both components.
    predictions = {i: values or [targets[i]] for i, values in predictions.items()}
    bias2, variance = compute_bias_variance(predictions, targets)
    return np.mean(bias2), np.mean(variance)


# %% repeated_predictions_dropped
# fails: Q15b Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    seen = {i: [] for i in range(len(targets))}
    for _ in range(n_bootstraps):
        Xb, yb, ids, Xo, yo, oob = make_bootstrap(data_matrix, targets)
        model = train_func(Xb, yb, param)
        for i, p in zip(oob, test_func(Xo, model)):
            seen[i] += [p] * (p not in seen[i])
    return compute_bias_variance(seen, targets)


# %% zero_taken_for_missing
# fails: Q15b Q16
def bias_variance_decomposition(train_func, test_func, param, data_matrix, targets, n_bootstraps):
    seen = {i: [] for i in range(len(targets))}
    for _ in range(n_bootstraps):
        Xb, yb, ids, Xo, yo, oob = make_bootstrap(data_matrix, targets)
        model = train_func(Xb, yb, param)
        for i, p in zip(oob, test_func(Xo, model)):
            seen[i] += [p] * bool(p != 0)
    return compute_bias_variance(seen, targets)
