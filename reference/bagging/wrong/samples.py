# %% without_replacement
# fails: Q4c-samples
def fit(self, X, y, random_state=None):
    rng = np.random.default_rng(random_state)
    votes = np.zeros((len(y), len(np.unique(y))))
    self.best_n = 0
    for n in range(1, self.n_estimators + 1):
        sample = rng.choice(len(y), int(0.632 * len(y)), replace=False)
        model = clone(self.base_estimator_).fit(X[sample], y[sample])
        left_out = np.setdiff1d(np.arange(len(y)), sample)
        votes[left_out] += model.predict_proba(X[left_out])
        self.estimators_.append(model)
        self.oob_errors_.append(np.mean(votes.argmax(axis=1) != y))
        recent, earlier = self.oob_errors_[-5:], self.oob_errors_[-10:-5]
        if not self.best_n and n >= 10 and np.mean(recent) >= np.mean(earlier):
            self.best_n = n
    return self


OOBaggingClassifier.fit = fit


# %% reseeded_for_each_model
# fails: Q4c-samples
def fit(self, X, y, random_state=None):
    votes = np.zeros((len(y), len(np.unique(y))))
    self.best_n = 0
    for n in range(1, self.n_estimators + 1):
        sample = np.random.default_rng(random_state).integers(len(y), size=len(y))
        model = clone(self.base_estimator_).fit(X[sample], y[sample])
        left_out = np.setdiff1d(np.arange(len(y)), sample)
        votes[left_out] += model.predict_proba(X[left_out])
        self.estimators_.append(model)
        self.oob_errors_.append(np.mean(votes.argmax(axis=1) != y))
        recent, earlier = self.oob_errors_[-5:], self.oob_errors_[-10:-5]
        if not self.best_n and n >= 10 and np.mean(recent) >= np.mean(earlier):
            self.best_n = n
    return self


OOBaggingClassifier.fit = fit


# %% last_row_never_drawn
# fails: Q4c-samples
def fit(self, X, y, random_state=None):
    rng = np.random.default_rng(random_state)
    votes = np.zeros((len(y), len(np.unique(y))))
    self.best_n = 0
    for n in range(1, self.n_estimators + 1):
        sample = rng.integers(len(y) - 1, size=len(y))
        model = clone(self.base_estimator_).fit(X[sample], y[sample])
        left_out = np.setdiff1d(np.arange(len(y)), sample)
        votes[left_out] += model.predict_proba(X[left_out])
        self.estimators_.append(model)
        self.oob_errors_.append(np.mean(votes.argmax(axis=1) != y))
        recent, earlier = self.oob_errors_[-5:], self.oob_errors_[-10:-5]
        if not self.best_n and n >= 10 and np.mean(recent) >= np.mean(earlier):
            self.best_n = n
    return self


OOBaggingClassifier.fit = fit


# %% seed_ignored
# fails: Q4c-samples
def fit(self, X, y, random_state=None):
    rng = np.random.default_rng()
    votes = np.zeros((len(y), len(np.unique(y))))
    self.best_n = 0
    for n in range(1, self.n_estimators + 1):
        sample = rng.integers(len(y), size=len(y))
        model = clone(self.base_estimator_).fit(X[sample], y[sample])
        left_out = np.setdiff1d(np.arange(len(y)), sample)
        votes[left_out] += model.predict_proba(X[left_out])
        self.estimators_.append(model)
        self.oob_errors_.append(np.mean(votes.argmax(axis=1) != y))
        recent, earlier = self.oob_errors_[-5:], self.oob_errors_[-10:-5]
        if not self.best_n and n >= 10 and np.mean(recent) >= np.mean(earlier):
            self.best_n = n
    return self


OOBaggingClassifier.fit = fit


# %% stops_at_best_n
# fails: Q4c-samples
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
        self.oob_errors_.append(np.mean(votes.argmax(axis=1) != y))
        recent, earlier = self.oob_errors_[-5:], self.oob_errors_[-10:-5]
        if not self.best_n and n >= 10 and np.mean(recent) >= np.mean(earlier):
            self.best_n = n
            break
    return self


OOBaggingClassifier.fit = fit


# %% never_cloned
# fails: Q4c-samples
def fit(self, X, y, random_state=None):
    rng = np.random.default_rng(random_state)
    votes = np.zeros((len(y), len(np.unique(y))))
    self.best_n = 0
    for n in range(1, self.n_estimators + 1):
        sample = rng.integers(len(y), size=len(y))
        model = self.base_estimator_.fit(X[sample], y[sample])
        left_out = np.setdiff1d(np.arange(len(y)), sample)
        votes[left_out] += model.predict_proba(X[left_out])
        self.estimators_.append(model)
        self.oob_errors_.append(np.mean(votes.argmax(axis=1) != y))
        recent, earlier = self.oob_errors_[-5:], self.oob_errors_[-10:-5]
        if not self.best_n and n >= 10 and np.mean(recent) >= np.mean(earlier):
            self.best_n = n
    return self


OOBaggingClassifier.fit = fit
