"""Splits by hand, rescaled DataFrames, squared errors, and samples given as weights."""

# %% q3a
from sklearn.base import BaseEstimator
from sklearn.metrics import mean_squared_error

df = pd.read_csv("housing.csv")
train = df.sample(frac=0.7, random_state=3)
test = df.drop(train.index)
centre, spread = train.iloc[:, :8].mean(), train.iloc[:, :8].std()
A, B = ((part.iloc[:, :8] - centre) / spread for part in (train, test))


# %% q3b
def measure(**settings):
    rf = RandomForestRegressor(n_jobs=2, random_state=5, **settings).fit(A, train.MedHouseVal)
    trees = pd.DataFrame({i: tree.predict(B.values) for i, tree in enumerate(rf)})
    return {
        "train": mean_squared_error(train.MedHouseVal, rf.predict(A)),
        "test": mean_squared_error(test.MedHouseVal, rf.predict(B)),
        "rho": (trees.corr().values.sum() - 100) / 9900,
    }


measure()

# %% q3d
results = pd.DataFrame({m: measure(max_features=m / 8) for m in range(8, 0, -1)}).T.sort_index()
left = results["train"].plot()
left.twinx().plot(results["test"], "x")
plt.figure()
results["rho"].plot.bar()
results.style.format("{:.3f}")

# %% q4a
pixels, digit = load_digits(return_X_y=True)
held = np.random.default_rng(0).permutation(len(digit)) < 539
digits_train, digits_test = pixels[~held] / 16, pixels[held] / 16


# %% q4c
class OOBaggingClassifier(BaseEstimator):
    def __init__(self, base_estimator, n_estimators=200):
        self.base_estimator = base_estimator
        self.n_estimators = n_estimators

    def fit(self, X, y, random_state=None):
        rng = np.random.RandomState(random_state)
        self.classes_ = np.unique(y)
        counts = rng.multinomial(len(y), np.full(len(y), 1 / len(y)), size=self.n_estimators)
        self.estimators_ = tuple(
            clone(self.base_estimator)
            .set_params(random_state=rng.randint(2**31))
            .fit(X, y, sample_weight=weights)
            for weights in counts
        )
        self.oob_errors_ = (self._staged(X, counts == 0) != y).mean(axis=1)
        smooth = pd.Series(self.oob_errors_, range(1, self.n_estimators + 1)).rolling(5).mean()
        stops = smooth.index[smooth.diff(5) > -1e-12]
        self.best_n = stops[0] if len(stops) else self.n_estimators
        return self

    def _staged(self, X, used):
        each = np.stack([model.predict_proba(X) for model in self.estimators_]) * used[..., None]
        means = each.cumsum(axis=0) / np.maximum(used.cumsum(axis=0), 1)[..., None]
        return self.classes_[means.argmax(axis=2)]

    def errors(self, X, y):
        return pd.Series((self._staged(X, np.ones((self.n_estimators, 1))) != y).mean(axis=1))

    def predict(self, X):
        return self._staged(X, np.ones((self.n_estimators, 1)))[-1]


# %% q4e
bag = OOBaggingClassifier(DecisionTreeClassifier(max_depth=6, max_features=12), 200)
bag.fit(X=digits_train, y=digit[~held])
_, (top, bottom) = plt.subplots(2)
top.semilogy(np.arange(200) + 1, 100 * bag.oob_errors_)
bottom.step(np.arange(200) + 1, 100 * bag.errors(digits_test, digit[held]))
bag.best_n
