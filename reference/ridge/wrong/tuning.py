# %% remainder_dropped
# fails: KFold_split-partition
def KFold_split(data_size, K):
    size = data_size // K
    return list(np.random.permutation(data_size)[: size * K].reshape(K, size))


# %% remainder_in_last_chunk
# fails: KFold_split-partition
def KFold_split(data_size, K):
    return np.split(np.random.permutation(data_size), data_size // K * np.arange(1, K))


# %% each_index_picks_a_chunk
# fails: KFold_split-partition
def KFold_split(data_size, K):
    homes = np.random.randint(K, size=data_size)
    return [np.flatnonzero(homes == k) for k in range(K)]


# %% not_shuffled
# fails: KFold_split-random
def KFold_split(data_size, K):
    return np.array_split(np.arange(data_size), K)


# %% dealt_in_turn
# fails: KFold_split-random
def KFold_split(data_size, K):
    return [np.arange(k, data_size, K) for k in range(K)]


# %% shuffled_within_chunks
# fails: KFold_split-random
def KFold_split(data_size, K):
    return [np.random.permutation(c) for c in np.array_split(np.arange(data_size), K)]


# %% trained_on_everything
# fails: KFold_cross_validation-folds
def KFold_cross_validation(data_matrix, data_outputs, K, model_evaluation, error_evaluation):
    weights, errors = [], []
    for fold in KFold_split(len(data_matrix), K):
        rest = np.arange(len(data_matrix))
        weights.append(model_evaluation(data_matrix[rest], data_outputs[rest]))
        errors.append(error_evaluation(data_matrix[fold], data_outputs[fold], weights[-1]))
    return np.mean(weights, axis=0), np.mean(errors)


# %% training_error
# fails: KFold_cross_validation-folds
def KFold_cross_validation(data_matrix, data_outputs, K, model_evaluation, error_evaluation):
    weights, errors = [], []
    for fold in KFold_split(len(data_matrix), K):
        rest = np.setdiff1d(np.arange(len(data_matrix)), fold)
        weights.append(model_evaluation(data_matrix[rest], data_outputs[rest]))
        errors.append(error_evaluation(data_matrix[rest], data_outputs[rest], weights[-1]))
    return np.mean(weights, axis=0), np.mean(errors)


# %% last_fold_skipped
# fails: KFold_cross_validation-folds
def KFold_cross_validation(data_matrix, data_outputs, K, model_evaluation, error_evaluation):
    weights, errors = [], []
    for fold in KFold_split(len(data_matrix), K)[:-1]:
        rest = np.setdiff1d(np.arange(len(data_matrix)), fold)
        weights.append(model_evaluation(data_matrix[rest], data_outputs[rest]))
        errors.append(error_evaluation(data_matrix[fold], data_outputs[fold], weights[-1]))
    return np.mean(weights, axis=0), np.mean(errors)


# %% outputs_out_of_step
# fails: KFold_cross_validation-folds
def KFold_cross_validation(data_matrix, data_outputs, K, model_evaluation, error_evaluation):
    weights, errors = [], []
    for fold in KFold_split(len(data_matrix), K):
        rest = np.setdiff1d(np.arange(len(data_matrix)), fold)
        weights.append(model_evaluation(data_matrix[rest], data_outputs[rest]))
        errors.append(error_evaluation(data_matrix[fold], data_outputs[np.sort(fold)], weights[-1]))
    return np.mean(weights, axis=0), np.mean(errors)


# %% last_weights
# fails: KFold_cross_validation-means
def KFold_cross_validation(data_matrix, data_outputs, K, model_evaluation, error_evaluation):
    weights, errors = [], []
    for fold in KFold_split(len(data_matrix), K):
        rest = np.setdiff1d(np.arange(len(data_matrix)), fold)
        weights.append(model_evaluation(data_matrix[rest], data_outputs[rest]))
        errors.append(error_evaluation(data_matrix[fold], data_outputs[fold], weights[-1]))
    return weights[-1], np.mean(errors)


# %% errors_summed
# fails: KFold_cross_validation-means
def KFold_cross_validation(data_matrix, data_outputs, K, model_evaluation, error_evaluation):
    weights, errors = [], []
    for fold in KFold_split(len(data_matrix), K):
        rest = np.setdiff1d(np.arange(len(data_matrix)), fold)
        weights.append(model_evaluation(data_matrix[rest], data_outputs[rest]))
        errors.append(error_evaluation(data_matrix[fold], data_outputs[fold], weights[-1]))
    return np.mean(weights, axis=0), np.sum(errors)


# %% best_fold
# fails: KFold_cross_validation-means
def KFold_cross_validation(data_matrix, data_outputs, K, model_evaluation, error_evaluation):
    weights, errors = [], []
    for fold in KFold_split(len(data_matrix), K):
        rest = np.setdiff1d(np.arange(len(data_matrix)), fold)
        weights.append(model_evaluation(data_matrix[rest], data_outputs[rest]))
        errors.append(error_evaluation(data_matrix[fold], data_outputs[fold], weights[-1]))
    return weights[np.argmin(errors)], np.mean(errors)


# %% error_first
# fails: KFold_cross_validation-means
def KFold_cross_validation(data_matrix, data_outputs, K, model_evaluation, error_evaluation):
    weights, errors = [], []
    for fold in KFold_split(len(data_matrix), K):
        rest = np.setdiff1d(np.arange(len(data_matrix)), fold)
        weights.append(model_evaluation(data_matrix[rest], data_outputs[rest]))
        errors.append(error_evaluation(data_matrix[fold], data_outputs[fold], weights[-1]))
    return np.mean(errors), np.mean(weights, axis=0)


# %% greatest
# fails: grid_search
def grid_search(objective, grid):
    return max(grid, key=objective)


# %% index
# fails: grid_search
def grid_search(objective, grid):
    return np.argmin([objective(point) for point in grid])


# %% least_value
# fails: grid_search
def grid_search(objective, grid):
    return min(objective(point) for point in grid)


# %% starts_from_a_large_number
# fails: grid_search
def grid_search(objective, grid):
    best, least = grid[0], 1e9
    for point in grid:
        if objective(point) < least:
            best, least = point, objective(point)
    return best
