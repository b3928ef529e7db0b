"""Makes every usual source of random numbers repeat, so that a regrade gives the same marks."""

import random

import numpy as np
import numpy.random.bit_generator


def seed_everything(seed: int) -> None:
    entropy = random.Random(seed)
    random.seed(entropy.getrandbits(64))
    np.random.seed(entropy.getrandbits(32))
    # default_rng() and RandomState() ignore np.random.seed, and ask here for fresh entropy.
    vars(numpy.random.bit_generator)["randbits"] = entropy.getrandbits
