# %% without_replacement
# fails: Q3.I-boot
boot.knn <- function(train.data, train.label, test.data, test.label, K, times, size) {
  X <- as.matrix(train.data)
  sapply(1:times, function(t) {
    rows <- sample(nrow(X), size)
    mean((knn(X[rows, , drop = FALSE], train.label[rows], test.data, K) - test.label)^2)
  })
}

# %% seeds_inside_the_loop
# fails: Q3.I-boot
boot.knn <- function(train.data, train.label, test.data, test.label, K, times, size) {
  X <- as.matrix(train.data)
  sapply(1:times, function(t) {
    set.seed(1)
    rows <- sample(nrow(X), size, replace = TRUE)
    mean((knn(X[rows, , drop = FALSE], train.label[rows], test.data, K) - test.label)^2)
  })
}

# %% ignores_size
# fails: Q3.I-boot
boot.knn <- function(train.data, train.label, test.data, test.label, K, times, size) {
  X <- as.matrix(train.data)
  sapply(1:times, function(t) {
    rows <- sample(nrow(X), replace = TRUE)
    mean((knn(X[rows, , drop = FALSE], train.label[rows], test.data, K) - test.label)^2)
  })
}

# %% draws_from_the_first_rows
# fails: Q3.I-boot
boot.knn <- function(train.data, train.label, test.data, test.label, K, times, size) {
  X <- as.matrix(train.data)
  sapply(1:times, function(t) {
    rows <- sample(size, size, replace = TRUE)
    mean((knn(X[rows, , drop = FALSE], train.label[rows], test.data, K) - test.label)^2)
  })
}

# %% labels_not_resampled
# fails: Q3.I-boot
boot.knn <- function(train.data, train.label, test.data, test.label, K, times, size) {
  X <- as.matrix(train.data)
  sapply(1:times, function(t) {
    rows <- sample(nrow(X), size, replace = TRUE)
    mean((knn(X[rows, , drop = FALSE], train.label, test.data, K) - test.label)^2)
  })
}

# %% error_on_the_training_set
# fails: Q3.I-boot
boot.knn <- function(train.data, train.label, test.data, test.label, K, times, size) {
  X <- as.matrix(train.data)
  sapply(1:times, function(t) {
    rows <- sample(nrow(X), size, replace = TRUE)
    mean((knn(X[rows, , drop = FALSE], train.label[rows], X, K) - train.label)^2)
  })
}
