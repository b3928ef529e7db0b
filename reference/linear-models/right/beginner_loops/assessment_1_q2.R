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
# Folds are blocks of rows, and the last takes what is left. The error is the sum of squares.
cv <- function(train.data, train.label, K, numFold) {
    n <- nrow(train.data)
    width <- floor(n / numFold)
    errors <- c()
    for (f in 1:numFold) {
        first <- (f - 1) * width + 1
        if (f == numFold) {
            last <- n
        }
        else {
            last <- f * width
        }
        guess <- knn(train.data[-(first:last), , drop = F], train.label[-(first:last)],
                     train.data[first:last, , drop = F], K = K)
        errors <- append(errors, sum((guess - train.label[first:last])^2))
    }
    return(errors)
}
