"""One script, written without the template: it downloads its data and reuses its names."""

import itertools

import matplotlib.pyplot as plt
import numpy as np
from sklearn.base import clone
from sklearn.datasets import fetch_california_housing, load_digits
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier


class OOBaggingClassifier:
    def __init__(self, base_estimator, n_estimators=200):
        self.base_estimator_ = base_estimator
        self.n_estimators = n_estimators
        self.estimators_ = []
        self.oob_errors_ = []

    def fit(self, X, y, random_state=None):
        if random_state:
            np.random.seed(random_state)
        self.best_n = 0
        probs_oob = None
        for i in range(self.n_estimators):
            estimator = clone(self.base_estimator_)
            idx = np.random.choice(X.shape[0], X.shape[0])
            estimator.fit(X[idx], y[idx])
            p = estimator.predict_proba(X)
            p[idx] = 0
            probs_oob = p if probs_oob is None else probs_oob + p
            self.oob_errors_.append(1 - (np.argmax(probs_oob, axis=1) == y).sum() / len(y))
            self.estimators_.append(estimator)
            if self.best_n == 0 and i >= 9 and self.smooth(i) >= self.smooth(i - 5):
                self.best_n = i + 1

    def smooth(self, i):
        return sum(self.oob_errors_[i - j] / 5 for j in range(5))

    def errors(self, X, y):
        error_rates = []
        probs = 0
        for i, estimator in enumerate(self.estimators_):
            probs = probs + estimator.predict_proba(X)
            error_rates.append(float(np.mean(np.argmax(probs / (i + 1), axis=1) != y)))
        return error_rates

    def predict(self, X):
        return [int(np.argmax(p)) for p in sum(e.predict_proba(X) for e in self.estimators_)]


def average_correlation(rf, X):
    z = [(p - p.mean()) / p.std() for p in (tree.predict(X) for tree in rf.estimators_)]
    return np.mean([a @ b / len(X) for a, b in itertools.combinations(z, 2)])


def main():
    np.random.seed(7)
    X, y = fetch_california_housing(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(X, y, train_size=0.7)
    rf = RandomForestRegressor(n_estimators=100).fit(X_train, y_train)
    print(f"train {rf.score(X_train, y_train):.1%}, test {rf.score(X_test, y_test):.1%}")
    print(f"correlation={average_correlation(rf, X_test):.2f}")
    rows = []
    for m in range(1, X.shape[1] + 1):
        rf.set_params(max_features=m).fit(X_train, y_train)
        scores = rf.score(X_train, y_train), rf.score(X_test, y_test)
        rows.append([m, *scores, average_correlation(rf, X_test)])
    rows = np.array(rows)
    print(rows.round(3))
    plt.plot(rows[:, 0], rows[:, 1:3], "o-")
    plt.savefig("accuracy.png")
    plt.figure()
    plt.scatter(rows[:, 0], rows[:, 3])
    plt.show()

    data = load_digits()
    X_train, X_test, y_train, y_test = train_test_split(data.data, data.target, test_size=0.3)
    for seed in (1, 2):
        model = OOBaggingClassifier(DecisionTreeClassifier(splitter="random"))
        model.fit(X_train, y_train, seed)
        plt.plot(model.oob_errors_)
        plt.plot(model.errors(X_test, y_test))
        plt.title(f"{model.best_n} models")
        plt.show()


if __name__ == "__main__":
    main()
