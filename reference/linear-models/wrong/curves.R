# %% training_error_on_all_rows
# fails: Q7.II-train
learning.curves <- function(train.data, train.label, test.data, test.label) {
  as.data.frame(t(sapply(seq(5, nrow(train.data), 5), function(n) {
    X <- train.data[1:n, ]
    y <- train.label[1:n]
    bc <- bc.train(X, y)
    lr <- lr.train(X, y)
    c(
      size = n,
      bc.train.error = mean(bc.predict(bc, train.data) != train.label),
      lr.train.error = mean(lr.predict(lr, train.data) != train.label),
      bc.test.error = mean(bc.predict(bc, test.data) != test.label),
      lr.test.error = mean(lr.predict(lr, test.data) != test.label)
    )
  })))
}

# %% training_errors_counted
# fails: Q7.II-train
learning.curves <- function(train.data, train.label, test.data, test.label) {
  as.data.frame(t(sapply(seq(5, nrow(train.data), 5), function(n) {
    X <- train.data[1:n, ]
    y <- train.label[1:n]
    bc <- bc.train(X, y)
    lr <- lr.train(X, y)
    c(
      size = n,
      bc.train.error = sum(bc.predict(bc, X) != y),
      lr.train.error = sum(lr.predict(lr, X) != y),
      bc.test.error = mean(bc.predict(bc, test.data) != test.label),
      lr.test.error = mean(lr.predict(lr, test.data) != test.label)
    )
  })))
}

# %% test_set_grows_too
# fails: Q7.II-test
learning.curves <- function(train.data, train.label, test.data, test.label) {
  as.data.frame(t(sapply(seq(5, nrow(train.data), 5), function(n) {
    X <- train.data[1:n, ]
    y <- train.label[1:n]
    bc <- bc.train(X, y)
    lr <- lr.train(X, y)
    c(
      size = n,
      bc.train.error = mean(bc.predict(bc, X) != y),
      lr.train.error = mean(lr.predict(lr, X) != y),
      bc.test.error = mean(bc.predict(bc, test.data[1:n, ]) != test.label[1:n]),
      lr.test.error = mean(lr.predict(lr, test.data[1:n, ]) != test.label[1:n])
    )
  })))
}

# %% bc_pasted_for_lr
# fails: Q7.II-test
learning.curves <- function(train.data, train.label, test.data, test.label) {
  as.data.frame(t(sapply(seq(5, nrow(train.data), 5), function(n) {
    X <- train.data[1:n, ]
    y <- train.label[1:n]
    bc <- bc.train(X, y)
    lr <- lr.train(X, y)
    c(
      size = n,
      bc.train.error = mean(bc.predict(bc, X) != y),
      lr.train.error = mean(lr.predict(lr, X) != y),
      bc.test.error = mean(bc.predict(bc, test.data) != test.label),
      lr.test.error = mean(bc.predict(bc, test.data) != test.label)
    )
  })))
}

# %% only_the_newest_five
# fails: Q7.II-train, Q7.II-test
learning.curves <- function(train.data, train.label, test.data, test.label) {
  as.data.frame(t(sapply(seq(5, nrow(train.data), 5), function(n) {
    X <- train.data[(n - 4):n, ]
    y <- train.label[(n - 4):n]
    bc <- bc.train(X, y)
    lr <- lr.train(X, y)
    c(
      size = n,
      bc.train.error = mean(bc.predict(bc, X) != y),
      lr.train.error = mean(lr.predict(lr, X) != y),
      bc.test.error = mean(bc.predict(bc, test.data) != test.label),
      lr.test.error = mean(lr.predict(lr, test.data) != test.label)
    )
  })))
}

# %% accuracy_for_error
# fails: Q7.II-train, Q7.II-test
learning.curves <- function(train.data, train.label, test.data, test.label) {
  as.data.frame(t(sapply(seq(5, nrow(train.data), 5), function(n) {
    X <- train.data[1:n, ]
    y <- train.label[1:n]
    bc <- bc.train(X, y)
    lr <- lr.train(X, y)
    c(
      size = n,
      bc.train.error = mean(bc.predict(bc, X) == y),
      lr.train.error = mean(lr.predict(lr, X) == y),
      bc.test.error = mean(bc.predict(bc, test.data) == test.label),
      lr.test.error = mean(lr.predict(lr, test.data) == test.label)
    )
  })))
}

# %% stops_short
# fails: Q7.II-train, Q7.II-test
learning.curves <- function(train.data, train.label, test.data, test.label) {
  as.data.frame(t(sapply(seq(5, nrow(train.data) - 1, 5), function(n) {
    X <- train.data[1:n, ]
    y <- train.label[1:n]
    bc <- bc.train(X, y)
    lr <- lr.train(X, y)
    c(
      size = n,
      bc.train.error = mean(bc.predict(bc, X) != y),
      lr.train.error = mean(lr.predict(lr, X) != y),
      bc.test.error = mean(bc.predict(bc, test.data) != test.label),
      lr.test.error = mean(lr.predict(lr, test.data) != test.label)
    )
  })))
}
