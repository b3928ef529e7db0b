# %% weights_never_reach_the_tree
# fails: Q7ab
def train_ab(X_train, y_train, param):
    signs = np.where(np.ravel(y_train) == 1, 1, -1)
    weights = np.full(len(signs), 1 / len(signs))
    trees, alphas = [], []
    for _ in range(100):
        tree = DecisionTreeClassifier(max_depth=param)
        preds = tree.fit(X_train, signs).predict(X_train)
        error = np.clip(weights[preds != signs].sum(), 1e-10, 1 - 1e-10)
        alpha = 0.5 * np.log((1 - error) / error)
        weights = weights * np.exp(-alpha * signs * preds)
        weights /= weights.sum()
        trees.append(tree)
        alphas.append(alpha)
    return trees, alphas, np.min(y_train)


def test_ab(X_test, models):
    trees, alphas, negative = models
    score = sum(alpha * tree.predict(X_test) for tree, alpha in zip(trees, alphas))
    return np.where(score > 0, 1, negative)


# %% weights_never_updated
# fails: Q7ab
def train_ab(X_train, y_train, param):
    signs = np.where(np.ravel(y_train) == 1, 1, -1)
    weights = np.full(len(signs), 1 / len(signs))
    trees, alphas = [], []
    for _ in range(100):
        tree = DecisionTreeClassifier(max_depth=param)
        preds = tree.fit(X_train, signs, sample_weight=weights).predict(X_train)
        error = np.clip(weights[preds != signs].sum(), 1e-10, 1 - 1e-10)
        alpha = 0.5 * np.log((1 - error) / error)
        trees.append(tree)
        alphas.append(alpha)
    return trees, alphas, np.min(y_train)


def test_ab(X_test, models):
    trees, alphas, negative = models
    score = sum(alpha * tree.predict(X_test) for tree, alpha in zip(trees, alphas))
    return np.where(score > 0, 1, negative)


# %% update_favours_correct_rows
# fails: Q7ab
def train_ab(X_train, y_train, param):
    signs = np.where(np.ravel(y_train) == 1, 1, -1)
    weights = np.full(len(signs), 1 / len(signs))
    trees, alphas = [], []
    for _ in range(100):
        tree = DecisionTreeClassifier(max_depth=param)
        preds = tree.fit(X_train, signs, sample_weight=weights).predict(X_train)
        error = np.clip(weights[preds != signs].sum(), 1e-10, 1 - 1e-10)
        alpha = 0.5 * np.log((1 - error) / error)
        weights = weights * np.exp(alpha * signs * preds)
        weights /= weights.sum()
        trees.append(tree)
        alphas.append(alpha)
    return trees, alphas, np.min(y_train)


def test_ab(X_test, models):
    trees, alphas, negative = models
    score = sum(alpha * tree.predict(X_test) for tree, alpha in zip(trees, alphas))
    return np.where(score > 0, 1, negative)


# %% unweighted_vote
# fails: Q7ab
def train_ab(X_train, y_train, param):
    signs = np.where(np.ravel(y_train) == 1, 1, -1)
    weights = np.full(len(signs), 1 / len(signs))
    trees, alphas = [], []
    for _ in range(100):
        tree = DecisionTreeClassifier(max_depth=param)
        preds = tree.fit(X_train, signs, sample_weight=weights).predict(X_train)
        error = np.clip(weights[preds != signs].sum(), 1e-10, 1 - 1e-10)
        alpha = 0.5 * np.log((1 - error) / error)
        weights = weights * np.exp(-alpha * signs * preds)
        weights /= weights.sum()
        trees.append(tree)
        alphas.append(alpha)
    return trees, alphas, np.min(y_train)


def test_ab(X_test, models):
    trees, alphas, negative = models
    score = sum(tree.predict(X_test) for tree in trees)
    return np.where(score > 0, 1, negative)


# %% last_tree_only
# fails: Q7ab
def train_ab(X_train, y_train, param):
    signs = np.where(np.ravel(y_train) == 1, 1, -1)
    weights = np.full(len(signs), 1 / len(signs))
    trees, alphas = [], []
    for _ in range(100):
        tree = DecisionTreeClassifier(max_depth=param)
        preds = tree.fit(X_train, signs, sample_weight=weights).predict(X_train)
        error = np.clip(weights[preds != signs].sum(), 1e-10, 1 - 1e-10)
        alpha = 0.5 * np.log((1 - error) / error)
        weights = weights * np.exp(-alpha * signs * preds)
        weights /= weights.sum()
        trees.append(tree)
        alphas.append(alpha)
    return trees, alphas, np.min(y_train)


