"""The graph as integer arrays, for training and for work with no server."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, permutations
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from kgstore.graph import Entity, Path, Step, Triple

Array = NDArray[Any]
Steps = TypeVar("Steps", int, Array)


class Adjacency(NamedTuple):
    """Both directions of every edge, in CSR form by source and sorted by (step, target).

    Step `2r` follows relation `r` and step `2r + 1` reverses it.
    One CSR for all relations keeps memory linear in the edges however many relations there are.
    """

    indptr: Array  # (entities + 1,)
    steps: Array  # (2 * edges,)
    targets: Array  # (2 * edges,)
    edges: Array  # (2 * edges,) the row of the triple behind each entry

    @classmethod
    def of(cls, triples: Array, entities: int) -> "Adjacency":
        sources, steps, targets = (rows := directed(triples)).T
        order = np.argsort(row_codes(rows))
        indptr = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=entities))])
        columns = (steps[order], targets[order], order % max(len(triples), 1))
        return cls(indptr, *(column.astype(np.int32) for column in columns))

    def viewed(self) -> "Adjacency":
        """Over memory views, whose single items Python reads several times as fast."""
        return Adjacency(*(cast(Array, column.data) for column in self))

    def span(self, source: int, step: int) -> slice:
        steps, end = memoryview(cast(memoryview, self.steps)), self.indptr[source + 1]
        start = bisect_left(steps, step, self.indptr[source], end)
        return slice(start, bisect_right(steps, step, start, end))


def relation_of(step: int) -> int:
    return step >> 1


def is_reversed(step: int) -> bool:
    return bool(step & 1)


def reverse_of(step: Steps) -> Steps:
    """The way back."""
    return step ^ 1


def directed(triples: Array) -> Array:
    """Each triple as (source, step, target): all forwards, then all in reverse."""
    heads, relations, tails = triples.astype(np.int64).T
    forwards = np.stack([heads, 2 * relations, tails], axis=1)
    return np.concatenate([forwards, np.stack([tails, 2 * relations + 1, heads], axis=1)])


def row_codes(rows: Array) -> Array:
    """One number for each row, in the rows' order. Sorting those is several times faster."""
    return np.ravel_multi_index(tuple(rows.T), rows.max(axis=0, initial=0) + 1)


def distinct_rows(rows: Array) -> Array:
    """`np.unique(rows, axis=0)`, for integers from 0."""
    codes = row_codes(rows)
    order = np.argsort(codes)
    return rows[order[np.diff(codes[order], prepend=-1) > 0]]


def rows_among(rows: Array, others: Array) -> Array:
    """Whether each row is one of `others`."""
    codes = row_codes(np.concatenate([rows, others]))
    return np.isin(codes[: len(rows)], codes[len(rows) :])


def stored(rows: Array) -> Array:
    """(source, step, target) rows as (head, relation, tail)."""
    triples = np.where(rows[:, 1:2] & 1, rows[:, ::-1], rows).astype(np.int64)
    triples[:, 1] >>= 1
    return triples


