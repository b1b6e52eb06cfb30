"""Clocks, and the shape of a row."""

import argparse
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
Options = argparse.Namespace
Line = tuple[str, str, str, str]  # the work, the product, the peer, and how they compare
Lines = Iterator[Line]
TURN = 100  # items


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def latency(work: Callable[[T], object], items: Iterable[T]) -> tuple[float, str]:
    return percentiles([seconds(work, item) for item in items])


def in_turns(works: Sequence[Callable[[T], object]], items: Sequence[T]) -> list[list[float]]:
    """The seconds that each work takes for each item. They take turns, so a busy spell slows them alike."""
    times: list[list[float]] = [[] for _ in works]
    for start in range(0, len(items), TURN):
        for work, own in zip(works, times, strict=True):
            own += [seconds(work, item) for item in items[start : start + TURN]]
    return times


def percentiles(times: Sequence[float]) -> tuple[float, str]:
    """The median in milliseconds, and a table cell."""
    p50, p99 = 1000 * np.percentile(times, (50, 99))
    return p50, f"p50 {p50:.2f} ms, p99 {p99:.1f} ms"
