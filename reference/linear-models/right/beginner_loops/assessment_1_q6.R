# %%
perceptron.predict <- function(weights, data) {
    answer <- c()
    for (i in 1:nrow(data)) {
        scores <- c()
        for (k in 1:nrow(weights)) {
            scores[k] <- sum(weights[k, ] * c(1, as.numeric(data[i, ])))
        }
        answer[i] <- which(scores == max(scores))[1]
    }
    return(answer)
}

# %%
perceptron.train <- function(train.data, train.label, eta, initial.weights, epochs) {
    W <- initial.weights
    for (epoch in 1:epochs) {
        mistakes <- 0
        for (i in 1:nrow(train.data)) {
            y <- perceptron.predict(W, train.data[i, , drop = F])
            t <- train.label[i]
            if (y != t) {
                x <- c(1, as.numeric(train.data[i, ]))
                W[y, ] <- W[y, ] - eta * x
                W[t, ] <- W[t, ] + eta * x
                mistakes <- mistakes + 1
            }
        }
        if (mistakes == 0) break
    }
    return(W)
}
