"""A count's expected value and range, from the sampled graphs in which each candidate matches."""

from collections.abc import Sequence

import numpy as np

from reasoner.results import Estimate
from reasoner.search.sampling import GRAPHS

RANGE = (0.025, 0.975)  # quantiles; wider than nine in ten, since scores and the share missing are estimates
PRIOR = 0.5  # Jeffreys' for a count, so that a set with no known member may still have some
EVENNESS = 1  # the shape of a gamma: labelled answers fill some slots entirely, and leave others as they were
CHUNK = 1000  # candidates unpacked at once


def estimate(memberships: Sequence[int]) -> Estimate:
    """Each membership has a bit for every sampled graph, and then one for every thinned copy."""
    totals = np.zeros(2 * GRAPHS, np.int64)
    for start in range(0, len(memberships), CHUNK):
        packed = b"".join(bits.to_bytes(GRAPHS // 4, "little") for bits in memberships[start : start + CHUNK])
        totals += (
            np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
            .reshape(-1, 2 * GRAPHS)
            .sum(0, int)
        )
    counts, thinned = totals.reshape(2, GRAPHS)
    # The true graph is taken to stand to the sampled ones as they stand to their thinned copies.
    seen = (thinned.mean() + PRIOR) / (counts.mean() + PRIOR)
    rng = np.random.default_rng(0)
    if seen < 1:
        unseen = rng.gamma(counts + PRIOR) * (1 / seen - 1) * rng.gamma(EVENNESS, 1 / EVENNESS, GRAPHS)
        counts = counts + rng.poisson(unseen)
    elif seen > 1:
        counts = rng.binomial(counts, 1 / seen)
    low, high = np.quantile(counts, RANGE, method="nearest")
    return Estimate(round(float(counts.mean()), 1), int(low), int(high))
