"""Pays once, before any fork, for what libraries put off until they are first used."""

import sys
from contextlib import suppress


def rehearse() -> None:
    for library, use in (("sklearn", _fit), ("matplotlib.pyplot", _draw)):
        # An assignment's own environment may have any version. This only saves time.
        with suppress(Exception):
            if library in sys.modules:
                use()


def _fit() -> None:
    from sklearn.neighbors import KNeighborsClassifier

    KNeighborsClassifier(1, algorithm="brute").fit([[0.0], [1.0]], [0, 1]).predict([[0.0]])


def _draw() -> None:
    import matplotlib.pyplot as plt

    plt.plot([0, 1], label="line")
    plt.scatter([0], [1], c=[0])
    plt.close()
