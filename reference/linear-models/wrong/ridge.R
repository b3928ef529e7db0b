# %% penalty_with_the_wrong_sign
# fails: Q5.II
sgd.ridge <- function(train.data, train.label, lambda, eta, updates, initial.weights) {
  Phi <- cbind(1, as.matrix(train.data))
  w <- initial.weights
  for (n in rep_len(1:nrow(Phi), updates)) {
    w <- w + eta * ((train.label[n] - sum(w * Phi[n, ])) * Phi[n, ] + lambda * w)
  }
  w
}

# %% penalty_outside_the_learning_rate
# fails: Q5.II
sgd.ridge <- function(train.data, train.label, lambda, eta, updates, initial.weights) {
  Phi <- cbind(1, as.matrix(train.data))
  w <- initial.weights
  for (n in rep_len(1:nrow(Phi), updates)) {
    w <- w + eta * ((train.label[n] - sum(w * Phi[n, ])) * Phi[n, ]) - lambda * w
  }
  w
}

# %% lasso_penalty
# fails: Q5.II
sgd.ridge <- function(train.data, train.label, lambda, eta, updates, initial.weights) {
  Phi <- cbind(1, as.matrix(train.data))
  w <- initial.weights
  for (n in rep_len(1:nrow(Phi), updates)) {
    w <- w + eta * ((train.label[n] - sum(w * Phi[n, ])) * Phi[n, ] - lambda * sign(w))
  }
  w
}

# %% batch_gradient
# fails: Q5.II
sgd.ridge <- function(train.data, train.label, lambda, eta, updates, initial.weights) {
  Phi <- cbind(1, as.matrix(train.data))
  w <- initial.weights
  for (n in rep_len(1:nrow(Phi), updates)) {
    w <- w + eta * (drop(t(Phi) %*% (train.label - Phi %*% w)) - lambda * w)
  }
  w
}

# %% updates_taken_for_epochs
# fails: Q5.II
sgd.ridge <- function(train.data, train.label, lambda, eta, updates, initial.weights) {
  Phi <- cbind(1, as.matrix(train.data))
  w <- initial.weights
  for (n in rep(1:nrow(Phi), updates)) {
    w <- w + eta * ((train.label[n] - sum(w * Phi[n, ])) * Phi[n, ] - lambda * w)
  }
  w
}

# %% starts_from_zero
# fails: Q5.II
sgd.ridge <- function(train.data, train.label, lambda, eta, updates, initial.weights) {
  Phi <- cbind(1, as.matrix(train.data))
  w <- numeric(ncol(Phi))
  for (n in rep_len(1:nrow(Phi), updates)) {
    w <- w + eta * ((train.label[n] - sum(w * Phi[n, ])) * Phi[n, ] - lambda * w)
  }
  w
}

# %% never_uses_the_last_point
# fails: Q5.II
sgd.ridge <- function(train.data, train.label, lambda, eta, updates, initial.weights) {
  Phi <- cbind(1, as.matrix(train.data))
  w <- initial.weights
  for (n in rep_len(1:(nrow(Phi) - 1), updates)) {
    w <- w + eta * ((train.label[n] - sum(w * Phi[n, ])) * Phi[n, ] - lambda * w)
  }
  w
}