@dataclass(frozen=True, eq=False)
class Snapshot:
    nodes: Sequence[Entity]  # sorted by id; property values are among them
    relations: Sequence[str]  # sorted
    triples: Array  # (edges, 3) of head, relation, tail; sorted and distinct
    properties: frozenset[str] = frozenset()  # the relations whose tails are property values

    @classmethod
    def of(
        cls, entities: Iterable[Entity], triples: Collection[Triple], properties: Iterable[str] = ()
    ) -> "Snapshot":
        """Number the graph. The result does not depend on the order of the input."""
        known = {entity.id: entity for entity in entities}
        ids = sorted({*known, *(t[0] for t in triples), *(t[2] for t in triples)})
        relations = sorted({t[1] for t in triples})
        entity_at = {id_: i for i, id_ in enumerate(ids)}
        relation_at = {name: i for i, name in enumerate(relations)}
        numbered = ((entity_at[h], relation_at[r], entity_at[t]) for h, r, t in triples)
        rows = np.fromiter(numbered, np.dtype((np.int64, 3)), len(triples))
        nodes = [known.get(id_) or Entity(id_, id_) for id_ in ids]
        return cls(nodes, relations, distinct_rows(rows), frozenset(properties) & set(relations))

    @cached_property
    def adjacency(self) -> Adjacency:
        return Adjacency.of(self.triples, len(self.nodes))

    @cached_property
    def degree(self) -> Array:
        return np.diff(self.adjacency.indptr)

    @cached_property
    def ids(self) -> list[str]:
        return [node.id for node in self.nodes]

    @cached_property
    def index(self) -> dict[str, int]:
        return {id_: i for i, id_ in enumerate(self.ids)}

    @cached_property
    def steps(self) -> list[Step]:
        return [Step(relation, reverse) for relation in self.relations for reverse in (False, True)]

    @cached_property
    def step_index(self) -> dict[Step, int]:
        return {step: i for i, step in enumerate(self.steps)}

    @cached_property
    def by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for i, node in enumerate(self.nodes):
            found.setdefault(node.name, []).append(i)
        return found

    @cached_property
    def namesakes(self) -> Array:
        """Triples that join two entities whose names differ at most in case, such as a keyword and a person.

        Their relation is numbered after the graph's own.
        """
        groups: dict[str, list[int]] = {}
        for i, node in enumerate(self.nodes):
            groups.setdefault(node.name.casefold(), []).append(i)
        pairs = (pair for group in groups.values() if 1 < len(group) <= 4 for pair in permutations(group, 2))
        return np.array([(a, len(self.relations), b) for a, b in pairs], np.int64).reshape(-1, 3)

    def resolve(self, text: str) -> int | None:
        """The entity with this id, or else the only one with this name."""
        if text in self.index:
            return self.index[text]
        namesakes = self.by_name.get(text, ())
        return namesakes[0] if len(namesakes) == 1 else None

    def named_triple(self, row: Sequence[int]) -> Triple:
        return Triple(self.ids[row[0]], self.relations[row[1]], self.ids[row[2]])

    def numbered(self, triples: Iterable[Triple]) -> Array:
        """The rows of those triples whose entities and relation are in the snapshot."""
        index, relation_at = self.index, {name: i for i, name in enumerate(self.relations)}
        rows = [
            (index[head], relation_at[relation], index[tail])
            for head, relation, tail in triples
            if head in index and tail in index and relation in relation_at
        ]
        return np.array(rows, dtype=np.int64).reshape(-1, 3)

    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr((self.nodes, self.relations)).encode())
        digest.update(self.triples.tobytes())
        return digest.hexdigest()[:16]

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        return {id_: self.nodes[self.index[id_]] for id_ in ids if id_ in self.index}

    def named(self, names: Collection[str]) -> list[Entity]:
        return [self.nodes[i] for name in set(names) for i in self.by_name.get(name, ())]

    def neighbours(self, ids: Collection[str], step: Step, limit: int) -> dict[str, list[str]]:
        graph, number, found = self.adjacency.viewed(), self.step_index.get(step, -1), {}
        index, id_at = self.index, self.ids.__getitem__
        for id_ in ids:
            if id_ in index:
                found[id_] = list(map(id_at, graph.targets[graph.span(index[id_], number)][:limit]))
        return found

    def prefetch(self, slots: dict[Step, set[str]], ids: set[str], limit: int) -> "Snapshot":
        return self

    def shortest_paths(self, source: str, target: str, k: int, max_hops: int) -> set[Path]:
        if source not in self.index or target not in self.index:
            return set()
        start, distance = self.index[source], self._distances(self.index[target], max_hops - 1)
        trails = (t for hops in range(1, max_hops + 1) for t in self._trails(start, hops, distance, ()))
        return set(islice(trails, k))

    @cached_property
    def _is_relationship(self) -> Array:
        """Which adjacency entries are real relationships, which property values are not."""
        return np.array([step.relation not in self.properties for step in self.steps])[self.adjacency.steps]

    def _distances(self, target: int, depth: int) -> Array:
        """Hops from each entity to `target`, or `depth + 1` beyond that depth."""
        graph = self.adjacency
        distance = np.full(len(self.nodes), depth + 1, dtype=np.int8)
        distance[target] = 0
        for hops in range(depth):
            entries = np.repeat(distance == hops, self.degree) & self._is_relationship
            reached = graph.targets[entries]
            distance[reached] = np.minimum(distance[reached], hops + 1)
        return distance

    def _trails(self, at: int, hops: int, distance: Array, used: tuple[int, ...]) -> Iterator[Path]:
        if hops == 0:
            yield ()
            return
        graph = self.adjacency
        entries = np.arange(graph.indptr[at], graph.indptr[at + 1])
        for i in entries[(distance[graph.targets[entries]] < hops) & self._is_relationship[entries]]:
            if graph.edges[i] not in used:
                for rest in self._trails(graph.targets[i], hops - 1, distance, (*used, graph.edges[i])):
                    yield (self.steps[graph.steps[i]], *rest)
