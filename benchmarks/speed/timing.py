"""Clocks, and the shape of a row."""

import argparse
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
Options = argparse.Namespace
Lines = Iterator[tuple[str, str, str, str]]  # the work, the product, the peer, and how they compare


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def latency(work: Callable[[T], object], items: Iterable[T]) -> tuple[float, str]:
    """The median in milliseconds, and a table cell."""
    p50, p99 = 1000 * np.percentile([seconds(work, item) for item in items], (50, 99))
    return p50, f"p50 {p50:.2f} ms, p99 {p99:.1f} ms"
