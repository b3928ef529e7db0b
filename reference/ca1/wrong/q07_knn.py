# %% param_ignored
# fails: Q7knn
def train_knn(X_train, y_train, param):
    return KNeighborsClassifier().fit(X_train, y_train)


def test_knn(X_test, est):
    return est.predict(X_test)


# %% param_as_leaf_size
# fails: Q7knn
def train_knn(X_train, y_train, param):
    return KNeighborsClassifier(n_neighbors=1, leaf_size=param).fit(X_train, y_train)


def test_knn(X_test, est):
    return est.predict(X_test)


# %% one_neighbour_too_many
# fails: Q7knn
def train_knn(X_train, y_train, param):
    return KNeighborsClassifier(n_neighbors=param + 1).fit(X_train, y_train)


def test_knn(X_test, est):
    return est.predict(X_test)


# %% regressor_not_classifier
# fails: Q7knn
from sklearn.neighbors import KNeighborsRegressor


def train_knn(X_train, y_train, param):
    return KNeighborsRegressor(n_neighbors=param).fit(X_train, y_train)


def test_knn(X_test, est):
    return est.predict(X_test)


# %% returns_probabilities
# fails: Q7knn
def train_knn(X_train, y_train, param):
    return KNeighborsClassifier(n_neighbors=param).fit(X_train, y_train)


def test_knn(X_test, est):
    return est.predict_proba(X_test)[:, -1]


# %% neighbours_made_odd
# fails: Q7knn
def train_knn(X_train, y_train, param):
    return KNeighborsClassifier(n_neighbors=param | 1).fit(X_train, y_train)


def test_knn(X_test, est):
    return est.predict(X_test)


# %% rounded_mean_of_labels
# fails: Q7knn
from sklearn.neighbors import KNeighborsRegressor


def train_knn(X_train, y_train, param):
    return KNeighborsRegressor(n_neighbors=param).fit(X_train, y_train)


def test_knn(X_test, est):
    return np.rint(est.predict(X_test))
