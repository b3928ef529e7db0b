# %% q3a
housing = pd.read_csv("housing.csv")
houses, values = housing.drop(columns="MedHouseVal").to_numpy(), housing["MedHouseVal"].to_numpy()
houses_train, houses_test, values_train, values_test = train_test_split(
    houses, values, test_size=0.3, random_state=0
)

# %% q3b
forest = RandomForestRegressor(random_state=0).fit(houses_train, values_train)
print("Training accuracy:", forest.score(houses_train, values_train))
print("Test accuracy:", forest.score(houses_test, values_test))


# %% q3c
def mean_correlation(forest):
    correlations = np.corrcoef([tree.predict(houses_test) for tree in forest.estimators_])
    return correlations[np.triu_indices_from(correlations, k=1)].mean()


print("Mean correlation:", mean_correlation(forest))

# %% q3d
table = pd.DataFrame(index=range(1, 9), columns=["train", "test", "correlation"], dtype=float)
for m in table.index:
    grown = RandomForestRegressor(max_features=m, random_state=m).fit(houses_train, values_train)
    accuracies = grown.score(houses_train, values_train), grown.score(houses_test, values_test)
    table.loc[m] = *accuracies, mean_correlation(grown)
print(table)
table[["train", "test"]].plot(xlabel="m", ylabel="Accuracy")
table[["correlation"]].plot(xlabel="m")

# %% q4a
digits, labels = load_digits(return_X_y=True)
digits_train, digits_test, labels_train, labels_test = train_test_split(
    digits, labels, test_size=0.3, random_state=0
)


# %% q4c
class OOBaggingClassifier:
    def __init__(self, base_estimator, n_estimators=200):
        self.base_estimator_ = base_estimator
        self.n_estimators = n_estimators
        self.estimators_ = []
        self.oob_errors_ = []

    def fit(self, X, y, random_state=None):
        rng = np.random.default_rng(random_state)
        # A row that was never out of bag has only zeros, of which argmax takes the first.
        votes = np.zeros((len(y), len(np.unique(y))))
        self.best_n = 0
        for n in range(1, self.n_estimators + 1):
            sample = self._draw(rng, len(y))
            model = self._new_model().fit(X[sample], y[sample])
            self._vote(votes, model, X, np.setdiff1d(np.arange(len(y)), sample))
            self.estimators_.append(model)
            self.oob_errors_.append(self._error(votes, y))
            recent, earlier = self.oob_errors_[-5:], self.oob_errors_[-10:-5]
            if not self.best_n and n >= 10 and np.mean(recent) >= np.mean(earlier):
                self.best_n = n
        return self

    def _draw(self, rng, rows):
        return rng.integers(rows, size=rows)

    def _new_model(self):
        return clone(self.base_estimator_)

    def _vote(self, votes, model, X, left_out):
        votes[left_out] += model.predict_proba(X[left_out])

    def _error(self, votes, y):
        return np.mean(votes.argmax(axis=1) != y)

    def errors(self, X, y):
        votes = np.cumsum([model.predict_proba(X) for model in self.estimators_], axis=0)
        return np.mean(votes.argmax(axis=2) != y, axis=1)

    def predict(self, X):
        return sum(model.predict_proba(X) for model in self.estimators_).argmax(axis=1)


# %% q4e
# Trees that try few features at each split are quick to fit.
bagged = OOBaggingClassifier(DecisionTreeClassifier(max_features="log2"))
bagged.fit(digits_train, labels_train, random_state=1)
print("Chosen size:", bagged.best_n)
curves = {"Out of bag": bagged.oob_errors_, "Test": bagged.errors(digits_test, labels_test)}
pd.DataFrame(curves, index=range(1, 201)).plot(xlabel="Models", ylabel="Error")
