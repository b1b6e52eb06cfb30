"""Predicted edges for any slot: stored proposals, and the ranker for slots that training did not score."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kgstore.graph import Step
from kgstore.snapshot import Adjacency, Array, Snapshot
from reasoner.edges.proposals import UNPROVEN, Proposals
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import kernel, span

if TYPE_CHECKING:
    from reasoner.edges.features import Evidence
    from reasoner.edges.ranker import Ranker

PER_SLOT = 6  # unlikely edges that the search tries from one slot; likely ones are all tried
ALWAYS_KEPT = 0.3
FLOOR = 0.001
Predictions = dict[str, list[tuple[str, float]]]


class Predictor:
    """`scored` holds `source * steps + step` of each slot that training scored, or is None for all."""

    def __init__(
        self,
        snapshot: Snapshot,
        types: EntityTypes,
        proposals: Proposals,
        scored: Array | None,
        ranking: Callable[[], tuple["Evidence", "Ranker"]],
    ) -> None:
        self.snapshot, self.types, self.proposals, self.scored = (snapshot, types, proposals, scored)
        self._ranking = ranking

    @cached_property
    def _stored(self) -> Adjacency:
        return Adjacency.of(self.proposals.triples, len(self.snapshot.nodes))

    def __call__(self, ids: Collection[str], step: Step) -> Predictions:
        """The edges worth searching from each entity, best first."""
        index, names = self.snapshot.index, self.snapshot.ids
        sources, number = (
            np.array([index[i] for i in ids if i in index], np.int64),
            self.snapshot.step_index.get(step),
        )
        if number is None or not len(sources):
            return {}
        columns = _best(self._stored, self.proposals.scores, sources, number)
        found: Predictions = {}
        for source, target, score in zip(*(column.tolist() for column in columns), strict=True):
            found.setdefault(names[source], []).append((names[target], score))
        if self.scored is not None:
            keys = sources * self.types.steps + number
            late = sources[
                self.scored[np.minimum(self.scored.searchsorted(keys), len(self.scored) - 1)] != keys
            ]
            late = late[self.types.fit(late, np.full(len(late), number)) >= 0.05]
            for source, ranked in self.rank(late[:2000], number, 2 * PER_SLOT).items():
                best = sorted(ranked.items(), key=lambda item: -item[1])
                keep = [
                    (names[t], p)
                    for i, (t, p) in enumerate(best)
                    if p >= ALWAYS_KEPT or (i < PER_SLOT and p >= FLOOR)
                ]
                found[names[source]] = keep
        return found

    def rank(self, sources: Array, step: int, depth: int) -> dict[int, dict[int, float]]:
        """Each slot's candidates and their probabilities. What answers said overrides the graph's guess."""
        ranked: dict[int, dict[int, float]] = {source: {} for source in sources.tolist()}
        if not ranked:
            return ranked
        evidence, ranker = self._ranking()
        for found in evidence.candidates(np.stack([sources, np.full(len(sources), step)], axis=1), depth):
            scores = (UNPROVEN * (1 - 1 / (1 + ranker.odds(found)))).tolist()
            for (source, _, target), score in zip(found.edges.tolist(), scores, strict=True):
                ranked[source][target] = score
        for source, scores_of in ranked.items():
            at = self._stored.span(source, step)
            stored = self.proposals[self._stored.edges[at]]
            judged = (stored.agree + stored.against > 0) | (stored.scores > UNPROVEN)
            scores_of.update(
                zip(self._stored.targets[at][judged].tolist(), stored.scores[judged].tolist(), strict=True)
            )
        return ranked


@kernel
def _best(stored: Adjacency, scores: Array, sources: Array, step: int) -> tuple[Array, Array, Array]:
    rows = [(np.int64(0), np.int64(0))][:0]
    for source in sources:
        start, end = span(stored, source, step)
        for rank, at in enumerate(start + np.argsort(-scores[stored.edges[start:end]], kind="mergesort")):
            if scores[stored.edges[at]] < (FLOOR if rank < PER_SLOT else ALWAYS_KEPT):
                break
            rows.append((np.int64(source), np.int64(at)))
    owners, places = np.array([row[0] for row in rows]), np.array([row[1] for row in rows])
    return owners, stored.targets[places], scores[stored.edges[places]]
