# %% depth_ignored
# fails: Q7dt
def train_dt(X_train, y_train, param):
    return DecisionTreeRegressor().fit(X_train, y_train)


def test_dt(X_test, est):
    return est.predict(X_test)


# %% param_as_leaf_size
# fails: Q7dt
def train_dt(X_train, y_train, param):
    return DecisionTreeRegressor(min_samples_leaf=param).fit(X_train, y_train)


def test_dt(X_test, est):
    return est.predict(X_test)


# %% one_level_too_deep
# fails: Q7dt
def train_dt(X_train, y_train, param):
    return DecisionTreeRegressor(max_depth=param + 1).fit(X_train, y_train)


def test_dt(X_test, est):
    return est.predict(X_test)


# %% classifier_on_rounded_targets
# fails: Q7dt
def train_dt(X_train, y_train, param):
    return DecisionTreeClassifier(max_depth=param).fit(X_train, np.rint(y_train).astype(int))


def test_dt(X_test, est):
    return est.predict(X_test)
