# %%
cv <- function(train.data, train.label, K, numFold) {
  rows <- seq_len(nrow(train.data))
  lapply(split(rows, ceiling(rows / ceiling(length(rows) / numFold))), function(out) {
    part <- function(table, which) table[which, , drop = FALSE]
    guess <- knn(part(train.data, -out), part(train.label, -out), part(train.data, out), K)$y
    sum((train.label[out, 1] - guess)^2) / 2
  })
}

# %%
knn <- function(train.data, train.label, test.data, K = 4, distance = "euclidean") {
  apart <- as.matrix(dist(rbind(test.data, train.data), distance))[, -seq_len(nrow(test.data))]
  data.frame(y = sapply(seq_len(nrow(test.data)), function(i) mean(train.label[order(apart[i, ])[1:K], 1])))
}

# %%
cv <- cv(train.data, train["y"], 3, 10)
