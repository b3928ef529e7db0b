# %%
knn = \(train.data, train.label, test.data, K = 4) {
  gaps = outer(rowSums(test.data^2), rowSums(train.data^2), "+") - 2 * test.data %*% t(train.data)
  chosen = t(apply(gaps, 1, rank, ties.method = "random")) <= K
  chosen %*% train.label / K
}

# %%
boot.knn = \(train.data, train.label, test.data, test.label, K, times, size) {
  counts = rmultinom(times, size, rep(1, nrow(train.data)))
  apply(counts, 2, \(count) {
    rows = rep(seq_along(count), count)
    mean(abs(test.label - knn(train.data[rows, , drop = FALSE], train.label[rows], test.data, K)))
  })
}
