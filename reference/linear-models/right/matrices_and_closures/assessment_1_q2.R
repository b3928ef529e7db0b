# %%
knn = \(train.data, train.label, test.data, K = 4) {
  gaps = outer(rowSums(test.data^2), rowSums(train.data^2), "+") - 2 * test.data %*% t(train.data)
  chosen = t(apply(gaps, 1, rank, ties.method = "random")) <= K
  chosen %*% train.label / K
}

# %%
rmse = \(a, b) (a - b)^2 |> mean() |> sqrt()
cv = \(train.data, train.label, K, numFold) {
  rows = sample.int(nrow(train.data))
  split(rows, cut(seq_along(rows), numFold)) |> vapply(\(out) {
    knn(train.data[-out, , drop = FALSE], train.label[-out], train.data[out, , drop = FALSE], K) |>
      rmse(train.label[out])
  }, 0)
}
