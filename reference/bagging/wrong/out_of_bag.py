# %% unseen_rows_left_out
# fails: Q4c-oob
def _error(self, votes, y):
    return np.mean((votes.argmax(axis=1) != y)[votes.any(axis=1)])


OOBaggingClassifier._error = _error


# %% hard_votes
# fails: Q4c-oob
def _vote(self, votes, model, X, left_out):
    votes[left_out, model.predict(X[left_out])] += 1


OOBaggingClassifier._vote = _vote


# %% latest_model_only
# fails: Q4c-oob
def _vote(self, votes, model, X, left_out):
    votes[left_out] = model.predict_proba(X[left_out])


OOBaggingClassifier._vote = _vote


# %% every_row_votes
# fails: Q4c-oob
def _vote(self, votes, model, X, left_out):
    votes += model.predict_proba(X)


OOBaggingClassifier._vote = _vote
