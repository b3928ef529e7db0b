# %%
# These answers take labels as a one-column table, and return tables and lists.
knn <- function(train.data, train.label, test.data, K = 4, distance = "euclidean") {
  apart <- as.matrix(dist(rbind(test.data, train.data), distance))[, -seq_len(nrow(test.data))]
  data.frame(y = sapply(seq_len(nrow(test.data)), function(i) mean(train.label[order(apart[i, ])[1:K], 1])))
}
