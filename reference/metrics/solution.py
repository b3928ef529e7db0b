# %% my_accuracy
def my_accuracy(y, pred):
    return np.mean(y == pred)


# %% my_recall_macro
def my_recall_macro(y, pred):
    table = confusion_matrix(y, pred)
    return np.mean(table.diagonal() / table.sum(axis=1))


# %% my_precision_macro
def my_precision_macro(y, pred):
    table = confusion_matrix(y, pred)
    return np.mean(table.diagonal() / table.sum(axis=0))


# %% split
Xtrain, Xtest, Ytrain, Ytest = train_test_split(X, Y, test_size=0.1, random_state=0)

# %% fit
from sklearn.linear_model import LinearRegression

model = LinearRegression().fit(Xtrain.reshape(-1, 1), Ytrain)

# %% fit_plot
ax.plot(X, model.coef_[0] * X + model.intercept_, color="black", label="Fitted line")
fig

# %% ypred
ypred = model.predict(Xtest.reshape(-1, 1))


# %% MSE
def MSE(y, pred):
    return np.mean((y - pred) ** 2)


# %% rsq
def rsq(y, pred):
    return 1 - MSE(y, pred) / np.var(y)


# %% holdout
Xtr, Xtest, ytr, ytest = train_test_split(X, y, test_size=0.2, random_state=0)

# %% cv
from sklearn.tree import DecisionTreeClassifier

max_d = 20
depths = np.arange(1, max_d + 1)
train_accuracies, val_accuracies = np.empty((2, max_d, kf.get_n_splits()))
for row, depth in enumerate(depths):
    for fold, (train, val) in enumerate(kf.split(Xtr)):
        tree = DecisionTreeClassifier(max_depth=depth).fit(Xtr[train], ytr[train])
        right = tree.predict(Xtr) == ytr
        train_accuracies[row, fold] = right[train].mean()
        val_accuracies[row, fold] = right[val].mean()

train_accuracy_mean = train_accuracies.mean(axis=1)
train_accuracy_stdev = train_accuracies.std(axis=1)
val_accuracy_mean = val_accuracies.mean(axis=1)
val_accuracy_stdev = val_accuracies.std(axis=1)

# %% cv_plot
plt.plot(depths, train_accuracy_mean, label="Training")
plt.plot(depths, val_accuracy_mean, label="Validation")
plt.xlabel("Depth")
plt.ylabel("Mean accuracy")
plt.legend()

# %% test_accuracy
final_tree = DecisionTreeClassifier(max_depth=depths[val_accuracy_mean.argmax()]).fit(Xtr, ytr)
test_accuracy = final_tree.score(Xtest, ytest)
