"""A spy regressor whose bias and variance are chosen by the test, for Questions 15 to 19."""

import numpy as np
from spying import resampled, runs_of

from grader.testing import SpyLearner

# Some row is never out of bag with probability 24 * 0.64^46 = 3e-8, and some replicate leaves no
# row out with probability 46 * 24! / 24^24 = 2e-8. No test asks for more than ten decompositions.
ROWS, BOOTSTRAPS = 24, 46


class Regressor:
    """`levels` maps each parameter to roughly the mean squared bias and variance it should have."""

    def __init__(self, rng, levels, whole_targets=False):
        self.X, self.y = rng.normal(size=(ROWS, 3)), rng.normal(5, 3, size=ROWS)
        self._coarse = whole_targets
        if whole_targets:
            self.y = self.y.astype(int) - 4
        self.levels, self.params = levels, np.array(list(levels))
        self._bias = rng.permutation(np.linspace(0.1, 1.38, ROWS) ** 2) * rng.choice([-1, 1], ROWS)
        self._noise = rng.normal(size=(499, ROWS)) * rng.permutation(np.linspace(0.5, 1.4, ROWS))
        self.spy = SpyLearner(self.X, self.y, self.predict)

    def predict(self, model, rows):
        level = self.levels.get(model.param, (1, 1)) if np.isscalar(model.param) else (1, 1)
        bias, spread = np.sqrt(level)
        misses = bias * self._bias[rows] + spread * self._noise[model.number % 499, rows]
        # Like a real tree's, coarse predictions repeat, and some are exactly 0.
        return self.y[rows] + (np.round(2 * misses) / 2 if self._coarse else misses)

    def arguments(self):
        return self.spy.train, self.spy.test, self.params, self.X, self.y, BOOTSTRAPS

    def components(self, models):
        """Each row's squared bias and variance over the models that it was out of bag for."""
        everything = np.arange(ROWS)
        predictions = np.ma.array(
            [self.predict(model, everything) for model in models],
            mask=[np.bincount(model.rows, minlength=ROWS) > 0 for model in models],
        )
        return np.ma.array([(predictions.mean(axis=0) - self.y) ** 2, predictions.var(axis=0)])

    def estimates(self):
        """For each parameter, the mean of both components in each decomposition made."""
        self.spy.expect_sound()
        message = "Each parameter should have n_bootstraps models trained with it."
        return [
            np.array(
                [
                    self.components(run).mean(axis=1).filled(np.nan)
                    for run in runs_of(resampled(self.spy.models, param, ROWS), BOOTSTRAPS, message)
                ]
            )
            for param in self.params
        ]
