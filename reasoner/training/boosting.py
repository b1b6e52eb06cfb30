"""Gradient-boosted trees, fitted the same way wherever they are used."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np
import torch

from kgstore.snapshot import Array
from reasoner.edges.index import OPENMP_CLASHES

MAX_ROWS = 200_000  # per class; more are sampled, and weighted to stand for the rest


def fit_trees(
    features: Array,
    labels: Array,
    groups: Array,
    *,
    names: Sequence[str],
    categories: Sequence[str],
    rising: Sequence[str],
    seed: int,
    rounds: int,
    weights: Array | None = None,
    start: Array | None = None,
) -> lightgbm.Booster:
    """Stops early on a fifth of the groups. The output never falls as a `rising` feature grows."""
    weights = np.ones(len(labels)) if weights is None else weights
    start = np.zeros(len(labels)) if start is None else start
    chance = np.minimum(1, MAX_ROWS / np.maximum(np.bincount(labels, minlength=2), 1))[labels.astype(int)]
    rows = np.random.default_rng(seed).random(len(labels)) < chance
    held_out = is_held_out(groups, seed)

    def dataset(keep: Array) -> lightgbm.Dataset:
        keep = np.flatnonzero(rows & keep) if (rows & keep).any() else np.flatnonzero(rows)
        return lightgbm.Dataset(
            features[keep],
            labels[keep],
            weight=weights[keep] / chance[keep],
            init_score=start[keep],
            feature_name=list(names),
            categorical_feature=list(categories),
        )

    parameters = {
        "objective": "binary",
        "learning_rate": 0.15,
        "num_leaves": int(np.clip(labels.sum() // 200, 6, 48)),
        "min_data_in_leaf": 10,
        "lambda_l2": 2.0,
        "max_delta_step": 2.0,
        "max_bin": 127,
        "feature_fraction": 0.8,
        "cat_smooth": 30,
        "early_stopping_round": 10,
        "early_stopping_min_delta": 1e-6,
        "monotone_constraints": [int(name in rising) for name in names],
    }
    return lightgbm.train(
        parameters | repeatable(seed), dataset(~held_out), rounds, valid_sets=[dataset(held_out)]
    )


def repeatable(seed: int) -> dict[str, Any]:
    """LightGBM's settings for the same trees from the same seed."""
    return {
        "seed": seed % 2**31,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1 if OPENMP_CLASHES else torch.get_num_threads(),
        "verbose": -1,
    }


def is_held_out(groups: Array, seed: int) -> Array:
    return scatter(groups, 5, seed) == 0


def scatter(keys: Array, parts: int, seed: int) -> Array:
    """A seeded part for each key, the same wherever the key occurs."""
    mixed = (keys.astype(np.uint64) + np.uint64(seed % 2**32)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    return ((mixed >> np.uint64(33)) % np.uint64(parts)).astype(np.int64)
