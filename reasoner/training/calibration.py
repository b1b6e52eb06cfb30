"""From the trees' scores to probabilities, and the test that a score of 0.99 has to pass."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.stats import binom

from kgstore.snapshot import Array
from reasoner.edges.precision import lower_bound
from reasoner.edges.proposals import HIGHEST_SCORE, SURE, UNPROVEN

MARGIN = 0.995  # the rehearsed precision asked for, as the real task is never quite the rehearsed one
LEAST = 0.97  # and asked of the least likely of the sure edges
RELATION_SUPPORT = 10  # sure edges that a relation needs in rehearsal before any of its own are trusted


@dataclass(frozen=True)
class Calibration:
    raw: Array  # knots of the curve
    probability: Array
    threshold: float  # the raw score from which an edge is sure
    trusted: Array  # (relations,)

    @classmethod
    def fit(
        cls,
        raw: Array,
        true: Array,
        supported: Array,
        relations: Array,
        keys: Array,
        count: int,
        proven: bool = False,
    ) -> "Calibration":
        """`raw` are scores from trees that never saw these proposals. `keys` identify their triples.

        Once an earlier round has `proven` the method, a later one may add too few edges to show it.
        """
        order = np.argsort(raw, kind="stable")
        fitted = isotonic_regression(true[order].astype(float))
        starts, sizes = fitted.blocks[:-1], np.diff(fitted.blocks)
        knots = np.add.reduceat(raw[order], starts) / sizes
        # A short run of successes is no certainty: shrink each level towards the trees' own estimate.
        levels = np.maximum.accumulate((fitted.x[starts] * sizes + 2 * knots) / (sizes + 2))

        best = order[::-1][supported[order[::-1]]]
        # Rehearsals of a small graph hide the same edges again, and a repeat is no further proof.
        first = np.zeros(len(best), bool)
        first[np.unique(keys[best], return_index=True)[1]] = True
        passing = (
            (np.cumsum(true[best]) >= (SURE if proven else MARGIN) * np.arange(1, len(best) + 1))
            & (np.interp(raw[best], knots, levels) >= LEAST)
            & (np.diff(raw[best], append=-1) < 0)
        )
        ends = np.flatnonzero(passing)
        bounds = lower_bound(np.cumsum(true[best] & first)[ends], np.cumsum(first)[ends])
        ends = ends[bounds >= (LEAST if proven else SURE)]
        if not len(ends):
            return cls(knots, levels, np.inf, np.zeros(count, bool))
        sure = best[: ends[-1] + 1]
        total = np.bincount(relations[sure], minlength=count)
        wrong = np.bincount(relations[sure], ~true[sure], minlength=count)
        trusted = (total >= RELATION_SUPPORT) & (binom.sf(wrong - 1, total, 1 - SURE) > 0.1)
        return cls(knots, levels, float(raw[sure[-1]]), trusted)

    def scores(self, raw: Array, supported: Array, relations: Array) -> Array:
        curve = np.interp(raw, [0, *self.raw, 1], [0, *self.probability, max(self.probability[-1], UNPROVEN)])
        sure = (raw >= self.threshold) & supported & self.trusted[relations]
        return np.where(sure, np.clip(curve, SURE, HIGHEST_SCORE), np.minimum(curve, UNPROVEN))