def test_ab(X_test, models):
    trees, alphas, negative = models
    score = alphas[-1] * trees[-1].predict(X_test)
    return np.where(score > 0, 1, negative)


# %% fifty_rounds
# fails: Q7ab
def train_ab(X_train, y_train, param):
    signs = np.where(np.ravel(y_train) == 1, 1, -1)
    weights = np.full(len(signs), 1 / len(signs))
    trees, alphas = [], []
    for _ in range(50):
        tree = DecisionTreeClassifier(max_depth=param)
        preds = tree.fit(X_train, signs, sample_weight=weights).predict(X_train)
        error = np.clip(weights[preds != signs].sum(), 1e-10, 1 - 1e-10)
        alpha = 0.5 * np.log((1 - error) / error)
        weights = weights * np.exp(-alpha * signs * preds)
        weights /= weights.sum()
        trees.append(tree)
        alphas.append(alpha)
    return trees, alphas, np.min(y_train)


def test_ab(X_test, models):
    trees, alphas, negative = models
    score = sum(alpha * tree.predict(X_test) for tree, alpha in zip(trees, alphas))
    return np.where(score > 0, 1, negative)


# %% always_stumps
# fails: Q7ab
def train_ab(X_train, y_train, param):
    signs = np.where(np.ravel(y_train) == 1, 1, -1)
    weights = np.full(len(signs), 1 / len(signs))
    trees, alphas = [], []
    for _ in range(100):
        tree = DecisionTreeClassifier(max_depth=1)
        preds = tree.fit(X_train, signs, sample_weight=weights).predict(X_train)
        error = np.clip(weights[preds != signs].sum(), 1e-10, 1 - 1e-10)
        alpha = 0.5 * np.log((1 - error) / error)
        weights = weights * np.exp(-alpha * signs * preds)
        weights /= weights.sum()
        trees.append(tree)
        alphas.append(alpha)
    return trees, alphas, np.min(y_train)


def test_ab(X_test, models):
    trees, alphas, negative = models
    score = sum(alpha * tree.predict(X_test) for tree, alpha in zip(trees, alphas))
    return np.where(score > 0, 1, negative)


# %% calls_adaboost_classifier
# fails: Q7ab
from sklearn.ensemble import AdaBoostClassifier


def train_ab(X_train, y_train, param):
    model = AdaBoostClassifier(DecisionTreeClassifier(max_depth=param), n_estimators=100)
    return model.fit(X_train, y_train)


def test_ab(X_test, models):
    return models.predict(X_test)


# %% imports_ensemble_inside
# fails: Q7ab
def train_ab(X_train, y_train, param):
    from sklearn import ensemble as ens

    model = ens.AdaBoostClassifier(DecisionTreeClassifier(max_depth=param), n_estimators=100)
    return model.fit(X_train, y_train)


def test_ab(X_test, models):
    return models.predict(X_test)


# %% unweighted_error
# fails: Q7ab
def train_ab(X_train, y_train, param):
    labels, classes = np.unique(np.ravel(y_train), return_inverse=True)
    weights = np.ones(len(classes))
    voters = []
    for _ in range(100):
        weights = weights / weights.sum()
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train, classes, sample_weight=weights)
        missed = tree.predict(X_train) != classes
        error = missed.mean()
        if error == 0:
            return labels, [(1.0, tree)]
        odds = (1 - error) / error
        voters.append((np.log(odds), tree))
        weights = np.where(missed, weights * odds, weights)
    return labels, voters


# %% weights_restart_each_round
# fails: Q7ab
def train_ab(X_train, y_train, param):
    labels, classes = np.unique(np.ravel(y_train), return_inverse=True)
    weights = np.ones(len(classes))
    voters = []
    for _ in range(100):
        weights = weights / weights.sum()
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train, classes, sample_weight=weights)
        missed = tree.predict(X_train) != classes
        error = weights[missed].sum()
        if error == 0:
            return labels, [(1.0, tree)]
        odds = (1 - error) / error
        voters.append((np.log(odds), tree))
        weights = np.where(missed, odds, 1.0)
    return labels, voters


# %% mistakes_always_doubled
# fails: Q7ab
def train_ab(X_train, y_train, param):
    labels, classes = np.unique(np.ravel(y_train), return_inverse=True)
    weights = np.ones(len(classes))
    voters = []
    for _ in range(100):
        weights = weights / weights.sum()
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train, classes, sample_weight=weights)
        missed = tree.predict(X_train) != classes
        error = weights[missed].sum()
        if error == 0:
            return labels, [(1.0, tree)]
        odds = (1 - error) / error
        voters.append((np.log(odds), tree))
        weights = np.where(missed, weights * 2, weights)
    return labels, voters


