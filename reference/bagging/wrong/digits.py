# %% training_error_for_test_error
# fails: Q4e-curves
# replaces: q4e
bagged = OOBaggingClassifier(DecisionTreeClassifier(max_features="log2"))
bagged.fit(digits_train, labels_train, random_state=1)
print("Chosen size:", bagged.best_n)
curves = {"Out of bag": bagged.oob_errors_, "Test": bagged.errors(digits_train, labels_train)}
pd.DataFrame(curves, index=range(1, 201)).plot(xlabel="Models", ylabel="Error")

# %% a_hundred_trees
# fails: Q4e-curves
# replaces: q4e
bagged = OOBaggingClassifier(DecisionTreeClassifier(max_features="log2"), 100)
bagged.fit(digits_train, labels_train, random_state=1)
print("Chosen size:", bagged.best_n)
curves = {"Out of bag": bagged.oob_errors_, "Test": bagged.errors(digits_test, labels_test)}
pd.DataFrame(curves, index=range(1, 101)).plot(xlabel="Models", ylabel="Error")

# %% fitted_to_every_digit
# fails: Q4e-curves
# replaces: q4e
bagged = OOBaggingClassifier(DecisionTreeClassifier(max_features="log2"))
bagged.fit(digits, labels, random_state=1)
print("Chosen size:", bagged.best_n)
curves = {"Out of bag": bagged.oob_errors_, "Test": bagged.errors(digits_test, labels_test)}
pd.DataFrame(curves, index=range(1, 201)).plot(xlabel="Models", ylabel="Error")

# %% least_error_for_the_rule
# fails: Q4e-size
# replaces: q4e
bagged = OOBaggingClassifier(DecisionTreeClassifier(max_features="log2"))
bagged.fit(digits_train, labels_train, random_state=1)
print("Chosen size:", np.argmin(bagged.oob_errors_) + 1)
curves = {"Out of bag": bagged.oob_errors_, "Test": bagged.errors(digits_test, labels_test)}
pd.DataFrame(curves, index=range(1, 201)).plot(xlabel="Models", ylabel="Error")

# %% every_model_counted
# fails: Q4e-size
# replaces: q4e
bagged = OOBaggingClassifier(DecisionTreeClassifier(max_features="log2"))
bagged.fit(digits_train, labels_train, random_state=1)
print("Chosen size:", len(bagged.estimators_))
curves = {"Out of bag": bagged.oob_errors_, "Test": bagged.errors(digits_test, labels_test)}
pd.DataFrame(curves, index=range(1, 201)).plot(xlabel="Models", ylabel="Error")

# %% size_not_shown
# fails: Q4e-size
# replaces: q4e
bagged = OOBaggingClassifier(DecisionTreeClassifier(max_features="log2"))
bagged.fit(digits_train, labels_train, random_state=1)
curves = {"Out of bag": bagged.oob_errors_, "Test": bagged.errors(digits_test, labels_test)}
pd.DataFrame(curves, index=range(1, 201)).plot(xlabel="Models", ylabel="Error")
