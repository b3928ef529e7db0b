# %% q7-curves
learning.curves <- function(train.data, train.label, test.data, test.label) {
  do.call(rbind, lapply(seq(5, nrow(train.data), 5), function(size) {
    seen <- train.data[1:size, , drop = FALSE]
    truth <- train.label[1:size]
    bc <- bc.train(seen, truth)
    lr <- lr.train(seen, truth)
    data.frame(
      size = size,
      bc.train.error = mean(bc.predict(bc, seen) != truth),
      lr.train.error = mean(lr.predict(lr, seen) != truth),
      bc.test.error = mean(bc.predict(bc, test.data) != test.label),
      lr.test.error = mean(lr.predict(lr, test.data) != test.label)
    )
  }))
}

# %% q7-plots
curves <- learning.curves(train.data, train.label, test.data, test.label)
for (kind in c("train", "test")) {
  matplot(curves$size, curves[paste0(c("bc.", "lr."), kind, ".error")], type = "l", lty = 1,
    xlab = "Training rows", ylab = paste(kind, "error")
  )
  legend("topright", c("BC", "LR"), col = 1:2, lty = 1)
}