# %% say_is_accuracy
# fails: Q7ab
def train_ab(X_train, y_train, param):
    labels, classes = np.unique(np.ravel(y_train), return_inverse=True)
    weights = np.ones(len(classes))
    voters = []
    for _ in range(100):
        weights = weights / weights.sum()
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train, classes, sample_weight=weights)
        missed = tree.predict(X_train) != classes
        error = weights[missed].sum()
        if error == 0:
            return labels, [(1.0, tree)]
        odds = (1 - error) / error
        voters.append((1 - error, tree))
        weights = np.where(missed, weights * odds, weights)
    return labels, voters


# %% perfect_tree_dropped
# fails: Q7ab
def train_ab(X_train, y_train, param):
    labels, classes = np.unique(np.ravel(y_train), return_inverse=True)
    weights = np.ones(len(classes))
    voters = []
    for _ in range(100):
        weights = weights / weights.sum()
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train, classes, sample_weight=weights)
        missed = tree.predict(X_train) != classes
        error = weights[missed].sum()
        if error == 0:
            break
        odds = (1 - error) / error
        voters.append((np.log(odds), tree))
        weights = np.where(missed, weights * odds, weights)
    return labels, voters


# %% stops_once_the_vote_is_perfect
# fails: Q7ab
def train_ab(X_train, y_train, param):
    labels, classes = np.unique(np.ravel(y_train), return_inverse=True)
    weights = np.ones(len(classes))
    voters = []
    for _ in range(100):
        weights = weights / weights.sum()
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train, classes, sample_weight=weights)
        missed = tree.predict(X_train) != classes
        error = weights[missed].sum()
        if error == 0:
            return labels, [(1.0, tree)]
        odds = (1 - error) / error
        voters.append((np.log(odds), tree))
        if np.array_equal(test_ab(X_train, (labels, voters)), y_train):
            break
        weights = np.where(missed, weights * odds, weights)
    return labels, voters


# %% resamples_without_the_weights
# fails: Q7ab
def train_ab(X_train, y_train, param):
    labels, classes = np.unique(np.ravel(y_train), return_inverse=True)
    weights = np.ones(len(classes))
    voters = []
    for _ in range(100):
        weights = weights / weights.sum()
        ids = np.random.choice(len(classes), len(classes))
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train[ids], classes[ids])
        missed = tree.predict(X_train) != classes
        error = weights[missed].sum()
        if error == 0:
            return labels, [(1.0, tree)]
        odds = (1 - error) / error
        voters.append((np.log(odds), tree))
        weights = np.where(missed, weights * odds, weights)
    return labels, voters


# %% resamples_with_equal_says
# fails: Q7ab
def train_ab(X_train, y_train, param):
    labels, classes = np.unique(np.ravel(y_train), return_inverse=True)
    weights = np.ones(len(classes))
    voters = []
    for _ in range(100):
        weights = weights / weights.sum()
        ids = np.random.choice(len(classes), len(classes), p=weights)
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train[ids], classes[ids])
        missed = tree.predict(X_train) != classes
        error = weights[missed].sum()
        if error == 0:
            return labels, [(1.0, tree)]
        odds = (1 - error) / error
        voters.append((1.0, tree))
        weights = np.where(missed, weights * odds, weights)
    return labels, voters


# %% trees_kept_between_calls
# fails: Q7ab
def train_ab(X_train, y_train, param, voters=[]):
    labels, classes = np.unique(y_train, return_inverse=True)
    weights = np.ones(len(classes))
    for _ in range(100):
        weights = weights / weights.sum()
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train, classes, sample_weight=weights)
        missed = tree.predict(X_train) != classes
        error = max(weights[missed].sum(), 1e-10)
        voters.append((np.log((1 - error) / error), tree))
        weights = np.where(missed, weights * (1 - error) / error, weights)
    return labels, voters


# %% one_list_cleared_and_reused
# fails: Q7ab
def train_ab(X_train, y_train, param, models=[]):
    y = np.where(y_train == 1, 1, -1)
    n = len(y)
    w = np.ones(n) / n
    models.clear()
    for t in range(100):
        tree = DecisionTreeClassifier(max_depth=param).fit(X_train, y, sample_weight=w)
        pred = tree.predict(X_train)
        err = np.sum(w[pred != y])
        if err <= 0:
            return [(1.0, tree)]
        if err >= 0.5:
            return models or [(1.0, tree)]
        alpha = 0.5 * np.log((1 - err) / err)
        w = w * np.exp(-alpha * y * pred)
        w = w / w.sum()
        models.append((alpha, tree))
    return models


def test_ab(X_test, models):
    score = sum(a * m.predict(X_test) for a, m in models)
    return np.where(score > 0, 1, 0)
