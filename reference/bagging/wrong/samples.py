# %% without_replacement
# fails: Q4c-samples
def _draw(self, rng, rows):
    return rng.choice(rows, int(0.632 * rows), replace=False)


OOBaggingClassifier._draw = _draw


# %% reseeded_for_each_model
# fails: Q4c-samples
def _draw(self, rng, rows):
    return np.random.default_rng(42).integers(rows, size=rows)


OOBaggingClassifier._draw = _draw


# %% last_row_never_drawn
# fails: Q4c-samples
def _draw(self, rng, rows):
    return rng.integers(rows - 1, size=rows)


OOBaggingClassifier._draw = _draw


# %% seed_ignored
# fails: Q4c-samples
def _draw(self, rng, rows):
    return np.random.default_rng().integers(rows, size=rows)


OOBaggingClassifier._draw = _draw


# %% never_cloned
# fails: Q4c-samples
def _new_model(self):
    return self.base_estimator_


OOBaggingClassifier._new_model = _new_model


# %% settings_dropped
# fails: Q4c-samples
def _new_model(self):
    return DecisionTreeClassifier()


OOBaggingClassifier._new_model = _new_model


# %% cut_at_best_n
# fails: Q4c-samples
def fit(self, X, y, random_state=None, train=OOBaggingClassifier.fit):
    train(self, X, y, random_state)
    self.estimators_ = self.estimators_[: self.best_n or None]


OOBaggingClassifier.fit = fit
