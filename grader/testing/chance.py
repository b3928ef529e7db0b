"""Whether a random result could have come from a right answer."""

import math

# By Chernoff's bound, a right answer goes past this with probability below 2 exp(-23) = 2e-10.
_SURPRISE = 23


def plausible_count(count: float, trials: float, probability: float) -> bool:
    """The trials must be independent, or negatively associated, as draws from an urn are."""
    shares = ((count / trials, probability), (1 - count / trials, 1 - probability))
    return trials * sum(seen * math.log(seen / due) for seen, due in shares if seen) < _SURPRISE
