# %%
learning.curves = \(train.data, train.label, test.data, test.label) {
  size = 5 * seq_len(length(train.label) / 5)
  curve = \(fit, predict) t(sapply(size, \(n) {
    model = fit(head(train.data, n), head(train.label, n))
    accuracy = \(X, y) mean(predict(model, X) == y)
    1 - c(
      train.error = accuracy(head(train.data, n), head(train.label, n)),
      test.error = accuracy(test.data, test.label)
    )
  }))
  data.frame(lr = curve(lr.train, lr.predict), bc = curve(bc.train, bc.predict), size)
}
