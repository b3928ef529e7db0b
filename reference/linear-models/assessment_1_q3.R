# %% q3-knn
# Follow-through lends this to students' code, which may pass it vectors, matrices or data frames.
knn <- function(train.data, train.label, test.data, K = 4) {
  points <- t(as.matrix(train.data))
  labels <- unlist(train.label, use.names = FALSE)
  queries <- matrix(as.matrix(test.data), ncol = nrow(points))
  apply(queries, 1, function(query) mean(labels[order(colSums((points - query)^2))[seq_len(K)]]))
}

# %% q3-boot
boot.knn <- function(train.data, train.label, test.data, test.label, K, times, size) {
  points <- as.matrix(train.data)
  queries <- as.matrix(test.data)
  replicate(times, {
    rows <- sample(nrow(points), size, replace = TRUE)
    mean((knn(points[rows, , drop = FALSE], train.label[rows], queries, K) - test.label)^2)
  })
}

# %% q3-ii
by.K <- sapply(1:15, function(K) boot.knn(train.data, train.label, test.data, test.label, K, 50, 60))
boxplot(by.K, xlab = "K", ylab = "Mean squared test error")

# %% q3-iv
counts <- seq(10, 200, 10)
by.times <- lapply(counts, function(n) boot.knn(train.data, train.label, test.data, test.label, 10, n, 40))
boxplot(by.times, names = counts, xlab = "times", ylab = "Mean squared test error")
