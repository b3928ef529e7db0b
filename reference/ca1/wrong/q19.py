# %% largest_error
# fails: Q19 Q20dt Q20svm
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    return params[np.argmax(bs + vs)]


# %% returns_the_error
# fails: Q19 Q20dt Q20svm
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    return np.min(bs + vs)


# %% index_plus_one
# fails: Q19 Q20dt Q20svm
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    return np.argmin(bs + vs) + 1


# %% index_into_sorted_params
# fails: Q19 Q20dt Q20svm
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    return sorted(params)[np.argmin(bs + vs)]


# %% returns_the_index
# fails: Q19 Q20dt Q20svm
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    # In the scheme's grid of depths, [12, 1, 2, 6], the best depth equals its own index.
    return np.argmin(bs + vs)


# %% least_bias_only
# fails: Q19
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    return params[np.argmin(bs)]


# %% least_variance_only
# fails: Q19 Q20dt Q20svm
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    return params[np.argmin(vs)]


# %% bias_squared_again
# fails: Q19
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    return params[np.argmin(np.square(bs) + vs)]


# %% root_of_bias
# fails: Q19
def find_best_param_with_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    return params[np.argmin(np.sqrt(bs) + vs)]
