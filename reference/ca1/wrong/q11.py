# %% test_curve_only
# fails: Q11
def plot_learning_curve(sizes, train_errors, test_errors):
    plt.plot(sizes, test_errors, label="test")


# %% against_step_number
# fails: Q11
def plot_learning_curve(sizes, train_errors, test_errors):
    plt.plot(train_errors, label="train")
    plt.plot(test_errors, label="test")


# %% train_curve_twice
# fails: Q11
def plot_learning_curve(sizes, train_errors, test_errors):
    plt.plot(sizes, train_errors, label="train")
    plt.plot(sizes, train_errors, label="test")


# %% one_error_against_the_other
# fails: Q11
def plot_learning_curve(sizes, train_errors, test_errors):
    plt.plot(train_errors, test_errors)


# %% sizes_missing_from_second_curve
# fails: Q11
def plot_learning_curve(sizes, train_errors, test_errors):
    plt.plot(sizes, train_errors, test_errors)
