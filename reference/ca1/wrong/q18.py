# %% no_total
# fails: Q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    plt.plot(params, bs, label="squared bias")
    plt.plot(params, vs, label="variance")
    if logscale:
        plt.xscale("log")
    plt.legend()


# %% total_squares_bias_again
# fails: Q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    plt.plot(params, bs, label="squared bias")
    plt.plot(params, vs, label="variance")
    plt.plot(params, bs**2 + vs, label="total")
    if logscale:
        plt.xscale("log")
    plt.legend()


# %% total_is_the_average
# fails: Q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    plt.plot(params, bs, label="squared bias")
    plt.plot(params, vs, label="variance")
    plt.plot(params, (bs + vs) / 2, label="total")
    if logscale:
        plt.xscale("log")
    plt.legend()


# %% against_position
# fails: Q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    plt.plot(bs, label="squared bias")
    plt.plot(vs, label="variance")
    plt.plot(bs + vs, label="total")
    if logscale:
        plt.xscale("log")
    plt.legend()


# %% logscale_ignored
# fails: Q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    plt.plot(params, bs, label="squared bias")
    plt.plot(params, vs, label="variance")
    plt.plot(params, bs + vs, label="total")
    plt.legend()


# %% always_log
# fails: Q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    plt.plot(params, bs, label="squared bias")
    plt.plot(params, vs, label="variance")
    plt.plot(params, bs + vs, label="total")
    plt.xscale("log")
    plt.legend()


# %% log_on_y_axis
# fails: Q18
def plot_bias_variance_decomposition(
    train_func, test_func, params, data_matrix, targets, n_bootstraps, logscale=False
):
    bs, vs = compute_bias_variance_decomposition(
        train_func, test_func, params, data_matrix, targets, n_bootstraps
    )
    bs, vs = np.ravel(bs), np.ravel(vs)
    plt.plot(params, bs, label="squared bias")
    plt.plot(params, vs, label="variance")
    plt.plot(params, bs + vs, label="total")
    if logscale:
        plt.yscale("log")
    plt.legend()
