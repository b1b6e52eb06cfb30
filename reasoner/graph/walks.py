"""Compiled steps over an `Adjacency`. A slot is an entity and a step from it."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from kgstore.snapshot import Adjacency, Array

F = TypeVar("F", bound=Callable[..., Any])
NO_STEP = -1  # pads a path to the width of its array
NOBODY = -1


def kernel(function: F) -> F:
    """Compile once per machine, and release the GIL so that heartbeats and other askers go on."""
    return cast(F, numba.njit(cache=True, nogil=True, fastmath={"reassoc"})(function))


@kernel
def cast_index(value: Any) -> int:
    """As 64 bits. In a kernel `int()` keeps the width, and a container holds one type."""
    return np.int64(value)  # type: ignore[return-value]


@kernel
def _first_at_least(values: Array, low: int, high: int, wanted: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def span(graph: Adjacency, source: int, step: int) -> tuple[int, int]:
    """Where a slot's targets start and end."""
    end = graph.indptr[source + 1]
    start = _first_at_least(graph.steps, graph.indptr[source], end, step)
    return start, _first_at_least(graph.steps, start, end, step + 1)


@kernel
def entry(graph: Adjacency, source: int, step: int, target: int) -> int:
    """The position of an edge, or -1."""
    start, end = span(graph, source, step)
    at = _first_at_least(graph.targets, start, end, target)
    return at if at < end and graph.targets[at] == target else -1


@kernel
def rows_of(graph: Adjacency, edges: Array) -> Array:
    """The triple's row for each (source, step, target), or -1 where the graph lacks it."""
    found = np.empty(len(edges), np.int64)
    for i in range(len(edges)):
        at = entry(graph, edges[i, 0], edges[i, 1], edges[i, 2])
        found[i] = graph.edges[at] if at >= 0 else -1
    return found


@kernel
def degrees(graph: Adjacency, sources: Array, steps: Array) -> Array:
    found = np.empty(len(sources), np.int64)
    for i in range(len(sources)):
        start, end = span(graph, sources[i], steps[i])
        found[i] = end - start
    return found


@kernel
def new_marks(graph: Adjacency) -> Array:
    """Scratch for sets of entities: a member holds the set's stamp, so no set is ever cleared."""
    return np.zeros(len(graph.indptr), np.int64)


@kernel
def mark(marks: Array, members: Array) -> int:
    """Start a new set, and return its stamp."""
    marks[-1] += 1
    for member in members:
        marks[member] = marks[-1]
    return marks[-1]


@kernel
def length(path: Array) -> int:
    hops = 0
    while hops < len(path) and path[hops] != NO_STEP:
        hops += 1
    return hops


@kernel
def advance(
    graph: Adjacency, frontier: Array, step: int, avoid: int, marks: Array, limit: int
) -> tuple[Array, bool]:
    """The distinct entities one step on, and whether they are all: at most `limit` edges are crossed."""
    total = 0
    for source in frontier:
        start, end = span(graph, source, step)
        total += end - start
    reached = np.empty(min(total, limit), np.int32)
    stamp, count, budget = mark(marks, reached[:0]), 0, limit
    for source in frontier:
        start, end = span(graph, source, step)
        end = min(end, start + budget)
        budget -= end - start
        for target in graph.targets[start:end]:
            if marks[target] != stamp and target != avoid:
                marks[target] = stamp
                reached[count] = target
                count += 1
    return reached[:count], total <= limit


@kernel
def follow(
    graph: Adjacency, source: int, path: Array, avoid: int, marks: Array, limit: int
) -> tuple[Array, bool]:
    """Where a path leads, never through `avoid`, and whether that is all."""
    hops, start, end = length(path), 0, 0
    if hops:
        start, end = span(graph, source, path[0])
    frontier, whole, done = graph.targets[start:end], True, 1  # most first hops need no copy
    if hops == 0 or end - start > limit or avoid in frontier:
        frontier, done = np.full(1, source, np.int32), 0
    for hop in range(done, hops):
        frontier, complete = advance(graph, frontier, path[hop], avoid, marks, limit)
        whole = whole and complete
    return frontier, whole


def as_edges(triples: Array) -> Array:
    """(head, relation, tail) rows as (source, step, target), followed forwards."""
    return triples * np.array([1, 2, 1])


def padded(paths: list[tuple[int, ...]], width: int) -> Array:
    rows = [path + (NO_STEP,) * (width - len(path)) for path in paths]
    return np.array(rows, dtype=np.int64).reshape(-1, width)


def unpadded(path: Array) -> tuple[int, ...]:
    return tuple(step for step in path.tolist() if step != NO_STEP)


def ranks_within(groups: Array, scores: Array) -> Array:
    """Each row's rank in its group, from 0 for the highest score."""
    order = np.lexsort((-scores, groups))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
