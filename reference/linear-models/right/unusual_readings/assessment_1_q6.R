# %%
perceptron.predict <- function(weights, data) {
  scores <- weights[, 1] + weights[, -1, drop = FALSE] %*% t(data)
  data.frame(class = apply(scores, 2, which.max))
}

# %%
perceptron.train <- function(train.data, train.label, eta, initial.weights, epochs) {
  if (epochs == 0) return(as.data.frame(initial.weights))
  for (n in seq_len(nrow(train.data))) {
    pair <- c(perceptron.predict(initial.weights, train.data[n, , drop = FALSE])$class, train.label[n, 1])
    if (diff(pair) != 0) {
      initial.weights[pair, ] <- initial.weights[pair, ] + outer(c(-eta, eta), c(1, unlist(train.data[n, ])))
    }
  }
  Recall(train.data, train.label, eta, initial.weights, epochs - 1)
}
