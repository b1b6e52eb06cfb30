"""PyTorch's layer functions in NumPy, which is far quicker on the few candidates of one question."""

import numpy as np
from scipy.special import ndtr

from kgstore.snapshot import Array


def linear(x: Array, weight: Array, bias: Array | None = None) -> Array:
    return x @ weight.T if bias is None else x @ weight.T + bias


def embedding(numbers: Array, weight: Array) -> Array:
    return weight[numbers]


def gelu(x: Array) -> Array:
    return x * ndtr(x)


def softmax(x: Array, dim: int) -> Array:
    odds = np.exp(x - x.max(dim, keepdims=True))
    return odds / odds.sum(dim, keepdims=True)


def layer_norm(x: Array, shape: tuple[int], weight: Array, bias: Array) -> Array:
    x = x - x.sum(-1, keepdims=True) / shape[0]
    return x / np.sqrt((x * x).sum(-1, keepdims=True) / shape[0] + 1e-5) * weight + bias
