# %% powers_descend
# fails: ridge_regression_data-powers
def ridge_regression_data(data_inputs, degree=1):
    if data_inputs.ndim == 2:
        return np.c_[np.ones(len(data_inputs)), data_inputs]
    return np.vander(data_inputs, degree + 1)


# %% one_power_short
# fails: ridge_regression_data-powers
def ridge_regression_data(data_inputs, degree=1):
    if data_inputs.ndim == 2:
        return np.c_[np.ones(len(data_inputs)), data_inputs]
    return np.vander(data_inputs, degree, increasing=True)


# %% repeated_squaring
# fails: ridge_regression_data-powers
def ridge_regression_data(data_inputs, degree=1):
    columns = [np.ones(len(data_inputs)), data_inputs]
    for _ in range(degree - 1):
        columns.append(columns[-1] ** 2)
    return np.column_stack(columns)


# %% ones_last
# fails: ridge_regression_data-columns
def ridge_regression_data(data_inputs, degree=1):
    if data_inputs.ndim == 1:
        return np.vander(data_inputs, degree + 1, increasing=True)
    return np.c_[data_inputs, np.ones(len(data_inputs))]


# %% ones_replace_a_column
# fails: ridge_regression_data-columns
def ridge_regression_data(data_inputs, degree=1):
    if data_inputs.ndim == 1:
        return np.vander(data_inputs, degree + 1, increasing=True)
    return np.c_[np.ones(len(data_inputs)), data_inputs[:, 1:]]


# %% input_flattened
# fails: ridge_regression_data-columns
def ridge_regression_data(data_inputs, degree=1):
    return np.vander(data_inputs.ravel(), degree + 1, increasing=True)


# %% constant_not_penalised
# fails: ridge_regression
def ridge_regression(data_matrix, data_outputs, regularisation=0):
    penalty = regularisation * np.eye(data_matrix.shape[1])
    penalty[0, 0] = 0
    return np.linalg.solve(data_matrix.T @ data_matrix + penalty, data_matrix.T @ data_outputs)


# %% penalty_on_every_entry
# fails: ridge_regression
def ridge_regression(data_matrix, data_outputs, regularisation=0):
    penalty = regularisation
    return np.linalg.solve(data_matrix.T @ data_matrix + penalty, data_matrix.T @ data_outputs)


# %% penalty_times_rows
# fails: ridge_regression
def ridge_regression(data_matrix, data_outputs, regularisation=0):
    penalty = len(data_matrix) * regularisation * np.eye(data_matrix.shape[1])
    return np.linalg.solve(data_matrix.T @ data_matrix + penalty, data_matrix.T @ data_outputs)


# %% first_output_only
# fails: ridge_regression
def ridge_regression(data_matrix, data_outputs, regularisation=0):
    penalty = regularisation * np.eye(data_matrix.shape[1])
    data_outputs = data_outputs.reshape(len(data_matrix), -1)[:, 0]
    return np.linalg.solve(data_matrix.T @ data_matrix + penalty, data_matrix.T @ data_outputs)


# %% elementwise
# fails: prediction_function
def prediction_function(data_matrix, weights):
    return data_matrix * weights


# %% weights_transposed
# fails: prediction_function
def prediction_function(data_matrix, weights):
    return data_matrix @ weights.T


# %% flattened
# fails: prediction_function
def prediction_function(data_matrix, weights):
    return (data_matrix @ weights).ravel()


# %% not_halved
# fails: prediction_error
def prediction_error(data_matrix, data_outputs, weights):
    residuals = prediction_function(data_matrix, weights) - data_outputs
    return np.sum(residuals**2) / len(data_matrix)


# %% mean_over_all_entries
# fails: prediction_error
def prediction_error(data_matrix, data_outputs, weights):
    residuals = prediction_function(data_matrix, weights) - data_outputs
    return np.mean(residuals**2) / 2


# %% spectral_norm
# fails: prediction_error
def prediction_error(data_matrix, data_outputs, weights):
    residuals = prediction_function(data_matrix, weights) - data_outputs
    return np.linalg.norm(residuals, 2) ** 2 / (2 * len(data_matrix))


# %% times_s
# fails: prediction_error
def prediction_error(data_matrix, data_outputs, weights):
    residuals = prediction_function(data_matrix, weights) - data_outputs
    return np.sum(residuals**2) / 2 * len(data_matrix)


# %% sample_deviation
# fails: standardise
def standardise(data_matrix):
    means, stds = data_matrix.mean(axis=0), data_matrix.std(axis=0, ddof=1)
    return (data_matrix - means) / stds, means, stds


# %% variance
# fails: standardise
def standardise(data_matrix):
    means, stds = data_matrix.mean(axis=0), data_matrix.var(axis=0)
    return (data_matrix - means) / stds, means, stds


# %% one_mean_for_all
# fails: standardise
def standardise(data_matrix):
    means, stds = data_matrix.mean(), data_matrix.std(axis=0)
    return (data_matrix - means) / stds, means, stds


# %% kept_as_integers
# fails: standardise
def standardise(data_matrix):
    means, stds = data_matrix.mean(axis=0), data_matrix.std(axis=0)
    result = data_matrix.copy()
    result[:] = (data_matrix - means) / stds
    return result, means, stds


# %% added_before_scaling
# fails: de_standardise
def de_standardise(standardised_matrix, row_of_means, row_of_stds):
    return (standardised_matrix + row_of_means) * row_of_stds


# %% means_forgotten
# fails: de_standardise
def de_standardise(standardised_matrix, row_of_means, row_of_stds):
    return standardised_matrix * row_of_stds


# %% divided_again
# fails: de_standardise
def de_standardise(standardised_matrix, row_of_means, row_of_stds):
    return standardised_matrix / row_of_stds + row_of_means
