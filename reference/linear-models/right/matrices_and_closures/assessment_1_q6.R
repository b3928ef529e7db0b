# %%
perceptron.predict = \(weights, data) max.col(tcrossprod(cbind(1, data), weights))

# %%
perceptron.train = \(train.data, train.label, eta, initial.weights, epochs) {
  unit = diag(nrow(initial.weights))
  step = \(W, n) {
    guess = perceptron.predict(W, train.data[n, , drop = FALSE])
    W + eta * (unit[train.label[n], ] - unit[guess, ]) %o% c(1, train.data[n, ])
  }
  Reduce(step, rep(seq_along(train.label), epochs), initial.weights)
}
