# %% my_accuracy
import pandas as pd


def my_accuracy(y, pred):
    counts = confusion_matrix(y, pred)
    return counts.trace() / counts.sum()


# %% my_recall_macro
def my_recall_macro(y, pred):
    return pd.Series(y == pred).groupby(y).mean().mean()


# %% my_precision_macro
def my_precision_macro(y, pred):
    return float(np.diag(confusion_matrix(y, pred, normalize="pred")).mean())


# %% split
Xtrain, Xtest, Ytrain, Ytest = train_test_split(
    pd.DataFrame({"x": X}), Y[:, None], train_size=91, random_state=3
)

# %% fit
from sklearn import linear_model

model = linear_model.LinearRegression()

# %%
model.fit(Xtrain, Ytrain)

# %% fit_plot
ends = pd.DataFrame({"x": [0, 10]})
plt.plot(Xtrain, Ytrain, ".")
plt.plot(Xtest, Ytest, "x")
plt.plot(ends, model.predict(ends), "--")
plt.plot(X, a * X + b, ":")
plt.show()

# %% ypred
ypred = model.predict(Xtest)


# %% MSE
def MSE(y, pred):
    residuals = np.ravel(y) - np.ravel(pred)
    return residuals @ residuals / residuals.size


# %% rsq
def rsq(y, pred):
    return 1 - (np.linalg.norm(y - pred) / np.linalg.norm(y - y.mean())) ** 2


# %% holdout
Xtr, Xtest, ytr, ytest = train_test_split(X, y, test_size=400, stratify=y, random_state=7)

# %% cv
from sklearn.model_selection import validation_curve
from sklearn.tree import DecisionTreeClassifier

max_d = 20
index = range(1, max_d + 1)
training, validation = (
    pd.DataFrame(scores, index)
    for scores in validation_curve(
        DecisionTreeClassifier(random_state=1),
        Xtr,
        ytr,
        param_name="max_depth",
        param_range=index,
        cv=kf,
    )
)
train_accuracy_mean, train_accuracy_stdev = training.mean(axis=1), training.std(axis=1)
val_accuracy_mean, val_accuracy_stdev = validation.mean(axis=1), validation.std(axis=1)

# %% cv_plot
(100 * pd.DataFrame({"training": train_accuracy_mean, "validation": val_accuracy_mean})).plot.bar()

# %% test_accuracy
# The shallowest tree that is nearly as good as the best.
good_enough = val_accuracy_mean[val_accuracy_mean > val_accuracy_mean.max() - 0.02]
final_tree = DecisionTreeClassifier(max_depth=good_enough.index[0]).fit(Xtr, ytr)
test_accuracy = round(my_accuracy(ytest, final_tree.predict(Xtest)), 3)
