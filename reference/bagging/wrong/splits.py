# %% housing_default_share
# fails: Q3a
# replaces: q3a
housing = pd.read_csv("housing.csv")
houses, values = housing.drop(columns="MedHouseVal").to_numpy(), housing["MedHouseVal"].to_numpy()
houses_train, houses_test, values_train, values_test = train_test_split(
    houses, values, random_state=0
)

# %% housing_unseeded
# fails: Q3a
# replaces: q3a
housing = pd.read_csv("housing.csv")
houses, values = housing.drop(columns="MedHouseVal").to_numpy(), housing["MedHouseVal"].to_numpy()
houses_train, houses_test, values_train, values_test = train_test_split(
    houses, values, test_size=0.3
)

# %% housing_in_file_order
# fails: Q3a
# replaces: q3a
houses, values = np.hsplit(pd.read_csv("housing.csv").to_numpy(), [8])
values = values.ravel()
houses_train, houses_test = houses[:280], houses[280:]
values_train, values_test = values[:280], values[280:]

# %% digits_shares_swapped
# fails: Q4a
# replaces: q4a
digits, labels = load_digits(return_X_y=True)
digits_train, digits_test, labels_train, labels_test = train_test_split(
    digits, labels, test_size=0.7, random_state=0
)

# %% digits_unshuffled
# fails: Q4a
# replaces: q4a
digits, labels = load_digits(return_X_y=True)
digits_train, digits_test, labels_train, labels_test = train_test_split(
    digits, labels, test_size=0.3, shuffle=False
)

# %% digits_parts_overlap
# fails: Q4a
# replaces: q4a
digits, labels = load_digits(return_X_y=True)
first, second = np.random.permutation(1797)[:1258], np.random.permutation(1797)[:539]
digits_train, digits_test = digits[first], digits[second]
labels_train, labels_test = labels[first], labels[second]
