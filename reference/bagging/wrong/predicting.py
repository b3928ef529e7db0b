# %% each_model_alone
# fails: Q4d
def errors(self, X, y):
    return [1 - model.score(X, y) for model in self.estimators_]


OOBaggingClassifier.errors = errors


# %% accuracies
# fails: Q4d
def errors(self, X, y):
    votes = np.cumsum([model.predict_proba(X) for model in self.estimators_], axis=0)
    return np.mean(votes.argmax(axis=2) == y, axis=1)


OOBaggingClassifier.errors = errors


# %% one_model_behind
# fails: Q4d
def errors(self, X, y):
    each = np.array([model.predict_proba(X) for model in self.estimators_])
    return [np.mean(each[:i].sum(axis=0).argmax(axis=1) != y) for i in range(len(each))]


OOBaggingClassifier.errors = errors


# %% staged_hard_votes
# fails: Q4d
def errors(self, X, y):
    votes = np.cumsum([np.eye(10)[model.predict(X)] for model in self.estimators_], axis=0)
    return np.mean(votes.argmax(axis=2) != y, axis=1)


OOBaggingClassifier.errors = errors


# %% majority_vote
# fails: Q4d-predict
def predict(self, X):
    return sum(np.eye(10)[model.predict(X)] for model in self.estimators_).argmax(axis=1)


OOBaggingClassifier.predict = predict


# %% last_model_only
# fails: Q4d-predict
def predict(self, X):
    return self.estimators_[-1].predict(X)


OOBaggingClassifier.predict = predict


# %% first_ten_models
# fails: Q4d-predict
def predict(self, X):
    return sum(model.predict_proba(X) for model in self.estimators_[:10]).argmax(axis=1)


OOBaggingClassifier.predict = predict
