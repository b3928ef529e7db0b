# %% gap_between_curves
# fails: Q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    return test_errors[-1] - train_errors[-1]


# %% missing_brackets
# fails: Q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    return train_errors[-1] + test_errors[-1] / 2


# %% mean_of_whole_test_curve
# fails: Q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    return np.mean(test_errors)


# %% least_error_anywhere
# fails: Q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    return min(np.min(train_errors), np.min(test_errors))


# %% size_where_curves_meet
# fails: Q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    return sizes[np.argmin(np.abs(np.subtract(test_errors, train_errors)))]


# %% mean_of_both_whole_curves
# fails: Q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    return np.mean([train_errors, test_errors])


# %% mean_of_whole_train_curve
# fails: Q12
def estimate_asymptotic_error(sizes, train_errors, test_errors):
    return np.mean(train_errors)
