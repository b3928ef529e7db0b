# %% variance_for_std
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    d = len(mean)
    centres = rng.multivariate_normal(mean, std * np.eye(d), n_centres)
    return np.vstack([rng.normal(c, inner_std, (n_samples, d)) for c in centres])


# %% variance_for_inner_std
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    d = len(mean)
    centres = rng.normal(mean, std, (n_centres, d))
    return np.vstack(
        [rng.multivariate_normal(c, inner_std * np.eye(d), n_samples) for c in centres]
    )


# %% two_dimensions_only
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    centres = rng.normal([mean[0], mean[1]], std, (n_centres, 2))
    return np.vstack([rng.normal(c, inner_std, (n_samples, 2)) for c in centres])


# %% n_samples_as_total
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    d = len(mean)
    centres = rng.normal(mean, std, (n_centres, d))
    return np.vstack([rng.normal(c, inner_std, (n_samples // n_centres, d)) for c in centres])


# %% seed_hard_coded
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(42)
    d = len(mean)
    centres = rng.normal(mean, std, (n_centres, d))
    return np.vstack([rng.normal(c, inner_std, (n_samples, d)) for c in centres])


# %% seed_unused
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng()
    d = len(mean)
    centres = rng.normal(mean, std, (n_centres, d))
    return np.vstack([rng.normal(c, inner_std, (n_samples, d)) for c in centres])


# %% mean_ignored
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    d = len(mean)
    centres = std * rng.standard_normal((n_centres, d))
    return np.vstack([rng.normal(c, inner_std, (n_samples, d)) for c in centres])


# %% one_offset_for_all_coordinates
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    d = len(mean)
    centres = rng.normal(mean, std, (n_centres, d))
    return np.vstack([c + rng.normal(0, inner_std, (n_samples, 1)) * np.ones(d) for c in centres])


# %% uniform_points
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    d = len(mean)
    centres = rng.normal(mean, std, (n_centres, d))
    return np.vstack([rng.uniform(c - inner_std, c + inner_std, (n_samples, d)) for c in centres])


# %% reseeded_for_each_centre
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    d = len(mean)
    centres = [np.random.default_rng(random_seed).normal(mean, std) for _ in range(n_centres)]
    return np.vstack([rng.normal(c, inner_std, (n_samples, d)) for c in centres])


# %% squared_distance
# fails: Q1b
def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    centres = rng.normal(mean, std, (n_centres, len(mean)))
    owners = np.repeat(centres, n_samples, axis=0)
    X = rng.normal(owners, inner_std)
    return X, np.sum((X - owners) ** 2, axis=1)


# %% manhattan_distance
# fails: Q1b
def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    centres = rng.normal(mean, std, (n_centres, len(mean)))
    owners = np.repeat(centres, n_samples, axis=0)
    X = rng.normal(owners, inner_std)
    return X, np.sqrt((X - owners) ** 2).sum(axis=1)


# %% distance_to_overall_mean
# fails: Q1b
def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    centres = rng.normal(mean, std, (n_centres, len(mean)))
    owners = np.repeat(centres, n_samples, axis=0)
    X = rng.normal(owners, inner_std)
    return X, np.linalg.norm(X - np.asarray(mean), axis=1)


# %% distance_to_last_centre
# fails: Q1b
def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    centres = rng.normal(mean, std, (n_centres, len(mean)))
    owners = np.repeat(centres, n_samples, axis=0)
    X = rng.normal(owners, inner_std)
    return X, np.linalg.norm(X - centres[-1], axis=1)


# %% distance_to_cluster_average
# fails: Q1b
def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    centres = rng.normal(mean, std, (n_centres, len(mean)))
    owners = np.repeat(centres, n_samples, axis=0)
    X = rng.normal(owners, inner_std)
    averages = X.reshape(n_centres, n_samples, -1).mean(axis=1)
    return X, np.linalg.norm(X - np.repeat(averages, n_samples, axis=0), axis=1)


# %% rows_shuffled_without_targets
# fails: Q1b
def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    centres = rng.normal(mean, std, (n_centres, len(mean)))
    owners = np.repeat(centres, n_samples, axis=0)
    X = rng.normal(owners, inner_std)
    return rng.permutation(X), np.linalg.norm(X - owners, axis=1)


# %% regression_seed_hard_coded
# fails: Q1b
def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(42)
    centres = rng.normal(mean, std, (n_centres, len(mean)))
    owners = np.repeat(centres, n_samples, axis=0)
    X = rng.normal(owners, inner_std)
    return X, np.linalg.norm(X - owners, axis=1)


# %% regression_squares_std
# fails: Q1b
def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    rng = np.random.default_rng(random_seed)
    centres = rng.normal(mean, std**2, (n_centres, len(mean)))
    owners = np.repeat(centres, n_samples, axis=0)
    X = rng.normal(owners, inner_std)
    return X, np.linalg.norm(X - owners, axis=1)


# %% seed_zero_ignored
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    seed = random_seed or None
    return sample_around_centres(mean, std, n_centres, inner_std, n_samples, seed)[0]


# %% uniform_centres
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    generator = np.random.default_rng(random_seed)
    centres = mean + std * 3**0.5 * generator.uniform(-1, 1, (n_centres, len(mean)))
    return generator.normal(np.repeat(centres, n_samples, axis=0), inner_std)


# %% first_mean_for_all_coordinates
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    generator = np.random.default_rng(random_seed)
    centres = generator.normal(mean[0], std, (n_centres, len(mean)))
    return generator.normal(np.repeat(centres, n_samples, axis=0), inner_std)


# %% one_noise_for_all_coordinates
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    generator = np.random.default_rng(random_seed)
    centres = generator.normal(mean, std, (n_centres, len(mean))).repeat(n_samples, axis=0)
    return centres + generator.normal(0, inner_std, (len(centres), 1))


# %% new_centre_for_each_point
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    generator = np.random.default_rng(random_seed)
    return generator.normal(
        generator.normal(mean, std, (n_centres * n_samples, len(mean))), inner_std
    )


# %% centres_ignore_the_seed
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    generator = np.random.default_rng(random_seed)
    centres = np.random.default_rng(42).normal(mean, std, (n_centres, len(mean)))
    return generator.normal(np.repeat(centres, n_samples, axis=0), inner_std)


# %% distance_to_nearest_centre
# fails: Q1b
def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    X, centres = sample_around_centres(mean, std, n_centres, inner_std, n_samples, random_seed)
    return X, np.linalg.norm(X[:, None] - centres[::n_samples], axis=2).min(axis=1)


# %% distance_in_two_coordinates
# fails: Q1b
def make_data_regression(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    X, centres = sample_around_centres(mean, std, n_centres, inner_std, n_samples, random_seed)
    return X, np.linalg.norm((X - centres)[:, :2], axis=1)


# %% centres_typed_like_mean
# fails: Q1a
def make_data_classification(mean, std, n_centres, inner_std, n_samples, random_seed=42):
    generator = np.random.RandomState(random_seed)
    centres = np.tile(mean, (n_centres, 1))
    centres[:] = generator.normal(centres, std)
    return generator.normal(np.repeat(centres, n_samples, axis=0), inner_std)
