"""What a model has learned of its own snapshot, by number: FAISS and the ranker, behind stored scores."""

from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kgstore.snapshot import Adjacency, Array, stored
from reasoner.edges.cardinality import Cardinality
from reasoner.edges.lifts import Shortfall
from reasoner.edges.proposals import SURE
from reasoner.edges.rules import measured_share, rule_graph
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import as_edges, kernel, ranks_within, rows_of, span

if TYPE_CHECKING:
    from reasoner.edges.features import Evidence
    from reasoner.edges.ranker import Ranker
    from reasoner.model import Model

PER_SLOT = 6  # unlikely edges that the search tries from one slot; likely ones are all tried
ALWAYS_KEPT = 0.3
FLOOR = 0.001
DEPTH = 2 * PER_SLOT  # of the search behind a step
LEAST_FIT = 0.05  # a step that suits an entity less than this is not searched from it
MAX_SEARCHED = 2000  # slots in one step that training did not score
MAX_REMEMBERED = 200_000  # of those slots
STATED = 0.5  # the score from which an edge that an answer states outright is believed
WORTH_BOTH_ENDS = 0.02  # from this score, an edge found at one end is also weighed at the other


class Scored(NamedTuple):
    edges: Array  # (edges, 3) of source, step, target
    scores: Array
    rules: Array  # the best mined rule behind each, or -1

    def where(self, keep: Array) -> "Scored":
        return Scored(*(column[keep] for column in self))

    @classmethod
    def joined(cls, parts: list["Scored"]) -> "Scored":
        nothing = cls(np.zeros((0, 3), np.int64), np.zeros(0), np.zeros(0, np.int32))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))


class Learned:
    """Safe to share between threads. Each part is built when it is first needed."""

    def __init__(self, model: "Model", device: str) -> None:
        self.model, self.snapshot, self._device = model, model.snapshot, device
        self._remembered: dict[int, Scored] = {}
        self._shares: dict[int, float] = {}
        self._ranking: tuple[Evidence, Ranker] | None = None
        self._lock = Lock()

    @cached_property
    def types(self) -> EntityTypes:
        return EntityTypes(self.snapshot, self.snapshot.triples)

    @cached_property
    def cardinality(self) -> Cardinality:
        return Cardinality(self.snapshot.adjacency, len(self.snapshot.steps))

    @cached_property
    def stored(self) -> Adjacency:
        return Adjacency.of(self.model.proposals.triples, len(self.snapshot.nodes))

    @cached_property
    def shortfall(self) -> Shortfall:
        """A model of format 1 or 2 has no such measure, and keeps its scores."""
        arrays = self.model.arrays("shortfall")
        return Shortfall(**arrays) if arrays else Shortfall.unmeasured(len(self.snapshot.relations))

    def answered(self, source: str, step: int) -> set[str]:
        """The values that labelled answers give a slot."""
        if source not in self.snapshot.index:
            return set()
        at = self.stored.span(self.snapshot.index[source], step)
        own = self.model.proposals[self.stored.edges[at]]
        given = own.scores >= np.where(own.stated > 0, STATED, SURE)
        return {self.snapshot.ids[target] for target in self.stored.targets[at][given].tolist()}

    def rule_share(self, rule: int) -> float:
        if rule not in self._shares:
            table, steps = self.model.rules.table, len(self.snapshot.steps)
            first = int(table.bodies[rule, 0])
            starts = self.types.members(first) if first < steps else np.unique(self.snapshot.namesakes[:, 0])
            self._shares[rule] = measured_share(
                self._rule_graph, starts, table.steps[rule], table.bodies[rule]
            )
        return self._shares[rule]

    @cached_property
    def _rule_graph(self) -> Adjacency:
        return rule_graph(self.snapshot, self.snapshot.triples)

    def searched(self, sources: Array, step: int) -> Scored | None:
        """The edges worth trying, beside the stored ones, from those slots that training did not score."""
        scored, keys = self.model.arrays("graph").get("scored"), sources * len(self.snapshot.steps) + step
        if scored is None:
            return None
        late = sources[scored.take(scored.searchsorted(keys), mode="clip") != keys]
        if len(late):
            suits = self.types.fit(late, np.full(len(late), step)) >= LEAST_FIT
            late = late[suits & (self.snapshot.degree[late] > 0)]
        if not len(late):
            return None
        slots = {source: self._remembered.get(source * self.types.steps + step) for source in late.tolist()}
        new = np.array([source for source, found in slots.items() if found is None][:MAX_SEARCHED], np.int64)
        if len(new):
            if len(self._remembered) > MAX_REMEMBERED:
                self._remembered = {}
            found = self.search(new, step, DEPTH)
            rank = ranks_within(found.edges[:, 0], found.scores)
            found = found.where(found.scores >= np.where(rank < PER_SLOT, FLOOR, ALWAYS_KEPT))
            for source in new.tolist():
                own = found.where(found.edges[:, 0] == source)
                slots[source] = self._remembered[source * self.types.steps + step] = own
        return Scored.joined([found for found in slots.values() if found is not None])

    def search(self, sources: Array, step: int, depth: int) -> Scored:
        """One batch of FAISS and the ranker. Stored edges are left out, as their stored scores stand."""
        evidence, ranker = self._ranked_by()
        slots = np.stack([sources, np.full(len(sources), step)], axis=1)
        found = Scored.joined(
            [
                Scored(own.edges, self._scores(stored(own.edges), ranker.odds(own)), own.rule)
                for own in evidence.candidates(slots, depth, network=ranker.network)
            ]
        )
        found = found.where(rows_of(self.stored, found.edges) < 0)
        if (likely := found.scores >= WORTH_BOTH_ENDS).any():
            _, found.scores[likely], found.rules[likely] = self.from_both_ends(stored(found.edges[likely]))
        return found

    def from_both_ends(self, triples: Array) -> Scored:
        evidence, ranker = self._ranked_by()
        odds, rules = ranker.from_both_ends(evidence, triples)
        return Scored(as_edges(triples), self._scores(triples, odds), rules)

    def _scores(self, triples: Array, odds: Array) -> Array:
        return self.shortfall.scores(self.snapshot.adjacency, self.types, self.cardinality, triples, odds)

    def _ranked_by(self) -> tuple["Evidence", "Ranker"]:
        with self._lock:
            if self._ranking is None:
                self._ranking = self.model.ranking(self._device)
            return self._ranking


@kernel
def best_stored(graph: Adjacency, scores: Array, sources: Array, step: int) -> tuple[Array, Array]:
    """Each slot's likely edges, and its best PER_SLOT: their sources, and their places in `graph`."""
    rows = [(np.int64(0), np.int64(0))][:0]
    for source in sources:
        start, end = span(graph, source, step)
        for rank, at in enumerate(start + np.argsort(-scores[graph.edges[start:end]], kind="mergesort")):
            if scores[graph.edges[at]] < (FLOOR if rank < PER_SLOT else ALWAYS_KEPT):
                break
            rows.append((np.int64(source), np.int64(at)))
    return np.array([row[0] for row in rows]), np.array([row[1] for row in rows])
