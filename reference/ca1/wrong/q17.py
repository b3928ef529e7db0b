# %% sum_over_instances
# fails: Q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = [], []
    for param in params:
        bias2, variance = bias_variance_decomposition(
            train_func, test_func, param, data_matrix, targets, n_bootstraps
        )
        bs.append(np.nansum(bias2))
        vs.append(np.nansum(variance))
    return np.array(bs), np.array(vs)


# %% median_over_instances
# fails: Q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = [], []
    for param in params:
        bias2, variance = bias_variance_decomposition(
            train_func, test_func, param, data_matrix, targets, n_bootstraps
        )
        bs.append(np.nanmedian(bias2))
        vs.append(np.nanmedian(variance))
    return np.array(bs), np.array(vs)


# %% components_swapped
# fails: Q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = [], []
    for param in params:
        bias2, variance = bias_variance_decomposition(
            train_func, test_func, param, data_matrix, targets, n_bootstraps
        )
        bs.append(np.nanmean(bias2))
        vs.append(np.nanmean(variance))
    return np.array(vs), np.array(bs)


# %% bias_squared_again
# fails: Q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = [], []
    for param in params:
        bias2, variance = bias_variance_decomposition(
            train_func, test_func, param, data_matrix, targets, n_bootstraps
        )
        bs.append(np.nanmean(np.square(bias2)))
        vs.append(np.nanmean(variance))
    return np.array(bs), np.array(vs)


# %% params_sorted
# fails: Q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = [], []
    for param in sorted(params):
        bias2, variance = bias_variance_decomposition(
            train_func, test_func, param, data_matrix, targets, n_bootstraps
        )
        bs.append(np.nanmean(bias2))
        vs.append(np.nanmean(variance))
    return np.array(bs), np.array(vs)


# %% first_param_every_time
# fails: Q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = [], []
    for _ in params:
        bias2, variance = bias_variance_decomposition(
            train_func, test_func, params[0], data_matrix, targets, n_bootstraps
        )
        bs.append(np.nanmean(bias2))
        vs.append(np.nanmean(variance))
    return np.array(bs), np.array(vs)


# %% mean_over_params
# fails: Q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = [], []
    for param in params:
        bias2, variance = bias_variance_decomposition(
            train_func, test_func, param, data_matrix, targets, n_bootstraps
        )
        bs.append(bias2)
        vs.append(variance)
    return np.mean(bs, axis=0), np.mean(vs, axis=0)


# %% results_typed_like_params
# fails: Q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = [], []
    for param in params:
        b, v = bias_variance_decomposition(
            train_func, test_func, param, data_matrix, targets, n_bootstraps
        )
        bs.append(np.nanmean(b))
        vs.append(np.nanmean(v))
    return np.array(bs, dtype=np.asarray(params).dtype), np.array(
        vs, dtype=np.asarray(params).dtype
    )


# %% params_cast_to_int
# fails: Q17
def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = [], []
    for param in params:
        b, v = bias_variance_decomposition(
            train_func, test_func, int(param), data_matrix, targets, n_bootstraps
        )
        bs.append(np.nanmean(b))
        vs.append(np.nanmean(v))
    return np.array(bs), np.array(vs)


# %% cached_by_param_alone
# fails: Q17
_bv_cache = {}


def compute_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = [], []
    for param in params:
        if param not in _bv_cache:
            _bv_cache[param] = bias_variance_decomposition(
                train_func, test_func, param, data_matrix, targets, n_bootstraps
            )
        b, v = _bv_cache[param]
        bs.append(np.mean(b))
        vs.append(np.mean(v))
    return np.array(bs), np.array(vs)
