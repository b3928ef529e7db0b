# %% greatest_error
# fails: optimal_alpha
# replaces: optimal_alpha
inputs = standardise(houses.drop(columns="SalePrice").to_numpy())[0]
prices = standardise(houses[["SalePrice"]].to_numpy())[0]
house_matrix = ridge_regression_data(inputs)


def validate(alpha):
    return KFold_cross_validation(
        house_matrix, prices, 5, lambda X, Y: ridge_regression(X, Y, alpha), prediction_error
    )


optimal_alpha = grid_search(lambda alpha: -validate(alpha)[1], alphas)
optimal_weights = validate(optimal_alpha)[0]


# %% prices_not_standardised
# fails: optimal_alpha
# replaces: optimal_alpha
inputs = standardise(houses.drop(columns="SalePrice").to_numpy())[0]
prices = houses[["SalePrice"]].to_numpy()
house_matrix = ridge_regression_data(inputs)


def validate(alpha):
    return KFold_cross_validation(
        house_matrix, prices, 5, lambda X, Y: ridge_regression(X, Y, alpha), prediction_error
    )


optimal_alpha = grid_search(lambda alpha: validate(alpha)[1], alphas)
optimal_weights = validate(optimal_alpha)[0]


# %% inputs_not_standardised
# fails: optimal_alpha
# replaces: optimal_alpha
inputs = houses.drop(columns="SalePrice").to_numpy()
prices = standardise(houses[["SalePrice"]].to_numpy())[0]
house_matrix = ridge_regression_data(inputs)


def validate(alpha):
    return KFold_cross_validation(
        house_matrix, prices, 5, lambda X, Y: ridge_regression(X, Y, alpha), prediction_error
    )


optimal_alpha = grid_search(lambda alpha: validate(alpha)[1], alphas)
optimal_weights = validate(optimal_alpha)[0]


# %% weights_of_the_last_alpha
# fails: optimal_alpha
# replaces: optimal_alpha
inputs = standardise(houses.drop(columns="SalePrice").to_numpy())[0]
prices = standardise(houses[["SalePrice"]].to_numpy())[0]
house_matrix = ridge_regression_data(inputs)


def validate(alpha):
    return KFold_cross_validation(
        house_matrix, prices, 5, lambda X, Y: ridge_regression(X, Y, alpha), prediction_error
    )


optimal_alpha = grid_search(lambda alpha: validate(alpha)[1], alphas)
optimal_weights = validate(alphas[-1])[0]


# %% price_among_the_inputs
# fails: optimal_alpha
# replaces: optimal_alpha
inputs = standardise(houses.iloc[:, 1:].to_numpy())[0]
prices = standardise(houses[["SalePrice"]].to_numpy())[0]
house_matrix = ridge_regression_data(inputs)


def validate(alpha):
    return KFold_cross_validation(
        house_matrix, prices, 5, lambda X, Y: ridge_regression(X, Y, alpha), prediction_error
    )


optimal_alpha = grid_search(lambda alpha: validate(alpha)[1], alphas)
optimal_weights = validate(optimal_alpha)[0]
