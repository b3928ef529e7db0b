# %% linear_left_as_rbf
# fails: Q7svm
def train_svm_1(X_train, y_train, param):
    return SVR(C=param).fit(X_train, y_train)


def train_svm_2(X_train, y_train, param):
    return SVR(kernel="poly", degree=2, C=param).fit(X_train, y_train)


def train_svm_3(X_train, y_train, param):
    return SVR(kernel="poly", degree=3, C=param).fit(X_train, y_train)


def test_svm(X_test, est):
    return est.predict(X_test)


# %% degree_without_poly_kernel
# fails: Q7svm
def train_svm_1(X_train, y_train, param):
    return SVR(kernel="linear", C=param).fit(X_train, y_train)


def train_svm_2(X_train, y_train, param):
    return SVR(degree=2, C=param).fit(X_train, y_train)


def train_svm_3(X_train, y_train, param):
    return SVR(degree=3, C=param).fit(X_train, y_train)


def test_svm(X_test, est):
    return est.predict(X_test)


# %% quadratic_left_at_default_degree
# fails: Q7svm
def train_svm_1(X_train, y_train, param):
    return SVR(kernel="linear", C=param).fit(X_train, y_train)


def train_svm_2(X_train, y_train, param):
    return SVR(kernel="poly", C=param).fit(X_train, y_train)


def train_svm_3(X_train, y_train, param):
    return SVR(kernel="poly", degree=3, C=param).fit(X_train, y_train)


def test_svm(X_test, est):
    return est.predict(X_test)


# %% cubic_copied_from_quadratic
# fails: Q7svm
def train_svm_1(X_train, y_train, param):
    return SVR(kernel="linear", C=param).fit(X_train, y_train)


def train_svm_2(X_train, y_train, param):
    return SVR(kernel="poly", degree=2, C=param).fit(X_train, y_train)


def train_svm_3(X_train, y_train, param):
    return SVR(kernel="poly", degree=2, C=param).fit(X_train, y_train)


def test_svm(X_test, est):
    return est.predict(X_test)


# %% cubic_ignores_c
# fails: Q7svm
def train_svm_1(X_train, y_train, param):
    return SVR(kernel="linear", C=param).fit(X_train, y_train)


def train_svm_2(X_train, y_train, param):
    return SVR(kernel="poly", degree=2, C=param).fit(X_train, y_train)


def train_svm_3(X_train, y_train, param):
    return SVR(kernel="poly", degree=3).fit(X_train, y_train)


def test_svm(X_test, est):
    return est.predict(X_test)


# %% param_as_epsilon
# fails: Q7svm
def train_svm_1(X_train, y_train, param):
    return SVR(kernel="linear", epsilon=param).fit(X_train, y_train)


def train_svm_2(X_train, y_train, param):
    return SVR(kernel="poly", degree=2, epsilon=param).fit(X_train, y_train)


def train_svm_3(X_train, y_train, param):
    return SVR(kernel="poly", degree=3, epsilon=param).fit(X_train, y_train)


def test_svm(X_test, est):
    return est.predict(X_test)


# %% c_inverted
# fails: Q7svm
def train_svm_1(X_train, y_train, param):
    return SVR(kernel="linear", C=1 / param).fit(X_train, y_train)


def train_svm_2(X_train, y_train, param):
    return SVR(kernel="poly", degree=2, C=1 / param).fit(X_train, y_train)


def train_svm_3(X_train, y_train, param):
    return SVR(kernel="poly", degree=3, C=1 / param).fit(X_train, y_train)


def test_svm(X_test, est):
    return est.predict(X_test)


# %% scaler_refitted_at_test
# fails: Q7svm
def train_svm_1(X_train, y_train, param):
    return SVR(kernel="linear", C=param).fit(standardise(X_train), np.ravel(y_train))


def train_svm_2(X_train, y_train, param):
    return SVR(kernel="poly", degree=2, coef0=1, C=param).fit(
        standardise(X_train), np.ravel(y_train)
    )


def train_svm_3(X_train, y_train, param):
    return SVR(kernel="poly", degree=3, coef0=1, C=param).fit(
        standardise(X_train), np.ravel(y_train)
    )


def test_svm(X_test, est):
    return est.predict(standardise(X_test))


def standardise(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


# %% scaled_for_training_only
# fails: Q7svm
def train_svm_2(X_train, y_train, param):
    return SVR(kernel="poly", degree=2, coef0=1, C=param).fit(
        X_train / X_train.std(axis=0), np.ravel(y_train)
    )
