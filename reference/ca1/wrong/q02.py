# %% n_samples_per_class
# fails: Q2
def get_dataset_classification(n_samples, std, inner_std):
    positive = make_data_classification([10, 10], std, 3, inner_std, n_samples // 3, 42)
    negative = make_data_classification([-10, -10], std, 3, inner_std, n_samples // 3, 42)
    X = np.vstack([positive, negative])
    y = np.array([1] * len(positive) + [0] * len(negative))
    return X, y


# %% classes_swapped
# fails: Q2
def get_dataset_classification(n_samples, std, inner_std):
    positive = make_data_classification([10, 10], std, 3, inner_std, n_samples // 6, 42)
    negative = make_data_classification([-10, -10], std, 3, inner_std, n_samples // 6, 42)
    X = np.vstack([positive, negative])
    y = np.array([0] * len(positive) + [1] * len(negative))
    return X, y


# %% labels_one_and_two
# fails: Q2
def get_dataset_classification(n_samples, std, inner_std):
    positive = make_data_classification([10, 10], std, 3, inner_std, n_samples // 6, 42)
    negative = make_data_classification([-10, -10], std, 3, inner_std, n_samples // 6, 42)
    X = np.vstack([positive, negative])
    y = np.array([1] * len(positive) + [2] * len(negative))
    return X, y


# %% one_centre_per_class
# fails: Q2
def get_dataset_classification(n_samples, std, inner_std):
    positive = make_data_classification([10, 10], std, 1, inner_std, n_samples // 2, 42)
    negative = make_data_classification([-10, -10], std, 1, inner_std, n_samples // 2, 42)
    X = np.vstack([positive, negative])
    y = np.array([1] * len(positive) + [0] * len(negative))
    return X, y


# %% unseeded_shuffle
# fails: Q2
def get_dataset_classification(n_samples, std, inner_std):
    positive = make_data_classification([10, 10], std, 3, inner_std, n_samples // 6, 42)
    negative = make_data_classification([-10, -10], std, 3, inner_std, n_samples // 6, 42)
    X = np.vstack([positive, negative])
    y = np.array([1] * len(positive) + [0] * len(negative))
    order = np.random.default_rng().permutation(len(y))
    return X[order], y[order]


# %% negative_mean_sign_typo
# fails: Q2
def get_dataset_classification(n_samples, std, inner_std):
    positive = make_data_classification([10, 10], std, 3, inner_std, n_samples // 6, 42)
    negative = make_data_classification([-10, 10], std, 3, inner_std, n_samples // 6, 42)
    X = np.vstack([positive, negative])
    y = np.array([1] * len(positive) + [0] * len(negative))
    return X, y


# %% regression_n_samples_per_centre
# fails: Q2
def get_dataset_regression(n_samples, std, inner_std):
    return make_data_regression([10, 10], std, 3, inner_std, n_samples, 42)


# %% regression_around_one_one
# fails: Q2
def get_dataset_regression(n_samples, std, inner_std):
    return make_data_regression([1, 1], std, 3, inner_std, n_samples // 3, 42)


# %% regression_spreads_swapped
# fails: Q2
def get_dataset_regression(n_samples, std, inner_std):
    return make_data_regression([10, 10], inner_std, 3, std, n_samples // 3, 42)
