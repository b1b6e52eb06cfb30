"""What a sample shows about the precision of the edges that it was drawn from."""

import numpy as np

from kgstore.snapshot import Array

CONFIDENCE = 0.95


def lower_bound(true: Array | float, total: Array | float) -> Array:
    """One-sided Clopper-Pearson: 299 of 299 show 0.99."""
    from scipy.special import betaincinv  # which most commands can do without

    return np.where(true, betaincinv(true, np.asarray(total) - true + 1, 1 - CONFIDENCE), 0.0)
