# %%
# Points are drawn with replacement, the penalty is shared, and the intercept is free of it.
sgd.ridge = \(train.data, train.label, lambda, eta, updates, initial.weights) {
  N = nrow(train.data)
  shrink = diag(c(0, rep(lambda / N, ncol(train.data))))
  step = \(w, n) {
    phi = c(1, train.data[n, ])
    w - eta * ((tcrossprod(phi) + shrink) %*% w - phi * train.label[n])
  }
  Reduce(step, sample(N, updates, TRUE), initial.weights)
}
