# %%
knn <- function(train.data, train.label, test.data, K=4) {
    train.len <- nrow(train.data)
    test.len <- nrow(test.data)
    all.distances <- as.matrix(dist(rbind(test.data, train.data)))
    answer <- c()
    for (i in 1:test.len) {
        mine <- all.distances[i, (test.len + 1):(test.len + train.len)]
        nearest <- sort(mine, index.return = TRUE)$ix[1:K]
        answer[i] <- sum(train.label[nearest]) / K
    }
    return(answer)
}

# %%
boot <- function(original.size, sample.size, times) {
    indx <- matrix(nrow = times, ncol = sample.size)
    for (t in 1:times) {
        indx[t, ] <- sample(x = original.size, size = sample.size, replace = TRUE)
    }
    return(indx)
}

boot.knn <- function(train.data, train.label, test.data, test.label, K, times, size) {
    set.seed(1234)
    indx <- boot(nrow(train.data), size, times)
    errors <- rep(0, times)
    for (t in 1:times) {
        guess <- knn(train.data[indx[t, ], , drop = F], train.label[indx[t, ]], test.data, K)
        errors[t] <- sum((guess - test.label)^2)
    }
    return(errors)
}
