# %% a_fifth_held_back
# fails: split
# replaces: split
Xtrain, Xtest, Ytrain, Ytest = train_test_split(X, Y, test_size=0.2)


# %% split_in_two_calls
# fails: split
# replaces: split
Xtrain, Xtest = train_test_split(X, test_size=0.1)
Ytrain, Ytest = train_test_split(Y, test_size=0.1)


# %% test_points_also_trained_on
# fails: split
# replaces: split
Xtrain, Xtest, Ytrain, Ytest = X, X[::10], Y, Y[::10]


# %% fitted_to_everything
# fails: fit
# replaces: fit
from sklearn.linear_model import LinearRegression

model = LinearRegression().fit(X.reshape(-1, 1), Y)


# %% no_intercept
# fails: fit
# replaces: fit
from sklearn.linear_model import LinearRegression

model = LinearRegression(fit_intercept=False).fit(Xtrain.reshape(-1, 1), Ytrain)


# %% inputs_and_targets_swapped
# fails: fit
# replaces: fit
from sklearn.linear_model import LinearRegression

model = LinearRegression().fit(Ytrain.reshape(-1, 1), Xtrain)


# %% the_true_line
# fails: fit_plot
# replaces: fit_plot
ax.plot(X, a * X + b)
fig


# %% intercept_left_out
# fails: fit_plot
# replaces: fit_plot
ax.plot(X, model.coef_ * X)
fig


# %% line_on_new_axes
# fails: fit_plot
# replaces: fit_plot
plt.plot(X, model.coef_ * X + model.intercept_)
fig


# %% training_points_predicted
# fails: ypred
# replaces: ypred
ypred = model.predict(Xtrain.reshape(-1, 1))


# %% targets_as_inputs
# fails: ypred
# replaces: ypred
ypred = model.predict(Ytest.reshape(-1, 1))


# %% predicted_by_the_true_line
# fails: ypred
# replaces: ypred
ypred = a * Xtest + b
