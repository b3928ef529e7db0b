# %% bias_last
# fails: Q6.II-predict
perceptron.predict <- function(weights, data) {
  apply(cbind(as.matrix(data), 1) %*% t(weights), 1, which.max)
}

# %% no_bias
# fails: Q6.II-predict
perceptron.predict <- function(weights, data) {
  apply(cbind(0, as.matrix(data)) %*% t(weights), 1, which.max)
}

# %% three_classes_only
# fails: Q6.II-predict
perceptron.predict <- function(weights, data) {
  apply(cbind(1, as.matrix(data)) %*% t(weights[1:3, ]), 1, which.max)
}

# %% the_score_for_the_class
# fails: Q6.II-predict
perceptron.predict <- function(weights, data) {
  apply(cbind(1, as.matrix(data)) %*% t(weights), 1, max)
}

# %% only_rewards
# fails: Q6.II-train
perceptron.train <- function(train.data, train.label, eta, initial.weights, epochs) {
  W <- initial.weights
  for (n in rep(1:nrow(train.data), epochs)) {
    x <- c(1, unlist(train.data[n, ]))
    y <- which.max(W %*% x)
    t <- train.label[n]
    if (y != t) W[t, ] <- W[t, ] + eta * x
  }
  W
}

# %% signs_swapped
# fails: Q6.II-train
perceptron.train <- function(train.data, train.label, eta, initial.weights, epochs) {
  W <- initial.weights
  for (n in rep(1:nrow(train.data), epochs)) {
    x <- c(1, unlist(train.data[n, ]))
    y <- which.max(W %*% x)
    t <- train.label[n]
    W[y, ] <- W[y, ] + eta * x
    W[t, ] <- W[t, ] - eta * x
  }
  W
}

# %% one_epoch
# fails: Q6.II-train
perceptron.train <- function(train.data, train.label, eta, initial.weights, epochs) {
  W <- initial.weights
  for (n in 1:nrow(train.data)) {
    x <- c(1, unlist(train.data[n, ]))
    y <- which.max(W %*% x)
    t <- train.label[n]
    W[y, ] <- W[y, ] - eta * x
    W[t, ] <- W[t, ] + eta * x
  }
  W
}

# %% shuffles_the_rows
# fails: Q6.II-train
perceptron.train <- function(train.data, train.label, eta, initial.weights, epochs) {
  W <- initial.weights
  for (n in replicate(epochs, sample(nrow(train.data)))) {
    x <- c(1, unlist(train.data[n, ]))
    y <- which.max(W %*% x)
    t <- train.label[n]
    W[y, ] <- W[y, ] - eta * x
    W[t, ] <- W[t, ] + eta * x
  }
  W
}

# %% classes_counted_from_the_labels
# fails: Q6.II-train
perceptron.train <- function(train.data, train.label, eta, initial.weights, epochs) {
  W <- initial.weights
  for (n in rep(1:nrow(train.data), epochs)) {
    x <- c(1, unlist(train.data[n, ]))
    y <- which.max(W[1:length(unique(train.label)), ] %*% x)
    t <- train.label[n]
    W[y, ] <- W[y, ] - eta * x
    W[t, ] <- W[t, ] + eta * x
  }
  W
}

# %% bias_never_moves
# fails: Q6.II-train
perceptron.train <- function(train.data, train.label, eta, initial.weights, epochs) {
  W <- initial.weights
  for (n in rep(1:nrow(train.data), epochs)) {
    x <- c(1, unlist(train.data[n, ]))
    y <- which.max(W %*% x)
    t <- train.label[n]
    W[y, ] <- W[y, ] - eta * c(0, x[-1])
    W[t, ] <- W[t, ] + eta * c(0, x[-1])
  }
  W
}
