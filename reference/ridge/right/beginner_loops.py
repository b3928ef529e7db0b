# %% ridge_regression_data
def ridge_regression_data(data_inputs, degree=1):
    rows = []
    for sample in data_inputs:
        if data_inputs.ndim == 1:
            rows.append([sample**power for power in range(degree + 1)])
        else:
            rows.append([1] + list(sample))
    return np.array(rows)


# %% ridge_regression
def ridge_regression(data_matrix, data_outputs, regularisation=0):
    gram = np.dot(data_matrix.T, data_matrix).astype(float)
    for i in range(len(gram)):
        gram[i][i] += regularisation
    return np.linalg.inv(gram).dot(data_matrix.T).dot(data_outputs)


# %% prediction_function
def prediction_function(data_matrix, weights):
    return np.array([np.dot(row, weights) for row in data_matrix])


# %% prediction_error
def prediction_error(data_matrix, data_outputs, weights):
    total = 0
    for guess, truth in zip(prediction_function(data_matrix, weights), data_outputs):
        total += np.sum((guess - truth) ** 2)
    return total / 2 / len(data_outputs)


# %% KFold_split
import random


def KFold_split(data_size, K):
    order = list(range(data_size))
    random.shuffle(order)
    return [order[start::K] for start in range(K)]


# %% KFold_cross_validation
def KFold_cross_validation(data_matrix, data_outputs, K, model_evaluation, error_evaluation):
    folds = KFold_split(len(data_outputs), K)
    weights, error = 0, 0
    for k in range(K):
        others = [i for j in range(K) if j != k for i in folds[j]]
        W = model_evaluation(data_matrix[others], data_outputs[others])
        weights = weights + W / K
        error += error_evaluation(data_matrix[folds[k]], data_outputs[folds[k]], W) / K
    return weights, error


# %% standardise
def standardise(data_matrix):
    result = np.zeros(data_matrix.shape)
    means, stds = [], []
    for j in range(data_matrix.shape[1]):
        column = data_matrix[:, j]
        means.append(sum(column) / len(column))
        stds.append((sum((column - means[j]) ** 2) / len(column)) ** 0.5)
        result[:, j] = (column - means[j]) / stds[j]
    return result, means, stds


# %% de_standardise
def de_standardise(standardised_matrix, row_of_means, row_of_stds):
    return standardised_matrix @ np.diag(row_of_stds) + row_of_means


# %% grid_search
def grid_search(objective, grid):
    best = grid[0]
    for point in grid:
        if objective(point) < objective(best):
            best = point
    return best


# %% bootstrap_regression
def bootstrap_regression(standardised_data_input, standardised_data_output, fraction, M, alpha):
    n = len(standardised_data_input)
    result = []
    for _ in range(M):
        rows = [random.randint(0, n - 1) for _ in range(int(fraction * n))]
        X, Y = standardised_data_input[rows], standardised_data_output[rows]
        result.append(ridge_regression(X, Y, alpha))
    return result


# %% optimal_alpha
data, means, stds = standardise(houses.values)
X, Y = data[:, :7], data[:, 7]


def objective(alpha):
    def fit(X, Y):
        return ridge_regression(X, Y, regularisation=alpha)

    return KFold_cross_validation(X, Y, 5, fit, prediction_error)[1]


optimal_alpha = grid_search(objective, alphas)

# %%
optimal_weights = ridge_regression(X, Y, optimal_alpha)

# %% box_plot
samples = np.squeeze(bootstrap_regression(X, data[:, 7:], 1, 20, optimal_alpha))
pd.DataFrame(samples, columns=houses.columns[:7]).to_csv("bootstrap_weights.csv")
plt.boxplot(samples)
plt.savefig("bootstrap_weights.png")
plt.show()
