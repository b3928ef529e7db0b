# %%
sgd.ridge <- function(train.data, train.label, lambda, eta, updates, initial.weights) {
  w <- t(initial.weights)
  for (tau in 0:(updates - 1)) {
    n <- nrow(train.data) - tau %% nrow(train.data)
    phi <- c(1, unlist(train.data[n, ]))
    w <- w + eta * (train.label[n, 1] - sum(w * phi)) * phi - eta * lambda * replace(w, 1, 0)
  }
  w
}
