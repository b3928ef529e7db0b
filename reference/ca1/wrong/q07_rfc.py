# %% no_bootstrap
# fails: Q7rfc
def train_rfc(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        trees.append(DecisionTreeClassifier(max_depth=param).fit(X, y))
    return trees


def test_rfc(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return np.array([max(set(column), key=list(column).count) for column in preds.T])


# %% one_bootstrap_for_all_trees
# fails: Q7rfc
def train_rfc(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    ids = np.random.randint(0, len(y), len(y))
    trees = []
    for _ in range(100):
        trees.append(DecisionTreeClassifier(max_depth=param).fit(X[ids], y[ids]))
    return trees


def test_rfc(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return np.array([max(set(column), key=list(column).count) for column in preds.T])


# %% half_without_replacement
# fails: Q7rfc
def train_rfc(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        ids = np.random.permutation(len(y))[: len(y) // 2]
        trees.append(DecisionTreeClassifier(max_depth=param).fit(X[ids], y[ids]))
    return trees


def test_rfc(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return np.array([max(set(column), key=list(column).count) for column in preds.T])


# %% ten_trees
# fails: Q7rfc
def train_rfc(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(10):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(DecisionTreeClassifier(max_depth=param).fit(X[ids], y[ids]))
    return trees


def test_rfc(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return np.array([max(set(column), key=list(column).count) for column in preds.T])


# %% depth_ignored
# fails: Q7rfc
def train_rfc(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(DecisionTreeClassifier().fit(X[ids], y[ids]))
    return trees


def test_rfc(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return np.array([max(set(column), key=list(column).count) for column in preds.T])


# %% one_tree_refitted
# fails: Q7rfc
def train_rfc(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    tree = DecisionTreeClassifier(max_depth=param)
    trees = []
    for _ in range(100):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(tree.fit(X[ids], y[ids]))
    return trees


def test_rfc(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return np.array([max(set(column), key=list(column).count) for column in preds.T])


# %% targets_not_resampled
# fails: Q7rfc
def train_rfc(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(DecisionTreeClassifier(max_depth=param).fit(X[ids], y))
    return trees


def test_rfc(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return np.array([max(set(column), key=list(column).count) for column in preds.T])


# %% first_tree_only
# fails: Q7rfc
def train_rfc(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(DecisionTreeClassifier(max_depth=param).fit(X[ids], y[ids]))
    return trees


def test_rfc(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return preds[0]


# %% mean_not_vote
# fails: Q7rfc
def train_rfc(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(DecisionTreeClassifier(max_depth=param).fit(X[ids], y[ids]))
    return trees


def test_rfc(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return preds.mean(axis=0)


# %% mean_truncated_to_int
# fails: Q7rfc
def train_rfc(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(DecisionTreeClassifier(max_depth=param).fit(X[ids], y[ids]))
    return trees


def test_rfc(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return preds.mean(axis=0).astype(int)


# %% calls_random_forest
# fails: Q7rfc
from sklearn.ensemble import RandomForestClassifier


def train_rfc(X_train, y_train, param):
    model = RandomForestClassifier(n_estimators=100, max_depth=param)
    return model.fit(X_train, y_train)


def test_rfc(X_test, models):
    return models.predict(X_test)


# %% calls_bagging_by_alias
# fails: Q7rfc
from sklearn.ensemble import BaggingClassifier as Bag


def train_rfc(X_train, y_train, param):
    model = Bag(DecisionTreeClassifier(max_depth=param), n_estimators=100)
    return model.fit(X_train, y_train)


def test_rfc(X_test, models):
    return models.predict(X_test)


# %% ninety_trees_vote
# fails: Q7rfc
def test_rfc(X_test, models):
    votes = np.array([tree.predict(X_test) for tree in models[:90]])
    labels = np.unique(votes)
    return labels[np.argmax([(votes == label).sum(axis=0) for label in labels], axis=0)]


# %% test_rows_scaled_by_their_own_mean
# fails: Q7rfc
def standardised(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def train_rfc(X_train, y_train, param):
    replicates = (make_bootstrap(standardised(X_train), y_train)[:2] for _ in range(100))
    return [DecisionTreeClassifier(max_depth=param).fit(*replicate) for replicate in replicates]


def test_rfc(X_test, models):
    votes = np.mean([tree.predict(standardised(X_test)) for tree in models], axis=0)
    return (votes > 0.5).astype(int)
