# %% q1-knn
knn <- function(train.data, train.label, test.data, K = 4) {
  points <- t(as.matrix(train.data))
  labels <- unlist(train.label, use.names = FALSE)
  queries <- matrix(as.matrix(test.data), ncol = nrow(points))
  apply(queries, 1, function(query) mean(labels[order(colSums((points - query)^2))[seq_len(K)]]))
}

# %% q1-ii
mse <- function(K, data, label) mean((knn(train.data, train.label, data, K) - label)^2)
errors <- cbind(sapply(1:25, mse, train.data, train.label), sapply(1:25, mse, test.data, test.label))
matplot(1 / 1:25, errors, type = "b", pch = 1, lty = 1, xlab = "1/K", ylab = "Mean squared error")
legend("topright", c("training", "test"), col = 1:2, lty = 1)
