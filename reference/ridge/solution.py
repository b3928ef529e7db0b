# %% ridge_regression_data
def ridge_regression_data(data_inputs, degree=1):
    powers = [data_inputs**power for power in range(1, degree + 1)]
    return np.column_stack([np.ones(len(data_inputs)), *powers])


# %% ridge_regression
def ridge_regression(data_matrix, data_outputs, regularisation=0):
    penalty = regularisation * np.eye(data_matrix.shape[1])
    return np.linalg.solve(data_matrix.T @ data_matrix + penalty, data_matrix.T @ data_outputs)


# %% prediction_function
def prediction_function(data_matrix, weights):
    return data_matrix @ weights


# %% prediction_error
def prediction_error(data_matrix, data_outputs, weights):
    residuals = prediction_function(data_matrix, weights) - data_outputs
    return np.sum(residuals**2) / (2 * len(data_matrix))


# %% KFold_split
def KFold_split(data_size, K):
    return np.array_split(np.random.permutation(data_size), K)


# %% KFold_cross_validation
def KFold_cross_validation(data_matrix, data_outputs, K, model_evaluation, error_evaluation):
    weights, errors = [], []
    for fold in KFold_split(len(data_matrix), K):
        rest = np.setdiff1d(np.arange(len(data_matrix)), fold)
        weights.append(model_evaluation(data_matrix[rest], data_outputs[rest]))
        errors.append(error_evaluation(data_matrix[fold], data_outputs[fold], weights[-1]))
    return np.mean(weights, axis=0), np.mean(errors)


# %% standardise
def standardise(data_matrix):
    means, stds = data_matrix.mean(axis=0), data_matrix.std(axis=0)
    return (data_matrix - means) / stds, means, stds


# %% de_standardise
def de_standardise(standardised_matrix, row_of_means, row_of_stds):
    return standardised_matrix * row_of_stds + row_of_means


# %% grid_search
def grid_search(objective, grid):
    return min(grid, key=objective)


# %% bootstrap_regression
def bootstrap_regression(standardised_data_input, standardised_data_output, fraction, M, alpha):
    data_matrix = ridge_regression_data(standardised_data_input)
    n = len(data_matrix)
    samples = np.random.randint(n, size=(M, int(fraction * n)))
    outputs = np.ravel(standardised_data_output)
    return np.array([ridge_regression(data_matrix[rows], outputs[rows], alpha) for rows in samples])


# %% optimal_alpha
inputs = standardise(houses.drop(columns="SalePrice").to_numpy())[0]
prices = standardise(houses[["SalePrice"]].to_numpy())[0]
house_matrix = ridge_regression_data(inputs)


def validate(alpha):
    return KFold_cross_validation(
        house_matrix, prices, 5, lambda X, Y: ridge_regression(X, Y, alpha), prediction_error
    )


optimal_alpha = grid_search(lambda alpha: validate(alpha)[1], alphas)
optimal_weights = validate(optimal_alpha)[0]

# %% box_plot
bootstrapped = pd.DataFrame(
    bootstrap_regression(inputs, prices, 0.5, 100, optimal_alpha),
    columns=["Constant", *houses.columns.drop("SalePrice")],
)
bootstrapped.to_csv("bootstrap_weights.csv", index=False)
sns.boxplot(bootstrapped, orient="h")
