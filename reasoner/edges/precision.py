"""What a sample shows about the precision of the edges that it was drawn from."""

from typing import Any, TypeVar

import numpy as np

from kgstore.snapshot import Array

Counts = TypeVar("Counts", Array, float)

CONFIDENCE = 0.95


def lower_bound(true: Counts, total: Counts) -> Counts:
    """One-sided Clopper-Pearson: 299 of 299 show 0.99."""
    from scipy.special import betaincinv  # which most commands can do without

    bound: Any = np.where(true, betaincinv(true, total - true + 1, 1 - CONFIDENCE), 0.0)
    return bound if bound.ndim else bound.item()
