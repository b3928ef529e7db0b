# %% q2-knn
# Follow-through lends this to students' code, which may pass it vectors, matrices or data frames.
knn <- function(train.data, train.label, test.data, K = 4) {
  points <- t(as.matrix(train.data))
  labels <- unlist(train.label, use.names = FALSE)
  queries <- matrix(as.matrix(test.data), ncol = nrow(points))
  apply(queries, 1, function(query) mean(labels[order(colSums((points - query)^2))[seq_len(K)]]))
}

# %% q2-cv
cv <- function(train.data, train.label, K, numFold) {
  fold <- sample(rep_len(seq_len(numFold), nrow(train.data)))
  sapply(seq_len(numFold), function(held) {
    out <- fold == held
    predicted <- knn(train.data[!out, , drop = FALSE], train.label[!out], train.data[out, , drop = FALSE], K)
    mean((predicted - train.label[out])^2)
  })
}

# %% q2-ii
errors <- sapply(1:15, function(K) mean(cv(train.data, train.label, K, 10)))
plot(1 / 1:15, errors, type = "b", xlab = "1/K", ylab = "Mean validation error")
