"""The best few queries for a lattice."""

from collections import defaultdict
from typing import NamedTuple

from kgstore.query.check import check
from kgstore.query.errors import QueryError
from kgstore.query.tree import Query
from reasoner.reading.composing.beam import Beam
from reasoner.reading.composing.building import build
from reasoner.reading.composing.doubts import doubts
from reasoner.reading.composing.expressions import UnbuildableError
from reasoner.reading.composing.finishing import finish
from reasoner.reading.composing.sketch import Sketch
from reasoner.reading.ranking import Weights
from reasoner.reading.tagging.lattice import Lattice

KEPT = 10
SLACK = 12.0


class Candidate(NamedTuple):
    query: Query
    cost: float
    features: dict[str, float]
    unread: list[int]  # positions in the question
    sketch: Sketch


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
            totals |= doubts(sketch, features, weights)
            found[query] = Candidate(
                query, cost, {n: v for n, v in totals.items() if abs(v) > 1e-9}, unread, sketch
            )
            limit = min(limit, cost + SLACK)
    return list(found.values())
