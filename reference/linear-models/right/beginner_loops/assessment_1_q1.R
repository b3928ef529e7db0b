# %%
rm(list = ls())
library(ggplot2)
setwd("C:/Users/student/Desktop/assessment 1")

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
