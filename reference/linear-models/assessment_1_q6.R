# %% q6-predict
# Follow-through lends this to students' code, which may pass it one point as a vector.
perceptron.predict <- function(weights, data) {
  points <- matrix(as.matrix(data), ncol = ncol(weights) - 1)
  max.col(cbind(1, points) %*% t(weights), "first")
}

# %% q6-train
perceptron.train <- function(train.data, train.label, eta, initial.weights, epochs) {
  Phi <- cbind(1, as.matrix(train.data))
  W <- initial.weights
  for (n in rep(seq_len(nrow(Phi)), epochs)) {
    guess <- which.max(W %*% Phi[n, ])
    if (guess != train.label[n]) {
      W[guess, ] <- W[guess, ] - eta * Phi[n, ]
      W[train.label[n], ] <- W[train.label[n], ] + eta * Phi[n, ]
    }
  }
  W
}

# %% q6-iii
start <- matrix(runif(15), 3)
batches <- rep(split(seq_along(train.label), (seq_along(train.label) - 1) %/% 5), 3)
errors <- sapply(c(0.09, 0.01), function(eta) {
  W <- start
  sapply(batches, function(rows) {
    W <<- perceptron.train(train.data[rows, ], train.label[rows], eta, W, 1)
    mean(perceptron.predict(W, test.data) != test.label)
  })
})
matplot(errors, type = "l", lty = 1, xlab = "Mini-batches", ylab = "Test error")
legend("topright", c("eta = 0.09", "eta = 0.01"), col = 1:2, lty = 1)
