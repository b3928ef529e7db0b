# %%
# These answers take matrices only, and return whatever the algebra gives.
knn = \(train.data, train.label, test.data, K = 4) {
  gaps = outer(rowSums(test.data^2), rowSums(train.data^2), "+") - 2 * test.data %*% t(train.data)
  chosen = t(apply(gaps, 1, rank, ties.method = "random")) <= K
  chosen %*% train.label / K
}
