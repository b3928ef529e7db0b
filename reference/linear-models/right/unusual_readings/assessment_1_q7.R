# %%
learning.curves <- function(train.data, train.label, test.data, test.label) {
  curves <- list(size = seq(5L, nrow(train.data), 5L))
  for (n in curves$size) {
    for (model in c("bc", "lr")) {
      sets <- list(train = cbind(train.data, train.label)[1:n, ], test = cbind(test.data, test.label))
      inputs <- seq_len(ncol(train.data))
      fitted <- get(paste0(model, ".train"))(sets$train[inputs], sets$train[-inputs])
      for (set in names(sets)) {
        wrong <- get(paste0(model, ".predict"))(fitted, sets[[set]][inputs]) != sets[[set]][-inputs]
        column <- paste(model, set, "error", sep = ".")
        curves[[column]] <- c(curves[[column]], mean(wrong))
      }
    }
  }
  as.data.frame(curves)
}
