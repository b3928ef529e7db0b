# %%
knn <- function(train.data, train.label, test.data, K = 4, distance = "euclidean") {
  apart <- as.matrix(dist(rbind(test.data, train.data), distance))[, -seq_len(nrow(test.data))]
  data.frame(y = sapply(seq_len(nrow(test.data)), function(i) mean(train.label[order(apart[i, ])[1:K], 1])))
}

# %%
boot.knn <- function(train.data, train.label, test.data, test.label, K, times, size) {
  errors <- list()
  for (t in 1:times) {
    set.seed(t)
    rows <- ceiling(runif(size) * nrow(train.data))
    guess <- knn(train.data[rows, , drop = FALSE], train.label[rows, , drop = FALSE], test.data, K)
    errors[[t]] <- norm(as.matrix(guess - test.label), "F")
  }
  errors
}
