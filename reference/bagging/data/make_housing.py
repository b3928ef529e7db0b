"""Prints the stand-in data, templates/bagging/housing.csv."""

import numpy as np
import pandas as pd

ROWS = 400
rng = np.random.default_rng(8)
wealth, density, north, inland = rng.normal(size=(4, ROWS))


def noise(spread):
    return rng.normal(0, spread, ROWS)


rooms = 5.2 * np.exp(0.12 * wealth - 0.08 * density + noise(0.12))
housing = pd.DataFrame(
    {
        "MedInc": 3.5 * np.exp(0.42 * wealth + noise(0.12)),
        "HouseAge": np.clip(28 + 5 * density + noise(11), 1, 52).round(),
        "AveRooms": rooms,
        "AveBedrms": 1.05 * (rooms / 5.2) ** 0.2 * np.exp(noise(0.06)),
        "Population": (1150 * np.exp(0.4 * density + noise(0.5))).round(),
        "AveOccup": 2.8 * np.exp(0.1 * density + noise(0.2)),
        "Latitude": 36 + 1.5 * north,
        "Longitude": -119.5 - 1.3 * north + 0.7 * inland,
    }
).round(3)
value = 1.9 * np.exp(0.36 * wealth - 0.2 * np.tanh(inland) + 0.05 * density + noise(0.1))
housing["MedHouseVal"] = (value * (housing.AveOccup / 2.8) ** -0.4).round(5)
# The tests tell the rows apart by their targets.
assert housing.MedHouseVal.is_unique
print(housing.to_csv(index=False), end="")
