# %% without_replacement
# fails: bootstrap_regression
def bootstrap_regression(standardised_data_input, standardised_data_output, fraction, M, alpha):
    data_matrix = ridge_regression_data(standardised_data_input)
    n = len(data_matrix)
    samples = [np.random.permutation(n)[: int(fraction * n)] for _ in range(M)]
    outputs = np.ravel(standardised_data_output)
    return np.array([ridge_regression(data_matrix[rows], outputs[rows], alpha) for rows in samples])


# %% from_the_first_rows
# fails: bootstrap_regression
def bootstrap_regression(standardised_data_input, standardised_data_output, fraction, M, alpha):
    data_matrix = ridge_regression_data(standardised_data_input)
    n = len(data_matrix)
    samples = np.random.randint(int(fraction * n), size=(M, int(fraction * n)))
    outputs = np.ravel(standardised_data_output)
    return np.array([ridge_regression(data_matrix[rows], outputs[rows], alpha) for rows in samples])


# %% last_row_never_drawn
# fails: bootstrap_regression
def bootstrap_regression(standardised_data_input, standardised_data_output, fraction, M, alpha):
    data_matrix = ridge_regression_data(standardised_data_input)
    n = len(data_matrix)
    samples = np.random.randint(n - 1, size=(M, int(fraction * n)))
    outputs = np.ravel(standardised_data_output)
    return np.array([ridge_regression(data_matrix[rows], outputs[rows], alpha) for rows in samples])


# %% size_rounded
# fails: bootstrap_regression
def bootstrap_regression(standardised_data_input, standardised_data_output, fraction, M, alpha):
    data_matrix = ridge_regression_data(standardised_data_input)
    n = len(data_matrix)
    samples = np.random.randint(n, size=(M, round(fraction * n)))
    outputs = np.ravel(standardised_data_output)
    return np.array([ridge_regression(data_matrix[rows], outputs[rows], alpha) for rows in samples])


# %% one_sample_for_all
# fails: bootstrap_regression
def bootstrap_regression(standardised_data_input, standardised_data_output, fraction, M, alpha):
    data_matrix = ridge_regression_data(standardised_data_input)
    n = len(data_matrix)
    samples = [np.random.randint(n, size=int(fraction * n))] * M
    outputs = np.ravel(standardised_data_output)
    return np.array([ridge_regression(data_matrix[rows], outputs[rows], alpha) for rows in samples])


# %% alpha_ignored
# fails: bootstrap_regression
def bootstrap_regression(standardised_data_input, standardised_data_output, fraction, M, alpha):
    data_matrix = ridge_regression_data(standardised_data_input)
    n = len(data_matrix)
    samples = np.random.randint(n, size=(M, int(fraction * n)))
    outputs = np.ravel(standardised_data_output)
    return np.array([ridge_regression(data_matrix[rows], outputs[rows], 1) for rows in samples])


# %% outputs_not_resampled
# fails: bootstrap_regression
def bootstrap_regression(standardised_data_input, standardised_data_output, fraction, M, alpha):
    data_matrix = ridge_regression_data(standardised_data_input)
    n = len(data_matrix)
    samples = np.random.randint(n, size=(M, int(fraction * n)))
    outputs = np.ravel(standardised_data_output)
    return np.array(
        [ridge_regression(data_matrix[rows], outputs[: len(rows)], alpha) for rows in samples]
    )
