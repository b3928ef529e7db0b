"""Prints the stand-in data, templates/ridge/house_prices.csv."""

import numpy as np
import pandas as pd

rng = np.random.default_rng(1200)
size, finish, plot = rng.normal(size=(3, 1200))


def noise(spread):
    return rng.normal(0, spread, 1200)


houses = pd.DataFrame(
    {
        "StreetLength": 68 * np.exp(0.2 * plot + 0.08 * size + noise(0.15)),
        "Area": 9400 * np.exp(0.35 * plot + 0.15 * size + noise(0.2)),
        "Quality": np.clip(6 + finish + 0.6 * size + noise(0.6), 1, 10),
        "Condition": np.clip(5.5 - 0.1 * finish + noise(1.1), 1, 10),
        "BasementArea": np.maximum(1050 + 260 * size + 120 * finish + noise(280), 0),
        "LivingArea": 1450 * np.exp(0.27 * size + 0.05 * finish + noise(0.14)),
        "GarageArea": np.maximum(470 + 100 * size + 80 * finish + noise(160), 0),
    }
).round()
value = houses @ [0, 0.7, 23000, 4000, 32, 48, 55] - 90000
houses["SalePrice"] = np.maximum(value * np.exp(noise(0.15)), 30000).round(-2)
print(houses.astype(int).to_csv(index=False), end="")
