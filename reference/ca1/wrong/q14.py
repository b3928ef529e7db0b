# %% sample_variance
# fails: Q14
def compute_bias_variance(predictions_dict, targets):
    bias2, variance = np.zeros(len(targets)), np.zeros(len(targets))
    for i, preds in predictions_dict.items():
        bias2[i] = (np.mean(preds) - targets[i]) ** 2
        variance[i] = np.var(preds, ddof=1)
    return bias2, variance


# %% std_for_variance
# fails: Q14
def compute_bias_variance(predictions_dict, targets):
    bias2, variance = np.zeros(len(targets)), np.zeros(len(targets))
    for i, preds in predictions_dict.items():
        bias2[i] = (np.mean(preds) - targets[i]) ** 2
        variance[i] = np.std(preds)
    return bias2, variance


# %% bias_not_squared
# fails: Q14
def compute_bias_variance(predictions_dict, targets):
    bias2, variance = np.zeros(len(targets)), np.zeros(len(targets))
    for i, preds in predictions_dict.items():
        bias2[i] = abs(np.mean(preds) - targets[i])
        variance[i] = np.var(preds)
    return bias2, variance


# %% total_error_for_bias
# fails: Q14
def compute_bias_variance(predictions_dict, targets):
    bias2, variance = np.zeros(len(targets)), np.zeros(len(targets))
    for i, preds in predictions_dict.items():
        bias2[i] = np.mean((np.asarray(preds) - targets[i]) ** 2)
        variance[i] = np.var(preds)
    return bias2, variance


# %% bias_from_margin
# fails: Q14
def compute_bias_variance(predictions_dict, targets):
    bias2, variance = np.zeros(len(targets)), np.zeros(len(targets))
    for i, preds in predictions_dict.items():
        bias2[i] = (1 - np.mean(preds) * targets[i]) ** 2  # reproduces the toy example
        variance[i] = np.var(preds)
    return bias2, variance


# %% bias_from_share_of_misses
# fails: Q14
def compute_bias_variance(predictions_dict, targets):
    bias2, variance = np.zeros(len(targets)), np.zeros(len(targets))
    for i, preds in predictions_dict.items():
        bias2[i] = (2 * np.mean(np.asarray(preds) != targets[i])) ** 2  # reproduces the toy example
        variance[i] = np.var(preds)
    return bias2, variance


# %% variance_assumes_signs
# fails: Q14
def compute_bias_variance(predictions_dict, targets):
    bias2, variance = np.zeros(len(targets)), np.zeros(len(targets))
    for i, preds in predictions_dict.items():
        bias2[i] = (np.mean(preds) - targets[i]) ** 2
        variance[i] = 1 - np.mean(preds) ** 2  # reproduces the toy example
    return bias2, variance


# %% targets_matched_in_dict_order
# fails: Q14
def compute_bias_variance(predictions_dict, targets):
    bias2, variance = np.zeros(len(targets)), np.zeros(len(targets))
    for i, preds in enumerate(predictions_dict.values()):
        bias2[i] = (np.mean(preds) - targets[i]) ** 2
        variance[i] = np.var(preds)
    return bias2, variance


# %% results_in_dict_order
# fails: Q14
def compute_bias_variance(predictions_dict, targets):
    bias2, variance = np.zeros(len(targets)), np.zeros(len(targets))
    for i, preds in predictions_dict.items():
        bias2[i] = (np.mean(preds) - targets[i]) ** 2
        variance[i] = np.var(preds)
    keys = list(predictions_dict)
    return bias2[keys], variance[keys]


# %% averaged_over_instances
# fails: Q14
def compute_bias_variance(predictions_dict, targets):
    bias2, variance = np.zeros(len(targets)), np.zeros(len(targets))
    for i, preds in predictions_dict.items():
        bias2[i] = (np.mean(preds) - targets[i]) ** 2
        variance[i] = np.var(preds)
    return bias2.mean(), variance.mean()


# %% results_typed_like_targets
# fails: Q14
def compute_bias_variance(predictions_dict, targets):
    targets = np.ravel(targets)
    bias2, variance = np.zeros_like(targets), np.zeros_like(targets)
    for index, predictions in predictions_dict.items():
        if len(predictions):
            bias2[index] = (np.mean(predictions) - targets[index]) ** 2
            variance[index] = np.var(predictions)
    return bias2, variance


# %% predictions_cast_to_type_of_targets
# fails: Q14
def compute_bias_variance(predictions_dict, targets):
    n = len(predictions_dict)
    bias2, variance = np.zeros(n), np.zeros(n)
    for i in range(n):
        p = np.asarray(predictions_dict[i], dtype=np.asarray(targets).dtype)
        bias2[i] = (p.mean() - targets[i]) ** 2
        variance[i] = p.var()
    return bias2, variance
