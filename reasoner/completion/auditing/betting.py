"""A test of a list's precision that may be looked at after every verdict.

It bets that the next edge drawn is true, at the odds that a list with too many false edges would give.
Against such a list no way of betting gains on average, so its wealth reaches 1 / risk with a chance of at
most that risk (Ville's inequality). Edges are drawn without replacement, and the claim is about the edges
that are left, since only those are written unseen.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

# An error multiplies the wealth by the share that was kept back. The best share is the list's error rate
# over the tolerated one. It is estimated as if a prior sample had held 0.3 errors where 2 are tolerated.
PRIOR_ERRORS, PRIOR_TOLERATED = 0.3, 2
MOST_KEPT_BACK = 0.7
LONGEST = 40  # times 1 / (1 - precision): more verdicts than any audit goes on for


def log_wealth(outcomes: Sequence[bool], size: int, precision: float) -> float:
    """The evidence, after the first of `size` edges, that at least `precision` of the rest are true."""
    true, tolerance = np.array(outcomes, bool), 1 - precision
    turn, left = np.arange(len(true)), size - len(true)
    errors_before = np.cumsum(~true) - ~true
    # The fewest false edges that would break the claim. The bets are the same for any greater number
    # and win more against it, so one number stands for them all.
    false = (~true).sum() + math.floor(round(tolerance * left, 9)) + 1
    chance = (false - errors_before) / (size - turn)  # that such a list gives a false edge at each turn
    if (chance[true] >= 1).any():
        return math.inf
    kept_back = np.minimum(
        (PRIOR_ERRORS + errors_before) / (PRIOR_TOLERATED + tolerance * turn), MOST_KEPT_BACK
    )
    wins = np.log1p(-kept_back[true] * chance[true]) - np.log1p(-chance[true])
    return float(wins.sum() + np.log(kept_back[~true]).sum())


def passes(outcomes: Sequence[bool], size: int, precision: float, risk: float) -> bool:
    return len(outcomes) < size and log_wealth(outcomes, size, precision) >= -math.log(risk)


def verdicts_needed(outcomes: Sequence[bool], size: int, precision: float, risk: float) -> int:
    """How many more make the list pass if all are true. Where none would, all that are left."""
    return bisect_left(
        range(size - len(outcomes)),
        True,
        hi=min(size - len(outcomes), math.ceil(LONGEST / (1 - precision))),
        key=lambda more: passes([*outcomes, *[True] * more], size, precision, risk),
    )
