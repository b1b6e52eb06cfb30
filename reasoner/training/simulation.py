"""A graph with answers, growing by the edges that it becomes sure of. Real or rehearsed."""

from dataclasses import dataclass, replace

import numpy as np

from kgstore.snapshot import Adjacency, Array, Snapshot, distinct_rows
from reasoner.edges import votes
from reasoner.edges.proposals import SURE, Proposals
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.examples import Examples
from reasoner.graph.walks import NO_STEP, as_edges, degrees, rows_of

_SIDE = (*votes.TALLIES, "vote_share", "vote_lead", "filled", "degree", "fit", "fan_out", "prior")
FEATURES = (
    "relation",
    "all_against",
    "all_explains",
    "all_votes",
    "all_surprise",
    "all_stated",
    "against_share",
    "witness",
    "witness_frontier",
    "witness_unreached",
    "witness_openness",
    *(f"{side}_{name}" for side in ("head", "tail") for name in _SIDE),
)
RISING = ("all_explains", "all_votes", "all_surprise", "all_stated", "head_prior", "tail_prior")
FIRST_BELIEF = 0.1


@dataclass(frozen=True)
class Priors:
    """The ranker's probability for edges, from each end: what the graph says without any answers."""

    triples: Array
    sides: Array  # (triples, 2)
    rule: Array

    def where(self, keep: Array) -> "Priors":
        return Priors(self.triples[keep], self.sides[keep], self.rule[keep])


@dataclass(frozen=True)
class Round:
    """A world's proposals before they are scored."""

    proposals: Proposals
    features: Array
    votes: Array

    @property
    def supported(self) -> Array:
        """Answers speak for it. Rules and embeddings alone never make an edge sure."""
        return self.votes >= 0.4


def lookup(triples: Array, among: Array, entities: int) -> Array:
    """Each triple's row in `among`, or -1."""
    return rows_of(Adjacency.of(among, entities), as_edges(triples))


class World:
    def __init__(
        self, snapshot: Snapshot, triples: Array, examples: Examples, *, barred: "Barred", lost_rate: float
    ) -> None:
        self.snapshot, self.examples, self.barred, self.lost_rate = snapshot, examples, barred, lost_rate
        self.entities = len(snapshot.nodes)
        self.surprise = votes.surprises(examples, self.entities)
        self.sure = self.open = Proposals.of(triples[:0], np.zeros(0))
        self._grow(triples)

    def _grow(self, triples: Array) -> None:
        self.triples, self.graph = triples, Adjacency.of(triples, self.entities)
        self.types = EntityTypes(self.snapshot, triples)

    def settle(self, proposals: Proposals) -> int:
        """Take a round's scores, add the sure edges to the graph, and return how many they were."""
        sure = proposals.scores >= SURE
        self.sure, self.open = Proposals.joined([self.sure, proposals[sure]]), proposals[~sure]
        if sure.any():
            self._grow(np.concatenate([self.triples, proposals.triples[sure]]))
        return int(sure.sum())

    def propose(self, priors: Priors | None = None) -> Round:
        triples = votes.explanations(self.graph, self.examples, len(self.snapshot.steps), self.lost_rate)
        if priors is not None:
            triples = distinct_rows(np.concatenate([triples, priors.triples]))
        triples = triples[(rows_of(self.graph, as_edges(triples)) < 0) & self.barred.allows(triples)]
        sides, rule = np.zeros((len(triples), 2), np.float32), np.full(len(triples), -1, np.int32)
        if priors is not None:
            at = lookup(triples, priors.triples, self.entities)
            sides[at >= 0], rule[at >= 0] = priors.sides[at[at >= 0]], priors.rule[at[at >= 0]]
        at = lookup(triples, self.open.triples, self.entities)
        beliefs = np.append(self.open.scores, FIRST_BELIEF)[at] + 0.01
        proposed = Adjacency.of(triples, self.entities)
        counts, witness = votes.tally(self.graph, self.examples, self.surprise, proposed, beliefs)
        total = counts.sum(axis=1)
        stated, agree, against = (
            total[:, i].astype(np.int32) for i in (votes.STATED, votes.AGREE, votes.AGAINST)
        )
        origins = np.append(self.examples.origins, -1)[witness[:, 0]].astype(np.int32)
        proposals = replace(
            Proposals.of(triples, sides.max(axis=1).astype(np.float64)),
            stated=stated,
            agree=agree,
            against=against,
            witness=origins,
            rule=rule,
        )
        columns = [
            triples[:, 1],
            *(
                total[:, i]
                for i in (votes.AGAINST, votes.EXPLAINS, votes.VOTES, votes.SURPRISE, votes.STATED)
            ),
            against / (against + agree + 0.5),
            *self._witness(witness),
        ]
        for side in (0, 1):
            columns += [*self._side(triples, side, counts[:, side]), sides[:, side]]
        return Round(proposals, np.stack(columns, axis=1, dtype=np.float32), total[:, votes.VOTES])

    def _witness(self, witness: Array) -> list[Array]:
        """Which path and hop gave the best vote, and how likely its other hops are to hide a rival.

        "Films of X's director" leaves no doubt about the director; "films of X's actors" does.
        """
        example, hop, frontier, unreached = witness.T
        width = self.examples.paths.shape[1]
        paths = np.append(self.examples.paths, np.full((1, width), NO_STEP), axis=0)[
            example
        ]  # (proposals, hops)
        places = np.arange(width) - hop[:, None]
        facing = np.where(places > 0, paths ^ 1, paths)  # later hops are walked back from the answer
        openness = np.sum((1 - self.types.one_value[facing]) * (paths != NO_STEP) * (places != 0), axis=1)
        return [np.append(self.examples.kinds, 0)[example] * width + hop + 1, frontier, unreached, openness]

    def _side(self, triples: Array, side: int, counts: Array) -> list[Array]:
        """Features of the slot that each proposal would fill at its head (0) or its tail (1)."""
        sources, steps = np.ascontiguousarray(triples[:, 2 * side]), 2 * triples[:, 1] + side
        slot = np.unique(sources * self.types.steps + steps, return_inverse=True)[1]
        own, best = counts[:, votes.VOTES], np.zeros(len(triples), np.float32)
        np.maximum.at(best, slot, own)
        return [
            *counts.T,
            own / (np.bincount(slot, own)[slot] + 1e-3),
            own / (best[slot] + 1e-3),
            degrees(self.graph, sources, steps),
            np.diff(self.graph.indptr)[sources],
            self.types.fit(sources, steps),
            self.types.fan_rank[steps],
        ]


@dataclass(frozen=True)
class Barred:
    """What may never be proposed: edges of closed relations, and edges that reviewers rejected."""

    closed: Array  # (relations,)
    rejected: Adjacency

    def allows(self, triples: Array) -> Array:
        return ~self.closed[triples[:, 1]] & (rows_of(self.rejected, as_edges(triples)) < 0)
