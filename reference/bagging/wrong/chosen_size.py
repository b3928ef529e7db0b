# %% from_eleven
# fails: Q4c-best
def fit(self, X, y, random_state=None, train=OOBaggingClassifier.fit):
    e = np.array(train(self, X, y, random_state).oob_errors_)
    stops = [n for n in range(11, len(e) + 1) if e[n - 5 : n].mean() >= e[n - 10 : n - 5].mean()]
    self.best_n = min(stops, default=0)


OOBaggingClassifier.fit = fit


# %% index_not_count
# fails: Q4c-best
def fit(self, X, y, random_state=None, train=OOBaggingClassifier.fit):
    e = np.array(train(self, X, y, random_state).oob_errors_)
    stops = [
        n - 1 for n in range(10, len(e) + 1) if e[n - 5 : n].mean() >= e[n - 10 : n - 5].mean()
    ]
    self.best_n = min(stops, default=0)


OOBaggingClassifier.fit = fit


# %% strictly_higher
# fails: Q4c-best
def fit(self, X, y, random_state=None, train=OOBaggingClassifier.fit):
    e = np.array(train(self, X, y, random_state).oob_errors_)
    stops = [n for n in range(10, len(e) + 1) if e[n - 5 : n].mean() > e[n - 10 : n - 5].mean()]
    self.best_n = min(stops, default=0)


OOBaggingClassifier.fit = fit


# %% compared_with_the_last
# fails: Q4c-best
def fit(self, X, y, random_state=None, train=OOBaggingClassifier.fit):
    e = np.array(train(self, X, y, random_state).oob_errors_)
    stops = [n for n in range(10, len(e) + 1) if e[n - 5 : n].mean() >= e[n - 6 : n - 1].mean()]
    self.best_n = min(stops, default=0)


OOBaggingClassifier.fit = fit


# %% windows_of_four
# fails: Q4c-best
def fit(self, X, y, random_state=None, train=OOBaggingClassifier.fit):
    e = np.array(train(self, X, y, random_state).oob_errors_)
    stops = [n for n in range(10, len(e) + 1) if e[n - 4 : n].mean() >= e[n - 9 : n - 5].mean()]
    self.best_n = min(stops, default=0)


OOBaggingClassifier.fit = fit
