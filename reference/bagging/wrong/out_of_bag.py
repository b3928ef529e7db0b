# %% unseen_rows_left_out
# fails: Q4c-oob
# replaces: q4c
class OOBaggingClassifier:
    def __init__(self, base_estimator, n_estimators=200):
        self.base_estimator_ = base_estimator
        self.n_estimators = n_estimators
        self.estimators_ = []
        self.oob_errors_ = []

    def fit(self, X, y, random_state=None):
        rng = np.random.default_rng(random_state)
        votes = np.zeros((len(y), len(np.unique(y))))
        self.best_n = 0
        for n in range(1, self.n_estimators + 1):
            sample = rng.integers(len(y), size=len(y))
            model = clone(self.base_estimator_).fit(X[sample], y[sample])
            left_out = np.setdiff1d(np.arange(len(y)), sample)
            votes[left_out] += model.predict_proba(X[left_out])
            self.estimators_.append(model)
            self.oob_errors_.append(np.mean((votes.argmax(axis=1) != y)[votes.any(axis=1)]))
            recent, earlier = self.oob_errors_[-5:], self.oob_errors_[-10:-5]
            if not self.best_n and n >= 10 and np.mean(recent) >= np.mean(earlier):
                self.best_n = n
        return self

    def errors(self, X, y):
        votes = np.cumsum([model.predict_proba(X) for model in self.estimators_], axis=0)
        return np.mean(votes.argmax(axis=2) != y, axis=1)

    def predict(self, X):
        return sum(model.predict_proba(X) for model in self.estimators_).argmax(axis=1)


# %% hard_votes
# fails: Q4c-oob
def fit(self, X, y, random_state=None):
    rng = np.random.default_rng(random_state)
    votes = np.zeros((len(y), len(np.unique(y))))
    self.best_n = 0
    for n in range(1, self.n_estimators + 1):
        sample = rng.integers(len(y), size=len(y))
        model = clone(self.base_estimator_).fit(X[sample], y[sample])
        left_out = np.setdiff1d(np.arange(len(y)), sample)
        votes[left_out, model.predict(X[left_out])] += 1
        self.estimators_.append(model)
        self.oob_errors_.append(np.mean(votes.argmax(axis=1) != y))
        recent, earlier = self.oob_errors_[-5:], self.oob_errors_[-10:-5]
        if not self.best_n and n >= 10 and np.mean(recent) >= np.mean(earlier):
            self.best_n = n
    return self


OOBaggingClassifier.fit = fit


# %% latest_model_only
# fails: Q4c-oob
def fit(self, X, y, random_state=None):
    rng = np.random.default_rng(random_state)
    votes = np.zeros((len(y), len(np.unique(y))))
    self.best_n = 0
    for n in range(1, self.n_estimators + 1):
        sample = rng.integers(len(y), size=len(y))
        model = clone(self.base_estimator_).fit(X[sample], y[sample])
        left_out = np.setdiff1d(np.arange(len(y)), sample)
        votes[left_out] = model.predict_proba(X[left_out])
        self.estimators_.append(model)
        self.oob_errors_.append(np.mean(votes.argmax(axis=1) != y))
        recent, earlier = self.oob_errors_[-5:], self.oob_errors_[-10:-5]
        if not self.best_n and n >= 10 and np.mean(recent) >= np.mean(earlier):
            self.best_n = n
    return self


OOBaggingClassifier.fit = fit


# %% every_row_votes
# fails: Q4c-oob
def fit(self, X, y, random_state=None):
    rng = np.random.default_rng(random_state)
    votes = np.zeros((len(y), len(np.unique(y))))
    self.best_n = 0
    for n in range(1, self.n_estimators + 1):
        sample = rng.integers(len(y), size=len(y))
        model = clone(self.base_estimator_).fit(X[sample], y[sample])
        votes += model.predict_proba(X)
        self.estimators_.append(model)
        self.oob_errors_.append(np.mean(votes.argmax(axis=1) != y))
        recent, earlier = self.oob_errors_[-5:], self.oob_errors_[-10:-5]
        if not self.best_n and n >= 10 and np.mean(recent) >= np.mean(earlier):
            self.best_n = n
    return self


OOBaggingClassifier.fit = fit
