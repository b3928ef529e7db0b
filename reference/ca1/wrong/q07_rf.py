# %% no_bootstrap
# fails: Q7rf
def train_rf(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        trees.append(DecisionTreeRegressor(max_depth=param).fit(X, y))
    return trees


def test_rf(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return preds.mean(axis=0)


# %% one_bootstrap_for_all_trees
# fails: Q7rf
def train_rf(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    ids = np.random.randint(0, len(y), len(y))
    trees = []
    for _ in range(100):
        trees.append(DecisionTreeRegressor(max_depth=param).fit(X[ids], y[ids]))
    return trees


def test_rf(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return preds.mean(axis=0)


# %% half_without_replacement
# fails: Q7rf
def train_rf(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        ids = np.random.permutation(len(y))[: len(y) // 2]
        trees.append(DecisionTreeRegressor(max_depth=param).fit(X[ids], y[ids]))
    return trees


def test_rf(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return preds.mean(axis=0)


# %% ten_trees
# fails: Q7rf
def train_rf(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(10):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(DecisionTreeRegressor(max_depth=param).fit(X[ids], y[ids]))
    return trees


def test_rf(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return preds.mean(axis=0)


# %% depth_ignored
# fails: Q7rf
def train_rf(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(DecisionTreeRegressor().fit(X[ids], y[ids]))
    return trees


def test_rf(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return preds.mean(axis=0)


# %% one_tree_refitted
# fails: Q7rf
def train_rf(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    tree = DecisionTreeRegressor(max_depth=param)
    trees = []
    for _ in range(100):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(tree.fit(X[ids], y[ids]))
    return trees


def test_rf(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return preds.mean(axis=0)


# %% targets_not_resampled
# fails: Q7rf
def train_rf(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(DecisionTreeRegressor(max_depth=param).fit(X[ids], y))
    return trees


def test_rf(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return preds.mean(axis=0)


# %% first_tree_only
# fails: Q7rf
def train_rf(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(DecisionTreeRegressor(max_depth=param).fit(X[ids], y[ids]))
    return trees


def test_rf(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return preds[0]


# %% median_not_mean
# fails: Q7rf
def train_rf(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(DecisionTreeRegressor(max_depth=param).fit(X[ids], y[ids]))
    return trees


def test_rf(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return np.median(preds, axis=0)


# %% sum_not_mean
# fails: Q7rf
def train_rf(X_train, y_train, param):
    X, y = np.asarray(X_train), np.ravel(y_train)
    trees = []
    for _ in range(100):
        ids = np.random.randint(0, len(y), len(y))
        trees.append(DecisionTreeRegressor(max_depth=param).fit(X[ids], y[ids]))
    return trees


def test_rf(X_test, models):
    preds = np.array([tree.predict(X_test) for tree in models])
    return preds.sum(axis=0)


# %% calls_random_forest
# fails: Q7rf
from sklearn.ensemble import RandomForestRegressor


def train_rf(X_train, y_train, param):
    model = RandomForestRegressor(n_estimators=100, max_depth=param)
    return model.fit(X_train, y_train)


def test_rf(X_test, models):
    return models.predict(X_test)


# %% calls_bagging_by_alias
# fails: Q7rf
import sklearn.ensemble as ske


def train_rf(X_train, y_train, param):
    model = ske.BaggingRegressor(DecisionTreeRegressor(max_depth=param), n_estimators=100)
    return model.fit(X_train, y_train)


def test_rf(X_test, models):
    return models.predict(X_test)


# %% columns_forgotten_at_test
# fails: Q7rf
def train_rf(X_train, y_train, param):
    return [
        DecisionTreeRegressor(max_depth=param).fit(X[:, np.random.permutation(X.shape[1])], y)
        for X, y, *_ in (make_bootstrap(X_train, y_train) for _ in range(100))
    ]


# %% last_tree_left_out
# fails: Q7rf
def test_rf(X_test, models):
    return np.mean([tree.predict(X_test) for tree in models[:-1]], axis=0)


# %% forest_kept_between_calls
# fails: Q7rf
def train_rf(X_train, y_train, param, forest=[]):
    forest += bag_trees(DecisionTreeRegressor, X_train, y_train, param)
    return forest


# %% scaled_for_training_only
# fails: Q7rf
def train_rf(X_train, y_train, param):
    Z = (X_train - X_train.mean(axis=0)) / X_train.std(axis=0)
    replicates = (make_bootstrap(Z, y_train)[:2] for _ in range(100))
    return [DecisionTreeRegressor(max_depth=param).fit(*replicate) for replicate in replicates]


def test_rf(X_test, models):
    return np.mean([tree.predict(X_test) for tree in models], axis=0)
