# %% test_rows_cross_validated
# fails: cv
# replaces: cv
from sklearn.model_selection import validation_curve
from sklearn.tree import DecisionTreeClassifier

depths = np.arange(1, 21)
train, val = validation_curve(
    DecisionTreeClassifier(), X, y, param_name="max_depth", param_range=depths, cv=kf
)
train_accuracy_mean, train_accuracy_stdev = train.mean(axis=1), train.std(axis=1)
val_accuracy_mean, val_accuracy_stdev = val.mean(axis=1), val.std(axis=1)


# %% variance_for_deviation
# fails: cv
# replaces: cv
from sklearn.model_selection import validation_curve
from sklearn.tree import DecisionTreeClassifier

depths = np.arange(1, 21)
train, val = validation_curve(
    DecisionTreeClassifier(), Xtr, ytr, param_name="max_depth", param_range=depths, cv=kf
)
train_accuracy_mean, train_accuracy_stdev = train.mean(axis=1), train.var(axis=1)
val_accuracy_mean, val_accuracy_stdev = val.mean(axis=1), val.var(axis=1)


# %% depths_from_two
# fails: cv
# replaces: cv
from sklearn.model_selection import validation_curve
from sklearn.tree import DecisionTreeClassifier

depths = np.arange(1, 21)
train, val = validation_curve(
    DecisionTreeClassifier(), Xtr, ytr, param_name="max_depth", param_range=depths + 1, cv=kf
)
train_accuracy_mean, train_accuracy_stdev = train.mean(axis=1), train.std(axis=1)
val_accuracy_mean, val_accuracy_stdev = val.mean(axis=1), val.std(axis=1)


# %% a_quarter_held_out
# fails: cv
# replaces: holdout
Xtr, Xtest, ytr, ytest = train_test_split(X, y, random_state=0)


# %% validation_curve_only
# fails: cv_plot
# replaces: cv_plot
plt.plot(depths, val_accuracy_mean)


# %% against_the_index
# fails: cv_plot
# replaces: cv_plot
plt.plot(train_accuracy_mean)
plt.plot(val_accuracy_mean)


# %% deviations_for_means
# fails: cv_plot
# replaces: cv_plot
plt.plot(depths, train_accuracy_stdev, depths, val_accuracy_stdev)


# %% depth_by_training_accuracy
# fails: test_accuracy
# replaces: test_accuracy
final_tree = DecisionTreeClassifier(max_depth=train_accuracy_mean.argmax() + 1).fit(Xtr, ytr)
test_accuracy = final_tree.score(Xtest, ytest)


# %% trained_on_everything
# fails: test_accuracy
# replaces: test_accuracy
final_tree = DecisionTreeClassifier(max_depth=5).fit(X, y)
test_accuracy = final_tree.score(Xtest, ytest)


# %% scored_on_training_rows
# fails: test_accuracy
# replaces: test_accuracy
final_tree = DecisionTreeClassifier(max_depth=5).fit(Xtr, ytr)
test_accuracy = final_tree.score(Xtr, ytr)
