# %% ten_trees
# fails: Q3b
# replaces: q3b
forest = RandomForestRegressor(10, random_state=0).fit(houses_train, values_train)
print("Training accuracy:", forest.score(houses_train, values_train))
print("Test accuracy:", forest.score(houses_test, values_test))

# %% square_root_of_the_features
# fails: Q3b
# replaces: q3b
forest = RandomForestRegressor(max_features="sqrt", random_state=0).fit(houses_train, values_train)
print("Training accuracy:", forest.score(houses_train, values_train))
print("Test accuracy:", forest.score(houses_test, values_test))

# %% fitted_to_every_row
# fails: Q3b
# replaces: q3b
forest = RandomForestRegressor(random_state=0).fit(houses, values)
print("Training accuracy:", forest.score(houses_train, values_train))
print("Test accuracy:", forest.score(houses_test, values_test))

# %% r2_arguments_swapped
# fails: Q3b
# replaces: q3b
from sklearn.metrics import r2_score

forest = RandomForestRegressor(random_state=0).fit(houses_train, values_train)
print(r2_score(forest.predict(houses_train), values_train))
print(r2_score(forest.predict(houses_test), values_test))


# %% diagonal_included
# fails: Q3c
# replaces: q3c
def mean_correlation(forest):
    correlations = np.corrcoef([tree.predict(houses_test) for tree in forest.estimators_])
    return correlations.mean()


print("Mean correlation:", mean_correlation(forest))


# %% training_rows
# fails: Q3c
# replaces: q3c
def mean_correlation(forest):
    correlations = np.corrcoef([tree.predict(houses_train) for tree in forest.estimators_])
    return correlations[np.triu_indices_from(correlations, k=1)].mean()


print("Mean correlation:", mean_correlation(forest))


# %% rows_correlated_not_trees
# fails: Q3c Q3d-correlations
# replaces: q3c
def mean_correlation(forest):
    correlations = np.corrcoef(
        [tree.predict(houses_test) for tree in forest.estimators_], rowvar=False
    )
    return correlations[np.triu_indices_from(correlations, k=1)].mean()


print("Mean correlation:", mean_correlation(forest))

# %% depth_for_features
# fails: Q3d
# replaces: q3d
table = pd.DataFrame(index=range(1, 9), columns=["train", "test", "correlation"], dtype=float)
for m in table.index:
    grown = RandomForestRegressor(max_depth=m, random_state=m).fit(houses_train, values_train)
    accuracies = grown.score(houses_train, values_train), grown.score(houses_test, values_test)
    table.loc[m] = *accuracies, mean_correlation(grown)
print(table)
table[["train", "test"]].plot(xlabel="m", ylabel="Accuracy")
table[["correlation"]].plot(xlabel="m")

# %% plotted_from_zero
# fails: Q3d-accuracies Q3d-correlations
# replaces: q3d
table = pd.DataFrame(index=range(1, 9), columns=["train", "test", "correlation"], dtype=float)
for m in table.index:
    grown = RandomForestRegressor(max_features=m, random_state=m).fit(houses_train, values_train)
    accuracies = grown.score(houses_train, values_train), grown.score(houses_test, values_test)
    table.loc[m] = *accuracies, mean_correlation(grown)
print(table)
table.reset_index(drop=True).plot(subplots=[("train", "test")])

# %% old_forest_scored
# fails: Q3d-accuracies
# replaces: q3d
table = pd.DataFrame(index=range(1, 9), columns=["train", "test", "correlation"], dtype=float)
for m in table.index:
    grown = RandomForestRegressor(max_features=m, random_state=m).fit(houses_train, values_train)
    accuracies = grown.score(houses_train, values_train), forest.score(houses_test, values_test)
    table.loc[m] = *accuracies, mean_correlation(grown)
print(table)
table[["train", "test"]].plot(xlabel="m", ylabel="Accuracy")
table[["correlation"]].plot(xlabel="m")

# %% old_forest_correlated
# fails: Q3d-correlations
# replaces: q3d
table = pd.DataFrame(index=range(1, 9), columns=["train", "test", "correlation"], dtype=float)
for m in table.index:
    grown = RandomForestRegressor(max_features=m, random_state=m).fit(houses_train, values_train)
    accuracies = grown.score(houses_train, values_train), grown.score(houses_test, values_test)
    table.loc[m] = *accuracies, mean_correlation(forest)
print(table)
table[["train", "test"]].plot(xlabel="m", ylabel="Accuracy")
table[["correlation"]].plot(xlabel="m")

# %% table_without_correlations
# fails: Q3d-table
# replaces: q3d
rho, scores = [], []
for m in range(1, 9):
    grown = RandomForestRegressor(max_features=m).fit(houses_train, values_train)
    scores.append([grown.score(houses_train, values_train), grown.score(houses_test, values_test)])
    rho.append(mean_correlation(grown))
print(scores)
plt.plot(range(1, 9), scores)
plt.figure().gca().plot(range(1, 9), rho)

# %% only_the_last_row_shown
# fails: Q3d-table
# replaces: q3d
table = pd.DataFrame(index=range(1, 9), columns=["train", "test", "correlation"], dtype=float)
for m in table.index:
    grown = RandomForestRegressor(max_features=m, random_state=m).fit(houses_train, values_train)
    accuracies = grown.score(houses_train, values_train), grown.score(houses_test, values_test)
    table.loc[m] = *accuracies, mean_correlation(grown)
print(table.tail(1))
table[["train", "test"]].plot(xlabel="m", ylabel="Accuracy")
table[["correlation"]].plot(xlabel="m")
del table
