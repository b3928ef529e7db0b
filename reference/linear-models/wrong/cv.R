# %% trains_on_the_fold_too
# fails: Q2.I-cv
cv <- function(train.data, train.label, K, numFold) {
  X <- as.matrix(train.data)
  fold <- rep_len(1:numFold, nrow(X))
  sapply(1:numFold, function(f) {
    out <- which(fold == f)
    guess <- knn(X, train.label, X[out, , drop = FALSE], K)
    mean((guess - train.label[out])^2)
  })
}

# %% forgets_K
# fails: Q2.I-cv
cv <- function(train.data, train.label, K, numFold) {
  X <- as.matrix(train.data)
  fold <- rep_len(1:numFold, nrow(X))
  sapply(1:numFold, function(f) {
    out <- which(fold == f)
    guess <- knn(X[-out, , drop = FALSE], train.label[-out], X[out, , drop = FALSE])
    mean((guess - train.label[out])^2)
  })
}

# %% drops_the_leftover_rows
# fails: Q2.I-cv
cv <- function(train.data, train.label, K, numFold) {
  X <- as.matrix(train.data)
  fold <- rep(1:numFold, each = nrow(X) %/% numFold)
  sapply(1:numFold, function(f) {
    out <- which(fold == f)
    guess <- knn(X[-out, , drop = FALSE], train.label[-out], X[out, , drop = FALSE], K)
    mean((guess - train.label[out])^2)
  })
}

# %% folds_overlap
# fails: Q2.I-cv
cv <- function(train.data, train.label, K, numFold) {
  X <- as.matrix(train.data)
  sapply(1:numFold, function(f) {
    out <- sample(nrow(X), nrow(X) %/% numFold)
    guess <- knn(X[-out, , drop = FALSE], train.label[-out], X[out, , drop = FALSE], K)
    mean((guess - train.label[out])^2)
  })
}

# %% shuffles_data_but_not_labels
# fails: Q2.I-cv
cv <- function(train.data, train.label, K, numFold) {
  X <- as.matrix(train.data)[sample(nrow(train.data)), , drop = FALSE]
  fold <- rep_len(1:numFold, nrow(X))
  sapply(1:numFold, function(f) {
    out <- which(fold == f)
    guess <- knn(X[-out, , drop = FALSE], train.label[-out], X[out, , drop = FALSE], K)
    mean((guess - train.label[out])^2)
  })
}

# %% uneven_folds
# fails: Q2.I-cv
cv <- function(train.data, train.label, K, numFold) {
  X <- as.matrix(train.data)
  fold <- pmin(ceiling(1:nrow(X) / 2), numFold)
  sapply(1:numFold, function(f) {
    out <- which(fold == f)
    guess <- knn(X[-out, , drop = FALSE], train.label[-out], X[out, , drop = FALSE], K)
    mean((guess - train.label[out])^2)
  })
}

# %% one_average
# fails: Q2.I-cv
cv <- function(train.data, train.label, K, numFold) {
  X <- as.matrix(train.data)
  fold <- rep_len(1:numFold, nrow(X))
  mean(sapply(1:numFold, function(f) {
    out <- which(fold == f)
    guess <- knn(X[-out, , drop = FALSE], train.label[-out], X[out, , drop = FALSE], K)
    mean((guess - train.label[out])^2)
  }))
}

# %% counts_misclassifications
# fails: Q2.I-cv
cv <- function(train.data, train.label, K, numFold) {
  X <- as.matrix(train.data)
  fold <- rep_len(1:numFold, nrow(X))
  sapply(1:numFold, function(f) {
    out <- which(fold == f)
    guess <- knn(X[-out, , drop = FALSE], train.label[-out], X[out, , drop = FALSE], K)
    mean(guess != train.label[out])
  })
}
