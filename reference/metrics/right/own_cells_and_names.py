"""Not written in the template: no cell has an id, and the names that matter least are its own."""

# %%
import numpy as np
import matplotlib.pyplot as plt
from sklearn.model_selection import train_test_split


# %%
def my_accuracy(y, pred):
    hits = 0
    for i in range(len(y)):
        if y[i] == pred[i]:
            hits += 1
    return hits / len(y)


# %%
def my_recall_macro(y, pred):
    recalls = []
    for label in set(y):
        recalls.append(my_accuracy(y[y == label], pred[y == label]))
    return sum(recalls) / len(recalls)


# %%
def my_precision_macro(y, pred):
    return my_recall_macro(pred, y)


# %%
rng = np.random.default_rng(10)
a = 2
b = -1
X = np.linspace(0, 10, 101)
Y = a * X + b
Y = Y + 3 * rng.standard_normal(len(Y))

# %%
fig, ax = plt.subplots()
ax.scatter(X, Y, label="Data")
plt.xlabel("x")
plt.ylabel("y")

# %%
Xtrain, Xtest, ytrain, ytest = train_test_split(X, Y, test_size=0.1)

# %%
from sklearn.linear_model import LinearRegression

regressor = LinearRegression()

# %%
Xtrain = Xtrain.reshape(-1, 1)
regressor.fit(Xtrain, ytrain)

# %%
ax.plot(Xtrain, regressor.coef_ * Xtrain + regressor.intercept_, "r")
fig

# %%
Xtest = Xtest.reshape(-1, 1)
ypred = regressor.predict(Xtest)


# %%
def MSE(y, pred):
    total = 0
    for target, guess in zip(y, pred):
        total += (target - guess) ** 2
    return total / len(y)


# %%
def rsq(y, pred):
    return 1 - MSE(y, pred) / MSE(y, [sum(y) / len(y)] * len(y))


# %%
from sklearn.datasets import make_classification

X, y = make_classification(
    n_samples=2000, n_features=10, n_classes=4, n_informative=3, random_state=10
)

# %%
Xtr, Xtest, ytr, ytest = train_test_split(X, y, test_size=0.2)

# %%
from sklearn.model_selection import KFold

kf = KFold(n_splits=10, random_state=63, shuffle=True)

# %%
from sklearn.tree import DecisionTreeClassifier

max_d = 20
seen, unseen = {}, {}
for d in range(1, max_d + 1):
    clf = DecisionTreeClassifier(max_depth=d)
    seen[d], unseen[d] = [], []
    for first, second in kf.split(Xtr):
        Xtrain, ytrain = Xtr[first], ytr[first]
        clf.fit(Xtrain, ytrain)
        seen[d].append(accuracy_score(ytrain, clf.predict(Xtrain)))
        unseen[d].append(accuracy_score(ytr[second], clf.predict(Xtr[second])))
train_accuracy_mean = [np.mean(scores) for scores in seen.values()]
train_accuracy_stdev = [np.std(scores) for scores in seen.values()]
val_accuracy_mean = [np.mean(scores) for scores in unseen.values()]
val_accuracy_stdev = [np.std(scores) for scores in unseen.values()]

# %%
fig, ax = plt.subplots()
ax.errorbar(list(seen), train_accuracy_mean, train_accuracy_stdev, fmt="o", capsize=2)
ax.errorbar(list(seen), val_accuracy_mean, val_accuracy_stdev)
plt.show()

# %%
chosen = DecisionTreeClassifier(max_depth=5)
chosen.fit(Xtr, ytr)
acc = accuracy_score(ytest, chosen.predict(Xtest))
