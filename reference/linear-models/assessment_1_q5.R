# %% q5-sgd
sgd.ridge <- function(train.data, train.label, lambda, eta, updates, initial.weights) {
  Phi <- cbind(1, as.matrix(train.data))
  w <- initial.weights
  for (n in replicate(updates / nrow(Phi), sample(nrow(Phi)))) {
    w <- w + eta * ((train.label[n] - sum(w * Phi[n, ])) * Phi[n, ] - lambda * w)
  }
  unname(w)
}

# %% q5-iiib
lambdas <- seq(0, 10, 0.4)
mse <- function(w, data, label) mean((cbind(1, as.matrix(data)) %*% w - label)^2)
errors <- t(sapply(lambdas, function(lambda) {
  set.seed(1)
  w <- sgd.ridge(train.data, train.label, lambda, 0.005, 20 * nrow(train.data), numeric(21))
  c(mse(w, train.data, train.label), mse(w, test.data, test.label))
}))
matplot(log(pmax(lambdas, 0.1)), errors, type = "b", pch = 1, lty = 1,
  xlab = "log lambda (0 is drawn at 0.1)", ylab = "Mean squared error"
)
legend("bottomright", c("training", "test"), col = 1:2, lty = 1)
