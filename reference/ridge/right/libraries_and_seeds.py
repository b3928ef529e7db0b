# %% ridge_regression_data
from sklearn.preprocessing import PolynomialFeatures


def ridge_regression_data(data_inputs, degree=1):
    return PolynomialFeatures(degree).fit_transform(data_inputs.reshape(len(data_inputs), -1))


# %% ridge_regression
def ridge_regression(data_matrix, data_outputs, regularisation=0):
    """Least squares, with an extra row that pulls each weight towards zero."""
    d = data_matrix.shape[1]
    outputs = data_outputs.reshape(len(data_matrix), -1)
    return np.linalg.lstsq(
        np.vstack([data_matrix, np.sqrt(regularisation) * np.identity(d)]),
        np.pad(outputs, ((0, d), (0, 0))),
    )[0]


# %% prediction_function
def prediction_function(data_matrix, weights):
    return np.einsum("ij,j...->i...", data_matrix, weights)


# %% prediction_error
def prediction_error(data_matrix, data_outputs, weights):
    return np.linalg.norm(data_matrix @ weights - data_outputs) ** 2 / (2 * data_matrix.shape[0])


# %% KFold_split
from sklearn.model_selection import KFold


def KFold_split(data_size, K):
    return [fold for _, fold in KFold(K, shuffle=True, random_state=4).split(range(data_size))]


# %% KFold_cross_validation
def KFold_cross_validation(data_matrix, data_outputs, K, model_evaluation, error_evaluation):
    def fit(fold):
        return model_evaluation(np.delete(data_matrix, fold, 0), np.delete(data_outputs, fold, 0))

    folds = KFold_split(len(data_matrix), K)
    errors = [error_evaluation(data_matrix[f], data_outputs[f], fit(f)) for f in folds]
    return [sum(map(fit, folds)) / K, np.mean(errors)]


# %% standardise
def standardise(data_matrix):
    means = np.mean(data_matrix, axis=0, keepdims=True)
    centred = data_matrix - means
    stds = np.sqrt(np.mean(centred**2, axis=0, keepdims=True))
    return pd.DataFrame(centred / stds), means, stds


# %% de_standardise
def de_standardise(standardised_matrix, row_of_means, row_of_stds):
    return pd.DataFrame(standardised_matrix) * row_of_stds[0, :] + row_of_means[0, :]


# %% grid_search
def grid_search(objective, grid):
    return np.array(grid)[np.argmin(list(map(objective, grid)))]


# %% bootstrap_regression
def bootstrap_regression(standardised_data_input, standardised_data_output, fraction, M, alpha):
    rng = np.random.default_rng(0)
    n, _ = standardised_data_output.shape
    Phi = ridge_regression_data(standardise(standardised_data_input)[0].to_numpy())
    weights = []
    for counts in rng.multinomial(int(fraction * n), np.full(n, 1 / n), size=M):
        root = np.sqrt(counts)[:, None]
        weights.append(ridge_regression(root * Phi, root * standardised_data_output, alpha))
    return np.stack(weights)


# %% optimal_alpha
scaled = standardise(houses.to_numpy())[0].to_numpy()
Phi, target = ridge_regression_data(scaled[:, :-1]), scaled[:, -1:]
results = {
    alpha: KFold_cross_validation(
        Phi, target, 5, lambda X, Y: ridge_regression(X, Y, alpha), prediction_error
    )
    for alpha in [*alphas, *range(5, 60, 5)]
}
optimal_alpha = grid_search(lambda alpha: results[alpha][1], list(results))
optimal_weights = pd.Series(results[optimal_alpha][0].ravel(), ["1", *houses.columns[:-1]])

# %% box_plot
weights = bootstrap_regression(scaled[:, :-1], target, 0.8, 50, optimal_alpha)
frame = pd.DataFrame(weights[:, 1:, 0], columns=houses.columns[:-1])
frame.to_csv("bootstrap_weights.csv", index=False)
frame.plot.box(rot=45)
