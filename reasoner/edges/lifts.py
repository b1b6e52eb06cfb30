"""From the ranker's odds to cautious scores, for relations that no labelled answers speak for.

An edge's *lift* is the number of asserted edges that look like it, for each absent edge that does. If a
relation lacks `ratio` edges for each one that it has, an absent edge is true with the chance `ratio * lift`
(Elkan and Noto 2008). The graph gives the lifts, and the highest of them bounds the ratio from above.
"""

from dataclasses import dataclass

import numpy as np

from kgstore.snapshot import Adjacency, Array, directed
from reasoner.edges.cardinality import Cardinality
from reasoner.edges.proposals import UNPROVEN
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import degrees

MOST_RAISED = 2.0  # counting never multiplies a raw lift by more
ROOMY_LIFT = 3.0  # times the room in a slot that has little, it is the most that an edge's lift can be


def raw_lifts(
    graph: Adjacency, types: EntityTypes, limits: Cardinality, triples: Array, lifts: Array
) -> Array:
    """The ranker's lifts, held down where the slot at either end is full or rightly empty."""
    sources, steps, _ = np.ascontiguousarray(directed(triples).T)
    rooms = np.minimum(limits.rooms(steps, degrees(graph, sources, steps)), types.label_room(sources, steps))
    room = rooms.reshape(2, -1).min(axis=0)
    most = np.where(room < 1, ROOMY_LIFT * room, np.inf)
    return lifts / (1 + lifts / most)  # a soft minimum, which keeps their order


@dataclass(frozen=True)
class Shortfall:
    """By relation. NaN where labelled answers have measured what is missing, so that no caution is needed."""

    bound: Array  # the highest ratio that the graph allows
    assumed: Array  # the ratio at which stored scores stand
    knots: Array  # (knots, 3) of relation, log raw lift and log lift: a rising curve for each relation
    slope: Array  # () the raw lift for odds of 1 from the ranker

    @classmethod
    def unmeasured(cls, relations: int) -> "Shortfall":
        return cls(np.full(relations, np.nan), np.full(relations, np.nan), np.zeros((0, 3)), np.array(1.0))

    def scores(
        self, graph: Adjacency, types: EntityTypes, limits: Cardinality, triples: Array, odds: Array
    ) -> Array:
        """From the ranker's odds, when nothing is known from outside the graph."""
        scores, relations = UNPROVEN * odds / (1 + odds), triples[:, 1]
        if not len(self.knots):
            return scores
        logs = np.log(raw_lifts(graph, types, limits, triples, self.slope * odds) + 1e-300)
        for relation in np.unique(relations[~np.isnan(self.bound[relations])]).tolist():
            own, (_, raw, counted) = relations == relation, self.knots[self.knots[:, 0] == relation].T
            below = np.minimum(logs[own] - raw[0], 0)  # there a lift falls in step with the raw one
            lifts = np.minimum(np.interp(logs[own], raw, counted) + below, logs[own] + np.log(MOST_RAISED))
            scores[own] = self.assumed[relation] * np.exp(lifts)
        return scores
