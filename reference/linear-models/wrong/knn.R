# %% manhattan_distance
# fails: Q1.I
knn <- function(train.data, train.label, test.data, K = 4) {
  apply(as.matrix(test.data), 1, function(x) {
    apart <- colSums(abs(t(train.data) - x))
    mean(train.label[order(apart)[1:K]])
  })
}

# %% median_of_the_labels
# fails: Q1.I
knn <- function(train.data, train.label, test.data, K = 4) {
  apply(as.matrix(test.data), 1, function(x) {
    apart <- colSums((t(train.data) - x)^2)
    median(train.label[order(apart)[1:K]])
  })
}

# %% skips_an_equal_row
# fails: Q1.I
knn <- function(train.data, train.label, test.data, K = 4) {
  apply(as.matrix(test.data), 1, function(x) {
    apart <- colSums((t(train.data) - x)^2)
    apart[apart == 0] <- Inf
    mean(train.label[order(apart)[1:K]])
  })
}

# %% default_of_three
# fails: Q1.I
knn <- function(train.data, train.label, test.data, K = 3) {
  apply(as.matrix(test.data), 1, function(x) {
    apart <- colSums((t(train.data) - x)^2)
    mean(train.label[order(apart)[1:K]])
  })
}

# %% recycles_down_the_columns
# fails: Q1.I
knn <- function(train.data, train.label, test.data, K = 4) {
  apply(as.matrix(test.data), 1, function(x) {
    apart <- rowSums((as.matrix(train.data) - x)^2)
    mean(train.label[order(apart)[1:K]])
  })
}

# %% labels_from_the_notebook
# fails: Q1.I
knn <- function(train.data, train.label, test.data, K = 4) {
  apply(as.matrix(test.data), 1, function(x) {
    apart <- colSums((t(train.data) - x)^2)
    mean(train$y[order(apart)[1:K]])
  })
}

# %% rank_for_order
# fails: Q2.I-knn
knn <- function(train.data, train.label, test.data, K = 4) {
  apply(as.matrix(test.data), 1, function(x) {
    apart <- colSums((t(train.data) - x)^2)
    mean(train.label[rank(apart)[1:K]])
  })
}

# %% first_column_only
# fails: Q2.I-knn
knn <- function(train.data, train.label, test.data, K = 4) {
  apply(as.matrix(test.data), 1, function(x) {
    apart <- abs(train.data[, 1] - x[1])
    mean(train.label[order(apart)[1:K]])
  })
}

# %% majority_vote
# fails: Q2.I-knn
knn <- function(train.data, train.label, test.data, K = 4) {
  apply(as.matrix(test.data), 1, function(x) {
    apart <- colSums((t(train.data) - x)^2)
    as.numeric(names(which.max(table(train.label[order(apart)[1:K]]))))
  })
}

# %% skips_the_nearest
# fails: Q3.I-knn
knn <- function(train.data, train.label, test.data, K = 4) {
  apply(as.matrix(test.data), 1, function(x) {
    apart <- colSums((t(train.data) - x)^2)
    mean(train.label[order(apart)[1:K + 1]])
  })
}

# %% farthest_rows
# fails: Q3.I-knn
knn <- function(train.data, train.label, test.data, K = 4) {
  apply(as.matrix(test.data), 1, function(x) {
    apart <- colSums((t(train.data) - x)^2)
    mean(train.label[order(apart, decreasing = TRUE)[1:K]])
  })
}

# %% only_the_kth_row
# fails: Q3.I-knn
knn <- function(train.data, train.label, test.data, K = 4) {
  apply(as.matrix(test.data), 1, function(x) {
    apart <- colSums((t(train.data) - x)^2)
    mean(train.label[order(apart)[K]])
  })
}
