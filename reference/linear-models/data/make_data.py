"""Writes the stand-in data files into templates/linear-models."""

from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).resolve().parents[3] / "templates/linear-models"
rng = np.random.default_rng(5201)


def write(task, inputs, labels, training_rows):
    table = pd.DataFrame(inputs).rename(columns=lambda number: f"x{number + 1}").assign(y=labels)
    for part, rows in (("train", table[:training_rows]), ("test", table[training_rows:])):
        rows.round(4).to_csv(FOLDER / f"Task1{task}_{part}.csv", index=False)


x = rng.uniform(0, 10, 100)
write("A", x, 3 * np.sin(x) + 0.5 * x + rng.normal(0, 0.9, 100), 60)

X = rng.uniform(-1, 1, (220, 4))
write("B", X, X @ [3, -2, 1, 0] + 2 * X[:, 0] * X[:, 1] + rng.normal(0, 1.2, 220), 200)

# Few rows for their many inputs, so that some regularisation helps.
X = rng.normal(size=(240, 20))
write("C", X, 0.5 + X @ rng.normal(0, 0.25, 20) + rng.normal(0, 1.5, 240), 40)

classes = rng.integers(3, size=150)
centres = np.array([[-2, 1, -2, -1], [0.5, -1, 0.5, 0], [2, 0, 2, 2]])
write("D", centres[classes] + rng.normal(0, 0.6, (150, 4)), [f"C{k + 1}" for k in classes], 75)

signs = rng.choice([-1, 1], 500)
write("E", np.outer(signs, [0.9, 0.7]) + rng.normal(size=(500, 2)) @ [[1, 0.3], [0, 1]], signs, 250)
