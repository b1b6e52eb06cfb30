"""The best few queries for a lattice."""

from collections import defaultdict
from typing import NamedTuple

from kgstore.query.check import check
from kgstore.query.errors import QueryError
from kgstore.query.tree import Query
from reasoner.reading.composing.beam import Beam
from reasoner.reading.composing.building import build
from reasoner.reading.composing.expressions import UnbuildableError
from reasoner.reading.composing.finishing import finish
from reasoner.reading.composing.sketch import Sketch
from reasoner.reading.ranking import GATE, Weights
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.tags import Features

KEPT = 10
SLACK = 12.0


class Candidate(NamedTuple):
    query: Query
    cost: float
    features: dict[str, float]
    unread: list[int]  # positions in the question
    sketch: Sketch


def _worst_moves(sketch: Sketch, finishing: Features, weights: Weights) -> dict[str, float]:
    """A long question costs much in all, so the gate also sees what its dearest parts cost."""
    moves = sketch.moves()
    words = [weights.cost(move.tag.features) for move in moves if move.role != "skip"]
    places = [weights.cost(m.features) - weights.cost(m.tag.features) for m in moves if m.role != "skip"]
    hops = [sum(step.hops for step in move.path) for move in moves if move.role != "skip"]
    return {
        f"{GATE}worst word": max(words, default=0),
        f"{GATE}words": sum(max(0.0, cost) for cost in words),
        f"{GATE}worst place": max(
            (cost - weights["hop"] * n for cost, n in zip(places, hops, strict=True)), default=0
        ),
        f"{GATE}hops": sum(hops),
        f"{GATE}longest path": max(hops, default=0),
        f"{GATE}finishing": weights.cost(finishing),
    }


def compose(lattice: Lattice, weights: Weights) -> list[Candidate]:
    """The cheapest first. Of several ways to the same query, only the cheapest is kept."""
    finished = [
        (spent + weights.cost(features), sketch, features, unread)
        for open_ in Beam(lattice, weights).search()
        for spent in [sum(weights.cost(move.features) for move in open_.moves())]
        for sketch, features, unread in finish(lattice, open_)
    ]
    found: dict[Query, Candidate] = {}
    limit = float("inf")
    for cost, sketch, features, unread in sorted(finished, key=lambda item: item[0]):
        if len(found) == KEPT or cost > limit:
            break
        try:
            query = build(sketch)
            check(query, lattice.terms.atlas.schema)
        except (UnbuildableError, QueryError):
            continue
        if query not in found:
            totals: dict[str, float] = defaultdict(float)
            for name, value in (*features, *(f for move in sketch.moves() for f in move.features)):
                totals[name] += value
            totals |= _worst_moves(sketch, features, weights)
            found[query] = Candidate(
                query, cost, {n: v for n, v in totals.items() if abs(v) > 1e-9}, unread, sketch
            )
            limit = min(limit, cost + SLACK)
    return list(found.values())
