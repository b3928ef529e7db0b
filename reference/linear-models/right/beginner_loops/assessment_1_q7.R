# %%
learning.curves <- function(train.data, train.label, test.data, test.label) {
    result <- data.frame(size = seq(5, nrow(train.data), by = 5))
    for (i in 1:nrow(result)) {
        n <- result$size[i]
        bc <- bc.train(train.data[1:n, ], train.label[1:n])
        lr <- lr.train(train.data[1:n, ], train.label[1:n])
        result[i, "bc.train.error"] <- 100 * sum(bc.predict(bc, train.data[1:n, ]) != train.label[1:n]) / n
        result[i, "bc.test.error"] <- 100 * sum(bc.predict(bc, test.data) != test.label) / nrow(test.data)
        result[i, "lr.train.error"] <- 100 * sum(lr.predict(lr, train.data[1:n, ]) != train.label[1:n]) / n
        result[i, "lr.test.error"] <- 100 * sum(lr.predict(lr, test.data) != test.label) / nrow(test.data)
    }
    return(result)
}
