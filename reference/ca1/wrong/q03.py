# %% no_colour
# fails: Q3
def plot(X, y):
    plt.scatter(X[:, 0], X[:, 1])


# %% coloured_by_row_number
# fails: Q3
def plot(X, y):
    plt.scatter(X[:, 0], X[:, 1], c=range(len(y)))


# %% column_against_target
# fails: Q3
def plot(X, y):
    plt.scatter(X[:, 0], y, c=y)


# %% same_column_twice
# fails: Q3
def plot(X, y):
    plt.scatter(X[:, 0], X[:, 0], c=y)


# %% lines_without_markers
# fails: Q3
def plot(X, y):
    for value in np.unique(y):
        plt.plot(X[y == value, 0], X[y == value, 1])


# %% first_class_left_out
# fails: Q3
def plot(X, y):
    for value in np.unique(y)[1:]:
        plt.scatter(X[y == value, 0], X[y == value, 1])


# %% two_colours_only
# fails: Q3
def plot(X, y):
    X = np.asarray(X)
    plt.scatter(X[:, 0], X[:, 1], c=np.where(y == 1, "red", "blue"))
    plt.show()


# %% coloured_by_side_of_mean
# fails: Q3
def plot(X, y):
    points = plt.scatter(X[:, 0], X[:, 1], c=y > y.mean())
    plt.colorbar(points)
    plt.show()


# %% points_also_joined
# fails: Q3
def plot(X, y):
    points = plt.scatter(X[:, 0], X[:, 1], c=y)
    plt.colorbar(points)
    plt.plot(X[:, 0], X[:, 1])
