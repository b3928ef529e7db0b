# %%
sgd.ridge <- function(train.data, train.label, lambda, eta, updates, initial.weights) {
    Phi <- as.matrix(cbind("X0" = 1, train.data))
    W <- matrix(, nrow = updates + 1, ncol = ncol(Phi))
    W[1, ] <- initial.weights
    tau <- 1
    while (tau <= updates) {
        for (i in sample(1:nrow(Phi))) {
            t_pred <- Phi[i, ] %*% W[tau, ]
            for (j in 1:ncol(W)) {
                W[tau + 1, j] <- W[tau, j] * (1 - eta * lambda) + eta * (train.label[i] - t_pred) * Phi[i, j]
            }
            tau <- tau + 1
        }
    }
    return(W[tau, ])
}
